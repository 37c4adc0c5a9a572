// The factorisations of hone.h.
#include <math.h>

#include "api/call.h"
#include "lapack/routines.h"

// The problem of a call whose matrices are checked by add_matrix.
static hn_problem *start(hn_call *call, hone_handle handle, int64_t batch) {
  hn_call_start(call, handle, batch);
  call->problem.math = HONE_MATH_DEFAULT; // a solve would magnify what a mode loses
  return &call->problem;
}

static void add_matrix(hn_call *call, hone_view *view, const char *name, unsigned usage,
                       hn_operand *operand) {
  const hone_type type = view->type;
  if (call->status == HONE_SUCCESS && (!hn_is_floating(type) || hn_is_narrow(type)))
    call->status = hn_fail(HONE_INVALID_ARGUMENT, view->name ? view->name : name,
                           "%s must be HONE_F32, HONE_F64, HONE_C32 or HONE_C64",
                           view->name ? view->name : name);
  hn_call_operand(call, view, name, usage, operand);
  if (call->status != HONE_SUCCESS)
    return;
  if (type != call->first_type)
    call->status =
        hn_fail(HONE_INVALID_ARGUMENT, view->name, "%s is %s and %s is %s: both must have one type",
                view->name, hn_type_name(type), call->first_name, hn_type_name(call->first_type));
  else if (hn_max(view->rows, view->cols) > INT32_MAX)
    call->status =
        hn_fail(HONE_INVALID_SIZE, view->name, "%s is %lld x %lld, and a size must be under 2^31",
                view->name, (long long)view->rows, (long long)view->cols);
}

static void add_square(hn_call *call, hone_view *a, unsigned usage, hn_operand *operand) {
  add_matrix(call, a, "A", usage, operand);
  hn_call_sizes(call, a, a->rows, a->rows);
}

static void add_hermitian(hn_call *call, hone_view *a, unsigned usage, hn_operand *operand) {
  add_matrix(call, a, "A", usage | HN_STRUCTURED, operand);
  hn_call_require(call,
                  a->structure == HONE_HERMITIAN ||
                      (a->structure == HONE_SYMMETRIC && !hn_is_complex(a->type)),
                  a, "must be Hermitian, or real and symmetric");
}

// The matrix that a solve or a product overwrites.
static void add_target(hn_call *call, hone_view *view, const char *name, int64_t rows) {
  add_matrix(call, view, name, HN_OUTPUT, &call->problem.c);
  hn_call_sizes(call, view, rows, view->cols);
}

static void add_info(hn_call *call, hone_view *info, const char *name) {
  hn_call_operand(call, info, name, HN_OUTPUT | HN_COUNTS, &call->problem.info);
  hn_call_sizes(call, info, 1, 1);
}

static void add_pivots(hn_call *call, hone_view *pivots, unsigned usage, int64_t count) {
  hn_call_operand(call, pivots, "pivots", usage | HN_VECTOR | HN_COUNTS, &call->problem.b);
  hn_call_sizes(call, pivots, count, 1);
  call->problem.counts_from_one = pivots->type == HONE_I32;
}

static void add_tau(hn_call *call, hone_view *tau, unsigned usage, int64_t count) {
  add_matrix(call, tau, "tau", usage | HN_VECTOR, &call->problem.b);
  hn_call_sizes(call, tau, count, 1);
}

// It comes after the operands, of which it may conjugate a and b.
static void add_op(hn_call *call, hone_transpose op) {
  hn_problem *problem = &call->problem;
  if (call->status == HONE_SUCCESS && (op < HONE_NO_TRANS || op > HONE_CONJ_TRANS))
    call->status =
        hn_fail(HONE_INVALID_ARGUMENT, "op", "op is %d, which is no hone_transpose", (int)op);
  problem->is_transposed = op != HONE_NO_TRANS;
  if (op == HONE_CONJ_TRANS) {
    problem->a = hn_conjugated(problem->a);
    problem->b = hn_conjugated(problem->b);
  }
}

static hone_status run_on_hermitian(hone_handle handle, hn_routine routine, hone_view a,
                                    hone_view info, hn_events events) {
  hn_call call;
  hn_problem *problem = start(&call, handle, a.batch);
  add_hermitian(&call, &a, HN_OUTPUT, &problem->c);
  add_info(&call, &info, "info");
  return hn_call_run(&call, routine, events.wait_count, events.wait_list, events.done);
}

hone_status hone_potrf(hone_handle handle, hone_view a, hone_view info, cl_uint wait_count,
                       const cl_event *wait_list, cl_event *event) {
  return run_on_hermitian(handle, hn_plan_potrf, a, info,
                          (hn_events){wait_count, wait_list, event});
}

hone_status hone_potri(hone_handle handle, hone_view a, hone_view info, cl_uint wait_count,
                       const cl_event *wait_list, cl_event *event) {
  return run_on_hermitian(handle, hn_plan_potri, a, info,
                          (hn_events){wait_count, wait_list, event});
}

hone_status hone_potrs(hone_handle handle, hone_view a, hone_view b, cl_uint wait_count,
                       const cl_event *wait_list, cl_event *event) {
  hn_call call;
  hn_problem *problem = start(&call, handle, b.batch);
  add_hermitian(&call, &a, HN_INPUT, &problem->a);
  add_target(&call, &b, "B", a.rows);
  return hn_call_run(&call, hn_plan_potrs, wait_count, wait_list, event);
}

hone_status hone_getrf(hone_handle handle, hone_view a, hone_view pivots, hone_view info,
                       cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  hn_call call;
  hn_problem *problem = start(&call, handle, a.batch);
  add_matrix(&call, &a, "A", HN_OUTPUT, &problem->c);
  add_pivots(&call, &pivots, HN_OUTPUT, hn_min(a.rows, a.cols));
  add_info(&call, &info, "info");
  return hn_call_run(&call, hn_plan_getrf, wait_count, wait_list, event);
}

hone_status hone_getrs(hone_handle handle, hone_transpose op, hone_view a, hone_view pivots,
                       hone_view b, cl_uint wait_count, const cl_event *wait_list,
                       cl_event *event) {
  hn_call call;
  hn_problem *problem = start(&call, handle, b.batch);
  add_square(&call, &a, HN_INPUT, &problem->a);
  add_pivots(&call, &pivots, HN_INPUT, a.rows);
  add_target(&call, &b, "B", a.rows);
  add_op(&call, op);
  return hn_call_run(&call, hn_plan_getrs, wait_count, wait_list, event);
}

hone_status hone_getri(hone_handle handle, hone_view a, hone_view pivots, hone_view info,
                       cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  hn_call call;
  hn_problem *problem = start(&call, handle, a.batch);
  add_square(&call, &a, HN_OUTPUT, &problem->c);
  add_pivots(&call, &pivots, HN_INPUT, a.rows);
  add_info(&call, &info, "info");
  return hn_call_run(&call, hn_plan_getri, wait_count, wait_list, event);
}

hone_status hone_det(hone_handle handle, hone_determinant form, hone_view a, hone_view pivots,
                     hone_view result, cl_uint wait_count, const cl_event *wait_list,
                     cl_event *event) {
  if (form < HONE_DETERMINANT || form > HONE_LOG_ABS)
    return hn_fail(HONE_INVALID_ARGUMENT, "form", "form is %d, which is no hone_determinant",
                   (int)form);
  const bool is_log = form == HONE_LOG_ABS;
  hn_call call;
  hn_problem *problem = start(&call, handle, result.batch);
  add_square(&call, &a, HN_INPUT, &problem->a);
  add_pivots(&call, &pivots, HN_INPUT, a.rows);
  hn_call_operand(&call, &result, "result", HN_OUTPUT | HN_ANY_DOMAIN, &problem->c);
  hn_call_sizes(&call, &result, 1, 1);
  hn_call_require(&call, result.type == (is_log ? hn_real_type(a.type) : a.type), &result,
                  is_log ? "must have the real type of A" : "must have the type of A");
  problem->operation = is_log ? HN_OP_LOG_ABS : form == HONE_SIGN ? HN_OP_SIGN : HN_OP_DETERMINANT;
  return hn_call_run(&call, hn_plan_det, wait_count, wait_list, event);
}

hone_status hone_laswp(hone_handle handle, hone_transpose op, hone_view pivots, hone_view a,
                       cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  hn_call call;
  start(&call, handle, a.batch);
  add_target(&call, &a, "A", a.rows);
  add_pivots(&call, &pivots, HN_INPUT, pivots.rows);
  hn_call_require_size(&call, pivots.rows <= a.rows, &pivots, "has more elements than A has rows");
  add_op(&call, op);
  return hn_call_run(&call, hn_plan_laswp, wait_count, wait_list, event);
}

hone_status hone_trtri(hone_handle handle, hone_view a, hone_view info, cl_uint wait_count,
                       const cl_event *wait_list, cl_event *event) {
  hn_call call;
  hn_problem *problem = start(&call, handle, a.batch);
  add_matrix(&call, &a, "A", HN_OUTPUT | HN_STRUCTURED | HN_MAY_BE_UNIT, &problem->c);
  hn_call_require(&call, a.structure == HONE_TRIANGULAR || a.structure == HONE_UNIT_TRIANGULAR, &a,
                  "must be triangular");
  add_info(&call, &info, "info");
  return hn_call_run(&call, hn_plan_trtri, wait_count, wait_list, event);
}

hone_status hone_geqrf(hone_handle handle, hone_view a, hone_view tau, cl_uint wait_count,
                       const cl_event *wait_list, cl_event *event) {
  hn_call call;
  hn_problem *problem = start(&call, handle, a.batch);
  add_matrix(&call, &a, "A", HN_OUTPUT, &problem->c);
  add_tau(&call, &tau, HN_OUTPUT, hn_min(a.rows, a.cols));
  return hn_call_run(&call, hn_plan_geqrf, wait_count, wait_list, event);
}

static void add_reflectors(hn_call *call, const hone_view *a, hone_view *tau) {
  add_tau(call, tau, HN_INPUT, tau->rows);
  hn_call_require_size(call, tau->rows <= hn_min(a->rows, a->cols), tau,
                       "has more elements than A has rows or columns");
}

hone_status hone_unmqr(hone_handle handle, hone_transpose op, hone_view a, hone_view tau,
                       hone_view c, cl_uint wait_count, const cl_event *wait_list,
                       cl_event *event) {
  hn_call call;
  hn_problem *problem = start(&call, handle, c.batch);
  add_matrix(&call, &a, "A", HN_INPUT, &problem->a);
  add_reflectors(&call, &a, &tau);
  add_target(&call, &c, "C", a.rows);
  add_op(&call, op);
  return hn_call_run(&call, hn_plan_unmqr, wait_count, wait_list, event);
}

hone_status hone_ungqr(hone_handle handle, hone_view a, hone_view tau, cl_uint wait_count,
                       const cl_event *wait_list, cl_event *event) {
  hn_call call;
  hn_problem *problem = start(&call, handle, a.batch);
  add_matrix(&call, &a, "A", HN_OUTPUT, &problem->c);
  hn_call_require_size(&call, a.cols <= a.rows, &a, "has more columns than rows");
  add_reflectors(&call, &a, &tau);
  return hn_call_run(&call, hn_plan_ungqr, wait_count, wait_list, event);
}

static void start_least_squares(hn_call *call, hone_handle handle, hone_view *a, hone_view *b) {
  hn_problem *problem = start(call, handle, a->batch);
  add_matrix(call, a, "A", HN_OUTPUT, &problem->a);
  add_target(call, b, "B", hn_max(a->rows, a->cols));
}

hone_status hone_gels(hone_handle handle, hone_transpose op, hone_view a, hone_view b,
                      hone_view info, cl_uint wait_count, const cl_event *wait_list,
                      cl_event *event) {
  hn_call call;
  start_least_squares(&call, handle, &a, &b);
  add_info(&call, &info, "info");
  add_op(&call, op);
  return hn_call_run(&call, hn_plan_gels, wait_count, wait_list, event);
}

hone_status hone_gelsy(hone_handle handle, double rcond, hone_view a, hone_view b, hone_view rank,
                       cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  if (isnan(rcond) || rcond < 0)
    return hn_fail(HONE_INVALID_ARGUMENT, "rcond", "rcond is %g, and must be 0 at least", rcond);
  hn_call call;
  start_least_squares(&call, handle, &a, &b);
  add_info(&call, &rank, "rank");
  call.problem.alpha = hone_real(rcond);
  return hn_call_run(&call, hn_plan_gelsy, wait_count, wait_list, event);
}

static void add_values(hn_call *call, hone_view *values, const hone_view *a) {
  hn_call_operand(call, values, "values", HN_OUTPUT | HN_VECTOR | HN_ANY_DOMAIN, &call->problem.c);
  hn_call_sizes(call, values, hn_min(a->rows, a->cols), 1);
  hn_call_require(call, values->type == hn_real_type(a->type), values,
                  "must have the real type of A");
}

// They lie in its columns, or else in its rows. It has one for each value, or is square.
static void add_vectors(hn_call *call, const hone_view *given, const char *name, int64_t length,
                        bool in_rows, hn_operand *operand) {
  if (!given)
    return;
  hone_view view = *given;
  add_matrix(call, &view, name, HN_OUTPUT, operand);
  const int64_t count = (in_rows ? view.rows : view.cols) == length ? length : call->problem.c.rows;
  hn_call_sizes(call, &view, in_rows ? count : length, in_rows ? length : count);
}

hone_status hone_heev(hone_handle handle, hone_view a, hone_view values, const hone_view *v,
                      hone_view info, cl_uint wait_count, const cl_event *wait_list,
                      cl_event *event) {
  hn_call call;
  hn_problem *problem = start(&call, handle, values.batch);
  add_hermitian(&call, &a, HN_INPUT, &problem->a);
  add_values(&call, &values, &a);
  add_vectors(&call, v, "V", a.rows, false, &problem->vectors.right);
  add_info(&call, &info, "info");
  return hn_call_run(&call, hn_plan_heev, wait_count, wait_list, event);
}

hone_status hone_gesvd(hone_handle handle, hone_view a, hone_view values, const hone_view *u,
                       const hone_view *vh, hone_view info, cl_uint wait_count,
                       const cl_event *wait_list, cl_event *event) {
  hn_call call;
  hn_problem *problem = start(&call, handle, values.batch);
  add_matrix(&call, &a, "A", HN_INPUT, &problem->a);
  add_values(&call, &values, &a);
  add_vectors(&call, u, "U", a.rows, false, &problem->vectors.left);
  add_vectors(&call, vh, "VH", a.cols, true, &problem->vectors.right);
  add_info(&call, &info, "info");
  return hn_call_run(&call, hn_plan_gesvd, wait_count, wait_list, event);
}
