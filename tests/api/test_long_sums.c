// Ten million equal terms, the worst for a running sum, stay within 0.1% in every family and
// solver.
#include <math.h>
#include <stdlib.h>

#include "base/integer.h"
#include "base/types.h"
#include "hone_blas.h"
#include "support/support.h"

enum { TERMS = 10000000, ROWS = 4, LONGEST = 100 * TERMS / 8 };

static cl_mem tenths, ones;

static int open_with_terms(void **state) {
  if (open_handle(state) != 0)
    return -1;
  tenths = buffer_filled(*state, HONE_F32, ROWS * TERMS, 0.1);
  ones = buffer_filled(*state, HONE_F32, 2 * TERMS, 1);
  return 0;
}

static hone_view results(hone_handle handle, hone_type type, int64_t rows, int64_t cols) {
  return hone_matrix(buffer_filled(handle, type, rows * cols, NAN), type, HONE_COL_MAJOR, rows,
                     cols);
}

// Of a complex result, the imaginary part.
static void assert_sums(hone_handle handle, hone_view c, double wanted) {
  double *got = calloc((size_t)(2 * c.rows * c.cols), sizeof *got);
  assert_non_null(got);
  const int parts = hn_is_complex(c.type) ? 2 : 1;
  read_buffer(handle, c.buffer, c.type, c.rows * c.cols, got);
  for (int i = parts - 1; i < c.rows * c.cols * parts; i += parts)
    if (!(fabs(got[i] / wanted - 1) < 1e-3))
      fail_msg("value %d is %.9g, and should be %.9g", i, got[i], wanted);
  free(got);
}

// Runs a test with the device's own choice, and then with each of these pins.
static void with_pins(hone_handle handle, const char *family, const char *const *pins,
                      void (*test)(hone_handle handle)) {
  test(handle);
  for (; *pins; pins++) {
    hone_handle pinned = open_sibling(handle, 0);
    assert_success(hone_pin(pinned, family, HONE_F32, *pins));
    test(pinned);
    assert_pin_ran(pinned, family);
    hone_destroy(pinned);
  }
}

static void multiply_vector(hone_handle handle, hone_view a) {
  const hone_view y = results(handle, a.type, a.rows, 1);
  assert_success(
      hone_gemv(handle, HN_ONE, a, hone_vector(ones, a.type, a.cols), HN_ZERO, y, NO_EVENTS));
  assert_sums(handle, y, 0.1 * (double)a.cols * (hn_is_complex(a.type) ? 2 : 1));
}

static void multiply_by_columns(hone_handle handle) {
  multiply_vector(handle, hone_matrix(tenths, HONE_F32, HONE_COL_MAJOR, ROWS, TERMS));
  multiply_vector(handle, hone_matrix(tenths, HONE_C32, HONE_COL_MAJOR, ROWS / 2, TERMS));
  multiply_vector(
      handle, hone_band_matrix(tenths, HONE_F32, HONE_ROW_MAJOR, 1, TERMS, 0, TERMS - 1, TERMS));
}

static void multiply_by_rows(hone_handle handle) {
  multiply_vector(handle, hone_matrix(tenths, HONE_F32, HONE_ROW_MAJOR, ROWS, TERMS));
}

static void a_matrix_times_a_vector(void **state) {
  with_pins(*state, "gemv_n", (const char *[]){"columns threads_m=1 threads_n=1 fill=0", NULL},
            multiply_by_columns);
  with_pins(*state, "gemv_t", (const char *[]){"dots threads_m=1 threads_n=1 fill=0", NULL},
            multiply_by_rows);
}

static void multiply_matrices(hone_handle handle) {
  const hone_view a = hone_matrix(tenths, HONE_F32, HONE_COL_MAJOR, ROWS, TERMS);
  const hone_view b = hone_matrix(ones, HONE_F32, HONE_COL_MAJOR, TERMS, 2);
  hone_view c = results(handle, HONE_F32, ROWS, 2);
  assert_success(hone_gemm(handle, HN_ONE, a, b, HN_ZERO, c, NO_EVENTS));
  assert_sums(handle, c, 0.1 * TERMS);

  c = results(handle, HONE_F32, ROWS, 2);
  const hone_batch_item twice = {.alpha = hone_real(2)};
  assert_success(hone_gemm_list(handle, 1, &twice, a, b, c, NO_EVENTS));
  assert_sums(handle, c, 0.2 * TERMS);
}

static void a_matrix_times_a_matrix(void **state) {
  static const char *const pins[] = {
      "tiled tile_m=2 tile_n=2 tile_k=4 work_m=2 work_n=2 vector=1 lanes_m=1 fill=0",
      "packed vector=4 tile_vectors=1 tile_n=2 block_k=64", "registers tile_m=8 tile_n=8 fill=0",
      NULL};
  with_pins(*state, "gemm", pins, multiply_matrices);
}

static void a_rank_k_update_and_a_convolution(void **state) {
  hone_handle handle = *state;
  const hone_view a = hone_matrix(tenths, HONE_F32, HONE_COL_MAJOR, 2, TERMS);
  hone_view c =
      hone_matrix(buffer_filled(handle, HONE_F32, 4, 0.01 * TERMS), HONE_F32, HONE_COL_MAJOR, 2, 2);
  assert_success(hone_gemm(handle, HN_ONE, a, hone_transposed(a), HN_ZERO,
                           hone_structured(c, HONE_SYMMETRIC, HONE_LOWER), NO_EVENTS));
  assert_sums(handle, c, 0.01 * TERMS);

  const hone_window window = {TERMS, 1, 2, 1, 1, 0, 0, 1, 1, 1, 1, .flip = 0};
  c = results(handle, HONE_F32, 2, 1);
  assert_success(hone_convgemm(handle, &window, HN_ONE, hone_vector(tenths, HONE_F32, 2 * TERMS),
                               hone_vector(ones, HONE_F32, TERMS), HN_ZERO, c, NO_EVENTS));
  assert_sums(handle, c, 0.1 * TERMS);
}

// These run on matrix units where there are any. The result is too large to split K for speed.
static void a_large_product_of_halves(void **state) {
  enum { N = 2048, K = 1 << 19 };
  hone_handle handle = *state;
  cl_device_type kind = 0;
  clGetDeviceInfo(hone_device(handle), CL_DEVICE_TYPE, sizeof kind, &kind, NULL);
  const int64_t n = kind == CL_DEVICE_TYPE_GPU ? N : ROWS;
  const hone_view a =
      hone_matrix(buffer_filled(handle, HONE_F16, n * K, 0.1), HONE_F16, HONE_ROW_MAJOR, n, K);
  const hone_view c = results(handle, HONE_F32, n, n);
  assert_success(hone_gemm(handle, HN_ONE, a, hone_transposed(a), HN_ZERO, c, NO_EVENTS));
  const double tenth = hone_half_to_double(hone_half_from_double(0.1));
  assert_sums(handle, c, tenth * tenth * K);
}

// Here the sums of the blocks would themselves make too long a chain.
static void repeated_elements_make_longer_sums_still(void **state) {
  hone_handle handle = *state;
  const hone_view x = hone_broadcast(hone_vector(ones, HONE_F32, 1), LONGEST, 1);
  const hone_view a = hone_broadcast(hone_vector(tenths, HONE_F32, 1), 1, LONGEST);
  const hone_view y = results(handle, HONE_F32, 1, 1);
  assert_success(hone_gemv(handle, HN_ONE, a, x, HN_ZERO, y, NO_EVENTS));
  assert_sums(handle, y, 0.1 * LONGEST);
  assert_success(hone_dot(handle, hone_transposed(a), x, y, NO_EVENTS));
  assert_sums(handle, y, 0.1 * LONGEST);
}

static void an_infinity_in_a_long_sum_stays_one(void **state) {
  enum { LENGTH = 100000 };
  hone_handle handle = *state;
  const hone_view x =
      hone_vector(buffer_filled(handle, HONE_F32, LENGTH, INFINITY), HONE_F32, LENGTH);
  const hone_view y = results(handle, HONE_F32, 1, 1);
  assert_success(hone_gemv(handle, HN_ONE, hone_matrix(tenths, HONE_F32, HONE_ROW_MAJOR, 1, LENGTH),
                           x, HN_ZERO, y, NO_EVENTS));
  assert_true(read_value(handle, y.buffer, HONE_F32) == INFINITY);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_matrix_times_a_vector),
                                     cmocka_unit_test(a_matrix_times_a_matrix),
                                     cmocka_unit_test(a_rank_k_update_and_a_convolution),
                                     cmocka_unit_test(a_large_product_of_halves),
                                     cmocka_unit_test(repeated_elements_make_longer_sums_still),
                                     cmocka_unit_test(an_infinity_in_a_long_sum_stays_one)};
  return cmocka_run_group_tests(tests, open_with_terms, close_handle);
}
