// Inputs on which other OpenCL BLAS libraries give wrong values. Each test has the known input, and
// then every routine that the same kind of fault could touch.
#include <math.h>
#include <stdlib.h>

#include "base/integer.h"
#include "check/dot_products.h"
#include "check/oracle.h"
#include "check/products.h"
#include "support/cases.h"

#define COL HONE_COL_MAJOR
#define PLAIN HONE_NO_TRANS

static cl_mem floats(hone_handle handle, int64_t count, double value) {
  return buffer_filled(handle, HONE_F32, count, value);
}

static bool has_zero_beta(const check_trial *trial) {
  return is_ordinary(trial) && trial->c.factor == trial->beta && hn_is_zero(trial->beta[0]);
}

static void a_zero_beta_does_not_read_the_output(void **state) {
  hone_handle handle = *state;
  cl_mem ones = floats(handle, 4 * 32, 1);
  cl_mem y = floats(handle, 1, NAN);
  assert_success(
      hone_sgemv(handle, COL, PLAIN, 1, 1, 2, ones, 0, 1, ones, 0, 1, 0, y, 0, 1, NO_EVENTS));
  assert_true(read_value(handle, y, HONE_F32) == 2);

  y = floats(handle, 33, NAN);
  assert_success(hone_sgbmv(handle, COL, PLAIN, 33, 32, 1, 2, 1, ones, 0, 4, ones, 0, 1, 0, y, 0, 1,
                            NO_EVENTS));
  double band_widths[33];
  for (int i = 0; i < 33; i++)
    band_widths[i] = (double)(hn_min(31, i + 2) - hn_max(0, i - 1) + 1);
  assert_buffer(handle, y, HONE_F32, 33, band_widths);

  assert_int_equal(assert_each_routine(handle, has_zero_beta, NULL), 32);
}

static bool has_zero_alpha(const check_trial *trial) {
  return trial->zero_alpha && trial->a.factor == trial->alpha && !hn_is_one(trial->beta[0]);
}

static bool only_adds_zero(const check_trial *trial) {
  return trial->zero_alpha && trial->a.factor == trial->alpha && hn_is_one(trial->beta[0]);
}

static void a_zero_alpha_does_not_read_the_inputs(void **state) {
  hone_handle handle = *state;
  cl_mem nan = floats(handle, 1, NAN);
  cl_mem c = floats(handle, 1, 3);
  assert_success(hone_sgemm(handle, COL, PLAIN, PLAIN, 1, 1, 1, 0, nan, 0, 1, nan, 0, 1, 2, c, 0, 1,
                            NO_EVENTS));
  assert_true(read_value(handle, c, HONE_F32) == 6);

  assert_true(assert_each_routine(handle, has_zero_alpha, NULL) >= 26);
  assert_true(assert_each_routine(handle, only_adds_zero, NULL) >= 34);
}

static double norm_of(hone_handle handle, hone_type type, int64_t count, const double *values) {
  const hone_type real = hn_real_type(type);
  cl_mem result = buffer_filled(handle, real, 1, NAN);
  assert_success(hone_reduce(handle, HONE_NRM2,
                             hone_vector(buffer_of(handle, type, count, values), type, count),
                             hone_vector(result, real, 1), NO_EVENTS));
  return read_value(handle, result, real);
}

static void assert_near(double got, double wanted, hone_type type) {
  if (!(fabs(got / wanted - 1) <= 8 * hn_roundoff(type)))
    fail_msg("%s: %.17g should be %.17g", hn_type_name(type), got, wanted);
}

static void norms_neither_overflow_nor_underflow(void **state) {
  for (hone_type type = HONE_F16; type <= HONE_C64; type++) {
    const double large = type == HONE_F16 ? 1e3 : hn_is_double(type) ? 1e300 : 1e30;
    const int64_t count = hn_is_complex(type) ? 2 : 4;
    const double scales[] = {large, 1 / large};
    for (int i = 0; i < HN_COUNT(scales); i++) {
      const double scale = scales[i];
      assert_near(norm_of(*state, type, 1, (double[]){scale, 0}), scale, type);
      assert_near(
          norm_of(*state, type, count, (double[]){3 * scale, 0, 1 / large * (i == 0), -4 * scale}),
          5 * scale, type);
    }
    assert_true(norm_of(*state, type, count, (double[]){0, 0, 0, 0}) == 0);
    assert_true(isinf(norm_of(*state, type, count, (double[]){1, INFINITY, 0, -INFINITY})));
    assert_true(isnan(norm_of(*state, type, count, (double[]){large, NAN, 0, 1})));
  }
}

static double index_of(hone_handle handle, hone_reduction reduction, hone_view x) {
  cl_mem result = buffer_filled(handle, HONE_U64, 1, 999);
  assert_success(hone_reduce(handle, reduction, x, hone_vector(result, HONE_U64, 1), NO_EVENTS));
  return read_value(handle, result, HONE_U64);
}

static hone_view vector_of(hone_handle handle, hone_type type, int64_t count,
                           const double *values) {
  return hone_vector(buffer_of(handle, type, count, values), type, count);
}

static double sign_of(hone_reduction reduction) {
  return reduction == HONE_IAMAX || reduction == HONE_IMAX ? 1 : -1;
}

static void a_tie_goes_to_the_first(void **state) {
  enum { LONG = 150000, FIRST = 70001 };
  assert_true(index_of(*state, HONE_IAMAX, vector_of(*state, HONE_F32, 3, (double[]){0, 1, 1})) ==
              1);

  static double values[LONG];
  for (hone_reduction reduction = HONE_IAMAX; reduction <= HONE_IMIN; reduction++) {
    for (int i = 0; i < LONG; i++)
      values[i] = i < FIRST ? 2 : 2 + sign_of(reduction);
    hone_view x = vector_of(*state, HONE_F32, LONG, values);
    assert_true(index_of(*state, reduction, x) == FIRST);
    x.rows = FIRST;
    assert_true(index_of(*state, reduction, x) == 0);
  }
}

// Vectors that lie side by side have a kernel of their own.
static void argmax_finds_the_first_nan(void **state) {
  enum { LONG = 9000 };
  static double values[LONG][2];
  values[4001][0] = values[7000][0] = NAN;
  values[5][0] = values[6002][1] = values[8000][1] = INFINITY;
  hone_view x = vector_of(*state, HONE_F32, 2L * LONG, &values[0][0]);
  assert_true(index_of(*state, HONE_ARGMAX, x) == 2 * 4001);

  x.rows = LONG;
  x.row_stride = 2;
  cl_mem found = buffer_filled(*state, HONE_U64, 2, 999);
  assert_success(hone_reduce(*state, HONE_ARGMAX, hone_batched(x, 2, 1),
                             hone_batched(hone_vector(found, HONE_U64, 1), 2, 1), NO_EVENTS));
  cl_ulong indices[2];
  assert_int_equal(clEnqueueReadBuffer(hone_queue(*state), found, CL_TRUE, 0, sizeof indices,
                                       indices, 0, NULL, NULL),
                   CL_SUCCESS);
  assert_true(indices[0] == 4001 && indices[1] == 6002);
}

static void an_index_is_not_a_position(void **state) {
  for (hone_reduction reduction = HONE_IAMAX; reduction <= HONE_IMIN; reduction++) {
    double values[27];
    for (int i = 0; i < 27; i++)
      values[i] = 30 + sign_of(reduction) * i;
    hone_view x = vector_of(*state, HONE_F32, 27, values);
    x.rows = 14;
    x.row_stride = 2;
    assert_true(index_of(*state, reduction, x) == 13);
  }
}

static void a_complex_magnitude_is_the_sum_of_its_parts(void **state) {
  const hone_view x = vector_of(*state, HONE_C32, 2, (double[]){5, 0, 3, -3});
  for (hone_reduction reduction = HONE_IAMAX; reduction <= HONE_IMIN; reduction++)
    assert_true(index_of(*state, reduction, x) == (sign_of(reduction) > 0));
  cl_mem sum = floats(*state, 1, NAN);
  assert_success(hone_scasum(*state, 2, x.buffer, 0, 1, sum, 0, NO_EVENTS));
  assert_true(read_value(*state, sum, HONE_F32) == 11);
}

static bool is_small_solve(const check_trial *trial) {
  return trial->routine->form->judge == check_judge_solution && is_ordinary(trial) &&
         trial->a.rows >= 16 && trial->a.rows <= 20;
}

// A triangle with a huge inverse, and right-hand sides with a modest solution: multiplying by the
// inverse then cancels, and leaves a large residual.
static void plant_ill_conditioned(check_trial *trial) {
  check_operand *a = &trial->a;
  for (int64_t b = 0; b < trial->batch; b++) {
    for (int64_t i = 0; i < a->rows; i++)
      for (int64_t j = 0; j < a->cols; j++)
        check_set(a, i, j, b, hone_real(i == j ? 1 : 1.5 * cli_near_one(&trial->random)));
    check_factor right_by_rows = trial->right;
    right_by_rows.transposed = !right_by_rows.transposed;
    const check_rows left = check_expand(trial, trial->left, trial->left.operand->before, b);
    const check_rows right = check_expand(trial, right_by_rows, trial->right.operand->before, b);
    for (int64_t i = 0; i < trial->c.rows; i++)
      for (int64_t j = 0; j < trial->c.cols; j++)
        check_set(&trial->c, i, j, b,
                  hone_real((double)check_dot(trial, &left, i, &right, j).real));
    free(left.real);
    free(right.real);
  }
}

static void make_ill_conditioned(check_trial *trial) {
  static check_routine routine;
  static check_form form;
  routine = *trial->routine;
  form = *routine.form;
  form.plant = plant_ill_conditioned;
  routine.form = &form;
  trial->routine = &routine;
}

static void solves_are_backward_stable(void **state) {
  assert_int_equal(assert_each_routine(*state, is_small_solve, make_ill_conditioned), 5);
}

// The inverse holds 2^160, and a complex division that squares the diagonal underflows.
static void a_tiny_diagonal_gives_a_finite_solution(void **state) {
  const double tiny = 0x1p-80;
  hone_handle handle = *state;
  cl_mem a = buffer_of(handle, HONE_F32, 4, (double[]){tiny, 1, NAN, tiny});
  for (int columns = 1; columns <= 3; columns += 2) {
    cl_mem b = buffer_of(handle, HONE_F32, 6, (double[]){tiny, 1, tiny, 1, tiny, 1});
    assert_success(hone_strsm(handle, COL, HONE_LEFT, HONE_LOWER, PLAIN, HONE_NON_UNIT, 2, columns,
                              1, a, 0, 2, b, 0, 2, NO_EVENTS));
    assert_buffer(handle, b, HONE_F32, 2 * columns, ((double[]){1, 0, 1, 0, 1, 0}));
  }
  cl_mem packed = buffer_of(handle, HONE_C32, 3, (double[]){0, tiny, 1, 0, tiny, 0});
  cl_mem x = buffer_of(handle, HONE_C32, 2, (double[]){0, tiny, 1, 0});
  assert_success(
      hone_ctpsv(handle, COL, HONE_LOWER, PLAIN, HONE_NON_UNIT, 2, packed, 0, x, 0, 1, NO_EVENTS));
  assert_buffer(handle, x, HONE_C32, 2, ((double[]){1, 0, 0, 0}));
}

// In half precision 2048 + 1 is 2048, so any sum that is rounded on the way falls short.
static void half_sums_are_rounded_once(void **state) {
  enum { ORDER = 7, AREA = ORDER * ORDER, BATCH = 20, LONG = 601 };
  hone_handle handle = *state;
  static double values[LONG * LONG];
  for (int i = 0; i < LONG * LONG; i++)
    values[i] = 1;
  cl_mem ones = buffer_of(handle, HONE_F16, LONG * LONG, values);
  cl_mem results[6];
  for (int i = 0; i < HN_COUNT(results); i++)
    results[i] = buffer_filled(handle, HONE_F16, 1, NAN);
  values[0] = 2048;
  cl_mem x = buffer_of(handle, HONE_F16, LONG, values);
  assert_success(hone_hgemv(handle, COL, PLAIN, 1, LONG, 1, ones, 0, 1, x, 0, 1, 0, results[0], 0,
                            1, NO_EVENTS));
  assert_success(hone_hgemv(handle, COL, HONE_TRANS, LONG, 1, 1, ones, 0, LONG, x, 0, 1, 0,
                            results[1], 0, 1, NO_EVENTS));
  assert_success(hone_hgemm(handle, COL, PLAIN, PLAIN, 1, 1, LONG, 1, ones, 0, 1, x, 0, LONG, 0,
                            results[2], 0, 1, NO_EVENTS));
  assert_success(hone_hdot(handle, LONG, ones, 0, 1, x, 0, 1, results[3], 0, NO_EVENTS));
  assert_success(hone_hasum(handle, LONG, x, 0, 1, results[4], 0, NO_EVENTS));
  assert_success(hone_hsum(handle, LONG, x, 0, 1, results[5], 0, NO_EVENTS));
  for (int i = 0; i < HN_COUNT(results); i++)
    assert_true(read_value(handle, results[i], HONE_F16) == 2048 + LONG - 1);

  // Each of the two terms of SYR2K is 1024.5, which is a tie that would round down.
  cl_mem c = buffer_filled(handle, HONE_F16, 1, 1);
  assert_success(hone_hsyr2k(handle, COL, HONE_LOWER, PLAIN, 1, 2, 0.5F, x, 0, 1, ones, 0, 1, 1, c,
                             0, 1, NO_EVENTS));
  assert_true(read_value(handle, c, HONE_F16) == 2050);

  // Row i of the triangle has i + 1 ones.
  assert_success(hone_htrmm(handle, COL, HONE_LEFT, HONE_LOWER, PLAIN, HONE_NON_UNIT, LONG, 1, 1,
                            ones, 0, LONG, x, 0, LONG, NO_EVENTS));
  for (int i = 0; i < LONG; i++)
    values[i] = hone_half_to_double(hone_half_from_double(2048 + i));
  assert_buffer(handle, x, HONE_F16, LONG, values);

  for (int i = 0; i < AREA; i++)
    values[i] = i < ORDER ? 2048 : 1;
  cl_mem a = buffer_of(handle, HONE_F16, AREA, values);
  c = buffer_filled(handle, HONE_F16, AREA * BATCH, NAN);
  assert_success(hone_hgemm_strided_batched(handle, COL, PLAIN, PLAIN, ORDER, ORDER, ORDER, 1, a, 0,
                                            ORDER, 0, ones, 0, ORDER, AREA, 0, c, 0, ORDER, AREA,
                                            BATCH, NO_EVENTS));
  for (int i = 0; i < AREA * BATCH; i++)
    values[i] = 2054;
  assert_buffer(handle, c, HONE_F16, AREA * BATCH, values);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_zero_beta_does_not_read_the_output),
                                     cmocka_unit_test(a_zero_alpha_does_not_read_the_inputs),
                                     cmocka_unit_test(norms_neither_overflow_nor_underflow),
                                     cmocka_unit_test(a_tie_goes_to_the_first),
                                     cmocka_unit_test(argmax_finds_the_first_nan),
                                     cmocka_unit_test(an_index_is_not_a_position),
                                     cmocka_unit_test(a_complex_magnitude_is_the_sum_of_its_parts),
                                     cmocka_unit_test(solves_are_backward_stable),
                                     cmocka_unit_test(a_tiny_diagonal_gives_a_finite_solution),
                                     cmocka_unit_test(half_sums_are_rounded_once)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
