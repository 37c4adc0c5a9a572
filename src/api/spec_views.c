// The views of a problem's call: their types, sizes and strides, and the room that they need.
#include "api/spec_call.h"

#include <string.h>

#include "base/error.h"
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
  of['u'] = of[hn_spec_job(spec, B) == 'a' ? 'M' : 'k'];
  of['v'] = of[hn_spec_job(spec, HN_ROLE_VH) == 'a' ? 'N' : 'k'];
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
                          .dilation_w = value_or(options[HN_DILATION_W], options[HN_DILATION]),
                          .channels_last = options[HN_CHANNELS_LAST],
                          .groups = options[HN_GROUP_TOTAL]};
  int64_t out_h = 0;
  int64_t out_w = 0;
  HN_TRY(hone_window_output(window, &out_h, &out_w));
  of['p'] = out_h * out_w;
  of['t'] = of['C'] / window->groups * of['R'] * of['S'];
  of['i'] = hn_product(of['C'], of['H'] * of['W']);
  return HONE_SUCCESS;
}

// Of two types in a routine without b, the second is c's.
static hone_type type_of(const hn_spec *spec, int role) {
  const hn_routine_form *routine = spec->routine;
  const hn_precision precision = spec->precision;
  if (spec->operands[role][HN_OPERAND_TYPE])
    return (hone_type)spec->operands[role][HN_OPERAND_TYPE];
  if (hn_is_of_epilogue(routine, role))
    return type_of(spec, C);
  if ((role == INFO && hn_is_lapack(routine)) || (role == B && hn_has_pivots(routine)))
    return HONE_I32;
  if (role == C && (hn_spec_flag(spec, 'f') == 'l' || hn_is_spectrum(routine)))
    return hn_real_type(precision.a);
  if (role != C)
    return role == B ? precision.b : precision.a;
  if (routine->reduction)
    return routine->reduction >= HONE_IAMAX ? HONE_U64 : hn_real_type(hn_result_type(precision));
  if (routine->function == HN_FN_ROTG)
    return hn_real_type(precision.a);
  const bool is_second = routine->operands[3] == '-' || routine->function == HN_FN_DOT_WIDE;
  return is_second && !hn_is_quantised(precision.b) ? precision.b : hn_result_type(precision);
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
  const int64_t length = is_band                       ? view->lower_bands + view->upper_bands + 1
                         : hn_is_quantised(view->type) ? hn_bytes_of(view->type, view->rows)
                                                       : view->rows;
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

// The blocks of a quantised operand run down its stored columns.
static hone_status check_blocks(const hone_view *stored, int role) {
  const hn_type_traits *type = hn_traits_of(stored->type);
  const char name = role == A ? 'A' : 'B';
  if (!hn_is_quantised(stored->type) || role >= C) // the call refuses any but a factor
    return HONE_SUCCESS;
  if (stored->row_stride != 1)
    return hn_fail(HONE_INVALID_SIZE, "problem", "%c is %s, so its inc must be 1", name,
                   type->name);
  if (stored->rows % type->block_elements == 0)
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_SIZE, "problem",
                 "%c is %s, and a stored column of %lld elements is no whole number of its blocks "
                 "of %d",
                 name, type->name, (long long)stored->rows, type->block_elements);
}

// Whether one matrix serves the whole batch, unless the operand is given a stride.
static bool is_usually_shared(const hn_routine_form *routine, int role) {
  if (hn_is_of_epilogue(routine, role))
    return role < HN_ROLE_ADDEND || hn_is_grouped(routine);
  return role == B && routine->function == HN_FN_CONVGEMM;
}

// Makes a batch of a view that spans so many elements. Returns how many the batch spans.
static int64_t add_axes(hone_view *view, const hn_spec *spec, const sizes *size, int role,
                        int64_t span) {
  const int64_t *options = spec->operands[role];
  const int64_t outer = spec->options[HN_OUTER];
  const bool is_shared =
      options[HN_OPERAND_STRIDE] == HN_UNSET && is_usually_shared(spec->routine, role);
  const int64_t batch = !hn_is_grouped(spec->routine) ? spec->options[HN_BATCH]
                        : role == A || role == C      ? 1
                                                      : size->of['G'];
  // With two axes every view has both, so that one index finds a matrix in each.
  *view = hone_batched(*view, is_shared && outer == 1 ? 1 : batch,
                       value_or(options[HN_OPERAND_STRIDE], is_shared ? 0 : span));
  view->offset += (uint64_t)rise(view->batch, view->batch_stride);
  span += hn_product(view->batch - 1, hn_abs(view->batch_stride));
  if (outer == 1)
    return span;
  const int64_t whole = hn_max(span, hn_product(batch, hn_abs(view->batch_stride)));
  *view = hone_outer_batched(*view, outer,
                             value_or(options[HN_OPERAND_OUTER_STRIDE], is_shared ? 0 : whole));
  view->offset += (uint64_t)rise(outer, view->outer_stride);
  return span + hn_product(outer - 1, hn_abs(view->outer_stride));
}

static hone_status add_view(hn_spec_call *call, const sizes *size, int role, const char *form) {
  const hn_spec *spec = &call->spec;
  const int64_t *options = spec->operands[role];
  const char to_columns = options[HN_OPERAND_FORM] & HN_IS_BY_ROWS ? 't' : 'n';
  hone_view view = hn_transposed_by(to_columns, stored_view(spec, size, role, form, options));
  const int64_t span = lay_out(&view, spec, form[1] == '1', options);
  HN_TRY(check_blocks(&view, role));
  call->elements[role] = options[HN_OPERAND_OFFSET] + add_axes(&view, spec, size, role, span);
  view.offset += (uint64_t)options[HN_OPERAND_OFFSET];
  call->views[role] =
      hn_transposed_by(hn_spec_transposition(spec, role), hn_transposed_by(to_columns, view));
  return hn_check_elements(call->elements[role]);
}

// A row is laid out as a vector, and then turned.
static hone_status add_to_epilogue(hn_spec_call *call, const sizes *size, int role) {
  const char *of_c = call->spec.routine->operands + 3 * (size_t)C;
  const bool is_row =
      role == BIAS ? call->spec.options[HN_BIAS] == HN_ROW_BIAS : role == HN_ROLE_COL_SCALE;
  const char vector[] = {of_c[is_row], '1', ' '};
  HN_TRY(add_view(call, size, role, role < HN_ROLE_ADDEND ? vector : of_c));
  call->views[role] = hn_transposed_by(is_row ? 't' : 'n', call->views[role]);
  return HONE_SUCCESS;
}

static hone_status add_groups(hn_spec_call *call, const sizes *size) {
  const int64_t by = call->spec.options[HN_GROUPED_BY];
  const int64_t usual = size->of[by & HN_BY_SIZES ? 'G' : 'M'];
  const int64_t count = value_or(call->spec.options[HN_GROUP_TOTAL], usual);
  if (count != usual && by != (HN_BY_SIZES | HN_BY_INDICES))
    return hn_fail(HONE_INVALID_SIZE, "problem",
                   "groups is %lld, and without by=sizes+indices there is one for each %s",
                   (long long)count, by == HN_BY_SIZES ? "matrix" : "row");
  for (int role = HN_SPEC_SIZES; role <= HN_SPEC_INDICES; role++)
    if (by & (role == HN_SPEC_SIZES ? HN_BY_SIZES : HN_BY_INDICES)) {
      call->views[role] = hone_vector(NULL, HONE_I32, count);
      call->elements[role] = count;
    }
  return hn_check_elements(count);
}

static bool is_list(const hn_spec *spec) {
  return spec->routine->function == HN_FN_GEMM_LIST || spec->routine->function == HN_FN_AXPBY_LIST;
}

static bool are_unwanted_vectors(const hn_spec *spec, int role) {
  return hn_is_spectrum(spec->routine) && (role == B || role == HN_ROLE_VH) &&
         hn_spec_job(spec, role) == 'n';
}

hone_status hn_spec_call_init(hn_spec_call *call, const hn_spec *spec) {
  *call = (hn_spec_call){.spec = *spec};
  sizes size = {{0}};
  HN_TRY(find_sizes(spec, &size, &call->window));
  if (spec->precision.math && spec->options[HN_MATH])
    return hn_fail(HONE_INVALID_ARGUMENT, "problem", "%s is a mode already, so it takes no math",
                   hn_precision_prefix(spec->precision).text);
  if (is_list(spec) && spec->options[HN_BATCH] > HN_LONGEST_LIST)
    return hn_fail(HONE_INVALID_SIZE, "problem", "a problem's batch by list has at most %d items",
                   HN_LONGEST_LIST);
  for (int role = 0; is_list(spec) && role < HN_ROLE_COUNT; role++)
    if (value_or(spec->operands[role][HN_OPERAND_STRIDE], 0) < 0)
      return hn_fail(HONE_INVALID_SIZE, "problem", "a batch by list takes no negative stride");
  const char *forms = spec->routine->operands;
  for (size_t role = 0; 3 * role < strlen(forms); role++)
    if (!strchr("-=", forms[3 * role]) && !are_unwanted_vectors(spec, (int)role))
      HN_TRY(add_view(call, &size, (int)role, forms + 3 * role));
  for (int role = BIAS; role < HN_ROLE_COUNT; role++)
    if (hn_spec_fuses(spec, role))
      HN_TRY(add_to_epilogue(call, &size, role));
  return hn_is_grouped(spec->routine) ? add_groups(call, &size) : HONE_SUCCESS;
}

hone_status hn_read_call(const char *text, hn_spec *spec) {
  hn_spec_call call;
  HN_TRY(hn_parse_typed_spec(text, spec));
  return hn_spec_call_init(&call, spec);
}
