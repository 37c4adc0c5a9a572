// Level 2: products with a vector, and rank updates.
#include "plan/emit.h"
#include "plan/routines.h"

// In diagonals. A thread sums a whole row of a narrow band, so unless it is very narrow, there must
// be enough rows to fill the device.
enum { NARROW = 256, VERY_NARROW = 32, MOST_LANES = 8 };

static bool is_narrow_band(const hn_plan *plan, const hn_problem *problem) {
  const hn_layout *at = &problem->a.at;
  const int64_t width = at->last_diagonal - at->first_diagonal + 1;
  const bool fills = hn_product(problem->c.rows, problem->batch) >= 2 * hn_lanes(plan->device);
  return width <= (fills ? NARROW : VERY_NARROW) && hn_abs(at->first_diagonal) <= INT16_MAX &&
         hn_abs(at->main_diagonal) <= INT16_MAX && !hn_is_packed(&problem->a);
}

// See kernels/gemv_band.cl, which has nothing to tune.
static hone_status multiply_band(hn_plan *plan, const hn_problem *product, const void *detail,
                                 int group_size) {
  (void)detail;
  const int64_t width = product->a.at.last_diagonal - product->a.at.first_diagonal + 1;
  int lanes = 1;
  while (lanes < hn_min(MOST_LANES, group_size) && lanes * 4 < width)
    lanes *= 2;
  hn_variant variant;
  hn_start_variant(&variant, &hn_gemv_band_source, product, NULL, NULL, group_size);
  hn_define(&variant, "rows", product->family != HN_GEMV_T);
  hn_define(&variant, "columns", product->family != HN_GEMV_N);
  const hn_argument arguments[] = {HN_LONG(product->c.rows),
                                   HN_LONG(product->b.rows),
                                   HN_UINT(lanes),
                                   HN_NUMBER(product->compute, product->alpha),
                                   HN_NUMBER(product->compute, product->beta),
                                   HN_OPERAND(product->a),
                                   HN_OPERAND(product->b),
                                   HN_OPERAND(product->c)};
  return hn_emit_with_extras(plan, product, &variant,
                             hn_product(hn_ceil_div(product->c.rows, group_size), product->batch),
                             arguments, HN_COUNT(arguments));
}

hone_status hn_plan_gemv(hn_plan *plan, const hn_problem *problem) {
  const hn_operand *a = &problem->a;
  if (a->cols == 0 || hn_is_zero(problem->alpha))
    return hn_add_scaling(plan, problem, problem->beta);
  if (plan->device->kind != HN_CPU && hn_is_tiny_batch(problem) && hn_is_general(a)) {
    hn_problem products = *problem;
    products.family = HN_GEMM;
    return hn_choose(plan, &products);
  }
  hn_problem product = *problem;
  const bool by_columns = hn_is_by_columns(a);
  product.family = a->at.mirrored ? HN_SYMV : by_columns ? HN_GEMV_N : HN_GEMV_T;
  // A Hermitian matrix is the conjugate of its transpose.
  if (!by_columns)
    product.a = hn_transpose(a->at.mirrored && a->at.hermitian ? hn_conjugated(*a) : *a);
  if (plan->device->kind != HN_CPU && is_narrow_band(plan, &product))
    return hn_add_helper(plan, &product, NULL, multiply_band);
  return hn_choose(plan, &product);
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
