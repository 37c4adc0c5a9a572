// What hone.h can say and the classic names cannot: mixed types, negative strides, and batches of
// any routine. The checker's cases are sent through views, and judged as ever.
#include <math.h>

#include "api/handle.h"
#include "base/integer.h"
#include "check/products.h"
#include "support/cases.h"

// Whether every view is turned end for end, which leaves each product and solution as it was.
static bool backwards;

static hone_view turned(hone_view view) {
  view.offset += (uint64_t)((view.rows - 1) * view.row_stride + (view.cols - 1) * view.col_stride +
                            (view.batch - 1) * view.batch_stride);
  view.row_stride *= -1;
  view.col_stride *= -1;
  view.batch_stride *= -1;
  view.triangle = view.triangle == HONE_UPPER ? HONE_LOWER : HONE_UPPER;
  return view;
}

static hone_view view_of(const check_operand *operand) {
  hone_view view =
      hone_matrix(operand->buffer, operand->type, operand->layout, operand->rows, operand->cols);
  view.offset = operand->vector ? (uint64_t)check_address(operand, 0, 0, 0) : operand->offset;
  *(operand->vector || operand->layout == HONE_ROW_MAJOR ? &view.row_stride : &view.col_stride) =
      operand->ld;
  view = hone_structured(view, operand->structure, operand->uplo);
  view = hone_batched(view, operand->stride == 0 ? 1 : operand->batch, operand->stride);
  return backwards ? turned(view) : view;
}

static hone_view factor_of(check_factor factor) {
  const hone_view view = view_of(factor.operand);
  const hone_view plain = factor.transposed ? hone_transposed(view) : view;
  return factor.conjugated ? hone_conjugated(plain) : plain;
}

static hone_status call_views(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  const hone_scalar alpha = t->alpha[0];
  const hone_view left = factor_of(t->left);
  const hone_view right = factor_of(t->right);
  const hone_view c = view_of(&t->c);
  if (t->a.structure == HONE_TRIANGULAR || t->a.structure == HONE_UNIT_TRIANGULAR) {
    const bool from_left = t->left.operand == &t->a;
    return (check_has(t->routine, CHECK_INEXACT) ? hone_trsm : hone_trmm)(
        handle, alpha, from_left ? left : hone_transposed(right),
        from_left ? c : hone_transposed(c), wait_count, wait_list, event);
  }
  if (t->a.vector)
    return hone_rank_1(handle, alpha, left, hone_transposed(right), c, wait_count, wait_list,
                       event);
  if (check_has(t->routine, CHECK_TWO_TERMS))
    return hone_rank_2k(handle, alpha, left, hone_transposed(right), t->beta[0], c, wait_count,
                        wait_list, event);
  return (t->c.vector ? hone_gemv : hone_gemm)(handle, alpha, left, right, t->beta[0], c,
                                               wait_count, wait_list, event);
}

// `types` are those of a, b and c. `shared` is an input that serves the whole batch, or -1.
static void run_views(hone_handle handle, const char *name, const hone_type types[3], int64_t batch,
                      int shared) {
  static const int64_t shapes[][3] = {{37, 21, 19}, {150, 9, 70}};
  for (int index = 0; index < 2 * HN_COUNT(shapes); index++) {
    const int64_t *shape = shapes[index / 2];
    check_setting setting = setting_for(handle);
    setting.sizes = (int64_t[]){shape[0], shape[1], shape[2], batch};
    setting.focus = &(check_sweep){.family = HN_GEMM};
    setting.max_work = HN_HUGE;
    check_trial trial;
    check_draw(&trial, &setting, check_find_routine(name), hn_precision_of(types[0]), index,
               UNALIGNED);
    for (int i = 0; i < 3; i++) {
      trial.operands[i].type = types[i];
      if (trial.operands[i].name)
        trial.compute = hn_common_type(trial.compute, types[i]);
    }
    if (shared >= 0)
      trial.operands[shared].stride = 0;
    intercept(&trial, call_views);
    assert_right(handle, &trial);
  }
}

static const hone_type singles[] = {HONE_F32, HONE_F32, HONE_F32};
static const char *const products[] = {"gemm", "symm", "syrk", "syr2k", "trmm", "trsm",
                                       "gemv", "symv", "trmv", "trsv",  "ger",  "syr"};

static void strides_may_be_negative(void **state) {
  backwards = true;
  for (int i = 0; i < HN_COUNT(products); i++)
    run_views(*state, products[i], singles, 2, -1);
}

static void one_input_may_serve_a_batch(void **state) {
  backwards = false;
  for (int i = 0; i < HN_COUNT(products); i++)
    run_views(*state, products[i], singles, 3, 0);
  run_views(*state, "gemm", singles, 3, 1);
  run_views(*state, "gemv", singles, 3, 1);
}

static void types_may_be_mixed(void **state) {
  backwards = false;
  run_views(*state, "gemm", (hone_type[]){HONE_F16, HONE_F16, HONE_F32}, 1, -1);
  run_views(*state, "gemm", (hone_type[]){HONE_F16, HONE_F64, HONE_F32}, 1, -1);
  run_views(*state, "gemm", (hone_type[]){HONE_C32, HONE_C64, HONE_C64}, 1, -1);
  run_views(*state, "gemv", (hone_type[]){HONE_F16, HONE_F32, HONE_F32}, 1, -1);
  run_views(*state, "ger", (hone_type[]){HONE_F32, HONE_F16, HONE_F64}, 1, -1);
  run_views(*state, "trsm", (hone_type[]){HONE_F32, HONE_F32, HONE_F64}, 1, -1);
}

static void vectors_of_mixed_types_and_batches(void **state) {
  hone_handle handle = *state;
  const hone_view x =
      hone_vector(buffer_of(handle, HONE_F16, 3, (double[]){1, -4, 2}), HONE_F16, 3);
  cl_mem y = buffer_of(handle, HONE_F64, 6, (double[]){0x1p40, 0, 0, 1, 2, 3});
  const hone_view first = hone_vector(y, HONE_F64, 3);
  assert_success(hone_axpby(handle, hone_real(2), x, HN_ONE, hone_batched(first, 2, 3), NO_EVENTS));
  assert_buffer(handle, y, HONE_F64, 6, ((double[]){0x1p40 + 2, -8, 4, 3, -6, 7}));

  cl_mem index = buffer_filled(handle, HONE_U32, 2, 9);
  assert_success(hone_reduce(handle, HONE_IAMAX, x, hone_vector(index, HONE_U32, 1), NO_EVENTS));
  assert_buffer(handle, index, HONE_U32, 2, ((double[]){1, 9}));
}

static void a_copy_expands_structure_and_pads(void **state) {
  hone_handle handle = *state;
  cl_mem packed = buffer_of(handle, HONE_C32, 3, (double[]){1, NAN, 2, 3, 4, NAN});
  cl_mem b = buffer_filled(handle, HONE_C32, 6, NAN);
  assert_success(
      hone_copy(handle, HN_ONE,
                hone_packed_matrix(packed, HONE_C32, HONE_COL_MAJOR, 2, HONE_HERMITIAN, HONE_UPPER),
                hone_matrix(b, HONE_C32, HONE_COL_MAJOR, 3, 2), NO_EVENTS));
  assert_buffer(handle, b, HONE_C32, 6, ((double[]){1, 0, 2, -3, 0, 0, 2, 3, 4, 0, 0, 0}));
}

static void blocks_of_one_buffer_multiply(void **state) {
  hone_handle handle = *state;
  cl_mem buffer = buffer_of(handle, HONE_F32, 9, (double[]){0, 2, 3, 4, 50, 60, 5, 70, 80});
  const hone_view whole = hone_matrix(buffer, HONE_F32, HONE_COL_MAJOR, 3, 3);
  assert_success(hone_gemm(handle, hone_real(-1), hone_block(whole, 1, 0, 2, 1),
                           hone_block(whole, 0, 1, 1, 2), HN_ONE, hone_block(whole, 1, 1, 2, 2),
                           NO_EVENTS));
  assert_buffer(handle, buffer, HONE_F32, 9, ((double[]){0, 2, 3, 4, 42, 48, 5, 60, 65}));
}

// Long enough for whole vectors, and for a rest. The divisors are powers of two, which is exact.
static void divide_long_vectors(hone_handle handle, hone_type type) {
  enum { N = 2051 };
  static double x[2 * N], y[2 * N], wanted[2 * N];
  const int parts = hn_is_complex(type) ? 2 : 1;
  for (int i = 0; i < N * parts; i++) {
    const int element = i / parts;
    const double divisor = element % 7 == 0 ? 0 : 1 << element % 3;
    x[i] = divisor == 0 ? 0 : i % 11 - 5;
    y[i] = i % parts == parts - 1 ? divisor : 0; // imaginary, if complex
  }
  for (int i = 0; i < N * parts; i++) {
    const double divisor = y[i - i % parts + parts - 1];
    const double dividend = parts == 1 ? x[i] : i % 2 ? -x[i - 1] : x[i + 1];
    wanted[i] = 2 * (divisor == 0 ? 0 : dividend / divisor) + 3 * y[i];
  }
  const hone_view z = hone_vector(buffer_of(handle, type, N, y), type, N);
  assert_success(hone_div_no_nan(handle, hone_real(2),
                                 hone_vector(buffer_of(handle, type, N, x), type, N), z,
                                 hone_real(3), z, NO_EVENTS));
  assert_buffer(handle, z.buffer, type, N, wanted);
}

static void vectors_divide_and_a_zero_divisor_may_give_zero(void **state) {
  hone_handle pinned = open_sibling(*state, 0);
  assert_success(hone_pin(pinned, "map", HONE_F32, "blocks threads=32 vector=4"));
  divide_long_vectors(pinned, HONE_F32);
  assert_pin_ran(pinned, "map");
  hone_destroy(pinned);
  divide_long_vectors(*state, HONE_F32);
  divide_long_vectors(*state, HONE_C32);
}

static void a_diagonal_is_divided_by_a_scalar_on_the_device(void **state) {
  hone_handle handle = *state;
  cl_mem buffer = buffer_of(handle, HONE_F32, 6, (double[]){2, 4, 6, 8, 10, 12});
  const hone_view scalar = hone_vector(buffer_filled(handle, HONE_F32, 1, 2), HONE_F32, 1);
  const hone_view twos = hone_broadcast(scalar, 2, 1);
  const hone_view dense = hone_main_diagonal(hone_matrix(buffer, HONE_F32, HONE_ROW_MAJOR, 2, 3));
  assert_success(hone_div(handle, HN_ONE, dense, twos, HN_ZERO, dense, NO_EVENTS));
  assert_buffer(handle, buffer, HONE_F32, 6, ((double[]){1, 4, 6, 8, 5, 12}));
  const hone_view band =
      hone_main_diagonal(hone_band_matrix(buffer, HONE_F32, HONE_COL_MAJOR, 2, 2, 0, 1, 2));
  assert_success(hone_div(handle, HN_ONE, band, twos, HN_ZERO, band, NO_EVENTS));
  assert_buffer(handle, buffer, HONE_F32, 6, ((double[]){1, 2, 6, 4, 5, 12}));

  const hone_view zero = hone_vector(buffer_filled(handle, HONE_F32, 1, 0), HONE_F32, 1);
  assert_success(hone_div(handle, HN_ONE, scalar, zero, HN_ZERO, zero, NO_EVENTS));
  assert_true(isinf(read_value(handle, zero.buffer, HONE_F32)));

  const hone_view packed = hone_main_diagonal(
      hone_packed_matrix(buffer, HONE_F32, HONE_COL_MAJOR, 2, HONE_SYMMETRIC, HONE_UPPER));
  assert_refused(hone_div(handle, HN_ONE, packed, twos, HN_ZERO, band, NO_EVENTS),
                 HONE_INVALID_ARGUMENT, "storage");
  assert_refused(hone_div(handle, HN_ONE, band, twos, HN_ZERO, twos, NO_EVENTS),
                 HONE_OVERLAPPING_OUTPUT, "elements of z overlap");
  assert_refused(
      hone_div(handle, HN_ONE, scalar, hone_broadcast(band, 1, 1), HN_ZERO, zero, NO_EVENTS),
      HONE_INVALID_SIZE, "y is 2 x 1");
}

static void a_row_is_broadcast_to_a_matrix(void **state) {
  hone_handle handle = *state;
  const hone_view column =
      hone_vector(buffer_of(handle, HONE_F32, 2, (double[]){1, 2}), HONE_F32, 2);
  cl_mem b = buffer_filled(handle, HONE_F32, 6, NAN);
  const hone_view by_columns = hone_matrix(b, HONE_F32, HONE_COL_MAJOR, 3, 2);
  assert_success(hone_copy(handle, HN_ONE, hone_broadcast(hone_transposed(column), 3, 2),
                           by_columns, NO_EVENTS));
  assert_buffer(handle, b, HONE_F32, 6, ((double[]){1, 1, 1, 2, 2, 2}));
  assert_success(hone_copy(handle, hone_real(2), hone_broadcast(column, 2, 3),
                           hone_transposed(by_columns), NO_EVENTS));
  assert_buffer(handle, b, HONE_F32, 6, ((double[]){2, 2, 2, 4, 4, 4}));
}

static void a_wide_band_of_a_dense_matrix_is_an_output(void **state) {
  hone_handle handle = *state;
  const hone_view ones = hone_vector(buffer_filled(handle, HONE_F32, 4, 1), HONE_F32, 4);
  hone_view a = hone_matrix(buffer_filled(handle, HONE_F32, 16, 0), HONE_F32, HONE_COL_MAJOR, 4, 4);
  a.storage = HONE_BAND;
  a.lower_bands = 2;
  a.upper_bands = 3;
  assert_success(hone_rank_1(handle, HN_ONE, ones, ones, a, NO_EVENTS));
  assert_buffer(handle, a.buffer, HONE_F32, 16,
                ((double[]){1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}));
  a.col_stride = 2;
  assert_refused(hone_rank_1(handle, HN_ONE, ones, ones, a, NO_EVENTS), HONE_OVERLAPPING_OUTPUT,
                 "elements of A overlap");
}

// With ld = 2 both strides are 1, so the view does not tell that its array is by rows.
static void a_tight_batch_of_bands_is_an_output(void **state) {
  hone_handle handle = *state;
  cl_mem ones = buffer_filled(handle, HONE_F32, 4, 1);
  const hone_view a = hone_batched(hone_band_matrix(buffer_filled(handle, HONE_F32, 8, 0), HONE_F32,
                                                    HONE_ROW_MAJOR, 2, 4, 0, 1, 2),
                                   2, 4);
  const hone_view x = hone_vector(ones, HONE_F32, 2);
  const hone_view y = hone_vector(ones, HONE_F32, 4);
  assert_success(hone_rank_1(handle, HN_ONE, x, y, a, NO_EVENTS));
  assert_buffer(handle, a.buffer, HONE_F32, 8, ((double[]){1, 1, 1, 1, 1, 1, 1, 1}));
  assert_refused(hone_rank_1(handle, HN_ONE, x, y, hone_batched(a, 2, 3), NO_EVENTS),
                 HONE_OVERLAPPING_OUTPUT, "elements of A overlap");
}

// A band may reach only a corner of its matrix, so its buffer does not bound its sizes.
static void a_band_with_too_many_tiles_is_right_or_refused(void **state) {
  hone_handle handle = *state;
  hone_view x = hone_vector(buffer_filled(handle, HONE_F32, 1, 1), HONE_F32, 1 << 22);
  x.row_stride = 0;
  hone_view y = x;
  y.rows = ((int64_t)1 << 48) - 1;
  const hone_view a = hone_band_matrix(buffer_filled(handle, HONE_F32, x.rows, 0), HONE_F32,
                                       HONE_COL_MAJOR, x.rows, y.rows, 0, 0, 1);
  // The CPU's solver visits only what is stored, and so has no such limit.
  if (handle->planner->device.kind == HN_CPU) {
    assert_success(hone_rank_1(handle, HN_ONE, x, y, a, NO_EVENTS));
    assert_true(read_value(handle, a.buffer, HONE_F32) == 1);
    return;
  }
  assert_refused(hone_rank_1(handle, HN_ONE, x, y, a, NO_EVENTS), HONE_UNSUPPORTED, "work-groups");
}

// Multiplies good 2 x 2 matrices, but for one change to the view a or c.
#define assert_bad(view, change, status, words)                                                    \
  do {                                                                                             \
    hone_view a = good_a;                                                                          \
    hone_view c = good_c;                                                                          \
    (view).change;                                                                                 \
    assert_refused(hone_gemm(handle, HN_ONE, a, good_a, HN_ZERO, c, NO_EVENTS), status, words);    \
  } while (0)

static void bad_views_are_refused_and_nothing_is_written(void **state) {
  hone_handle handle = *state;
  const hone_view good_a =
      hone_matrix(buffer_filled(handle, HONE_F32, 4, 1), HONE_F32, HONE_COL_MAJOR, 2, 2);
  const hone_view good_c =
      hone_matrix(buffer_filled(handle, HONE_F32, 4, 7), HONE_F32, HONE_COL_MAJOR, 2, 2);
  assert_bad(a, offset = 1, HONE_BUFFER_TOO_SMALL, "A needs 5 elements, its buffer holds 4");
  assert_string_equal(hone_error_argument(), "A");
  assert_bad(a, col_stride = -2, HONE_BUFFER_TOO_SMALL, "A starts 2 elements before");
  assert_bad(a, row_stride = INT64_MIN, HONE_BUFFER_TOO_SMALL, "A overflows");
  assert_bad(a, rows = -1, HONE_INVALID_SIZE, "A has a negative size");
  assert_bad(a, cols = 1, HONE_INVALID_SIZE, "B is 2 x 2, and must be 1 x 2");
  assert_bad(a, batch = 2, HONE_INVALID_SIZE, "A is a batch of 2");
  assert_bad(a, type = HONE_U32, HONE_INVALID_ARGUMENT, "no floating-point type");
  assert_bad(a, structure = (hone_structure)9, HONE_INVALID_ARGUMENT, "unknown structure");
  assert_bad(a, storage = HONE_BAND, HONE_INVALID_ARGUMENT, "dense");
  assert_bad(a, outer_batch = 3, HONE_INVALID_SIZE, "outer batch of 3");
  assert_bad(c, type = HONE_C32, HONE_INVALID_ARGUMENT, "both must be real, or complex");
  assert_bad(c, col_stride = 1, HONE_OVERLAPPING_OUTPUT, "elements of C overlap");
  assert_bad(c, batch = 2, HONE_OVERLAPPING_OUTPUT, "elements of C overlap");
  assert_bad(c, buffer = NULL, HONE_INVALID_BUFFER, "C has a null buffer");

  cl_mem read_only = clCreateBuffer(hone_context(handle), CL_MEM_READ_ONLY, 16, NULL, NULL);
  assert_bad(c, buffer = read_only, HONE_INVALID_BUFFER, "read-only");
  clReleaseMemObject(read_only);
  hone_handle other = open_default();
  assert_bad(a, buffer = buffer_filled(other, HONE_F32, 4, 1), HONE_INVALID_BUFFER,
             "another context");
  hone_destroy(other);

  hone_view named = good_a;
  named.name = "weights";
  assert_refused(hone_trsm(handle, HN_ONE, named, good_c, NO_EVENTS), HONE_INVALID_ARGUMENT,
                 "weights must be triangular");
  assert_refused(hone_gemm(handle, hone_complex(0, 1), good_a, good_a, HN_ZERO, good_c, NO_EVENTS),
                 HONE_INVALID_ARGUMENT, "alpha is complex");
  assert_buffer(handle, good_c.buffer, HONE_F32, 4, ((double[]){7, 7, 7, 7}));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(strides_may_be_negative),
      cmocka_unit_test(one_input_may_serve_a_batch),
      cmocka_unit_test(types_may_be_mixed),
      cmocka_unit_test(vectors_of_mixed_types_and_batches),
      cmocka_unit_test(a_copy_expands_structure_and_pads),
      cmocka_unit_test(blocks_of_one_buffer_multiply),
      cmocka_unit_test(vectors_divide_and_a_zero_divisor_may_give_zero),
      cmocka_unit_test(a_diagonal_is_divided_by_a_scalar_on_the_device),
      cmocka_unit_test(a_row_is_broadcast_to_a_matrix),
      cmocka_unit_test(a_wide_band_of_a_dense_matrix_is_an_output),
      cmocka_unit_test(a_tight_batch_of_bands_is_an_output),
      cmocka_unit_test(a_band_with_too_many_tiles_is_right_or_refused),
      cmocka_unit_test(bad_views_are_refused_and_nothing_is_written)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
