// Quantised operands, the whole epilogue, groups and two batch axes: known values and refusals.
// test_weights has the checker's cases.
#include <math.h>
#include <string.h>

#include "api/handle.h"
#include "support/support.h"

enum { BLOCK = 32, BLOCK_BYTES = 34 };

static hone_view matrix_of(hone_handle handle, hone_type type, int64_t rows, int64_t cols,
                           const double *values) {
  return hone_matrix(buffer_of(handle, type, rows * cols, values), type, HONE_ROW_MAJOR, rows,
                     cols);
}

// Two rows of one block of q8_0, after an odd byte: 0.5 (0, 1, ... 31) and -2 (1, 1, ... 1).
static hone_view two_blocks(hone_handle handle) {
  double bytes[4 * BLOCK_BYTES] = {[2] = 0x38, [BLOCK_BYTES + 2] = 0xc0 - 256};
  for (int i = 0; i < BLOCK; i++) {
    bytes[3 + i] = i;
    bytes[3 + BLOCK_BYTES + i] = 1;
  }
  hone_view view = hone_matrix(buffer_of(handle, HONE_I8, HN_COUNT(bytes), bytes), HONE_Q8_0,
                               HONE_ROW_MAJOR, 2, BLOCK);
  view.offset = 1;
  return view;
}

static void blocks_are_read_where_they_lie(void **state) {
  const hone_view w = two_blocks(*state);
  const hone_view x = matrix_filled(*state, HONE_F32, BLOCK, 1, 1);
  const hone_view y = matrix_filled(*state, HONE_F32, 2, 1, NAN);
  assert_int_equal(w.row_stride, BLOCK_BYTES);
  assert_success(hone_gemv(*state, HN_ONE, w, x, HN_ZERO, y, NO_EVENTS));
  assert_buffer(*state, y.buffer, HONE_F32, 2, ((double[]){248, -64}));
  assert_success(hone_gemm(*state, HN_ONE, hone_transposed(x),
                           hone_transposed(hone_block(w, 1, 0, 1, BLOCK)), HN_ZERO,
                           hone_block(y, 0, 0, 1, 1), NO_EVENTS));
  assert_buffer(*state, y.buffer, HONE_F32, 2, ((double[]){-64, -64}));
}

static void the_result_may_lie_over_the_blocks(void **state) {
  const hone_view w = two_blocks(*state);
  const hone_view y = hone_vector(w.buffer, HONE_F32, 2);
  assert_success(hone_gemm(*state, HN_ONE, w, matrix_filled(*state, HONE_F32, BLOCK, 1, 1), HN_ZERO,
                           y, NO_EVENTS));
  assert_buffer(*state, y.buffer, HONE_F32, 2, ((double[]){248, -64}));
}

static void bad_quantised_views_are_refused_by_name(void **state) {
  const hone_view good = two_blocks(*state);
  const hone_view x = matrix_filled(*state, HONE_F32, BLOCK, 1, 1);
  const hone_view y = matrix_filled(*state, HONE_F32, 2, 1, 7);
  hone_view w = good;
  w.cols = BLOCK - 1;
  assert_refused(hone_gemm(*state, HN_ONE, w, x, HN_ZERO, y, NO_EVENTS), HONE_INVALID_SIZE,
                 "A is q8_0, and a row of 31 elements is no whole number of its blocks of 32");
  w = good;
  w.col_stride = 2;
  assert_refused(hone_gemm(*state, HN_ONE, w, x, HN_ZERO, y, NO_EVENTS), HONE_INVALID_STRIDE,
                 "along its blocks must be 1");
  w = good;
  w.offset = 2 * BLOCK_BYTES + 1;
  assert_refused(hone_gemm(*state, HN_ONE, w, x, HN_ZERO, y, NO_EVENTS), HONE_BUFFER_TOO_SMALL,
                 "bytes");
  assert_refused(
      hone_gemm(*state, HN_ONE, hone_block(good, 0, 16, 2, BLOCK), x, HN_ZERO, y, NO_EVENTS),
      HONE_INVALID_ARGUMENT, "start with a block of 32");
  assert_refused(
      hone_copy(*state, HN_ONE, matrix_filled(*state, HONE_F32, 2, BLOCK, 1), good, NO_EVENTS),
      HONE_INVALID_ARGUMENT, "B is q8_0");
  assert_refused(hone_gemm(*state, HN_ONE, good, matrix_filled(*state, HONE_C32, BLOCK, 1, 1),
                           HN_ZERO, y, NO_EVENTS),
                 HONE_INVALID_ARGUMENT, "A is q8_0");
  assert_buffer(*state, y.buffer, HONE_F32, 2, ((double[]){7, 7}));
}

// ReLU of the gate multiplies the rest. C is also the addend, turned.
static void every_part_of_the_epilogue_has_its_place(void **state) {
  const hone_view ones = matrix_filled(*state, HONE_F32, 2, 2, 1);
  const hone_view c = matrix_of(*state, HONE_F32, 2, 2, (double[]){0, 100, 200, 0});
  const hone_view row_scale = matrix_of(*state, HONE_F16, 2, 1, (double[]){1, 2});
  const hone_view col_scale = matrix_of(*state, HONE_BF16, 1, 2, (double[]){3, 5});
  const hone_view gate = matrix_of(*state, HONE_F32, 2, 2, (double[]){1, 2, 3, -4});
  const hone_view addend = hone_transposed(c);
  const hone_epilogue epilogue = {.bias = matrix_filled(*state, HONE_F32, 2, 1, 1),
                                  .activation = HONE_ACTIVATION_RELU,
                                  .row_scale = &row_scale,
                                  .col_scale = &col_scale,
                                  .addend = &addend,
                                  .gate = &gate};
  assert_success(hone_gemm_fused(*state, HN_ONE, ones, ones, HN_ZERO, c, &epilogue, NO_EVENTS));
  assert_buffer(*state, c.buffer, HONE_F32, 4, ((double[]){7, 2 * 211, 3 * 113, 0}));
  assert_refused(hone_gemm_fused(*state, HN_ONE, ones, ones, HN_ZERO, c,
                                 &(hone_epilogue){.row_scale = &col_scale}, NO_EVENTS),
                 HONE_INVALID_SIZE, "row_scale");
}

static void activations_keep_their_limits(void **state) {
  static const double given[] = {-INFINITY, -1e30, -200, 0, 200, 0x1p100, INFINITY, NAN};
  static const double wanted[] = {0, 0, 0, 0, 200, 0x1p100, INFINITY, NAN};
  const hone_view a = matrix_of(*state, HONE_F32, HN_COUNT(given), 1, given);
  for (hone_activation kind = HONE_ACTIVATION_GELU; kind <= HONE_ACTIVATION_GELU_TANH; kind++) {
    const hone_view c = matrix_filled(*state, HONE_BF16, HN_COUNT(given), 1, 7);
    assert_success(hone_gemm_fused(*state, HN_ONE, a, matrix_filled(*state, HONE_F32, 1, 1, 1),
                                   HN_ZERO, c, &(hone_epilogue){.activation = kind}, NO_EVENTS));
    assert_buffer(*state, c.buffer, HONE_BF16, HN_COUNT(wanted), wanted);
  }
}

// Sizes and indices come from another kernel, so no value of them may do harm.
static void wild_groups_leave_their_rows_alone(void **state) {
  const hone_view a = matrix_of(*state, HONE_F32, 6, 1, (double[]){1, 2, 3, 4, 5, 6});
  const hone_view b = hone_batched(
      hone_block(matrix_of(*state, HONE_F32, 2, 1, (double[]){10, 100}), 0, 0, 1, 1), 2, 1);
  const hone_view c = matrix_filled(*state, HONE_F32, 6, 1, 7);
  const hone_view sizes =
      matrix_of(*state, HONE_I32, 7, 1, (double[]){1, INT32_MIN, 1, 1, 1, INT32_MAX, INT32_MAX});
  const hone_view indices = matrix_of(*state, HONE_I32, 7, 1, (double[]){1, 0, -1, 2, 0, 1, 0});
  assert_success(hone_gemm_grouped(*state, &(hone_groups){.sizes = &sizes, .indices = &indices},
                                   HN_ONE, a, b, HN_ZERO, c, NULL, NO_EVENTS));
  assert_buffer(*state, c.buffer, HONE_F32, 6, ((double[]){100, 7, 7, 40, 500, 600}));

  assert_refused(hone_gemm_grouped(*state, NULL, HN_ONE, a, b, HN_ZERO, c, NULL, NO_EVENTS),
                 HONE_INVALID_ARGUMENT, "must have sizes, indices or both");
  assert_refused(hone_gemm_grouped(*state, &(hone_groups){.sizes = &sizes}, HN_ONE, a, b, HN_ZERO,
                                   c, NULL, NO_EVENTS),
                 HONE_INVALID_SIZE, "there are 7 sizes, and 2 matrices");
  assert_refused(hone_gemm_grouped(*state, &(hone_groups){.indices = &indices}, HN_ONE, a, b,
                                   HN_ZERO, c, NULL, NO_EVENTS),
                 HONE_INVALID_SIZE, "there are 6 rows, and 7 indices");
}

static void each_factor_may_serve_an_axis_of_the_batch(void **state) {
  const hone_view values = matrix_of(*state, HONE_F32, 3, 1, (double[]){2, 3, 5});
  const hone_view one = hone_block(values, 0, 0, 1, 1);
  const hone_view all = matrix_filled(*state, HONE_F32, 8, 1, 7);
  const hone_view c = hone_outer_batched(hone_batched(hone_block(all, 0, 0, 1, 1), 3, 1), 2, 4);
  assert_success(hone_gemm(*state, HN_ONE, hone_batched(one, 3, 1), hone_outer_batched(one, 2, 2),
                           HN_ZERO, c, NO_EVENTS));
  assert_buffer(*state, all.buffer, HONE_F32, 8, ((double[]){4, 6, 10, 7, 10, 15, 25, 7}));
  assert_refused(
      hone_gemm(*state, HN_ONE, one, one, HN_ZERO, hone_outer_batched(c, 2, 2), NO_EVENTS),
      HONE_OVERLAPPING_OUTPUT, "an outer batch of 2 with stride 2");
  assert_refused(hone_axpby(*state, HN_ONE, one, HN_ONE, c, NO_EVENTS), HONE_INVALID_ARGUMENT,
                 "only GEMM, GEMV and hone_copy");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(blocks_are_read_where_they_lie),
                                     cmocka_unit_test(the_result_may_lie_over_the_blocks),
                                     cmocka_unit_test(bad_quantised_views_are_refused_by_name),
                                     cmocka_unit_test(every_part_of_the_epilogue_has_its_place),
                                     cmocka_unit_test(activations_keep_their_limits),
                                     cmocka_unit_test(wild_groups_leave_their_rows_alone),
                                     cmocka_unit_test(each_factor_may_serve_an_axis_of_the_batch)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
