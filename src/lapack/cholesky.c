// Cholesky's factorisation, and its solve.
#include "lapack/blas.h"
#include "lapack/panels.h"
#include "lapack/routines.h"

// Factorises the columns from `first` up to `end`, in their diagonal block or in all rows from
// there on. With the leading ones as block 1,
//   L11 L11' = A11,   L21 = A21 inverse(L11'),   L22 L22' = A22 - L21 L21'.
static hone_status factorise(hn_plan *plan, const hn_problem *problem, const hn_panels *panels,
                             int64_t first, int64_t end) {
  const int64_t rows = panels->takes_rows_below ? problem->c.rows : end;
  const hn_operand a = hn_block(hn_general(problem->c), 0, 0, rows, end);
  while (end - first > panels->width) {
    const int64_t count = hn_leading_columns(panels, end - first);
    const int64_t next = first + count;
    const hn_operand l11 = hn_triangle(hn_block(a, first, first, count, count), HONE_LOWER, false);
    const hn_operand l21 = hn_block(a, next, first, rows - next, count);
    HN_TRY(factorise(plan, problem, panels, first, next));
    if (!panels->takes_rows_below)
      HN_TRY(hn_trsm_right(plan, problem, l21, hn_adjoint(l11)));
    HN_TRY(hn_gemm(plan, problem, -1, l21, hn_adjoint(hn_rows(l21, 0, end - next)), 1,
                   hn_hermitian(hn_trailing(a, next, next))));
    first = next;
  }
  hn_problem panel = *problem;
  panel.c = hn_hermitian(hn_trailing(a, first, first));
  return panels->plan(plan, &panel, first, panels->values);
}

hone_status hn_potrf_by_panels(hn_plan *plan, const hn_problem *problem, const hn_panels *panels) {
  return factorise(plan, problem, panels, 0, problem->c.rows);
}

// If A = U' U, then transpose(A) = L L' for L = transpose(U).
hone_status hn_plan_potrf(hn_plan *plan, const hn_problem *problem) {
  if (hn_is_empty(&problem->c))
    return hn_set_zero(plan, problem, problem->info);
  hn_problem lower = *problem;
  lower.family = HN_POTRF;
  lower.c = hn_is_lower(&problem->c) ? problem->c : hn_transpose(problem->c);
  return hn_choose(plan, &lower);
}

hone_status hn_plan_potrs(hn_plan *plan, const hn_problem *problem) {
  const hn_operand l = hn_triangle(hn_is_lower(&problem->a) ? problem->a : hn_adjoint(problem->a),
                                   HONE_LOWER, false);
  HN_TRY(hn_trsm(plan, problem, l, problem->c));
  return hn_trsm(plan, problem, hn_adjoint(l), problem->c);
}
