// hone_blas.h refuses what the reference refuses, names the argument, and writes nothing.
#include <math.h>

#include "hone_blas.h"
#include "support/support.h"

#define COLUMNS HONE_COL_MAJOR
#define ROWS HONE_ROW_MAJOR
#define PLAIN HONE_NO_TRANS
#define TRANS HONE_TRANS
#define LOWER HONE_LOWER
#define UNIT HONE_UNIT
#define HUGE_SIZE ((int64_t)1 << 62)

enum { FLOATS = 64 };

static hone_handle handle;
static cl_mem a, b, c;
static cl_event event;
static const cl_float2 two = {{2, 0}};

static int make_buffers(void **state) {
  handle = *state;
  a = buffer_filled(handle, HONE_F32, FLOATS, 3);
  b = buffer_filled(handle, HONE_F32, FLOATS, 3);
  c = buffer_filled(handle, HONE_F32, FLOATS, 3);
  return 0;
}

static void expect_untouched(const char *file, int line) {
  double threes[FLOATS];
  for (int i = 0; i < FLOATS; i++)
    threes[i] = 3;
  expect_buffer(handle, a, HONE_F32, FLOATS, threes, file, line);
  expect_buffer(handle, b, HONE_F32, FLOATS, threes, file, line);
  expect_buffer(handle, c, HONE_F32, FLOATS, threes, file, line);
}

static void expect_refusal(hone_status got, hone_status wanted, const char *argument, int line) {
  expect_status(got, wanted, argument, __FILE__, line);
  _assert_string_equal(hone_error_argument(), argument, __FILE__, line);
  assert_null(event);
  expect_untouched(__FILE__, line);
}

// A call with nothing to do still gives an event.
static void expect_nothing_done(hone_status got, int line) {
  expect_status(got, HONE_SUCCESS, NULL, __FILE__, line);
  assert_int_equal(clWaitForEvents(1, &event), CL_SUCCESS);
  clReleaseEvent(event);
  event = NULL;
  expect_untouched(__FILE__, line);
}

#define CALL(routine, ...) hone_##routine(handle, __VA_ARGS__, 0, NULL, &event)
#define REFUSED(status, argument, ...) expect_refusal(CALL(__VA_ARGS__), status, argument, __LINE__)
#define BAD_VALUE(...) REFUSED(HONE_INVALID_ARGUMENT, __VA_ARGS__)
#define BAD_SIZE(...) REFUSED(HONE_INVALID_SIZE, __VA_ARGS__)
#define BAD_STEP(...) REFUSED(HONE_INVALID_STRIDE, __VA_ARGS__)
#define TOO_SMALL(...) REFUSED(HONE_BUFFER_TOO_SMALL, __VA_ARGS__)
#define NO_OP(...) expect_nothing_done(CALL(__VA_ARGS__), __LINE__)

// An operand at offset 0, with a leading dimension or increment.
#define A(step) a, 0, step
#define B(step) b, 0, step
#define C(step) c, 0, step

static void test_flags(void **state) {
  (void)state;
  BAD_VALUE("layout", sgemm, 0, PLAIN, PLAIN, 2, 2, 2, 2, A(2), B(2), 2, C(2));
  BAD_VALUE("transa", sgemm, ROWS, 110, PLAIN, 2, 2, 2, 2, A(2), B(2), 2, C(2));
  BAD_VALUE("transb", sgemm, ROWS, PLAIN, 114, 2, 2, 2, 2, A(2), B(2), 2, C(2));
  BAD_VALUE("uplo", sgemmt, ROWS, 123, PLAIN, PLAIN, 2, 2, 2, A(2), B(2), 2, C(2));
  BAD_VALUE("side", ssymm, ROWS, 'L', LOWER, 2, 2, 2, A(2), B(2), 2, C(2));
  BAD_VALUE("transa", strsm, ROWS, HONE_LEFT, LOWER, 0, UNIT, 2, 2, 2, A(2), B(2));
  BAD_VALUE("diag", strmm, ROWS, HONE_LEFT, LOWER, PLAIN, 0, 2, 2, 2, A(2), B(2));
  BAD_VALUE("trans", sgemv, ROWS, 0, 2, 2, 2, A(2), B(1), 2, C(1));
  BAD_VALUE("uplo", sspmv, ROWS, 0, 2, 2, a, 0, B(1), 2, C(1));
  BAD_VALUE("diag", stpsv, ROWS, LOWER, PLAIN, 133, 2, a, 0, B(1));
  BAD_VALUE("layout", sger, 103, 2, 2, 2, A(1), B(1), C(2));
  BAD_VALUE("trans", somatcopy, ROWS, 0, 2, 2, 2, A(2), B(2));
  BAD_VALUE("a_type", convert, ROWS, PLAIN, 2, 2, HONE_U32, A(2), HONE_F32, B(2));
  BAD_VALUE("b_type", convert, ROWS, PLAIN, 2, 2, HONE_C32, A(2), HONE_F32, B(2));
}

static void test_transpositions_of_rank_k_updates(void **state) {
  (void)state;
  BAD_VALUE("trans", csyrk, ROWS, LOWER, HONE_CONJ_TRANS, 2, 2, two, A(2), two, C(2));
  BAD_VALUE("trans", csyr2k, ROWS, LOWER, HONE_CONJ_TRANS, 2, 2, two, A(2), B(2), two, C(2));
  BAD_VALUE("trans", cherk, ROWS, LOWER, TRANS, 2, 2, 2, A(2), 2, C(2));
  BAD_VALUE("trans", cher2k, ROWS, LOWER, TRANS, 2, 2, two, A(2), B(2), 2, C(2));
  NO_OP(ssyrk, ROWS, LOWER, HONE_CONJ_TRANS, 0, 2, 2, A(2), 2, C(2));
}

static void test_negative_sizes(void **state) {
  (void)state;
  BAD_SIZE("m", sgemm, ROWS, PLAIN, PLAIN, -1, 2, 2, 2, A(2), B(2), 2, C(2));
  BAD_SIZE("n", sgemm, ROWS, PLAIN, PLAIN, 2, INT64_MIN, 2, 2, A(2), B(2), 2, C(2));
  BAD_SIZE("k", sgemm, ROWS, PLAIN, PLAIN, 2, 2, -1, 2, A(2), B(2), 2, C(2));
  BAD_SIZE("n", sgemmt, ROWS, LOWER, PLAIN, PLAIN, -1, 2, 2, A(2), B(2), 2, C(2));
  BAD_SIZE("k", ssyrk, ROWS, LOWER, PLAIN, 2, -1, 2, A(2), 2, C(2));
  BAD_SIZE("m", strsm, ROWS, HONE_RIGHT, LOWER, PLAIN, UNIT, -1, 2, 2, A(2), B(2));
  BAD_SIZE("m", sgemv, ROWS, TRANS, -1, 2, 2, A(2), B(1), 2, C(1));
  BAD_SIZE("kl", sgbmv, ROWS, PLAIN, 2, 2, -1, 1, 2, A(3), B(1), 2, C(1));
  BAD_SIZE("ku", sgbmv, ROWS, PLAIN, 2, 2, 1, -1, 2, A(3), B(1), 2, C(1));
  BAD_SIZE("k", stbmv, ROWS, LOWER, PLAIN, UNIT, 2, -1, A(2), B(1));
  BAD_SIZE("n", sspr2, ROWS, LOWER, -1, 2, A(1), B(1), c, 0);
  BAD_SIZE("b_rows", spadcopy, COLUMNS, TRANS, 2, 3, 2, 3, 2, A(2), B(3));
  BAD_SIZE("b_cols", spadcopy, COLUMNS, PLAIN, 2, 3, 2, 2, 2, A(2), B(3));
  BAD_SIZE("batch_count", sgemv_strided_batched, ROWS, PLAIN, 2, 2, 2, A(2), 4, B(1), 2, 2, C(1), 2,
           -1);
}

static void test_leading_dimensions(void **state) {
  (void)state;
  BAD_STEP("lda", sgemm, COLUMNS, PLAIN, PLAIN, 4, 3, 2, 2, A(3), B(4), 2, C(4));
  assert_string_equal(hone_error_message(), "lda is 3, and must be at least 4");
  BAD_STEP("lda", sgemm, ROWS, TRANS, PLAIN, 4, 3, 2, 2, A(3), B(4), 2, C(4));
  BAD_STEP("ldb", sgemm, COLUMNS, PLAIN, TRANS, 4, 3, 2, 2, A(4), B(2), 2, C(4));
  BAD_STEP("ldc", sgemm, ROWS, PLAIN, PLAIN, 2, 3, 2, 2, A(4), B(4), 2, C(2));
  BAD_STEP("ldc", sgemm, ROWS, PLAIN, PLAIN, 2, 2, 2, 2, A(2), B(2), 2, C(-2));
  BAD_STEP("lda", sgemm, ROWS, PLAIN, PLAIN, 0, 0, 0, 2, A(0), B(1), 2, C(1));
  BAD_STEP("lda", ssymm, COLUMNS, HONE_RIGHT, LOWER, 2, 3, 2, A(2), B(2), 2, C(2));
  BAD_STEP("ldb", ssyr2k, COLUMNS, LOWER, TRANS, 2, 3, 2, A(3), B(2), 2, C(2));
  BAD_STEP("ldb", strmm, ROWS, HONE_LEFT, LOWER, PLAIN, UNIT, 2, 3, 2, A(2), B(2));
  BAD_STEP("lda", sgemv, ROWS, TRANS, 2, 3, 2, A(2), B(1), 2, C(1));
  BAD_STEP("lda", sgbmv, COLUMNS, PLAIN, 2, 2, 1, 1, 2, A(2), B(1), 2, C(1));
  BAD_STEP("lda", ssbmv, COLUMNS, LOWER, 4, 2, 2, A(2), B(1), 2, C(1));
  BAD_STEP("lda", ssyr, COLUMNS, LOWER, 3, 2, B(1), A(2));
  BAD_STEP("ldb", somatcopy, COLUMNS, TRANS, 2, 3, 2, A(2), B(2));
}

static void test_zero_increments(void **state) {
  (void)state;
  BAD_STEP("incx", sgemv, ROWS, PLAIN, 2, 2, 2, A(2), B(0), 2, C(1));
  BAD_STEP("incy", sgemv, ROWS, PLAIN, 0, 2, 2, A(2), B(1), 2, C(0));
  BAD_STEP("incy", ssymv, ROWS, LOWER, 2, 2, A(2), B(1), 2, C(0));
  BAD_STEP("incx", strsv, ROWS, LOWER, PLAIN, UNIT, 1, A(2), B(0));
  BAD_STEP("incy", sger, ROWS, 2, 2, 2, A(1), B(0), C(2));
  BAD_STEP("incx", sspr, ROWS, LOWER, 2, 2, A(0), c, 0);
  BAD_STEP("incy", ssyr2, ROWS, LOWER, 2, 2, A(1), B(0), C(2));
  BAD_STEP("incy", saxpy, 2, 2, A(1), B(0));
  BAD_STEP("incx", sswap, 2, A(0), B(1));
  BAD_STEP("incy", srot, 2, A(1), B(0), 2, 2);
  BAD_STEP("incz", shad, 2, 2, A(1), B(1), 2, C(0));
}

static void test_buffers_go_by_their_blas_names(void **state) {
  (void)state;
  REFUSED(HONE_INVALID_BUFFER, "x", saxpy, 2, 2, NULL, 0, 1, B(1));
  REFUSED(HONE_INVALID_BUFFER, "result", isamax, 2, A(1), NULL, 0);
  TOO_SMALL("A", ssymm, ROWS, HONE_RIGHT, LOWER, 2, 9, 2, A(9), B(9), 2, C(9));
  TOO_SMALL("A", ssyrk, COLUMNS, LOWER, PLAIN, 2, 33, 2, A(2), 2, C(2));
  TOO_SMALL("AP", stpmv, ROWS, LOWER, PLAIN, UNIT, 11, a, 0, B(1));
  TOO_SMALL("x", strsv, ROWS, LOWER, PLAIN, UNIT, 2, A(2), B(-FLOATS));
  TOO_SMALL("param", srotm, 2, A(1), B(1), c, FLOATS - 4);
  TOO_SMALL("result", dsdot, 2, A(1), B(1), c, FLOATS / 2);
  REFUSED(HONE_OVERLAPPING_OUTPUT, "C", sgemm_strided_batched, ROWS, PLAIN, PLAIN, 2, 2, 2, 2, A(2),
          4, B(2), 4, 2, C(2), 0, 2);
  expect_refusal(hone_sscal(NULL, 2, 2, A(1), 0, NULL, &event), HONE_INVALID_ARGUMENT, "handle",
                 __LINE__);
}

static void test_sizes_that_would_wrap(void **state) {
  (void)state;
  TOO_SMALL("y", saxpy, 2, 2, A(1), b, UINT64_MAX, 1);
  TOO_SMALL("y", saxpy, 2, 2, A(1), b, UINT64_MAX, -1);
  TOO_SMALL("y", saxpy, 2, 2, A(1), B(INT64_MIN));
  TOO_SMALL("y", saxpy, 5, 2, A(1), B(-HUGE_SIZE));
  TOO_SMALL("x", sscal, INT64_MAX, 2, A(INT64_MAX));
  TOO_SMALL("C", sgemm, COLUMNS, PLAIN, PLAIN, 2, 2, 2, 2, A(2), B(2), 2, C(HUGE_SIZE));
  TOO_SMALL("A", sgbmv, COLUMNS, PLAIN, 2, 2, 0, 1, 2, a, UINT64_MAX, 2, B(1), 2, C(1));
  TOO_SMALL("A", sgbmv, COLUMNS, PLAIN, 2, 2, 0, INT64_MAX - 1, 2, A(INT64_MAX), B(1), 2, C(1));
  BAD_STEP("lda", sgbmv, COLUMNS, PLAIN, 2, 2, INT64_MAX, INT64_MAX, 2, A(2), B(1), 2, C(1));
  TOO_SMALL("B", strsm_strided_batched, ROWS, HONE_LEFT, LOWER, PLAIN, UNIT, 2, 2, 2, A(2), 0, B(2),
            HUGE_SIZE, 5);
}

static void test_lists(void **state) {
  (void)state;
  const float twos[] = {2, 2};
  const uint64_t near[] = {0, 8}, far[] = {0, UINT64_MAX};
  BAD_VALUE("alphas", saxpy_batched, 2, NULL, a, near, 1, b, near, 1, 2);
  BAD_VALUE("y_offsets", saxpy_batched, 2, twos, a, near, 1, b, NULL, 1, 2);
  BAD_VALUE("betas", sgemm_batched, ROWS, PLAIN, PLAIN, 2, 2, 2, twos, a, near, 2, b, near, 2, NULL,
            c, near, 2, 2);
  BAD_SIZE("batch_count", saxpy_batched, 2, twos, a, near, 1, b, near, 1, -1);
  BAD_SIZE("batch_count", saxpy_batched, 2, twos, a, near, 1, b, near, 1, INT64_MAX);
  TOO_SMALL("y", saxpy_batched, 2, twos, a, near, 1, b, far, -1, 2);
  NO_OP(saxpy_batched, 2, NULL, a, NULL, 1, b, NULL, 1, 0);
}

static void test_windows(void **state) {
  (void)state;
  const hone_window window = {1, 4, 4, 3, 3, 1, 1, 1, 1, 1, 1, .flip = 0};
  BAD_VALUE("window", sim2col, NULL, a, 0, b, 0);
  TOO_SMALL("patches", sim2col, &window, a, 0, b, 0);
  BAD_SIZE("kernel_count", sconvgemm, &window, -1, 1, a, 0, b, 0, c, 0);
  TOO_SMALL("outputs", sconvgemm, &window, 2, 3, a, 0, b, 0, c, 0);
}

static void test_quick_returns(void **state) {
  (void)state;
  const cl_float2 zero = {{0, 0}};
  NO_OP(saxpy, -1, 2, A(1), B(1));
  NO_OP(sscal, 2, 2, A(0));
  NO_OP(sscal, 2, 2, A(-1));
  NO_OP(sgemv, COLUMNS, PLAIN, 2, 0, 2, A(2), B(1), 0, C(1));
  NO_OP(sgemv, COLUMNS, TRANS, 0, 2, 2, A(1), B(1), 0, C(1));
  NO_OP(sgbmv, ROWS, PLAIN, 2, 0, 1, 1, 2, A(3), B(1), 0, C(1));
  NO_OP(sgemm, ROWS, PLAIN, PLAIN, 0, 2, 2, 2, A(2), B(2), 0, C(2));
  NO_OP(sgemm_strided_batched, ROWS, PLAIN, PLAIN, 2, 2, 2, 2, A(2), 4, B(2), 4, 2, C(2), 4, 0);
  // These would otherwise clear the imaginary parts of the diagonal.
  NO_OP(cher, ROWS, LOWER, 2, 0, A(1), C(2));
  NO_OP(chpr2, ROWS, LOWER, 2, zero, A(1), B(1), c, 0);
  NO_OP(cherk, ROWS, LOWER, PLAIN, 2, 2, 0, A(2), 1, C(2));
  NO_OP(cherk, ROWS, LOWER, PLAIN, 2, 0, 2, A(2), 1, C(2));
  NO_OP(cher2k, ROWS, LOWER, PLAIN, 2, 0, two, A(2), B(2), 1, C(2));
}

static void test_increments_of_level_1(void **state) {
  (void)state;
  cl_mem x = buffer_of(handle, HONE_F32, 3, (const double[]){3, 4, 12});
  cl_mem y = buffer_filled(handle, HONE_F32, 8, 9), index = buffer_filled(handle, HONE_U64, 1, 9);
  assert_success(hone_scopy(handle, 2, x, 0, -2, y, 0, 1, 0, NULL, NULL));
  assert_success(hone_scopy(handle, 2, x, 1, 0, y, 2, 1, 0, NULL, NULL));
  assert_success(hone_sasum(handle, 3, x, 0, -1, y, 4, 0, NULL, NULL));
  assert_success(hone_snrm2(handle, 3, x, 0, -1, y, 5, 0, NULL, NULL));
  assert_success(hone_snrm2(handle, 4, x, 0, 0, y, 6, 0, NULL, NULL));
  assert_success(hone_sdsdot(handle, 0, 5, x, 0, 1, x, 0, 1, y, 7, 0, NULL, NULL));
  assert_success(hone_isamax(handle, 3, x, 0, 0, index, 0, 0, NULL, NULL));
  assert_buffer(handle, y, HONE_F32, 8, ((const double[]){12, 3, 4, 4, 0, 13, 6, 5}));
  assert_buffer(handle, index, HONE_U64, 1, (const double[]){0});
}

// A complex product with a zero imaginary part would turn the infinity's neighbour into NaN.
static void test_real_factors_keep_the_parts_apart(void **state) {
  (void)state;
  cl_mem x = buffer_of(handle, HONE_C32, 1, (const double[]){INFINITY, 1});
  cl_mem y = buffer_filled(handle, HONE_C32, 1, 0);
  assert_success(hone_csscal(handle, 1, 2, x, 0, 1, 0, NULL, NULL));
  assert_success(hone_ccopy(handle, 1, x, 0, 1, y, 0, 1, 0, NULL, NULL));
  assert_buffer(handle, y, HONE_C32, 1, ((const double[]){INFINITY, 2}));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup(test_flags, make_buffers),
      cmocka_unit_test_setup(test_transpositions_of_rank_k_updates, make_buffers),
      cmocka_unit_test_setup(test_negative_sizes, make_buffers),
      cmocka_unit_test_setup(test_leading_dimensions, make_buffers),
      cmocka_unit_test_setup(test_zero_increments, make_buffers),
      cmocka_unit_test_setup(test_buffers_go_by_their_blas_names, make_buffers),
      cmocka_unit_test_setup(test_sizes_that_would_wrap, make_buffers),
      cmocka_unit_test_setup(test_lists, make_buffers),
      cmocka_unit_test_setup(test_windows, make_buffers),
      cmocka_unit_test_setup(test_quick_returns, make_buffers),
      cmocka_unit_test_setup(test_increments_of_level_1, make_buffers),
      cmocka_unit_test_setup(test_real_factors_keep_the_parts_apart, make_buffers),
  };
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
