// The forms of least squares. op(A) is m x n, and is made as U S V' for a diagonal S and random
// orthonormal U and V, so that its rank and the space of its rows are known. B has k columns.
#include "base/integer.h"
#include "check/factorisations.h"
#include "check/oracle.h"
#include "check/products.h"

// S lies between this and 1.
#define LEAST_SINGULAR_VALUE 0.125

static const check_range ranges[] = {
    {HN_ON_ANY, .m = {1, 24}, .n = {1, 24}, .k = {1, 12}, .batch = {1, 20}},
    {HN_ON_ANY, .m = {71, 500}, .n = {17, 110}, .k = {1, 40}},
    {HN_ON_ANY, .m = {17, 70}, .n = {71, 300}, .k = {1, 40}, .batch = {1, 2}},
    {0}};

// B is as extreme as A, or half way there, so that X is not always near 1.
static void add_system(check_trial *trial, const char *info) {
  check_operand a = check_op_matrix(trial, "A", trial->transa, trial->m, trial->n);
  check_operand b = check_matrix(trial, "B", hn_max(trial->m, trial->n), trial->k);
  a.scale = check_draw_scale(trial);
  b.scale = cli_one_in(&trial->random, 2) ? a.scale : ldexp(1, ilogb(a.scale) / 2);
  check_output(trial, &trial->a, a, &check_unread);
  check_output(trial, &trial->c, b, NULL);
  check_add_info(trial, info);
}

static void note_system(check_trial *trial) {
  const double order = (double)hn_min(trial->m, trial->n);
  check_note_sizes(trial, "mnk",
                   (double)trial->m * (double)trial->n * (4 * order + 3 * (double)trial->k));
}

// V, which plant and judge both draw. Without full rank its first row is zero, and so is A's first
// column, which only pivoting gets out of the way.
static check_dense row_space(check_trial *trial, int64_t b, bool may_lack_rank) {
  cli_random random = check_member_random(trial, b);
  const int64_t full = hn_min(trial->m, trial->n);
  if (!may_lack_rank || full == 0 || cli_one_in(&random, 3))
    return check_draw_orthonormal(trial, &random, trial->n, full);
  const int64_t rank = cli_between(&random, 0, full - 1);
  const check_dense rest = check_draw_orthonormal(trial, &random, trial->n - 1, rank);
  const check_dense v = check_zeros(trial, trial->n, rank);
  for (int64_t j = 0; j < rank; j++)
    for (int64_t i = 1; i < trial->n; i++)
      check_assign(v, i, j, check_get(rest, i - 1, j));
  return v;
}

// The rows of B that only get X hold NaN.
static void plant_system(check_trial *trial, int64_t b, check_dense v) {
  const check_dense u = check_draw_orthonormal(trial, &trial->random, trial->m, v.cols);
  const check_dense s = check_zeros(trial, v.cols, v.cols);
  for (int64_t i = 0; i < v.cols; i++)
    check_assign(s, i, i, hone_real(pow(LEAST_SINGULAR_VALUE, fabs(cli_uniform(&trial->random)))));
  const check_dense a = check_product(trial, check_product(trial, u, s), check_adjoint(trial, v));
  check_store(&trial->a, b,
              check_rescale(check_transposed(trial, a, trial->transa), trial->a.scale));
  for (int64_t j = 0; j < trial->k; j++)
    for (int64_t i = trial->m; i < trial->n; i++)
      check_set(&trial->c, i, j, b, hone_complex(NAN, NAN));
}

static check_dense load_unscaled(check_trial *trial, const check_operand *operand,
                                 const void *contents, int64_t b) {
  return check_rescale(check_load(trial, operand, contents, b), 1 / operand->scale);
}

static double system_error(const check_trial *trial) {
  return check_reflection_error(trial, hn_max(trial->m, trial->n), hn_min(trial->m, trial->n));
}

// The bounds are those of an exact solution for an A and a B that are off by system_error.
static void judge_solution(check_trial *trial, int64_t b, check_dense v) {
  const check_operand *c = &trial->c;
  const check_dense a =
      check_transposed(trial, load_unscaled(trial, &trial->a, trial->a.before, b), trial->transa);
  const check_dense given =
      check_leading(trial, load_unscaled(trial, c, c->before, b), trial->m, trial->k);
  const check_dense x =
      check_rescale(check_leading(trial, check_load(trial, c, c->after, b), trial->n, trial->k),
                    trial->a.scale / c->scale);
  const check_dense result = load_unscaled(trial, c, c->after, b);
  const check_dense residual = check_difference(trial, given, check_product(trial, a, x));
  const check_dense normal = check_product(trial, check_adjoint(trial, a), residual);
  const check_dense stray = check_difference(
      trial, x, check_product(trial, v, check_product(trial, check_adjoint(trial, v), x)));
  const double error = system_error(trial);
  const double size = check_norm(a);
  for (int64_t j = 0; j < trial->k; j++) {
    const double length = check_column_norm(x, 0, j);
    const double bound = error * (size * length + check_column_norm(given, 0, j));
    const double left = check_column_norm(residual, 0, j);
    check_expect_column(trial, b, "A' (B - A X)", j, check_column_norm(normal, 0, j),
                        bound + error * size * left);
    check_expect_column(trial, b, "X's part in the null space of A", j,
                        check_column_norm(stray, 0, j),
                        error * size / LEAST_SINGULAR_VALUE * length);
    if (v.cols == trial->n)
      check_expect_column(trial, b, "the error of the residual's norm", j,
                          fabs(check_column_norm(result, trial->n, j) - left), bound);
  }
}

static void lay_out_gels(check_trial *trial) {
  check_draw_storage_order(trial);
  check_draw_op(trial);
  note_system(trial);
  // LAPACK takes a matrix of nothing but zeros for one of full rank.
  const int64_t order = hn_min(trial->m, trial->n);
  check_draw_flaw(trial, order > 1 && trial->k > 0 ? order : 0);
  add_system(trial, "info");
}

static bool is_wide(const check_operand *a) {
  return a->rows < a->cols;
}

static void plant_gels(check_trial *trial, int64_t b) {
  check_operand *a = &trial->a;
  plant_system(trial, b, row_space(trial, b, false));
  const int64_t flaw = check_flaw_of(trial, b);
  for (int64_t i = 0; i < hn_max(a->rows, a->cols) && flaw != CHECK_NOWHERE; i++)
    check_set(a, is_wide(a) ? flaw : i, is_wide(a) ? i : flaw, b, HN_ZERO);
}

// Q cannot be formed without tau, but R' R = A' A. An LQ is the QR of the adjoint.
static void judge_triangle(check_trial *trial, int64_t b) {
  const check_operand *operand = &trial->a;
  const hone_transpose op = is_wide(operand) ? HONE_CONJ_TRANS : HONE_NO_TRANS;
  const check_dense a =
      check_transposed(trial, load_unscaled(trial, operand, operand->before, b), op);
  const check_dense r = check_upper(
      trial, check_transposed(trial, load_unscaled(trial, operand, operand->after, b), op), a.cols,
      a.cols);
  const check_dense difference =
      check_difference(trial, check_product(trial, check_adjoint(trial, a), a),
                       check_product(trial, check_adjoint(trial, r), r));
  const double bound = 2 * system_error(trial) * check_norm(a);
  for (int64_t j = 0; j < a.cols; j++)
    check_expect_column(trial, b, "A' A - R' R", j, check_column_norm(difference, 0, j),
                        bound * check_column_norm(a, 0, j));
}

static void judge_gels(check_trial *trial, int64_t b) {
  const int64_t flaw = check_flaw_of(trial, b);
  check_expect_info(trial, b, flaw == CHECK_NOWHERE ? 0 : flaw + 1);
  if (flaw != CHECK_NOWHERE || trial->k == 0)
    return;
  judge_solution(trial, b, row_space(trial, b, false));
  judge_triangle(trial, b);
}

CHECK_FORM_BY_MEMBERS(gels, ranges);

// rcond lies far from both the least singular value and the rounding errors.
static void lay_out_gelsy(check_trial *trial) {
  check_draw_storage_order(trial);
  trial->transa = HONE_NO_TRANS;
  trial->rcond = sqrt(hn_roundoff(trial->type));
  note_system(trial);
  check_note(trial, " rcond=%g", trial->rcond);
  add_system(trial, "rank");
}

static void plant_gelsy(check_trial *trial, int64_t b) {
  plant_system(trial, b, row_space(trial, b, true));
}

static void judge_gelsy(check_trial *trial, int64_t b) {
  const check_dense v = row_space(trial, b, true);
  check_expect_info(trial, b, v.cols);
  judge_solution(trial, b, v);
}

CHECK_FORM_BY_MEMBERS(gelsy, ranges);
