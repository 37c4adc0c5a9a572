// Level 2: products with a vector, and rank updates.
#include "plan/routines.h"

// The product with the stored part of A alone.
static hone_status stored_product(hn_plan *plan, const hn_problem *problem) {
  hn_problem product = *problem;
  product.family = hn_is_by_columns(&problem->a) ? HN_GEMV_N : HN_GEMV_T;
  if (product.family == HN_GEMV_T)
    product.a = hn_transpose(problem->a);
  return hn_choose(plan, &product);
}

// A is its stored triangle plus the reflection of what lies off the diagonal.
static hone_status symmetric_product(hn_plan *plan, const hn_problem *problem) {
  hn_problem part = *problem;
  HN_TRY(stored_product(plan, &part));
  hn_layout *at = &part.a.at;
  if (at->first_diagonal == at->last_diagonal)
    return HONE_SUCCESS;
  if (hn_is_lower(&part.a))
    at->last_diagonal--;
  else
    at->first_diagonal++;
  part.a = hn_transpose(at->hermitian ? hn_conjugated(part.a) : part.a);
  part.beta = HN_ONE;
  return stored_product(plan, &part);
}

hone_status hn_plan_gemv(hn_plan *plan, const hn_problem *problem) {
  if (problem->a.cols == 0 || hn_is_zero(problem->alpha))
    return hn_add_scaling(plan, problem, problem->beta);
  if (!problem->a.at.mirrored)
    return stored_product(plan, problem);
  if (problem->c.type == problem->compute)
    return symmetric_product(plan, problem);
  hn_problem onto_copy = *problem;
  onto_copy.beta = HN_ONE;
  return hn_round_once(plan, &onto_copy, problem->beta, symmetric_product);
}

hone_status hn_plan_rank(hn_plan *plan, const hn_problem *problem) {
  if (hn_is_zero(problem->alpha))
    return HONE_SUCCESS;
  hn_problem update = *problem;
  update.family = HN_RANK;
  if (!hn_is_by_columns(&problem->c)) {
    update.a = problem->b;
    update.b = problem->a;
    update.c = hn_transpose(problem->c);
  }
  return hn_choose(plan, &update);
}
