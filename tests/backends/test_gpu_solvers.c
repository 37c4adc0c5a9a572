// The ways in which the GPU's solvers share out work, on any device. Tiles are small here, so that
// small problems have many.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "base/integer.h"
#include "plan/cooperation.h"
#include "plan/emit.h"
#include "runtime/counters.h"
#include "support/cases.h"

typedef struct sample {
  const char *routine;
  hone_type type;
  int variant;
  int64_t sizes[4];
} sample;

static void run_pinned(hone_handle handle, const char *family, const char *parameters,
                       const sample *samples, int count) {
  check_setting setting = setting_for(handle);
  setting.max_work = HN_HUGE;
  // Layouts and transpositions are drawn, and must lead to the GEMV that is pinned.
  check_sweep direction = {0};
  if (parameters && strstr(family, "gemv") && hn_family_from_name(family, &direction.family))
    setting.focus = &direction;
  for (const sample *s = samples; s < samples + count; s++) {
    // A CPU's compiler takes seconds over each of these kernels, and the simulator runs them all.
    if (setting.kind == HN_CPU && !is_simulated(handle) && s > samples && !getenv("HONE_TEST_ALL"))
      break;
    const int cases = !is_simulated(handle) ? 6 : s->sizes[0] * s->sizes[1] < 10000 ? 2 : 1;
    setting.sizes = s->sizes;
    assert_success(hone_pin(handle, family, s->type, parameters));
    for (int index = 0; index < cases; index++) {
      check_trial trial;
      check_draw(&trial, &setting, check_find_routine(s->routine), hn_precision_of(s->type), index,
                 s->variant);
      assert_right(handle, &trial);
    }
    if (parameters)
      assert_pin_ran(handle, family);
    assert_success(hone_pin(handle, family, s->type, NULL));
  }
}

static const char small_solve[] =
    "tiled rows=8 columns=4 panel=4 work_m=2 work_n=2 block=32 fill=8";

static void solves_with_a_group_for_each_tile(void **state) {
  static const sample matrices[] = {{"trsm", HONE_F32, 1, {45, 7, 1, 1}},
                                    {"trsm", HONE_C64, 2, {27, 5, 1, 1}},
                                    {"trsm_strided_batched", HONE_F16, 3, {33, 3, 1, 2}}};
  static const sample vectors[] = {{"trsv", HONE_F64, 0, {83, 1, 1, 1}},
                                   {"tbsv", HONE_F32, 1, {71, 1, 1, 1}},
                                   {"tpsv", HONE_C32, 1, {41, 1, 1, 1}}};
  run_pinned(*state, "solve", small_solve, matrices, HN_COUNT(matrices));
  run_pinned(*state, "solve", "tiled rows=16 columns=1 panel=8 work_m=1 work_n=1 loaders=2 fill=8",
             vectors, HN_COUNT(vectors));
}

// Each has several blocks, and the last one ends within a panel.
static void solves_with_a_group_for_each_block(void **state) {
  static const sample samples[] = {{"trsv", HONE_F32, 1, {149, 1, 1, 1}},
                                   {"trsv", HONE_C64, 2, {71, 1, 1, 1}},
                                   {"trsm_strided_batched", HONE_F16, 3, {67, 2, 1, 2}}};
  run_pinned(*state, "solve", "left_looking threads=32 rows=8 block=64", samples,
             HN_COUNT(samples));
}

// An odd and an even number of tiles are paired differently.
static void symmetric_products(void **state) {
  static const sample samples[] = {
      {"symv", HONE_F32, 1, {79, 1, 1, 1}}, {"symv", HONE_F32, 1, {53, 1, 1, 1}},
      {"spmv", HONE_F16, 0, {33, 1, 1, 1}}, {"sbmv", HONE_F64, 1, {131, 1, 1, 1}},
      {"hemv", HONE_C32, 3, {49, 1, 1, 1}}, {"hpmv", HONE_C64, 2, {31, 1, 1, 1}}};
  run_pinned(*state, "symv", "tiled tile=16 threads_m=4 threads_n=2", samples, HN_COUNT(samples));
}

static void split_sums(void **state) {
  static const sample flat[] = {{"gemv", HONE_F32, 1, {7, 701, 1, 1}},
                                {"gemv", HONE_C64, 1, {7, 701, 1, 1}}};
  static const sample tall[] = {{"gemv", HONE_F16, 1, {3101, 3, 1, 1}}};
  static const sample vectors[] = {{"dot", HONE_F64, 1, {5003, 1, 1, 1}},
                                   {"iamax", HONE_F32, 1, {5003, 1, 1, 1}},
                                   {"nrm2", HONE_C32, 1, {5003, 1, 1, 1}}};
  run_pinned(*state, "gemv_n", "columns threads_m=4 threads_n=2", flat, HN_COUNT(flat));
  run_pinned(*state, "gemv_t", "dots threads_m=8 threads_n=1 columns=2", tall, HN_COUNT(tall));
  run_pinned(*state, "reduce", "tree threads=32", vectors, HN_COUNT(vectors));
}

// Enough results for the pieces to be added in strips, the last of which is short.
static void a_product_is_split_along_k(void **state) {
  static const sample samples[] = {{"gemm", HONE_F32, 1, {127, 35, 521, 1}}};
  run_pinned(*state, "gemm", "tiled tile_m=128 tile_n=64 work_m=8 work_n=8 fill=16", samples,
             HN_COUNT(samples));
}

// Orders of one tile and of several, with C aligned and not.
static void structured_products(void **state) {
  static const sample samples[] = {
      {"trmm", HONE_F32, 1, {15, 21, 1, 1}}, {"trmm", HONE_F32, 3, {37, 19, 1, 1}},
      {"trmm", HONE_C32, 0, {16, 16, 1, 1}}, {"trmm", HONE_F16, 5, {13, 11, 1, 1}},
      {"symm", HONE_F64, 1, {21, 19, 1, 1}}, {"hemm", HONE_C64, 3, {19, 17, 1, 1}},
      {"herk", HONE_C32, 1, {21, 21, 9, 1}}, {"gemm_fused", HONE_F32, 1, {21, 19, 5, 1}}};
  run_pinned(*state, "gemm", "tiled tile_m=16 tile_n=8 tile_k=4 work_m=4 work_n=2 lanes_m=2",
             samples, HN_COUNT(samples));
}

// Both products share one launch, unless alpha is complex. The triangle has an odd and an even
// number of tiles.
static void rank_2k_updates(void **state) {
  static const sample samples[] = {{"syr2k", HONE_F32, 1, {37, 37, 9, 1}},
                                   {"syr2k", HONE_C32, 2, {29, 29, 6, 1}},
                                   {"her2k", HONE_C64, 0, {21, 21, 5, 1}},
                                   {"syr2k", HONE_F16, 3, {17, 17, 4, 1}}};
  run_pinned(*state, "gemm", "tiled tile_m=16 tile_n=8 tile_k=4 work_m=4 work_n=2 lanes_m=2",
             samples, HN_COUNT(samples));
}

static void one_kernel_takes_every_layout(void **state) {
  static const sample samples[] = {{"gemm_fused", HONE_F32, 1, {21, 19, 11, 1}},
                                   {"gemm", HONE_F32, 2, {16, 24, 8, 1}},
                                   {"gemm_strided_batched", HONE_C32, 3, {19, 9, 13, 3}}};
  run_pinned(*state, "gemm",
             "tiled tile_m=16 tile_n=8 tile_k=4 work_m=4 work_n=2 lanes_m=2 generic=1", samples,
             HN_COUNT(samples));
}

static void batches_of_tiny_matrices(void **state) {
  static const sample samples[] = {{"gemm_strided_batched", HONE_F32, 1, {5, 3, 6, 37}},
                                   {"gemm_strided_batched", HONE_C64, 2, {3, 7, 9, 17}},
                                   {"gemm_batched", HONE_C32, 1, {7, 2, 3, 5}},
                                   {"gemm_fused", HONE_F16, 3, {9, 5, 5, 1}},
                                   {"gemv_strided_batched", HONE_F64, 1, {5, 7, 1, 19}}};
  run_pinned(*state, "gemm", "tiny threads=32 work_m=4", samples, HN_COUNT(samples));
}

// So many that each thread takes a whole column.
static void batches_of_tiny_triangles(void **state) {
  const int64_t batch = hn_lanes(&((hone_handle)*state)->planner->device) / 4 + 3;
  const sample samples[] = {{"trsm_strided_batched", HONE_F32, 1, {13, 2, 1, batch}},
                            {"trsm_strided_batched", HONE_C64, 2, {3, 4, 1, batch}}};
  run_pinned(*state, "solve", small_solve, samples, HN_COUNT(samples));
}

// The widths are drawn, and most are narrow enough for the kernel of their own.
static void bands(void **state) {
  static const sample samples[] = {
      {"gbmv", HONE_F32, 0, {131, 77, 1, 1}}, {"gbmv", HONE_C32, 1, {67, 139, 1, 1}},
      {"gbmv", HONE_F16, 2, {29, 71, 1, 1}},  {"sbmv", HONE_F64, 1, {133, 1, 1, 1}},
      {"hbmv", HONE_C64, 3, {69, 1, 1, 1}},   {"tbmv", HONE_F32, 1, {71, 1, 1, 1}},
      {"tbmv", HONE_C32, 2, {31, 1, 1, 1}}};
  run_pinned(*state, "symv", NULL, samples, HN_COUNT(samples));
}

enum { ORDER = 71, PADDED = 75 };

// As SYMM does with a large matrix. The triangle that is not stored holds NaN.
static void a_hermitian_matrix_is_written_out(void **state) {
  static double stored[ORDER][ORDER][2], wanted[PADDED][PADDED][2];
  for (int j = 0; j < ORDER; j++)
    for (int i = 0; i < ORDER; i++) {
      const int value = (int)(hn_max(i, j) * ORDER + hn_min(i, j));
      stored[j][i][0] = stored[j][i][1] = i >= j ? (double)value : NAN;
      wanted[j][i][0] = value;
      wanted[j][i][1] = value * ((i > j) - (i < j));
    }
  hone_handle handle = *state;
  const hone_view a = hone_matrix(buffer_of(handle, HONE_C32, (int64_t)ORDER * ORDER, stored[0][0]),
                                  HONE_C32, HONE_COL_MAJOR, ORDER, ORDER);
  const int64_t count = (int64_t)PADDED * PADDED;
  const hone_view b = hone_matrix(buffer_filled(handle, HONE_C32, count, NAN), HONE_C32,
                                  HONE_COL_MAJOR, PADDED, PADDED);
  assert_success(hone_copy(handle, hone_real(1), hone_structured(a, HONE_HERMITIAN, HONE_LOWER), b,
                           NO_EVENTS));
  assert_buffer(handle, b.buffer, HONE_C32, count, wanted[0][0]);
}

// Twice the lower triangle of each, padded with a row.
static void a_batch_of_tiny_matrices_is_copied(void **state) {
  enum { COUNT = 4099 };
  static double stored[COUNT][4], wanted[COUNT][6];
  for (int i = 0; i < COUNT; i++) {
    memcpy(stored[i], (double[]){i, 1, NAN, -i - 1}, sizeof stored[i]);
    memcpy(wanted[i], (double[]){2 * i, 2, 0, 0, -2 * i - 2, 0}, sizeof wanted[i]);
  }
  hone_handle handle = *state;
  const hone_view a = hone_matrix(buffer_of(handle, HONE_F32, 4 * (int64_t)COUNT, stored[0]),
                                  HONE_F32, HONE_COL_MAJOR, 2, 2);
  const hone_view b = hone_matrix(buffer_filled(handle, HONE_F64, 6 * (int64_t)COUNT, NAN),
                                  HONE_F64, HONE_COL_MAJOR, 3, 2);
  assert_success(hone_copy(handle, hone_real(2),
                           hone_batched(hone_structured(a, HONE_TRIANGULAR, HONE_LOWER), COUNT, 4),
                           hone_batched(b, COUNT, 6), NO_EVENTS));
  assert_buffer(handle, b.buffer, HONE_F64, 6 * (int64_t)COUNT, wanted[0]);
}

static void a_rank_update_reaches_all_of_a_band(void **state) {
  enum { SIZE = 301, BELOW = 5, ABOVE = 2, WIDTH = BELOW + ABOVE + 1 };
  static double wanted[SIZE][WIDTH];
  for (int j = 0; j < SIZE; j++)
    for (int i = j - ABOVE; i <= j + BELOW; i++)
      wanted[j][i - j + ABOVE] = i >= 0 && i < SIZE ? 7 : 1;
  hone_handle handle = *state;
  const int64_t count = (int64_t)SIZE * WIDTH;
  hone_view a =
      hone_matrix(buffer_filled(handle, HONE_F32, count, 1), HONE_F32, HONE_COL_MAJOR, SIZE, SIZE);
  a.storage = HONE_BAND;
  a.lower_bands = BELOW;
  a.upper_bands = ABOVE;
  a.offset = ABOVE;
  a.col_stride = WIDTH - 1;
  const hone_view x =
      hone_matrix(buffer_filled(handle, HONE_F32, SIZE, 2), HONE_F32, HONE_COL_MAJOR, SIZE, 1);
  assert_success(hone_rank_1(handle, hone_real(1.5), x, x, a, NO_EVENTS));
  assert_buffer(handle, a.buffer, HONE_F32, count, wanted[0]);
}

// A pin would not be fitted.
static void threads_are_fitted_to_thin_matrices(void **state) {
  static const sample products[] = {{"gemv", HONE_F32, 1, {3, 22003, 1, 1}},
                                    {"gemv", HONE_F32, 0, {33001, 2, 1, 1}}};
  static const sample updates[] = {{"ger", HONE_F32, 1, {5, 13109, 1, 1}}};
  static const sample copies[] = {{"omatcopy", HONE_F32, 0, {22003, 3, 1, 1}},
                                  {"omatcopy", HONE_F32, 1, {3, 22003, 1, 1}}};
  run_pinned(*state, "gemv_n", NULL, products, HN_COUNT(products));
  run_pinned(*state, "rank", NULL, updates, HN_COUNT(updates));
  run_pinned(*state, "copy", NULL, copies, HN_COUNT(copies));
}

static int open_without_counters(void **state) {
  const int status = open_handle(state);
  hone_handle handle = *state;
  if (status == 0 && handle->counters) {
    clReleaseMemObject(handle->counters);
    handle->counters = NULL;
  }
  return status;
}

// PoCL and Oclgrind also run a work-group to its end once it has started.
static int open_with_counters(void **state) {
  const int status = open_handle(state);
  hone_handle handle = *state;
  if (status == 0 && (is_simulated(handle) || handle->planner->device.kind == HN_CPU))
    handle->counters = hn_create_counters(hone_context(handle));
  return status;
}

static void the_self_test_passes(void **state) {
  hone_handle handle = *state;
  if (!handle->counters)
    skip();
  hn_plan plan;
  hn_start_plan(handle, &plan);
  if (!hn_may_cooperate(&plan))
    fail_msg("%s", hone_error_message());
  hn_plan_destroy(&plan);
}

// This comes last, to see what the others left.
static void counters_are_left_at_zero(void **state) {
  static const cl_uint zeros[HN_COUNTERS];
  cl_uint counters[HN_COUNTERS];
  hone_handle handle = *state;
  if (!handle->counters)
    skip();
  assert_int_equal(clEnqueueReadBuffer(hone_queue(handle), handle->counters, CL_TRUE, 0,
                                       sizeof counters, counters, 0, NULL, NULL),
                   CL_SUCCESS);
  assert_memory_equal(counters, zeros, sizeof zeros);
}

int main(void) {
  const struct CMUnitTest apart[] = {cmocka_unit_test(solves_with_a_group_for_each_tile),
                                     cmocka_unit_test(solves_with_a_group_for_each_block),
                                     cmocka_unit_test(symmetric_products),
                                     cmocka_unit_test(split_sums),
                                     cmocka_unit_test(a_product_is_split_along_k),
                                     cmocka_unit_test(structured_products),
                                     cmocka_unit_test(rank_2k_updates),
                                     cmocka_unit_test(one_kernel_takes_every_layout),
                                     cmocka_unit_test(batches_of_tiny_matrices),
                                     cmocka_unit_test(batches_of_tiny_triangles),
                                     cmocka_unit_test(bands),
                                     cmocka_unit_test(a_hermitian_matrix_is_written_out),
                                     cmocka_unit_test(a_batch_of_tiny_matrices_is_copied),
                                     cmocka_unit_test(a_rank_update_reaches_all_of_a_band),
                                     cmocka_unit_test(threads_are_fitted_to_thin_matrices)};
  const struct CMUnitTest together[] = {
      cmocka_unit_test(the_self_test_passes), cmocka_unit_test(solves_with_a_group_for_each_tile),
      cmocka_unit_test(symmetric_products), cmocka_unit_test(split_sums),
      cmocka_unit_test(counters_are_left_at_zero)};
  return cmocka_run_group_tests(apart, open_without_counters, close_handle) +
         cmocka_run_group_tests(together, open_with_counters, close_handle);
}
