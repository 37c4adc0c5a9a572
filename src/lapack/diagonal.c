#include "lapack/diagonal.h"

#include "lapack/blas.h"
#include "lapack/routines.h"
#include "plan/emit.h"

static hone_status add_first_zero(hn_plan *plan, const hn_problem *problem, const void *detail,
                                  int group_size) {
  const hn_operand *factor = detail;
  hn_variant variant;
  hn_variant_init(&variant, &hn_first_zero_source, problem->compute, group_size);
  const hn_argument arguments[] = {HN_LONG(problem->batch),
                                   HN_UINT(hn_min(factor->rows, factor->cols)), HN_OPERAND(*factor),
                                   HN_OPERAND(problem->info)};
  return hn_emit(plan, &variant, hn_ceil_div(problem->batch, group_size), arguments,
                 HN_COUNT(arguments));
}

hone_status hn_find_first_zero(hn_plan *plan, const hn_problem *problem, hn_operand factor) {
  if (hn_is_empty(&factor) || factor.at.unit_diagonal)
    return hn_set_zero(plan, problem, problem->info);
  return hn_add_helper(plan, problem, &factor, add_first_zero);
}

// An empty matrix has no memory, so its place is the scratch memory's, which the kernel never
// reads.
static hone_status add_determinant(hn_plan *plan, const hn_problem *problem, const void *unused,
                                   int group_size) {
  (void)unused;
  hn_variant variant;
  hn_variant_init(&variant, &hn_determinant_source, problem->compute, group_size);
  const hn_argument arguments[] = {
      HN_LONG(problem->batch), HN_UINT(problem->a.rows),          HN_OPERAND(problem->a),
      HN_OPERAND(problem->b),  HN_UINT(problem->counts_from_one), HN_UINT(problem->operation),
      HN_OPERAND(problem->c)};
  return hn_emit(plan, &variant, hn_ceil_div(problem->batch, group_size), arguments,
                 HN_COUNT(arguments));
}

hone_status hn_plan_det(hn_plan *plan, const hn_problem *problem) {
  return hn_add_helper(plan, problem, NULL, add_determinant);
}
