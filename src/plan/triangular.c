// Products and solves with a triangular matrix, in place.
#include "plan/routines.h"

static hn_problem columns_of(const hn_problem *problem, int64_t first, int64_t count) {
  hn_problem part = *problem;
  part.c = hn_block(problem->c, 0, first, problem->c.rows, count);
  return part;
}

static hone_status multiply_columns(hn_plan *plan, const hn_problem *problem, int64_t first,
                                    int64_t count) {
  hn_problem product = columns_of(problem, first, count);
  product.b = hn_scratch_like(plan, problem, &product.c, product.c.type);
  product.beta = HN_ZERO;
  HN_TRY(hn_add_copy(plan, problem, HN_ONE, &product.c, &product.b));
  return count == 1 ? hn_plan_gemv(plan, &product) : hn_plan_gemm(plan, &product);
}

hone_status hn_plan_trmm(hn_plan *plan, const hn_problem *problem) {
  const hn_operand *c = &problem->c;
  if (hn_is_zero(problem->alpha))
    return hn_add_scaling(plan, problem, HN_ZERO);
  hn_problem product = *problem;
  product.b = *c;
  product.beta = HN_ZERO;
  product.in_place = true;
  hone_status status = HONE_UNSUPPORTED;
  if (c->cols > 1)
    status = hn_multiply_uncopied(plan, &product);
  else if (plan->device->kind == HN_CPU && problem->batch == 1 && c->type == problem->compute)
    status = hn_plan_gemv(plan, &product);
  if (status != HONE_UNSUPPORTED && status != HONE_BUILD_FAILED)
    return status;
  return hn_in_pieces(plan, problem, c->cols, c->rows, c->type, multiply_columns);
}

static hone_status solve_columns(hn_plan *plan, const hn_problem *problem, int64_t first,
                                 int64_t count) {
  hn_problem part = columns_of(problem, first, count);
  part.family = HN_SOLVE;
  return hn_round_once(plan, &part, problem->alpha, hn_choose);
}

hone_status hn_plan_trsm(hn_plan *plan, const hn_problem *problem) {
  const hn_operand *c = &problem->c;
  if (hn_is_zero(problem->alpha))
    return hn_add_scaling(plan, problem, HN_ZERO);
  if (c->type == problem->compute)
    return solve_columns(plan, problem, 0, c->cols);
  return hn_in_pieces(plan, problem, c->cols, c->rows, problem->compute, solve_columns);
}
