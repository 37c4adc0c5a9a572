// Least squares and least norm. A and B are first scaled by powers of two, if they lie near
// overflow or underflow.
#include "lapack/blas.h"
#include "lapack/diagonal.h"
#include "lapack/elements.h"
#include "lapack/exchanges.h"
#include "lapack/pivoted_qr.h"
#include "lapack/routines.h"

static hn_operand conjugated_if(bool conjugates, hn_operand operand) {
  return conjugates ? hn_conjugated(operand) : operand;
}

// The matrix of the system as it is written to, whether or not the system conjugates it.
static hn_operand matrix_of(const hn_problem *problem) {
  const hn_operand a = conjugated_if(problem->a.at.conjugate, problem->a);
  return problem->is_transposed ? hn_transpose(a) : a;
}

// Gives `q` the QR of an `a` that is not wide, conjugated if asked.
static hone_status factorise(hn_plan *plan, const hn_problem *problem, hn_operand a,
                             bool conjugates, hn_reflectors *q) {
  hn_problem qr = *problem;
  qr.c = a;
  qr.b = hn_scratch(plan, a.type, a.cols, 1, problem->batch, false);
  *q = (hn_reflectors){conjugated_if(conjugates, a), conjugated_if(conjugates, qr.b)};
  return hn_plan_geqrf(plan, &qr);
}

static hn_operand r_of(hn_reflectors q) {
  return hn_triangle(hn_rows(q.v, 0, q.v.cols), HONE_UPPER, false);
}

// For a system whose adjoint is Q R, X = Q (inverse(R') B; 0).
static hone_status solve_for_least_norm(hn_plan *plan, const hn_problem *problem, hn_reflectors q) {
  const hn_operand x = hn_rows(problem->c, 0, q.v.rows);
  HN_TRY(hn_trsm(plan, problem, hn_adjoint(r_of(q)), hn_rows(x, 0, q.v.cols)));
  HN_TRY(hn_set_zero(plan, problem, hn_trailing(x, q.v.cols, 0)));
  return hn_apply_q(plan, problem, q, false, x);
}

// Gives `exponents` a scratch vector with the sizes of A and B, and scales both.
static hone_status scale_system(hn_plan *plan, const hn_problem *problem, hn_operand *exponents) {
  const hn_operand a = matrix_of(problem);
  const hn_operand b = hn_rows(problem->c, 0, a.rows);
  *exponents = hn_scratch(plan, HONE_I32, 2, 1, problem->batch, false);
  HN_TRY(hn_set_zero(plan, problem, *exponents));
  HN_TRY(hn_find_exponent(plan, problem, a, *exponents));
  HN_TRY(hn_find_exponent(plan, problem, b, hn_rows(*exponents, 1, 1)));
  HN_TRY(hn_rescale(plan, problem, a, *exponents, -1, 0));
  return hn_rescale(plan, problem, b, *exponents, 0, -1);
}

// Undoes that for the solution and the residual.
static hone_status scale_back(hn_plan *plan, const hn_problem *problem, hn_operand exponents) {
  const int64_t unknowns = matrix_of(problem).cols;
  HN_TRY(hn_rescale(plan, problem, hn_rows(problem->c, 0, unknowns), exponents, -1, 1));
  return hn_rescale(plan, problem, hn_trailing(problem->c, unknowns, 0), exponents, 0, 1);
}

// A square matrix is factorised as it is stored, as in LAPACK.
static hone_status solve_full_rank(hn_plan *plan, const hn_problem *problem) {
  const hn_operand a = matrix_of(problem);
  const bool is_wide = a.rows < a.cols || (a.rows == a.cols && problem->is_transposed);
  hn_operand exponents;
  hn_reflectors q;
  HN_TRY(scale_system(plan, problem, &exponents));
  HN_TRY(factorise(plan, problem, is_wide ? hn_transpose(a) : a,
                   is_wide != (problem->a.at.conjugate != 0), &q));
  HN_TRY(hn_find_first_zero(plan, problem, q.v));
  if (is_wide) {
    HN_TRY(solve_for_least_norm(plan, problem, q));
  } else {
    HN_TRY(hn_apply_q(plan, problem, q, true, problem->c));
    HN_TRY(hn_trsm(plan, problem, r_of(q), hn_rows(problem->c, 0, a.cols)));
  }
  HN_TRY(hn_rescale(plan, problem, r_of(q), exponents, 1, 0));
  return scale_back(plan, problem, exponents);
}

// Takes Q' to B, and leaves R alone in the top of the matrix.
static hone_status reduce_to_r(hn_plan *plan, const hn_problem *problem, hn_reflectors q) {
  const int64_t order = q.tau.rows;
  HN_TRY(hn_apply_q(plan, problem, q, true, hn_rows(problem->c, 0, q.v.rows)));
  return hn_set_zero(plan, problem,
                     hn_strict_triangle(hn_block(q.v, 0, 0, order, order), HONE_LOWER));
}

// A high matrix is first reduced to its R, which has the same pivots, without any. After
// A P = Q R, the rows of R beyond the rank are dropped, and the rest is solved for the least norm.
// Only the device knows the rank. So dropped rows stay as zeros, whose reflectors change nothing.
static hone_status solve_any_rank(hn_plan *plan, const hn_problem *problem) {
  const hn_operand a = matrix_of(problem);
  const int64_t order = hn_min(a.rows, a.cols);
  const hn_operand r = hn_rows(a, 0, order);
  hn_operand exponents;
  hn_reflectors q;
  HN_TRY(scale_system(plan, problem, &exponents));
  if (a.rows > a.cols) {
    HN_TRY(factorise(plan, problem, a, false, &q));
    HN_TRY(reduce_to_r(plan, problem, q));
  }

  hn_problem pivoted = *problem;
  pivoted.b = hn_scratch(plan, HONE_I32, order, 1, problem->batch, false);
  q = (hn_reflectors){r, hn_scratch(plan, a.type, order, 1, problem->batch, false)};
  HN_TRY(hn_pivoted_qr(plan, problem, q, pivoted.b));
  HN_TRY(reduce_to_r(plan, problem, q));
  HN_TRY(hn_estimate_rank(plan, problem, r));
  HN_TRY(hn_truncate_rows(plan, problem, r, problem->info, HN_ZERO));
  HN_TRY(hn_truncate_rows(plan, problem, hn_rows(problem->c, 0, order), problem->info, HN_ZERO));

  HN_TRY(factorise(plan, problem, hn_transpose(r), true, &q));
  HN_TRY(hn_truncate_rows(plan, problem, hn_columns(r, 0, order), problem->info, HN_ONE));
  HN_TRY(solve_for_least_norm(plan, problem, q));
  HN_TRY(hn_exchange_rows(plan, &pivoted, 0, order, hn_rows(problem->c, 0, a.cols), HN_BACKWARD));
  return scale_back(plan, problem, exponents);
}

static hone_status solve_with(hn_plan *plan, const hn_problem *problem, hn_routine solve) {
  const hn_operand a = matrix_of(problem);
  if (hn_is_empty(&a)) {
    HN_TRY(hn_set_zero(plan, problem, problem->info));
    return hn_set_zero(plan, problem, hn_rows(problem->c, 0, a.cols));
  }
  // Some vectors: tau, pivots and the columns' norms.
  return hn_in_batches(plan, problem, 6 * hn_min(a.rows, a.cols) + 3 * a.cols + 2, solve);
}

hone_status hn_plan_gels(hn_plan *plan, const hn_problem *problem) {
  return solve_with(plan, problem, solve_full_rank);
}

hone_status hn_plan_gelsy(hn_plan *plan, const hn_problem *problem) {
  return solve_with(plan, problem, solve_any_rank);
}
