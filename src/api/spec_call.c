#include "api/spec_call.h"

#include <stdlib.h>

#include "api/handle.h"

enum { A = HN_ROLE_A, B = HN_ROLE_B, C = HN_ROLE_C, BIAS = HN_ROLE_BIAS, INFO = HN_ROLE_INFO };

#define NO_EVENTS 0, NULL, NULL

// Its items lie as those of a strided batch do.
static hone_status run_list(hone_handle handle, const hn_spec_call *call, hone_scalar alpha,
                            hone_scalar beta) {
  const bool is_gemm = call->spec.routine->function == HN_FN_GEMM_LIST;
  const hone_view a = hone_batched(call->views[A], 1, call->views[A].batch_stride);
  const hone_view b = hone_batched(call->views[B], 1, call->views[B].batch_stride);
  const hone_view c = hone_batched(call->views[C], 1, call->views[C].batch_stride);
  const int64_t count = call->spec.options[HN_BATCH];
  hone_batch_item *items = calloc((size_t)count, sizeof *items);
  if (!items)
    return hn_fail_memory();
  for (int64_t i = 0; i < count; i++)
    items[i] = (hone_batch_item){alpha,
                                 beta,
                                 {(uint64_t)(i * a.batch_stride),
                                  (uint64_t)(i * (is_gemm ? b : c).batch_stride),
                                  (uint64_t)(i * c.batch_stride)}};
  const hone_status status = is_gemm ? hone_gemm_list(handle, count, items, a, b, c, NO_EVENTS)
                                     : hone_axpby_list(handle, count, items, a, c, NO_EVENTS);
  free(items);
  return status;
}

static hone_status run_product(hone_handle handle, const hn_spec_call *call, hone_scalar alpha,
                               hone_scalar beta) {
  const hone_view *v = call->views;
  if (!v[B].type) {
    const char mirror = v[C].structure == HONE_HERMITIAN ? 'c' : 't';
    return hone_gemm(handle, alpha, v[A], hn_transposed_by(mirror, v[A]), beta, v[C], NO_EVENTS);
  }
  const bool from_right = hn_spec_flag(&call->spec, 's') == 'r';
  return hone_gemm(handle, alpha, v[from_right ? B : A], v[from_right ? A : B], beta, v[C],
                   NO_EVENTS);
}

static const hone_view *view_or_null(const hn_spec_call *call, int role) {
  return call->views[role].type ? &call->views[role] : NULL;
}

static hone_status run_fused(hone_handle handle, const hn_spec_call *call, hone_scalar alpha,
                             hone_scalar beta) {
  const hone_view *v = call->views;
  const hone_epilogue epilogue = {.bias = v[BIAS],
                                  .activation = (hone_activation)call->spec.options[HN_ACTIVATION],
                                  .row_scale = view_or_null(call, HN_ROLE_ROW_SCALE),
                                  .col_scale = view_or_null(call, HN_ROLE_COL_SCALE),
                                  .addend = view_or_null(call, HN_ROLE_ADDEND),
                                  .gate = view_or_null(call, HN_ROLE_GATE)};
  if (hn_has_window(call->spec.routine))
    return hone_convgemm_fused(handle, &call->window, alpha, v[A], v[B], beta, v[C], &epilogue,
                               NO_EVENTS);
  if (!hn_is_grouped(call->spec.routine))
    return hone_gemm_fused(handle, alpha, v[A], v[B], beta, v[C], &epilogue, NO_EVENTS);
  const hone_groups groups = {.sizes = view_or_null(call, HN_SPEC_SIZES),
                              .indices = view_or_null(call, HN_SPEC_INDICES)};
  return hone_gemm_grouped(handle, &groups, alpha, v[A], v[B], beta, v[C], &epilogue, NO_EVENTS);
}

static hone_status run_triangular(hone_handle handle, const hn_spec_call *call, hone_scalar alpha) {
  const char to_left = hn_spec_flag(&call->spec, 's') == 'r' ? 't' : 'n';
  return (call->spec.routine->function == HN_FN_TRMM ? hone_trmm : hone_trsm)(
      handle, alpha, hn_transposed_by(to_left, call->views[A]),
      hn_transposed_by(to_left, call->views[C]), NO_EVENTS);
}

static hone_view conjugated_if(bool conjugates, hone_view view) {
  return conjugates ? hone_conjugated(view) : view;
}

static hone_transpose op_of(const hn_spec *spec) {
  const char flag = hn_spec_flag(spec, 'o');
  return flag == 'n' ? HONE_NO_TRANS : flag == 't' ? HONE_TRANS : HONE_CONJ_TRANS;
}

static hone_determinant determinant_of(const hn_spec *spec) {
  const char flag = hn_spec_flag(spec, 'f');
  return flag == 'd' ? HONE_DETERMINANT : flag == 's' ? HONE_SIGN : HONE_LOG_ABS;
}

// From the right, transpose(C) is multiplied by the transpose of op(Q).
static hone_status run_unmqr(hone_handle handle, const hn_spec_call *call) {
  const hone_view *v = call->views;
  const hone_transpose op = op_of(&call->spec);
  if (hn_spec_flag(&call->spec, 's') == 'l')
    return hone_unmqr(handle, op, v[A], v[B], v[C], NO_EVENTS);
  const bool conjugates = op == HONE_CONJ_TRANS;
  return hone_unmqr(handle, op == HONE_NO_TRANS ? HONE_TRANS : HONE_NO_TRANS,
                    conjugated_if(conjugates, v[A]), conjugated_if(conjugates, v[B]),
                    hone_transposed(v[C]), NO_EVENTS);
}

hone_status hn_spec_call_run(hone_handle handle, const hn_spec_call *call) {
  const hn_routine_form *routine = call->spec.routine;
  const hone_view *v = call->views;
  const hone_scalar alpha = hone_real((double)call->spec.options[HN_ALPHA]);
  const hone_scalar beta = hone_real((double)call->spec.options[HN_BETA]);
  switch (routine->function) {
  case HN_FN_GEMM:
    return run_product(handle, call, alpha, beta);
  case HN_FN_GEMM_FUSED:
  case HN_FN_GEMM_GROUPED:
  case HN_FN_CONVGEMM:
    return run_fused(handle, call, alpha, beta);
  case HN_FN_GEMM_LIST:
  case HN_FN_AXPBY_LIST:
    return run_list(handle, call, alpha, beta);
  case HN_FN_RANK_2K:
    return hone_rank_2k(handle, alpha, v[A], v[B], beta, v[C], NO_EVENTS);
  case HN_FN_TRMM:
  case HN_FN_TRSM:
    return run_triangular(handle, call, alpha);
  case HN_FN_GEMV:
    return hone_gemv(handle, alpha, v[A], v[B], beta, v[C], NO_EVENTS);
  case HN_FN_RANK_1:
    return hone_rank_1(handle, alpha, v[A],
                       conjugated_if(routine->conjugates, v[v[B].type ? B : A]), v[C], NO_EVENTS);
  case HN_FN_RANK_2:
    return hone_rank_2(handle, alpha, v[A], v[B], v[C], NO_EVENTS);
  case HN_FN_COPY:
    return hone_copy(handle, alpha, v[A], v[C], NO_EVENTS);
  case HN_FN_AXPBY:
    return hone_axpby(handle, alpha, v[A], beta, v[C], NO_EVENTS);
  case HN_FN_SCAL:
    return hone_scal(handle, alpha, v[C], NO_EVENTS);
  case HN_FN_HAD:
    return hone_had(handle, alpha, v[A], v[B], beta, v[C], NO_EVENTS);
  case HN_FN_DIV:
    return hone_div(handle, alpha, v[A], v[B], beta, v[C], NO_EVENTS);
  case HN_FN_DIV_NO_NAN:
    return hone_div_no_nan(handle, alpha, v[A], v[B], beta, v[C], NO_EVENTS);
  case HN_FN_SWAP:
    return hone_swap(handle, v[A], v[C], NO_EVENTS);
  case HN_FN_ROT:
    return hone_rot(handle, v[A], v[C], HN_SPEC_COSINE, hone_real(HN_SPEC_SINE), NO_EVENTS);
  case HN_FN_ROTM:
    return hone_rotm(handle, v[A], v[C], v[B], NO_EVENTS);
  case HN_FN_ROTG:
    return hone_rotg(handle, v[0], v[1], v[2], v[3], NO_EVENTS);
  case HN_FN_ROTMG:
    return hone_rotmg(handle, v[0], v[1], v[2], v[3], v[4], NO_EVENTS);
  case HN_FN_DOT:
    return hone_dot(handle, conjugated_if(routine->conjugates, v[A]), v[B], v[C], NO_EVENTS);
  case HN_FN_DOT_WIDE:
    return hone_dot_wide(handle, HN_ZERO, v[A], v[B], v[C], NO_EVENTS);
  case HN_FN_REDUCE:
    return hone_reduce(handle, routine->reduction, v[A], v[C], NO_EVENTS);
  case HN_FN_IM2COL:
    return hone_im2col(handle, &call->window, v[A], v[C], NO_EVENTS);
  case HN_FN_COL2IM:
    return hone_col2im(handle, &call->window, v[A], beta, v[C], NO_EVENTS);
  case HN_FN_POTRF:
    return hone_potrf(handle, v[C], v[INFO], NO_EVENTS);
  case HN_FN_POTRS:
    return hone_potrs(handle, v[A], v[C], NO_EVENTS);
  case HN_FN_POTRI:
    return hone_potri(handle, v[C], v[INFO], NO_EVENTS);
  case HN_FN_GETRF:
    return hone_getrf(handle, v[C], v[B], v[INFO], NO_EVENTS);
  case HN_FN_GETRS:
    return hone_getrs(handle, op_of(&call->spec), v[A], v[B], v[C], NO_EVENTS);
  case HN_FN_GETRI:
    return hone_getri(handle, v[C], v[B], v[INFO], NO_EVENTS);
  case HN_FN_DET:
    return hone_det(handle, determinant_of(&call->spec), v[A], v[B], v[C], NO_EVENTS);
  case HN_FN_LASWP:
    return hone_laswp(handle, op_of(&call->spec), v[B], v[C], NO_EVENTS);
  case HN_FN_TRTRI:
    return hone_trtri(handle, v[C], v[INFO], NO_EVENTS);
  case HN_FN_GEQRF:
    return hone_geqrf(handle, v[C], v[B], NO_EVENTS);
  case HN_FN_UNMQR:
    return run_unmqr(handle, call);
  case HN_FN_UNGQR:
    return hone_ungqr(handle, v[C], v[B], NO_EVENTS);
  case HN_FN_GELS:
    return hone_gels(handle, op_of(&call->spec), v[A], v[C], v[INFO], NO_EVENTS);
  case HN_FN_GELSY:
    return hone_gelsy(handle, HN_SPEC_RCOND, v[A], v[C], v[INFO], NO_EVENTS);
  case HN_FN_HEEV:
    return hone_heev(handle, v[A], v[C], view_or_null(call, B), v[INFO], NO_EVENTS);
  case HN_FN_GESVD:
    return hone_gesvd(handle, v[A], v[C], view_or_null(call, B), view_or_null(call, HN_ROLE_VH),
                      v[INFO], NO_EVENTS);
  }
  return hn_fail(HONE_INVALID_ARGUMENT, "problem", "%s has no function", routine->name);
}
