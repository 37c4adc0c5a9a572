#include "api/spec_call.h"

#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "tuning/shape_text.h"

enum { A, B, C, BIAS };

// A list is written out in the host's memory.
enum { LONGEST_LIST = 1 << 20 };

// The sizes, by the letters of the routine's form.
typedef struct sizes {
  int64_t of['z' + 1];
} sizes;

static void swap(int64_t *x, int64_t *y) {
  const int64_t kept = *x;
  *x = *y;
  *y = kept;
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
  if (routine->sizes_stored && hn_spec_flag(spec, 'a') != 'n')
    swap(&of['M'], &of['N']);
  if (routine->storage == HONE_BAND && routine->structure != HONE_GENERAL)
    of[hn_spec_flag(spec, 'u') == 'l' ? 'L' : 'U'] = of['K'];
  if (!hn_has_window(routine))
    return HONE_SUCCESS;

  const int64_t pad = spec->options[HN_PAD];
  const int64_t stride = spec->options[HN_STRIDE];
  const int64_t dilation = spec->options[HN_DILATION];
  *window = (hone_window){of['C'], of['H'], of['W'], of['R'],  of['S'],  pad,
                          pad,     stride,  stride,  dilation, dilation, .flip = 0};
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

static char transposition_of(const hn_spec *spec, int role) {
  if (role == A || (role == B && spec->routine->function == HN_FN_RANK_2K))
    return hn_spec_flag(spec, 'a');
  return (char)(role == B ? hn_spec_flag(spec, 'b') : 'n');
}

static hone_view transposed_by(char flag, hone_view view) {
  return flag == 'n' ? view : hone_transposed(flag == 'c' ? hone_conjugated(view) : view);
}

// `form` is its three characters among the routine's operands.
static hone_view view_of(const hn_spec *spec, const sizes *size, int role, const char *form) {
  const hn_routine_form *routine = spec->routine;
  const hone_type type = type_of(spec, role);
  const char flag = transposition_of(spec, role);
  const int64_t m = size->of[(int)form[flag != 'n']];
  const int64_t n = size->of[(int)form[flag == 'n']];
  const hone_storage storage = form[2] == '*' ? routine->storage : HONE_DENSE;
  hone_structure structure = form[2] == '*' ? routine->structure : HONE_GENERAL;
  if (structure == HONE_TRIANGULAR && hn_spec_flag(spec, 'd') == 'u')
    structure = HONE_UNIT_TRIANGULAR;
  const hone_triangle triangle = hn_spec_flag(spec, 'u') == 'l' ? HONE_LOWER : HONE_UPPER;

  hone_view view = hone_matrix(NULL, type, HONE_COL_MAJOR, m, n);
  int64_t elements = hn_product(m, n);
  if (form[1] == '1') {
    view.col_stride = 0; // as the classic routines leave it
  } else if (storage == HONE_BAND) {
    const int64_t diagonals = size->of['L'] + size->of['U'] + 1;
    view =
        hone_band_matrix(NULL, type, HONE_COL_MAJOR, m, n, size->of['L'], size->of['U'], diagonals);
    elements = hn_product(diagonals, n);
  } else if (storage == HONE_PACKED) {
    view = hone_packed_matrix(NULL, type, HONE_COL_MAJOR, n, structure, triangle);
    elements = hn_product(n, n + 1) / 2;
  }
  if (structure != HONE_GENERAL)
    view = hone_structured(view, structure, triangle);
  const bool is_shared = role == B && routine->function == HN_FN_CONVGEMM;
  return hone_batched(transposed_by(flag, view), is_shared ? 1 : spec->options[HN_BATCH], elements);
}

static bool is_list(const hn_spec *spec) {
  return spec->routine->function == HN_FN_GEMM_LIST || spec->routine->function == HN_FN_AXPBY_LIST;
}

hone_status hn_spec_call_init(hn_spec_call *call, const hn_spec *spec) {
  *call = (hn_spec_call){.spec = *spec};
  sizes size = {{0}};
  HN_TRY(find_sizes(spec, &size, &call->window));
  if (is_list(spec) && spec->options[HN_BATCH] > LONGEST_LIST)
    return hn_fail(HONE_INVALID_SIZE, "problem", "a problem's batch by list has at most %d items",
                   LONGEST_LIST);
  const char *forms = spec->routine->operands;
  for (size_t role = 0; 3 * role < strlen(forms); role++)
    if (!strchr("-=", forms[3 * role]))
      call->views[role] = view_of(spec, &size, (int)role, forms + 3 * role);
  if (spec->options[HN_BIAS]) {
    const hone_view *c = &call->views[C];
    const bool is_column = spec->options[HN_BIAS] == HN_COLUMN_BIAS;
    const hone_view bias = hone_vector(NULL, c->type, is_column ? c->rows : c->cols);
    call->views[BIAS] = hone_batched(is_column ? bias : hone_transposed(bias), 1, bias.rows);
  }
  for (const hone_view *view = call->views; view < call->views + HN_SPEC_OPERANDS; view++)
    HN_TRY(hn_check_elements(hn_product(view->batch, view->batch_stride)));
  return HONE_SUCCESS;
}

#define NO_EVENTS 0, NULL, NULL

// Its items lie as those of a strided batch do.
static hone_status run_list(hone_handle handle, const hn_spec_call *call, hone_scalar beta) {
  const bool is_gemm = call->spec.routine->function == HN_FN_GEMM_LIST;
  const hone_view a = hone_batched(call->views[A], 1, call->views[A].batch_stride);
  const hone_view b = hone_batched(call->views[B], 1, call->views[B].batch_stride);
  const hone_view c = hone_batched(call->views[C], 1, call->views[C].batch_stride);
  const int64_t count = call->spec.options[HN_BATCH];
  hone_batch_item *items = calloc((size_t)count, sizeof *items);
  if (!items)
    return hn_fail_memory();
  for (int64_t i = 0; i < count; i++)
    items[i] = (hone_batch_item){HN_ONE,
                                 beta,
                                 {(uint64_t)(i * a.batch_stride),
                                  (uint64_t)(i * (is_gemm ? b : c).batch_stride),
                                  (uint64_t)(i * c.batch_stride)}};
  const hone_status status = is_gemm ? hone_gemm_list(handle, count, items, a, b, c, NO_EVENTS)
                                     : hone_axpby_list(handle, count, items, a, c, NO_EVENTS);
  free(items);
  return status;
}

static hone_status run_product(hone_handle handle, const hn_spec_call *call) {
  const hone_view *v = call->views;
  if (!v[B].type) {
    const char mirror = v[C].structure == HONE_HERMITIAN ? 'c' : 't';
    return hone_gemm(handle, HN_ONE, v[A], transposed_by(mirror, v[A]), HN_ZERO, v[C], NO_EVENTS);
  }
  const bool from_right = hn_spec_flag(&call->spec, 's') == 'r';
  return hone_gemm(handle, HN_ONE, v[from_right ? B : A], v[from_right ? A : B], HN_ZERO, v[C],
                   NO_EVENTS);
}

static hone_status run_triangular(hone_handle handle, const hn_spec_call *call) {
  const char to_left = hn_spec_flag(&call->spec, 's') == 'r' ? 't' : 'n';
  return (call->spec.routine->function == HN_FN_TRMM ? hone_trmm : hone_trsm)(
      handle, HN_ONE, transposed_by(to_left, call->views[A]),
      transposed_by(to_left, call->views[C]), NO_EVENTS);
}

static hone_view conjugated_if(bool conjugates, hone_view view) {
  view.conjugate = conjugates;
  return view;
}

hone_status hn_spec_call_run(hone_handle handle, const hn_spec_call *call) {
  const hn_routine_form *routine = call->spec.routine;
  const hone_view *v = call->views;
  const hone_scalar alpha = HN_ONE;
  const hone_scalar beta = routine->adds ? HN_ONE : HN_ZERO;
  switch (routine->function) {
  case HN_FN_GEMM:
    return run_product(handle, call);
  case HN_FN_GEMM_FUSED:
    return hone_gemm_fused(
        handle, alpha, v[A], v[B], beta, v[C],
        &(hone_epilogue){.bias = v[BIAS],
                         .activation = (hone_activation)call->spec.options[HN_ACTIVATION]},
        NO_EVENTS);
  case HN_FN_GEMM_LIST:
  case HN_FN_AXPBY_LIST:
    return run_list(handle, call, beta);
  case HN_FN_RANK_2K:
    return hone_rank_2k(handle, alpha, v[A], v[B], beta, v[C], NO_EVENTS);
  case HN_FN_TRMM:
  case HN_FN_TRSM:
    return run_triangular(handle, call);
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
    return hone_rot(handle, v[A], v[C], 0.6, hone_real(0.8), NO_EVENTS);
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
  }
  return hn_fail(HONE_INVALID_ARGUMENT, "problem", "%s has no function", routine->name);
}

hone_status hn_explain(hone_handle handle, const hn_spec *spec, hn_explanation *explanation) {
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
  dry->explained = handle;
  dry->explanation = explanation;
  atomic_init(&dry->math, spec->precision.math);
  const hone_status status = hn_spec_call_run(dry, &call);
  free(dry);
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
