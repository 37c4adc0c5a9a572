#include "plan/halving.h"

#include "plan/routines.h"

hn_problem hn_as_lower(const hn_problem *problem) {
  hn_problem lower = *problem;
  if (hn_is_lower(&problem->a))
    return lower;
  lower.a = hn_transpose(hn_upside_down(hn_transpose(hn_upside_down(problem->a))));
  lower.c = hn_upside_down(problem->c);
  lower.a.at.first_diagonal = -problem->a.at.last_diagonal;
  lower.a.at.last_diagonal = 0;
  return lower;
}

hn_problem hn_diagonal_part(const hn_problem *problem, int64_t first, int64_t size) {
  hn_problem part = *problem;
  part.a = hn_block(problem->a, first, first, size, size);
  part.c = hn_block(problem->c, first, 0, size, problem->c.cols);
  return part;
}

hone_status hn_check_tile_strides(const hn_operand *operand, int rows, int cols) {
  const int64_t span = hn_product(hn_abs(operand->at.row_stride), hn_min(rows, operand->rows) - 1) +
                       hn_product(hn_abs(operand->at.col_stride), hn_min(cols, operand->cols) - 1);
  return span <= INT32_MAX ? HONE_SUCCESS
                           : hn_fail(HONE_UNSUPPORTED, NULL, "a stride is too long for 32 bits");
}

// Takes from `count` rows, starting at `target`, the products with `terms` solved ones.
static hone_status eliminate(hn_plan *plan, const hn_problem *problem, int64_t target,
                             int64_t count, int64_t solved, int64_t terms) {
  hn_problem update = *problem;
  update.alpha = hone_real(-1);
  update.beta = HN_ONE;
  update.a = hn_block(problem->a, target, solved, count, terms);
  update.b = hn_block(problem->c, solved, 0, terms, problem->c.cols);
  update.c = hn_block(problem->c, target, 0, count, problem->c.cols);
  return problem->c.cols == 1 ? hn_plan_gemv(plan, &update) : hn_plan_gemm(plan, &update);
}

hone_status hn_solve_by_halves(hn_plan *plan, const hn_problem *problem, const hn_leaves *leaves) {
  const hn_layout *at = &problem->a.at;
  const int64_t size = problem->c.rows;
  const int64_t bands = hn_min(at->last_diagonal - at->first_diagonal, size);
  if (bands <= leaves->largest)
    return leaves->plan(plan, problem, leaves->values);

  const int64_t top = hn_round_up(size / 2, leaves->multiple);
  const hn_problem upper = hn_diagonal_part(problem, 0, top);
  const hn_problem lower = hn_diagonal_part(problem, top, size - top);
  const int64_t above = hn_min(bands, top);
  const int64_t below = hn_min(bands, size - top);
  const bool forward = hn_is_lower(&problem->a);
  HN_TRY(hn_solve_by_halves(plan, forward ? &upper : &lower, leaves));
  HN_TRY(forward ? eliminate(plan, problem, top, below, top - above, above)
                 : eliminate(plan, problem, top - above, above, top, below));
  return hn_solve_by_halves(plan, forward ? &lower : &upper, leaves);
}
