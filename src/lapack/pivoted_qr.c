#include "lapack/pivoted_qr.h"

#include "lapack/blas.h"
#include "plan/emit.h"

// The kernels' arguments of the same names.
typedef struct pivoting {
  int64_t stage;
  hn_operand a, norms, pivots, tau, vectors;
} pivoting;

// One work-group then takes less time over a stage than its four launches would.
static bool is_small(const hn_operand *a) {
  return hn_product(a->rows, a->cols) <= 1 << 15;
}

static hone_status add_norms(hn_plan *plan, const hn_problem *problem, const void *detail,
                             int group_size) {
  const pivoting *p = detail;
  const int64_t groups = hn_ceil_div(p->a.cols - p->stage, group_size);
  hn_variant variant;
  hn_variant_init(&variant, &hn_column_norms_source, problem->compute, group_size);
  const hn_argument arguments[] = {HN_UINT(p->a.rows), HN_UINT(p->a.cols), HN_UINT(p->stage),
                                   HN_UINT(groups),    HN_OPERAND(p->a),   HN_OPERAND(p->norms)};
  return hn_emit(plan, &variant, hn_product(groups, problem->batch), arguments,
                 HN_COUNT(arguments));
}

static hone_status add_pivot(hn_plan *plan, const hn_problem *problem, const void *detail,
                             int group_size) {
  const pivoting *p = detail;
  hn_variant variant;
  hn_variant_init(&variant, &hn_pivot_column_source, problem->compute, group_size);
  hn_define(&variant, "is_small", is_small(&p->a));
  const hn_argument arguments[] = {HN_UINT(p->a.rows), HN_UINT(p->a.cols),    HN_UINT(p->stage),
                                   HN_OPERAND(p->a),   HN_OPERAND(p->norms),  HN_OPERAND(p->pivots),
                                   HN_OPERAND(p->tau), HN_OPERAND(p->vectors)};
  return hn_emit(plan, &variant, problem->batch, arguments, HN_COUNT(arguments));
}

// Each pivot depends on the whole update before it, so this is level 2.
hone_status hn_pivoted_qr(hn_plan *plan, const hn_problem *problem, hn_reflectors q,
                          hn_operand pivots) {
  const hn_operand a = q.v;
  const int64_t scratch_used = plan->scratch_used;
  pivoting p = {.a = a, .pivots = pivots, .tau = q.tau};
  p.norms = hn_scratch(plan, a.type, a.cols, 2, problem->batch, false);
  p.vectors = hn_scratch(plan, a.type, a.rows, 2, problem->batch, false);
  const hn_operand products = hn_scratch(plan, a.type, a.cols, 1, problem->batch, false);
  if (is_small(&a))
    HN_TRY(hn_add_helper_of(plan, problem, &p, add_pivot, 128));
  for (; !is_small(&a) && p.stage < a.rows; p.stage++) {
    const hn_operand rest = hn_trailing(a, p.stage, p.stage + 1);
    const hn_operand v = hn_block(p.vectors, p.stage, 0, rest.rows, 1);
    const hn_operand scaled_v = hn_block(p.vectors, p.stage, 1, rest.rows, 1);
    const hn_operand w = hn_rows(products, 0, rest.cols);
    HN_TRY(hn_add_helper(plan, problem, &p, add_norms));
    HN_TRY(hn_add_helper(plan, problem, &p, add_pivot));
    HN_TRY(hn_gemm(plan, problem, 1, hn_transpose(rest), hn_conjugated(v), 0, w));
    HN_TRY(hn_subtract_rank_1(plan, problem, scaled_v, w, rest));
  }
  plan->scratch_used = scratch_used;
  return HONE_SUCCESS;
}

static hone_status add_estimate(hn_plan *plan, const hn_problem *problem, const void *detail,
                                int group_size) {
  const hn_operand *r = detail;
  const int64_t scratch_used = plan->scratch_used;
  const hn_operand vectors = hn_scratch(plan, r->type, r->rows, 2, problem->batch, false);
  plan->scratch_used = scratch_used;
  hn_variant variant;
  hn_variant_init(&variant, &hn_estimate_rank_source, problem->compute, group_size);
  const hn_argument arguments[] = {HN_UINT(r->rows), HN_NUMBER(problem->compute, problem->alpha),
                                   HN_OPERAND(*r), HN_OPERAND(vectors), HN_OPERAND(problem->info)};
  return hn_emit(plan, &variant, problem->batch, arguments, HN_COUNT(arguments));
}

hone_status hn_estimate_rank(hn_plan *plan, const hn_problem *problem, hn_operand r) {
  return hn_add_helper(plan, problem, &r, add_estimate);
}
