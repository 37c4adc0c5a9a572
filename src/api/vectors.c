// The vector routines of hone.h.
#include "api/overlap.h"
#include "plan/rotations.h"
#include "plan/routines.h"

// For a routine on two vectors of one length, which become the operands a and c.
static void start_map(hn_call *call, hone_handle handle, hn_operation operation, hone_view *x,
                      unsigned x_usage, hone_view *y, const char *y_name) {
  hn_call_start(call, handle, y->batch);
  hn_call_operand(call, x, "x", HN_VECTOR | x_usage, &call->problem.a);
  hn_call_operand(call, y, y_name, HN_VECTOR | HN_OUTPUT, &call->problem.c);
  hn_call_sizes(call, y, x->rows, 1);
  call->problem.family = HN_MAP;
  call->problem.operation = operation;
}

static hone_status plan_unless_unchanged(hn_plan *plan, const hn_problem *problem) {
  if (hn_is_zero(problem->alpha) && hn_is_one(problem->beta))
    return HONE_SUCCESS;
  return hn_choose(plan, problem);
}

hone_status hone_axpby(hone_handle handle, hone_scalar alpha, hone_view x, hone_scalar beta,
                       hone_view y, cl_uint wait_count, const cl_event *wait_list,
                       cl_event *event) {
  hn_call call;
  start_map(&call, handle, HN_OP_AXPBY, &x, HN_IN_PLACE, &y, "y");
  call.problem.alpha = hn_call_scalar(&call, "alpha", alpha);
  call.problem.beta = hn_call_scalar(&call, "beta", beta);
  return hn_call_run(&call, plan_unless_unchanged, wait_count, wait_list, event);
}

hone_status hone_scal(hone_handle handle, hone_scalar alpha, hone_view x, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event) {
  hn_call call;
  start_map(&call, handle, HN_OP_SCAL, &x, HN_IN_PLACE, &x, "x");
  call.problem.alpha = hn_call_scalar(&call, "alpha", alpha);
  return hn_call_run(&call, hn_choose, wait_count, wait_list, event);
}

static hone_status run_pairwise(hone_handle handle, hn_operation operation, hone_scalar alpha,
                                hone_view *x, hone_view *y, hone_scalar beta, hone_view *z,
                                hn_events events) {
  hn_call call;
  start_map(&call, handle, operation, x, HN_IN_PLACE, z, "z");
  hn_call_operand(&call, y, "y", HN_VECTOR | HN_IN_PLACE, &call.problem.b);
  hn_call_sizes(&call, y, x->rows, 1);
  call.problem.alpha = hn_call_scalar(&call, "alpha", alpha);
  call.problem.beta = hn_call_scalar(&call, "beta", beta);
  return hn_call_run(&call, plan_unless_unchanged, events.wait_count, events.wait_list,
                     events.done);
}

hone_status hone_had(hone_handle handle, hone_scalar alpha, hone_view x, hone_view y,
                     hone_scalar beta, hone_view z, cl_uint wait_count, const cl_event *wait_list,
                     cl_event *event) {
  return run_pairwise(handle, HN_OP_HAD, alpha, &x, &y, beta, &z,
                      (hn_events){wait_count, wait_list, event});
}

hone_status hone_div(hone_handle handle, hone_scalar alpha, hone_view x, hone_view y,
                     hone_scalar beta, hone_view z, cl_uint wait_count, const cl_event *wait_list,
                     cl_event *event) {
  return run_pairwise(handle, HN_OP_DIV, alpha, &x, &y, beta, &z,
                      (hn_events){wait_count, wait_list, event});
}

hone_status hone_div_no_nan(hone_handle handle, hone_scalar alpha, hone_view x, hone_view y,
                            hone_scalar beta, hone_view z, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event) {
  return run_pairwise(handle, HN_OP_DIV_NO_NAN, alpha, &x, &y, beta, &z,
                      (hn_events){wait_count, wait_list, event});
}

hone_status hone_swap(hone_handle handle, hone_view x, hone_view y, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event) {
  hn_call call;
  start_map(&call, handle, HN_OP_SWAP, &x, HN_OUTPUT, &y, "y");
  return hn_call_run(&call, hn_choose, wait_count, wait_list, event);
}

hone_status hone_rot(hone_handle handle, hone_view x, hone_view y, double c, hone_scalar s,
                     cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  hn_call call;
  start_map(&call, handle, HN_OP_ROT, &x, HN_OUTPUT, &y, "y");
  call.problem.alpha = hn_call_scalar(&call, "s", s);
  call.problem.beta = hone_real(c);
  return hn_call_run(&call, hn_choose, wait_count, wait_list, event);
}

hone_status hone_rotm(hone_handle handle, hone_view x, hone_view y, hone_view param,
                      cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  hn_call call;
  start_map(&call, handle, HN_OP_ROTM, &x, HN_OUTPUT, &y, "y");
  hn_call_require(&call, !hn_is_complex(x.type), &x, "must be real");
  hn_call_operand(&call, &param, "param", HN_VECTOR, &call.problem.b);
  hn_call_sizes(&call, &param, 5, 1);
  return hn_call_run(&call, hn_choose, wait_count, wait_list, event);
}

static void add_scalars(hn_call *call, hone_view *view, const char *name, unsigned usage,
                        int64_t length, hone_type type, hn_operand *operand) {
  hn_call_operand(call, view, name, HN_VECTOR | HN_ANY_DOMAIN | usage, operand);
  hn_call_sizes(call, view, length, 1);
  hn_call_require(call, view->type == type, view, "has a type that does not match the others");
}

static hone_status run_rotation(hn_call *call, hn_rotation *rotation, hn_routine routine,
                                hn_events events) {
  HN_TRY(call->status);
  HN_TRY(hn_require_outputs_apart(call));
  rotation->problem = call->problem;
  rotation->problem.a = rotation->operands[0];
  rotation->problem.c = rotation->operands[2];
  return hn_run(call->handle, routine, &rotation->problem, call->slots, events);
}

hone_status hone_rotg(hone_handle handle, hone_view a, hone_view b, hone_view c, hone_view s,
                      cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  hn_call call;
  hn_rotation rotation = {0};
  hn_operand *operands = rotation.operands;
  hn_call_start(&call, handle, 1);
  add_scalars(&call, &a, "a", HN_OUTPUT, 1, a.type, &operands[0]);
  add_scalars(&call, &b, "b", hn_is_complex(a.type) ? HN_INPUT : HN_OUTPUT, 1, a.type,
              &operands[1]);
  add_scalars(&call, &c, "c", HN_OUTPUT, 1, hn_real_type(a.type), &operands[2]);
  add_scalars(&call, &s, "s", HN_OUTPUT, 1, a.type, &operands[3]);
  return run_rotation(&call, &rotation, hn_plan_rotg, (hn_events){wait_count, wait_list, event});
}

hone_status hone_rotmg(hone_handle handle, hone_view d1, hone_view d2, hone_view x1, hone_view y1,
                       hone_view param, cl_uint wait_count, const cl_event *wait_list,
                       cl_event *event) {
  hn_call call;
  hn_rotation rotation = {0};
  hn_operand *operands = rotation.operands;
  hn_call_start(&call, handle, 1);
  add_scalars(&call, &d1, "d1", HN_OUTPUT, 1, d1.type, &operands[0]);
  hn_call_require(&call, !hn_is_complex(d1.type), &d1, "must be real");
  add_scalars(&call, &d2, "d2", HN_OUTPUT, 1, d1.type, &operands[1]);
  add_scalars(&call, &x1, "x1", HN_OUTPUT, 1, d1.type, &operands[2]);
  add_scalars(&call, &y1, "y1", HN_INPUT, 1, d1.type, &operands[3]);
  add_scalars(&call, &param, "param", HN_OUTPUT, 5, d1.type, &operands[4]);
  return run_rotation(&call, &rotation, hn_plan_rotmg, (hn_events){wait_count, wait_list, event});
}

// A single result is written last of all.
static unsigned reduced_usage(const hone_view *result) {
  return HN_VECTOR | (result->batch == 1 ? HN_READ_FIRST : 0);
}

static void start_reduction(hn_call *call, hone_handle handle, hn_operation operation, hone_view *x,
                            hone_view *result, unsigned result_usage) {
  hn_call_start(call, handle, result->batch);
  hn_call_operand(call, x, "x", reduced_usage(result), &call->problem.a);
  hn_call_operand(call, result, "result", HN_OUTPUT | result_usage, &call->problem.c);
  hn_call_sizes(call, result, 1, 1);
  call->problem.family = HN_REDUCE;
  call->problem.operation = operation;
}

static void start_dot(hn_call *call, hone_handle handle, hone_view *x, hone_view *y,
                      hone_view *result) {
  start_reduction(call, handle, HN_OP_DOT, x, result, 0);
  hn_call_operand(call, y, "y", reduced_usage(result), &call->problem.b);
  hn_call_sizes(call, y, x->rows, 1);
}

hone_status hone_dot(hone_handle handle, hone_view x, hone_view y, hone_view result,
                     cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  hn_call call;
  start_dot(&call, handle, &x, &y, &result);
  return hn_call_run(&call, hn_plan_reduction, wait_count, wait_list, event);
}

hone_status hone_dot_wide(hone_handle handle, hone_scalar addend, hone_view x, hone_view y,
                          hone_view result, cl_uint wait_count, const cl_event *wait_list,
                          cl_event *event) {
  hn_call call;
  start_dot(&call, handle, &x, &y, &result);
  call.problem.compute = hn_common_type(call.problem.compute, HONE_F64);
  call.problem.beta = hn_call_scalar(&call, "addend", addend);
  return hn_call_run(&call, hn_plan_reduction, wait_count, wait_list, event);
}

hone_status hone_reduce(hone_handle handle, hone_reduction reduction, hone_view x, hone_view result,
                        cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  static const hn_operation operations[] = {
      [HONE_NRM2] = HN_OP_NRM2,   [HONE_ASUM] = HN_OP_ASUM,    [HONE_SUM] = HN_OP_SUM,
      [HONE_IAMAX] = HN_OP_IAMAX, [HONE_IAMIN] = HN_OP_IAMIN,  [HONE_IMAX] = HN_OP_IMAX,
      [HONE_IMIN] = HN_OP_IMIN,   [HONE_ARGMAX] = HN_OP_ARGMAX};
  if (reduction < HONE_NRM2 || reduction > HONE_ARGMAX)
    return hn_fail(HONE_INVALID_ARGUMENT, "reduction",
                   "reduction is %d, which is no hone_reduction", (int)reduction);
  const bool finds_index = reduction >= HONE_IAMAX;
  hn_call call;
  start_reduction(&call, handle, operations[reduction], &x, &result,
                  finds_index             ? HN_INDEX
                  : hn_is_complex(x.type) ? HN_ANY_DOMAIN
                                          : 0);
  hn_call_require(&call, result.type != HONE_U32 || x.rows <= (int64_t)UINT32_MAX + 1, &result,
                  "has 32 bits, which cannot hold every index of x");
  return hn_call_run(&call, hn_plan_reduction, wait_count, wait_list, event);
}
