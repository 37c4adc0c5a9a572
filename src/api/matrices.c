// The matrix routines of hone.h, but for GEMM.
#include "api/call.h"
#include "plan/routines.h"

hone_status hone_rank_2k(hone_handle handle, hone_scalar alpha, hone_view a, hone_view b,
                         hone_scalar beta, hone_view c, cl_uint wait_count,
                         const cl_event *wait_list, cl_event *event) {
  hn_call call;
  hn_problem *problem = &call.problem;
  hn_call_start(&call, handle, c.batch);
  hn_call_operand(&call, &a, "A", HN_INPUT, &problem->a);
  hn_call_operand(&call, &b, "B", HN_INPUT, &problem->b);
  hn_call_operand(&call, &c, "C", HN_OUTPUT | HN_STRUCTURED, &problem->c);
  hn_call_require(&call, hn_is_mirrored(c.structure), &c, "must be symmetric or Hermitian");
  hn_call_sizes(&call, &b, a.rows, a.cols);
  hn_call_sizes(&call, &c, a.rows, a.rows);
  problem->alpha = hn_call_scalar(&call, "alpha", alpha);
  problem->beta = hn_call_scalar(&call, "beta", beta);
  return hn_call_run(&call, hn_plan_rank_2k, wait_count, wait_list, event);
}

static void start_triangular(hn_call *call, hone_handle handle, hone_scalar alpha, hone_view *a,
                             hone_view *b) {
  hn_call_start(call, handle, b->batch);
  hn_call_operand(call, a, "A", HN_STRUCTURED | HN_ANY_STORAGE, &call->problem.a);
  hn_call_operand(call, b, "B", HN_OUTPUT | (a->storage == HONE_DENSE ? 0 : HN_VECTOR),
                  &call->problem.c);
  hn_call_require(call, a->structure == HONE_TRIANGULAR || a->structure == HONE_UNIT_TRIANGULAR, a,
                  "must be triangular");
  hn_call_sizes(call, b, a->rows, b->cols);
  call->problem.alpha = hn_call_scalar(call, "alpha", alpha);
}

hone_status hone_trmm(hone_handle handle, hone_scalar alpha, hone_view a, hone_view b,
                      cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  hn_call call;
  start_triangular(&call, handle, alpha, &a, &b);
  return hn_call_run(&call, hn_plan_trmm, wait_count, wait_list, event);
}

hone_status hone_trsm(hone_handle handle, hone_scalar alpha, hone_view a, hone_view b,
                      cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  hn_call call;
  start_triangular(&call, handle, alpha, &a, &b);
  call.problem.math = HONE_MATH_DEFAULT; // a solve would magnify what a mode loses
  return hn_call_run(&call, hn_plan_trsm, wait_count, wait_list, event);
}

hone_status hone_gemv(hone_handle handle, hone_scalar alpha, hone_view a, hone_view x,
                      hone_scalar beta, hone_view y, cl_uint wait_count, const cl_event *wait_list,
                      cl_event *event) {
  hn_call call;
  hn_problem *problem = &call.problem;
  // Integers have no GEMV.
  const unsigned factor = HN_TWO_AXES | (hn_is_floating(y.type) ? HN_DECODED : 0);
  hn_call_start_for(&call, handle, &y);
  hn_call_operand(&call, &a, "A", factor | HN_STRUCTURED | HN_ANY_STORAGE, &problem->a);
  hn_call_operand(&call, &x, "x", (a.storage == HONE_DENSE ? factor : HN_TWO_AXES) | HN_VECTOR,
                  &problem->b);
  hn_call_operand(&call, &y, "y", HN_TWO_AXES | HN_VECTOR | HN_OUTPUT, &problem->c);
  hn_call_sizes(&call, &x, a.cols, 1);
  hn_call_sizes(&call, &y, a.rows, 1);
  problem->alpha = hn_call_scalar(&call, "alpha", alpha);
  problem->beta = hn_call_scalar(&call, "beta", beta);
  return hn_call_run(&call, hn_decodes(problem) ? hn_plan_gemm : hn_plan_gemv, wait_count,
                     wait_list, event);
}

static void start_rank(hn_call *call, hone_handle handle, hone_scalar alpha, hone_view *x,
                       hone_view *y, hone_view *a) {
  hn_call_start(call, handle, a->batch);
  hn_call_operand(call, x, "x", HN_VECTOR, &call->problem.a);
  hn_call_operand(call, y, "y", HN_VECTOR, &call->problem.b);
  hn_call_operand(call, a, "A", HN_OUTPUT | HN_STRUCTURED | HN_ANY_STORAGE, &call->problem.c);
  hn_call_sizes(call, a, x->rows, y->rows);
  call->problem.alpha = hn_call_scalar(call, "alpha", alpha);
}

hone_status hone_rank_1(hone_handle handle, hone_scalar alpha, hone_view x, hone_view y,
                        hone_view a, cl_uint wait_count, const cl_event *wait_list,
                        cl_event *event) {
  hn_call call;
  start_rank(&call, handle, alpha, &x, &y, &a);
  call.problem.operation = HN_OP_RANK_1;
  return hn_call_run(&call, hn_plan_rank, wait_count, wait_list, event);
}

hone_status hone_rank_2(hone_handle handle, hone_scalar alpha, hone_view x, hone_view y,
                        hone_view a, cl_uint wait_count, const cl_event *wait_list,
                        cl_event *event) {
  if (a.structure == HONE_HERMITIAN)
    y = hone_conjugated(y);
  hn_call call;
  start_rank(&call, handle, alpha, &x, &y, &a);
  hn_call_require(&call, hn_is_mirrored(a.structure), &a, "must be symmetric or Hermitian");
  call.problem.operation = HN_OP_RANK_2;
  return hn_call_run(&call, hn_plan_rank, wait_count, wait_list, event);
}

hone_status hone_copy(hone_handle handle, hone_scalar alpha, hone_view a, hone_view b,
                      cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  const bool to_integers = hn_is_integer(b.type);
  const unsigned integers = a.type == HONE_I32 ? HN_OR_I32 : HN_OR_I8;
  const unsigned any = HN_TWO_AXES | HN_STRUCTURED | HN_ANY_STORAGE | (to_integers ? integers : 0);
  hn_call call;
  hn_call_start_for(&call, handle, &b);
  hn_call_operand(&call, &a, "A", any | HN_IN_PLACE | (to_integers ? 0 : HN_DECODED | HN_WIDENED),
                  &call.problem.a);
  hn_call_operand(&call, &b, "B",
                  any | HN_OUTPUT | HN_OR_FP8 | (hn_is_complex(a.type) ? 0 : HN_ANY_DOMAIN),
                  &call.problem.c);
  hn_call_require(
      &call, !hn_is_quantised(a.type) || (hn_is_general(&call.problem.c) && !hn_is_complex(b.type)),
      &b, "must be a real general matrix, to take quantised values");
  hn_call_sizes(&call, &b, hn_max(a.rows, b.rows), hn_max(a.cols, b.cols));
  call.problem.alpha = hn_call_scalar(&call, "alpha", alpha);
  return hn_call_run(&call, hn_plan_copy, wait_count, wait_list, event);
}
