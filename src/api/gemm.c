// hone_gemm, and its forms with an epilogue and with groups.
#include "api/epilogue.h"
#include "plan/routines.h"

// Into integers, int8 is an integer. Otherwise it is one of the types that are decoded.
static unsigned factor_usage(const hone_view *c) {
  return hn_is_integer(c->type) ? HN_OR_I8 : HN_DECODED;
}

static void add_factors(hn_call *call, hone_view *a, hone_view *b, hone_view *c, bool fused) {
  const bool plain_a = a->structure == HONE_GENERAL;
  const bool plain_rest = plain_a && b->structure == HONE_GENERAL && !fused;
  const unsigned factor = factor_usage(c) | HN_TWO_AXES;
  hn_problem *problem = &call->problem;
  hn_call_operand(call, a, "A", factor | HN_STRUCTURED, &problem->a);
  hn_call_operand(call, b, "B", factor | (plain_a ? HN_STRUCTURED : 0), &problem->b);
  hn_call_operand(call, c, "C",
                  HN_OR_I32 | HN_OUTPUT | HN_TWO_AXES | (plain_rest ? HN_STRUCTURED : 0),
                  &problem->c);
  hn_call_sizes(call, b, a->cols, b->cols);
  hn_call_sizes(call, c, a->rows, b->cols);
}

hone_status hone_gemm_fused(hone_handle handle, hone_scalar alpha, hone_view a, hone_view b,
                            hone_scalar beta, hone_view c, const hone_epilogue *epilogue,
                            cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  hn_call call;
  hn_problem *problem = &call.problem;
  hn_call_start_for(&call, handle, &c);
  add_factors(&call, &a, &b, &c, hn_does_anything(epilogue));
  hn_call_epilogue(&call, epilogue, &c);
  problem->alpha = hn_call_scalar(&call, "alpha", alpha);
  problem->beta = hn_call_scalar(&call, "beta", beta);
  return hn_call_run(&call, hn_plan_gemm, wait_count, wait_list, event);
}

hone_status hone_gemm(hone_handle handle, hone_scalar alpha, hone_view a, hone_view b,
                      hone_scalar beta, hone_view c, cl_uint wait_count, const cl_event *wait_list,
                      cl_event *event) {
  return hone_gemm_fused(handle, alpha, a, b, beta, c, NULL, wait_count, wait_list, event);
}

// Returns how many groups it has.
static int64_t add_counts(hn_call *call, const hone_view *given, const char *name,
                          hn_operand *operand) {
  hone_view view = *given;
  hn_call_operand(call, &view, name, HN_COUNTS | HN_VECTOR | HN_ONE_MATRIX | HN_READ_FIRST,
                  operand);
  hn_call_require(call, view.type == HONE_I32, &view, "must be HONE_I32");
  hn_call_require_size(call, view.rows <= INT32_MAX / 2, &view, "must have under 2^30 groups");
  return view.rows;
}

static void add_groups(hn_call *call, const hone_groups *groups, const hone_view *a,
                       const hone_view *b) {
  const hone_view whole = {.name = "groups"};
  hn_groups *found = &call->problem.groups;
  hn_call_require(call, groups && (groups->sizes || groups->indices), &whole,
                  "must have sizes, indices or both");
  for (int i = 0; groups && i < HN_COUNT(groups->reserved); i++)
    hn_call_require(call, !groups->reserved[i], &whole, "has a reserved field that is not zero");
  if (call->status != HONE_SUCCESS || !groups)
    return;
  const int64_t sizes = groups->sizes ? add_counts(call, groups->sizes, "sizes", &found->sizes) : 0;
  const int64_t count =
      groups->indices ? add_counts(call, groups->indices, "indices", &found->indices) : b->batch;
  const int64_t wanted = groups->sizes ? sizes : a->rows;
  if (call->status == HONE_SUCCESS && count != wanted)
    call->status = hn_fail(
        HONE_INVALID_SIZE, groups->indices ? "indices" : b->name, "there are %lld %s, and %lld %s",
        (long long)wanted, groups->sizes ? "sizes" : "rows", (long long)count,
        groups->indices ? "indices" : "matrices with no indices to choose among them");
}

hone_status hone_gemm_grouped(hone_handle handle, const hone_groups *groups, hone_scalar alpha,
                              hone_view a, hone_view b, hone_scalar beta, hone_view c,
                              const hone_epilogue *epilogue, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event) {
  hn_call call;
  hn_problem *problem = &call.problem;
  hn_call_start(&call, handle, b.batch);
  hn_call_operand(&call, &a, "A", factor_usage(&c) | HN_ONE_MATRIX, &problem->a);
  hn_call_operand(&call, &b, "B", factor_usage(&c), &problem->b);
  hn_call_operand(&call, &c, "C", HN_OR_I32 | HN_OUTPUT | HN_ONE_MATRIX, &problem->c);
  hn_call_sizes(&call, &b, a.cols, b.cols);
  hn_call_sizes(&call, &c, a.rows, b.cols);
  hn_call_require_size(&call, a.rows <= INT32_MAX / 2, &a, "must have under 2^30 rows");
  hn_call_require(&call, b.batch <= INT32_MAX, &b, "must have under 2^31 matrices");
  hn_call_require(&call, !hn_is_quantised(a.type), &a, "cannot be quantised in a grouped product");
  hn_call_require(
      &call, !hn_is_quantised(b.type) || hn_is_empty(&problem->b) || hn_is_by_columns(&problem->b),
      &b, "is quantised, so its blocks must lie along its columns here");
  add_groups(&call, groups, &a, &b);
  hn_call_epilogue(&call, epilogue, &c);
  problem->alpha = hn_call_scalar(&call, "alpha", alpha);
  problem->beta = hn_call_scalar(&call, "beta", beta);
  return hn_call_run(&call, hn_plan_grouped, wait_count, wait_list, event);
}
