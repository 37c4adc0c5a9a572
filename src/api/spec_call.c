#include "api/spec_call.h"

#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "tuning/shape_text.h"
#include "tuning/typed_spec.h"

enum { A = HN_ROLE_A, B = HN_ROLE_B, C = HN_ROLE_C, BIAS = HN_ROLE_BIAS, INFO = HN_ROLE_INFO };

// The sizes, by the letters of the routine's form.
typedef struct sizes {
  int64_t of['z' + 1];
} sizes;

static void swap(int64_t *x, int64_t *y) {
  const int64_t kept = *x;
  *x = *y;
  *y = kept;
}

static int64_t value_or(int64_t option, int64_t usual) {
  return option == HN_UNSET ? usual : option;
}

// K counts exchanges or reflectors, each of which has a row of its own.
static hone_status check_lapack_sizes(const hn_spec *spec, const int64_t *of) {
  const hn_function function = spec->routine->function;
  if (function == HN_FN_UNGQR && (of['N'] > of['M'] || of['K'] > of['N']))
    return hn_fail(HONE_INVALID_SIZE, "problem",
                   "to form Q, N must be M at most, and K must be N at most");
  if (of['K'] > of['x'])
    return hn_fail(HONE_INVALID_SIZE, "problem", "K must be %c at most, and is %lld",
                   hn_spec_flag(spec, 's') == 'l' ? 'M' : 'N', (long long)of['K']);
  return HONE_SUCCESS;
}

static hone_status find_sizes(const hn_spec *spec, sizes *found, hone_window *window) {
  const hn_routine_form *routine = spec->routine;
  int64_t *of = found->of;
  const int64_t *next = spec->sizes;
  for (const char *c = routine->sizes; *c; c++)
    if (c[1] == ' ' || !c[1])
      of[(int)*c] = *next++;
  of['1'] = 1;
  of['5'] = 5;
  of['x'] = of[hn_spec_flag(spec, 's') == 'l' ? 'M' : 'N'];
  of['k'] = hn_min(of['M'], of['N']);
  of['l'] = hn_max(of['M'], of['N']);
  if (hn_is_lapack(routine))
    return check_lapack_sizes(spec, of);
  if (routine->sizes_stored && hn_spec_flag(spec, 'a') != 'n')
    swap(&of['M'], &of['N']);
  if (routine->storage == HONE_BAND && routine->structure != HONE_GENERAL)
    of[hn_spec_flag(spec, 'u') == 'l' ? 'L' : 'U'] = of['K'];
  if (!hn_has_window(routine))
    return HONE_SUCCESS;

  const int64_t *options = spec->options;
  *window = (hone_window){.channels = of['C'],
                          .height = of['H'],
                          .width = of['W'],
                          .kernel_h = of['R'],
                          .kernel_w = of['S'],
                          .pad_h = options[HN_PAD],
                          .pad_w = value_or(options[HN_PAD_W], options[HN_PAD]),
                          .stride_h = options[HN_STRIDE],
                          .stride_w = value_or(options[HN_STRIDE_W], options[HN_STRIDE]),
                          .dilation_h = options[HN_DILATION],
                          .dilation_w = value_or(options[HN_DILATION_W], options[HN_DILATION])};
  int64_t out_h = 0;
  int64_t out_w = 0;
  HN_TRY(hone_window_output(window, &out_h, &out_w));
  of['p'] = out_h * out_w;
  of['t'] = of['C'] * of['R'] * of['S'];
  of['i'] = hn_product(of['C'], of['H'] * of['W']);
  return HONE_SUCCESS;
}

// Of two types in a routine without b, the second is c's.
static hone_type type_of(const hn_spec *spec, int role) {
  const hn_routine_form *routine = spec->routine;
  const hn_precision precision = spec->precision;
  if (role < HN_ROLE_COUNT && spec->operands[role][HN_OPERAND_TYPE])
    return (hone_type)spec->operands[role][HN_OPERAND_TYPE];
  if (role == BIAS && routine->function == HN_FN_GEMM_FUSED)
    return type_of(spec, C);
  if ((role == INFO && hn_is_lapack(routine)) || (role == B && hn_has_pivots(routine)))
    return HONE_I32;
  if (role == C && hn_spec_flag(spec, 'f') == 'l')
    return hn_real_type(precision.a);
  if (role != C)
    return role == B ? precision.b : precision.a;
  if (routine->reduction)
    return routine->reduction >= HONE_IAMAX ? HONE_U64 : hn_real_type(hn_result_type(precision));
  if (routine->function == HN_FN_ROTG)
    return hn_real_type(precision.a);
  return routine->operands[3] == '-' || routine->function == HN_FN_DOT_WIDE
             ? precision.b
             : hn_result_type(precision);
}

static hone_view transposed_by(char flag, hone_view view) {
  return flag == 'n' ? view : hone_transposed(flag == 'c' ? hone_conjugated(view) : view);
}

// The operand as it is stored, without its strides. `form` is its three characters among the
// routine's operands.
static hone_view stored_view(const hn_spec *spec, const sizes *size, int role, const char *form,
                             const int64_t *options) {
  const hn_routine_form *routine = spec->routine;
  const int64_t words = options[HN_OPERAND_FORM];
  const bool is_turned = hn_spec_transposition(spec, role) != 'n';
  hone_view view = hone_matrix(NULL, type_of(spec, role), HONE_COL_MAJOR,
                               size->of[(int)form[is_turned]], size->of[(int)form[!is_turned]]);
  if (form[2] == '*') {
    const bool is_unit = routine->structure == HONE_TRIANGULAR && hn_spec_flag(spec, 'd') == 'u';
    view.structure = is_unit ? HONE_UNIT_TRIANGULAR : routine->structure;
    view.storage = routine->storage;
  }
  for (hone_structure named = HONE_SYMMETRIC; named <= HONE_UNIT_TRIANGULAR; named++)
    if (words & HN_IS_SYMMETRIC << (named - HONE_SYMMETRIC))
      view.structure = named;
  if (view.structure != HONE_GENERAL)
    view.triangle =
        (words & HN_IS_UPPER) || hn_spec_flag(spec, 'u') == 'u' ? HONE_UPPER : HONE_LOWER;
  if (options[HN_OPERAND_KL] != HN_UNSET || options[HN_OPERAND_KU] != HN_UNSET)
    view.storage = HONE_BAND;
  if (words & HN_IS_PACKED)
    view.storage = HONE_PACKED;
  if (view.storage == HONE_BAND) {
    view.lower_bands = value_or(options[HN_OPERAND_KL], size->of['L']);
    view.upper_bands = value_or(options[HN_OPERAND_KU], size->of['U']);
  }
  view.conjugate = (words & HN_IS_CONJUGATED) != 0;
  return view;
}

// How far the first of `count` elements lies above the lowest.
static int64_t rise(int64_t count, int64_t stride) {
  return hn_product(count - 1, hn_max(-stride, 0));
}

// Gives a view that is stored by columns its strides, and its offset from its lowest address.
// Returns the elements that it spans.
static int64_t lay_out(hone_view *view, const hn_spec *spec, bool is_vector,
                       const int64_t *options) {
  if (view->storage == HONE_PACKED) {
    view->row_stride = 1;
    view->col_stride = 0;
    return hn_product(view->cols, view->cols + 1) / 2;
  }
  const bool is_band = view->storage == HONE_BAND;
  const int64_t length = is_band ? view->lower_bands + view->upper_bands + 1 : view->rows;
  const int64_t inc = value_or(options[HN_OPERAND_INC], is_vector ? spec->options[HN_INC] : 1);
  const int64_t column = hn_product(length, hn_abs(inc));
  // The classic routines leave a vector's at 0.
  const int64_t ld =
      value_or(options[HN_OPERAND_LD], is_vector ? 0 : column + spec->options[HN_GAP]);
  view->row_stride = inc;
  view->col_stride = is_band ? ld - inc : ld;
  view->offset =
      (uint64_t)(rise(length, inc) + rise(view->cols, ld) + hn_product(view->upper_bands, inc));
  const int64_t reach = column - hn_abs(inc) + hn_product(view->cols - 1, hn_abs(ld)) + 1;
  return hn_max(reach, hn_max(column, is_vector ? 0 : hn_product(view->cols, hn_abs(ld))));
}

static hone_status add_view(hn_spec_call *call, const sizes *size, int role, const char *form) {
  const hn_spec *spec = &call->spec;
  // ROTMG has a fifth operand, and no options.
  const int64_t *options = spec->operands[role % HN_ROLE_COUNT];
  const char to_columns = options[HN_OPERAND_FORM] & HN_IS_BY_ROWS ? 't' : 'n';
  hone_view view = transposed_by(to_columns, stored_view(spec, size, role, form, options));
  const int64_t span = lay_out(&view, spec, form[1] == '1', options);
  const bool is_shared = options[HN_OPERAND_STRIDE] == HN_UNSET &&
                         ((role == BIAS && !hn_is_lapack(spec->routine)) ||
                          (role == B && spec->routine->function == HN_FN_CONVGEMM));
  view = hone_batched(transposed_by(to_columns, view), is_shared ? 1 : spec->options[HN_BATCH],
                      value_or(options[HN_OPERAND_STRIDE], span));
  view.offset += (uint64_t)(options[HN_OPERAND_OFFSET] + rise(view.batch, view.batch_stride));
  call->views[role] = transposed_by(hn_spec_transposition(spec, role), view);
  call->elements[role] =
      options[HN_OPERAND_OFFSET] + span + hn_product(view.batch - 1, hn_abs(view.batch_stride));
  return hn_check_elements(call->elements[role]);
}

static bool is_list(const hn_spec *spec) {
  return spec->routine->function == HN_FN_GEMM_LIST || spec->routine->function == HN_FN_AXPBY_LIST;
}

hone_status hn_spec_call_init(hn_spec_call *call, const hn_spec *spec) {
  *call = (hn_spec_call){.spec = *spec};
  sizes size = {{0}};
  HN_TRY(find_sizes(spec, &size, &call->window));
  if (is_list(spec) && spec->options[HN_BATCH] > HN_LONGEST_LIST)
    return hn_fail(HONE_INVALID_SIZE, "problem", "a problem's batch by list has at most %d items",
                   HN_LONGEST_LIST);
  for (int role = 0; is_list(spec) && role < HN_ROLE_COUNT; role++)
    if (value_or(spec->operands[role][HN_OPERAND_STRIDE], 0) < 0)
      return hn_fail(HONE_INVALID_SIZE, "problem", "a batch by list takes no negative stride");
  const char *forms = spec->routine->operands;
  for (size_t role = 0; 3 * role < strlen(forms); role++)
    if (!strchr("-=", forms[3 * role]))
      HN_TRY(add_view(call, &size, (int)role, forms + 3 * role));
  if (spec->options[HN_BIAS])
    HN_TRY(add_view(call, &size, BIAS, spec->options[HN_BIAS] == HN_COLUMN_BIAS ? "M1" : "N1"));
  if (spec->options[HN_BIAS] == HN_ROW_BIAS)
    call->views[BIAS] = hone_transposed(call->views[BIAS]);
  return HONE_SUCCESS;
}

hone_status hn_read_call(const char *text, hn_spec *spec) {
  hn_spec_call call;
  HN_TRY(hn_parse_typed_spec(text, spec));
  return hn_spec_call_init(&call, spec);
}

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
    return hone_gemm(handle, alpha, v[A], transposed_by(mirror, v[A]), beta, v[C], NO_EVENTS);
  }
  const bool from_right = hn_spec_flag(&call->spec, 's') == 'r';
  return hone_gemm(handle, alpha, v[from_right ? B : A], v[from_right ? A : B], beta, v[C],
                   NO_EVENTS);
}

static hone_status run_triangular(hone_handle handle, const hn_spec_call *call, hone_scalar alpha) {
  const char to_left = hn_spec_flag(&call->spec, 's') == 'r' ? 't' : 'n';
  return (call->spec.routine->function == HN_FN_TRMM ? hone_trmm : hone_trsm)(
      handle, alpha, transposed_by(to_left, call->views[A]), transposed_by(to_left, call->views[C]),
      NO_EVENTS);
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
    return hone_gemm_fused(
        handle, alpha, v[A], v[B], beta, v[C],
        &(hone_epilogue){.bias = v[BIAS],
                         .activation = (hone_activation)call->spec.options[HN_ACTIVATION]},
        NO_EVENTS);
  case HN_FN_GEMM_GROUPED:
    break;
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
  case HN_FN_CONVGEMM:
    return hone_convgemm(handle, &call->window, alpha, v[A], v[B], beta, v[C], NO_EVENTS);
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
  }
  return hn_fail(HONE_INVALID_ARGUMENT, "problem", "%s has no function", routine->name);
}

static hone_status plan_only(hone_handle handle, const hn_spec *spec, hn_explanation *explanation,
                             hn_kernel_list *deferred) {
  hn_spec_call call;
  HN_TRY(hn_spec_call_init(&call, spec));
  // These only tell the operands apart. No driver sees them.
  for (hone_view *view = call.views; view < call.views + HN_SPEC_OPERANDS; view++)
    view->buffer = view->type ? (cl_mem)view : NULL;
  hone_handle dry = calloc(1, sizeof *dry);
  if (!dry)
    return hn_fail_memory();
  dry->planner = handle->planner;
  dry->counters = handle->counters;
  dry->seats = handle->seats;
  dry->explained = handle;
  dry->explanation = explanation;
  dry->deferred = deferred;
  atomic_init(&dry->math, spec->precision.math);
  const hone_status status = hn_spec_call_run(dry, &call);
  free(dry);
  return status;
}

hone_status hn_explain(hone_handle handle, const hn_spec *spec, hn_explanation *explanation) {
  return plan_only(handle, spec, explanation, NULL);
}

hone_status hn_list_kernels(hone_handle handle, const hn_spec *spec, hn_kernel_list *list) {
  hn_explanation explanation = {0};
  const hone_status status = plan_only(handle, spec, &explanation, list);
  hn_explanation_destroy(&explanation);
  return status;
}

hone_status hn_explain_choice(hone_handle handle, const hn_spec *spec, hone_choice *choice) {
  hn_explanation explanation = {0};
  const hone_status status = hn_explain(handle, spec, &explanation);
  if (status == HONE_SUCCESS)
    hn_describe_choice(&explanation, &handle->planner->device, choice);
  hn_explanation_destroy(&explanation);
  return status;
}
