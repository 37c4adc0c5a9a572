// What the checker's random cases do not reach: ties, the ends of the range, and refusals.
#include <float.h>
#include <math.h>

#include "base/integer.h"
#include "support/cases.h"

// By rows, as the values are written here.
static hone_view matrix_of(hone_handle handle, int64_t rows, int64_t cols, const double *values) {
  return hone_matrix(buffer_of(handle, HONE_F64, rows * cols, values), HONE_F64, HONE_ROW_MAJOR,
                     rows, cols);
}

static hone_view integers_of(hone_handle handle, int64_t count, const double *values) {
  return hone_vector(values ? buffer_of(handle, HONE_I32, count, values)
                            : buffer_filled(handle, HONE_I32, count, -7),
                     HONE_I32, count);
}

#define assert_holds(handle, view, ...)                                                            \
  assert_buffer(handle, (view).buffer, (view).type, (view).rows *(view).cols,                      \
                ((const double[]){__VA_ARGS__}))

static void assert_near(double got, double wanted) {
  if (!(fabs(got - wanted) <= 1e-13 * fabs(wanted)))
    fail_msg("%.17g is not %.17g", got, wanted);
}

static double first_pivot(hone_handle handle, int64_t rows, const double *column) {
  const hone_view pivots = integers_of(handle, 1, NULL);
  double pivot = 0;
  assert_success(hone_getrf(handle, matrix_of(handle, rows, 1, column), pivots,
                            integers_of(handle, 1, NULL), NO_EVENTS));
  read_buffer(handle, pivots.buffer, HONE_I32, 1, &pivot);
  return pivot;
}

static void a_pivot_is_the_first_of_the_largest(void **state) {
  double column[700] = {[3] = 1, [301] = -2, [302] = 2, [650] = 2};
  assert_true(first_pivot(*state, HN_COUNT(column), column) == 302);
  column[5] = NAN;
  assert_true(first_pivot(*state, HN_COUNT(column), column) == 302);
  column[0] = NAN;
  assert_true(first_pivot(*state, HN_COUNT(column), column) == 1);
}

static void a_pivot_whose_reciprocal_overflows_does_no_harm(void **state) {
  const double tiny = 0x1p-1060;
  const hone_view a = matrix_of(*state, 2, 2, (double[]){tiny, 1, 4 * tiny, 8});
  const hone_view info = integers_of(*state, 1, NULL);
  assert_success(hone_getrf(*state, a, integers_of(*state, 2, NULL), info, NO_EVENTS));
  assert_holds(*state, a, 4 * tiny, 8, 0.25, -1);
  assert_holds(*state, info, 0);
}

static void reflectors_hold_at_both_ends_of_the_range(void **state) {
  static const double scales[] = {0x1p-1070, 1, 0x1p1021};
  for (const double *scale = scales; scale < scales + HN_COUNT(scales); scale++) {
    const hone_view a = matrix_of(*state, 2, 1, (double[]){3 * *scale, 4 * *scale});
    const hone_view tau = matrix_of(*state, 1, 1, (double[]){0});
    assert_success(hone_geqrf(*state, a, tau, NO_EVENTS));
    assert_holds(*state, a, -5 * *scale, 0.5);
    assert_near(read_value(*state, tau.buffer, HONE_F64), 1.6);
  }
}

// The columns' norms are in range, and the plain sum of one of them is not.
static void long_columns_near_overflow_are_reflected(void **state) {
  enum { ROWS = 64 };
  const hone_view a = hone_matrix(buffer_filled(*state, HONE_F64, 2 * (int64_t)ROWS, 0x1p1019),
                                  HONE_F64, HONE_ROW_MAJOR, ROWS, 2);
  double top[2];
  assert_success(hone_geqrf(*state, a, matrix_of(*state, 2, 1, (double[2]){0}), NO_EVENTS));
  read_buffer(*state, a.buffer, HONE_F64, 2, top);
  assert_near(top[0], -0x1p1022);
  assert_near(top[1], -0x1p1022);
}

static void a_large_right_hand_side_leaves_a_small_one_alone(void **state) {
  const hone_view a = matrix_of(*state, 2, 2, (double[]){0x1p400, 0, 0, 0x1p-700});
  const hone_view b = matrix_of(*state, 2, 2, (double[]){0x1p1000, 0, 0, 0x1p-900});
  const hone_view info = integers_of(*state, 1, NULL);
  assert_success(hone_gels(*state, HONE_NO_TRANS, a, b, info, NO_EVENTS));
  assert_holds(*state, b, 0x1p600, 0, 0, 0x1p-200);
  assert_holds(*state, info, 0);
}

// As in LAPACK, only a column that is exactly zero below the diagonal keeps its sign.
static void a_negligible_column_is_still_reflected(void **state) {
  const hone_view a = hone_batched(matrix_of(*state, 4, 1, (double[]){1, 0x1p-900, 1, 0}), 2, 2);
  const hone_view tau = matrix_of(*state, 2, 1, (double[]){7, 7});
  assert_success(hone_geqrf(*state, hone_block(a, 0, 0, 2, 1),
                            hone_batched(hone_block(tau, 0, 0, 1, 1), 2, 1), NO_EVENTS));
  assert_holds(*state, a, -1, 0x1p-901, 1, 0);
  assert_holds(*state, tau, 2, 0);
}

static double determinant_of(hone_handle handle, hone_determinant form, hone_view lu,
                             hone_view pivots) {
  const hone_view result = matrix_of(handle, 1, 1, (double[]){7});
  assert_success(hone_det(handle, form, lu, pivots, result, NO_EVENTS));
  return read_value(handle, result.buffer, HONE_F64);
}

static void a_determinant_does_not_overflow_on_the_way(void **state) {
  const hone_view lu =
      matrix_of(*state, 3, 3, (double[9]){0x1p900, [4] = 0x3p900, [8] = 0x1p-1000});
  const hone_view pivots = integers_of(*state, 3, (double[]){2, 2, 3});
  const hone_view corner = hone_block(lu, 0, 0, 2, 2);
  assert_true(determinant_of(*state, HONE_DETERMINANT, lu, pivots) == -0x3p800);
  assert_true(determinant_of(*state, HONE_SIGN, corner, hone_block(pivots, 0, 0, 2, 1)) == -1);
  assert_near(determinant_of(*state, HONE_LOG_ABS, corner, hone_block(pivots, 0, 0, 2, 1)),
              log(3) + 1800 * log(2));
  assert_true(determinant_of(*state, HONE_DETERMINANT, hone_block(lu, 0, 0, 0, 0),
                             hone_block(pivots, 0, 0, 0, 1)) == 1);
}

static void a_pivot_beyond_the_matrix_exchanges_nothing(void **state) {
  const hone_view a = matrix_of(*state, 4, 1, (double[]){1, 2, 3, 4});
  const hone_view pivots = integers_of(*state, 4, (double[]){5, 0, 4, -2000000000});
  assert_success(hone_laswp(*state, HONE_NO_TRANS, pivots, a, NO_EVENTS));
  assert_holds(*state, a, 1, 2, 4, 3);
}

// Pivoting leaves Kahan's triangle as it is, and its diagonal hides that it is nearly singular.
static void the_rank_is_not_read_off_the_diagonal(void **state) {
  enum { N = 60 };
  static double kahan[N][N];
  const double cosine = 0.4;
  for (int i = 0; i < N; i++)
    for (int j = i; j < N; j++)
      kahan[i][j] = pow(1 - cosine * cosine, i / 2.0) * (i == j ? 1 : -cosine) * (1 - 1e-9 * j);
  const hone_view b = hone_vector(buffer_filled(*state, HONE_F64, N, 1), HONE_F64, N);
  const hone_view rank = integers_of(*state, 1, NULL);
  double found = 0;
  assert_true(kahan[N - 1][N - 1] > 1e-3);
  assert_success(hone_gelsy(*state, 1e-8, matrix_of(*state, N, N, kahan[0]), b, rank, NO_EVENTS));
  read_buffer(*state, rank.buffer, HONE_I32, 1, &found);
  assert_in_range((int)found, 35, 50);
}

static void a_solve_may_overwrite_its_own_factors(void **state) {
  const hone_view a = matrix_of(*state, 2, 2, (double[]){2, 4, 0.5, 1});
  assert_success(
      hone_getrs(*state, HONE_NO_TRANS, a, integers_of(*state, 2, (double[]){1, 2}), a, NO_EVENTS));
  assert_holds(*state, a, 2, 4, -0.5, -1);
}

// Past 2^15 elements, each column's pivot takes launches of its own.
static void the_rank_of_a_large_matrix_is_found(void **state) {
  assert_right_at(*state, "gelsy", HONE_F32, (int64_t[]){190, 185, 2, 1});
}

// Small enough for the simulator: Jacobi's method for several matrices in a work-group, also after
// a QR, and a reduction of two panels.
static void each_method_finds_a_spectrum(void **state) {
  assert_right_at(*state, "heev", HONE_F32, (int64_t[]){7, 7, 1, 3});
  assert_right_at(*state, "gesvd", HONE_F32, (int64_t[]){7, 4, 1, 2});
  assert_right_at(*state, "heev", HONE_F32, (int64_t[]){33, 33, 1, 1});
}

static void bad_arguments_are_named(void **state) {
  hone_handle h = *state;
  const hone_view a = matrix_of(h, 3, 2, (double[]){1, 2, 3, 4, 5, 6});
  const hone_view square = hone_block(a, 0, 0, 2, 2);
  const hone_view b = matrix_of(h, 3, 1, (double[3]){0});
  const hone_view pivots = integers_of(h, 2, NULL);
  const hone_view info = integers_of(h, 1, NULL);
  const hone_view halves = hone_matrix(a.buffer, HONE_F16, HONE_ROW_MAJOR, 2, 2);
  const hone_view complex = hone_matrix(a.buffer, HONE_C32, HONE_ROW_MAJOR, 2, 2);
  assert_refused(hone_getrf(h, halves, pivots, info, NO_EVENTS), HONE_INVALID_ARGUMENT,
                 "A must be HONE_F32");
  assert_refused(hone_getrf(h, a, b, info, NO_EVENTS), HONE_INVALID_ARGUMENT,
                 "pivots must be HONE_I32");
  assert_refused(hone_getrf(h, a, info, info, NO_EVENTS), HONE_INVALID_SIZE,
                 "pivots is 1 x 1, and must be 2 x 1");
  assert_refused(hone_getrf(h, a, pivots, hone_block(pivots, 1, 0, 1, 1), NO_EVENTS),
                 HONE_OVERLAPPING_OUTPUT, "info overlaps pivots");
  assert_refused(hone_getrf(h, hone_batched(hone_block(a, 0, 0, 1, 2), 3, 2),
                            hone_block(pivots, 0, 0, 1, 1), info, NO_EVENTS),
                 HONE_INVALID_SIZE, "pivots is a batch of 1");
  assert_refused(hone_getrs(h, HONE_NO_TRANS, a, pivots, b, NO_EVENTS), HONE_INVALID_SIZE,
                 "A is 3 x 2");
  assert_refused(hone_laswp(h, (hone_transpose)0, pivots, a, NO_EVENTS), HONE_INVALID_ARGUMENT,
                 "op is 0");
  assert_refused(hone_laswp(h, HONE_TRANS, pivots, hone_transposed(b), NO_EVENTS),
                 HONE_INVALID_SIZE, "more elements than A has rows");
  assert_refused(hone_potrf(h, square, info, NO_EVENTS), HONE_INVALID_ARGUMENT,
                 "must be Hermitian");
  assert_refused(
      hone_potrf(h, hone_structured(complex, HONE_SYMMETRIC, HONE_LOWER), info, NO_EVENTS),
      HONE_INVALID_ARGUMENT, "must be Hermitian");
  assert_refused(hone_trtri(h, square, info, NO_EVENTS), HONE_INVALID_ARGUMENT,
                 "must be triangular");
  assert_refused(hone_geqrf(h, a, hone_vector(b.buffer, HONE_F32, 2), NO_EVENTS),
                 HONE_INVALID_ARGUMENT, "both must have one type");
  assert_refused(hone_ungqr(h, hone_transposed(a), b, NO_EVENTS), HONE_INVALID_SIZE,
                 "more columns than rows");
  assert_refused(hone_ungqr(h, a, b, NO_EVENTS), HONE_INVALID_SIZE, "tau is 3 x 1");
  assert_refused(hone_gels(h, HONE_TRANS, a, hone_block(b, 0, 0, 2, 1), info, NO_EVENTS),
                 HONE_INVALID_SIZE, "must be 3 x 1");
  assert_refused(hone_gelsy(h, NAN, a, b, info, NO_EVENTS), HONE_INVALID_ARGUMENT, "rcond");
  assert_refused(
      hone_det(h, HONE_LOG_ABS, complex, pivots, hone_vector(b.buffer, HONE_C32, 1), NO_EVENTS),
      HONE_INVALID_ARGUMENT, "real type");
  assert_refused(hone_pin(h, "getrf", HONE_F16, "tiled"), HONE_INVALID_ARGUMENT,
                 "no precision of getrf");
  assert_holds(h, a, 1, 2, 3, 4, 5, 6);
  assert_holds(h, info, -7);
}

int main(int argc, char **argv) {
  if (argc > 1)
    cmocka_set_skip_filter(argv[1]);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_pivot_is_the_first_of_the_largest),
      cmocka_unit_test(a_pivot_whose_reciprocal_overflows_does_no_harm),
      cmocka_unit_test(reflectors_hold_at_both_ends_of_the_range),
      cmocka_unit_test(long_columns_near_overflow_are_reflected),
      cmocka_unit_test(a_large_right_hand_side_leaves_a_small_one_alone),
      cmocka_unit_test(a_negligible_column_is_still_reflected),
      cmocka_unit_test(a_determinant_does_not_overflow_on_the_way),
      cmocka_unit_test(a_pivot_beyond_the_matrix_exchanges_nothing),
      cmocka_unit_test(the_rank_is_not_read_off_the_diagonal),
      cmocka_unit_test(a_solve_may_overwrite_its_own_factors),
      cmocka_unit_test(the_rank_of_a_large_matrix_is_found),
      cmocka_unit_test(each_method_finds_a_spectrum),
      cmocka_unit_test(bad_arguments_are_named)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
