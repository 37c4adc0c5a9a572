// LU with partial pivoting, and its solve.
#include "lapack/blas.h"
#include "lapack/exchanges.h"
#include "lapack/panels.h"
#include "lapack/routines.h"

// With `count` columns from `first` on factorised as block 1, and the later ones up to `end` as
// block 2, U12 = inverse(L11) A12, and A22 loses L21 U12.
static hone_status eliminate(hn_plan *plan, const hn_problem *problem, int64_t left, int64_t first,
                             int64_t count, int64_t end) {
  (void)left;
  const int64_t next = first + count;
  const hn_operand a = hn_columns(problem->c, 0, end);
  const hn_operand l11 = hn_triangle(hn_block(a, first, first, count, count), HONE_LOWER, true);
  const hn_operand l21 = hn_block(a, next, first, a.rows - next, count);
  const hn_operand u12 = hn_block(a, first, next, count, end - next);
  HN_TRY(hn_trsm(plan, problem, l11, u12));
  return hn_gemm(plan, problem, -1, l21, u12, 1, hn_trailing(a, next, next));
}

static hone_status exchange_and_eliminate(hn_plan *plan, const hn_problem *problem, int64_t left,
                                          int64_t first, int64_t count, int64_t end) {
  const hn_operand later = hn_columns(problem->c, first + count, end - first - count);
  const hn_operand earlier = hn_columns(problem->c, left, first - left);
  HN_TRY(hn_exchange_rows(plan, problem, first, count, later, HN_FORWARD));
  HN_TRY(eliminate(plan, problem, left, first, count, end));
  return hn_exchange_rows(plan, problem, first, count, earlier, HN_FORWARD);
}

// A CPU saves up a block's exchanges, and makes them while a column is in its cache. A GPU makes a
// panel's at once in the whole matrix, which takes half as many launches.
hone_status hn_getrf_by_panels(hn_plan *plan, const hn_problem *problem, const hn_panels *panels) {
  const hn_updates updates = plan->device->kind == HN_CPU
                                 ? (hn_updates){exchange_and_eliminate, NULL}
                                 : (hn_updates){eliminate, hn_exchange_beside_panel};
  return hn_factorise_columns(plan, problem, panels, &updates, 0, problem->c.cols);
}

hone_status hn_plan_getrf(hn_plan *plan, const hn_problem *problem) {
  if (hn_is_empty(&problem->c))
    return hn_set_zero(plan, problem, problem->info);
  hn_problem factorisation = *problem;
  factorisation.family = HN_GETRF;
  return hn_choose(plan, &factorisation);
}

hone_status hn_plan_getrs(hn_plan *plan, const hn_problem *problem) {
  const hn_operand l = hn_triangle(problem->a, HONE_LOWER, true);
  const hn_operand u = hn_triangle(problem->a, HONE_UPPER, false);
  if (problem->is_transposed) {
    HN_TRY(hn_trsm(plan, problem, hn_transpose(u), problem->c));
    HN_TRY(hn_trsm(plan, problem, hn_transpose(l), problem->c));
    return hn_plan_laswp(plan, problem);
  }
  HN_TRY(hn_plan_laswp(plan, problem));
  HN_TRY(hn_trsm(plan, problem, l, problem->c));
  return hn_trsm(plan, problem, u, problem->c);
}
