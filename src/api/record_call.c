#include "api/record_call.h"

#include "api/recognition.h"
#include "api/spec_call.h"
#include "plan/input_copies.h"
#include "plan/routines.h"
#include "tuning/record.h"

enum { A = HN_ROLE_A, B = HN_ROLE_B, C = HN_ROLE_C };

// What its name cannot tell is left to the operands' options.
static hn_precision precision_of(const hn_recognised *found, const hn_routine_form *routine) {
  const hn_problem *problem = found->problem;
  if (hn_is_lapack(routine))
    return hn_precision_of(problem->compute);
  const hone_type a = found->views[A].type == HONE_I32 ? HONE_I8 : found->views[A].type;
  const hone_type b = hn_has_role(routine, HN_ROLE_B) ? found->views[B].type : a;
  const hn_precision in_mode = hn_precision_in(problem->math);
  const bool has_modes = routine->families & (1U << HN_GEMM | 1U << HN_GEMV_N);
  if (has_modes && (int)problem->math < HN_MODE_COUNT && a == in_mode.a && b == in_mode.b)
    return in_mode;
  hn_precision precision = hn_precision_by(a, b);
  if (hn_has_role(routine, HN_ROLE_B) && hn_is_integer(precision.sum) && hn_decodes(problem))
    precision.sum = HONE_F32;
  return precision;
}

// A mode that no precision tells may still reach a narrow factor, or the copy that decodes one.
static hone_math math_of(const hn_recognised *found, const hn_spec *spec) {
  const hn_problem *problem = found->problem;
  const bool rounds = problem->math == HONE_MATH_NARROW && hn_is_floating(problem->compute) &&
                      (hn_is_narrow(problem->a.type) ||
                       hn_is_narrow(problem->b.type ? problem->b.type : problem->c.type));
  return hn_takes_option(spec->routine, HN_MATH) && !spec->precision.math &&
                 (rounds || hn_decodes(problem))
             ? problem->math
             : HONE_MATH_DEFAULT;
}

// Takes a transposition off the view, if the routine has a flag for it.
static void take_transposition(hn_spec *spec, char kind, hone_view *view) {
  if (hn_is_by_rows(view))
    hn_spec_set_flag(spec, kind, view->conjugate ? 'c' : 't');
}

static char job_of(const hone_view *vectors, int64_t count, int64_t values) {
  return (char)(!vectors->type ? 'n' : count == values ? 's' : 'a');
}

static void state_lapack_flags(hn_recognised *found, hn_spec *spec) {
  const hn_problem *problem = found->problem;
  hone_view *v = found->views;
  if (problem->operation != HN_OP_DETERMINANT)
    hn_spec_set_flag(spec, 'f', problem->operation == HN_OP_SIGN ? 's' : 'l');
  hn_spec_set_flag(spec, 'j', v[B].type ? 'v' : 'n');
  hn_spec_set_flag(spec, 'l', job_of(&v[B], v[B].cols, v[C].rows));
  hn_spec_set_flag(spec, 'r', job_of(&v[HN_ROLE_VH], v[HN_ROLE_VH].rows, v[C].rows));
  if (!problem->is_transposed)
    return;
  hn_spec_set_flag(spec, 'o', v[A].conjugate ? 'c' : 't');
  if (v[A].conjugate) {
    v[A].conjugate = false;
    v[B].conjugate = hn_is_complex(v[B].type) && !v[B].conjugate;
  }
}

// Sets the flags, and leaves the views as they are stored.
static void state_flags(hn_recognised *found, hn_spec *spec) {
  const hn_routine_form *routine = spec->routine;
  hone_view *v = found->views;
  hn_spec_set_flag(spec, 's', found->from_right ? 'r' : 'l');
  if (hn_is_lapack(routine))
    state_lapack_flags(found, spec);
  take_transposition(spec, 'a', &v[A]);
  take_transposition(spec, 'b', &v[B]);
  for (int role = A; role <= C; role++) {
    v[role] = hn_transposed_by(hn_spec_transposition(spec, role), v[role]);
    if (routine->sizes[0] && hn_is_structured_role(routine, role) &&
        v[role].structure != HONE_GENERAL) {
      hn_spec_set_flag(spec, 'u', v[role].triangle == HONE_UPPER ? 'u' : 'l');
      hn_spec_set_flag(spec, 'd', v[role].structure == HONE_UNIT_TRIANGULAR ? 'u' : 'n');
    }
  }
  if (routine->conjugates && hn_form_of_role(routine, B)[0] != '=')
    v[found->function == HN_FN_DOT ? A : B].conjugate = false;
}

static void state_window(const hn_window *window, hn_spec *spec) {
  const int sizes[] = {window->channels, window->height, window->width, window->kernel_h,
                       window->kernel_w};
  for (int i = 0; i < HN_COUNT(sizes); i++)
    spec->sizes[i] = hn_max(sizes[i], i == 0 ? window->groups : 1);
  spec->options[HN_CHANNELS_LAST] = window->channels_last;
  spec->options[HN_GROUP_TOTAL] = window->groups;
  const int down[] = {window->pad_h, window->stride_h, window->dilation_h};
  const int across[] = {window->pad_w, window->stride_w, window->dilation_w};
  for (int i = 0; i < HN_COUNT(down); i++) {
    spec->options[HN_PAD + i] = down[i];
    spec->options[HN_PAD_W + i] = across[i] == down[i] ? HN_UNSET : across[i];
  }
}

static void state_sizes(const hn_recognised *found, hn_spec *spec) {
  const hn_routine_form *routine = spec->routine;
  int64_t of['z' + 1] = {['G'] = found->problem->batch};
  for (int role = C; role >= A; role--) {
    const hone_view *view = &found->views[role];
    const char *form = hn_form_of_role(routine, role);
    const bool is_turned = hn_spec_transposition(spec, role) != 'n' && !routine->sizes_stored;
    if (!hn_has_role(routine, role))
      continue;
    of[(int)form[is_turned]] = view->rows;
    of[(int)form[!is_turned]] = view->cols;
    if (hn_is_structured_role(routine, role) && view->storage == HONE_BAND) {
      of['L'] = view->lower_bands;
      of['U'] = view->upper_bands;
      of['K'] = view->lower_bands + view->upper_bands;
    }
  }
  int64_t *next = spec->sizes;
  for (const char *c = routine->sizes; *c; c++)
    if (c[1] == ' ' || !c[1])
      *next++ = of[(int)*c];
  if (found->window)
    state_window(found->window, spec);
}

// Kernels tell apart no other values, and -1 keeps a repeated call's results finite.
static int64_t kind_of(hone_scalar value) {
  return hn_is_zero(value) ? 0 : hn_is_one(value) ? 1 : -1;
}

static void state_epilogue(const hn_epilogue *epilogue, hn_spec *spec) {
  const hn_operand *of = epilogue->operands;
  spec->options[HN_ACTIVATION] = epilogue->activation;
  if (of[HN_BIAS_OPERAND].type)
    spec->options[HN_BIAS] = of[HN_BIAS_OPERAND].at.row_stride ? HN_COLUMN_BIAS : HN_ROW_BIAS;
  for (int i = HN_ROW_SCALE; i < HN_EPILOGUE_OPERANDS; i++)
    spec->options[HN_WITH] |= (int64_t)(of[i].type != 0) << (i - HN_ROW_SCALE);
}

static void state_groups(const hn_problem *problem, hn_spec *spec) {
  const hn_groups *groups = &problem->groups;
  spec->options[HN_GROUPED_BY] =
      (groups->sizes.type ? HN_BY_SIZES : 0) | (groups->indices.type ? HN_BY_INDICES : 0);
  // A call with no groups launches nothing, and the nearest problem has one.
  if (groups->sizes.type && groups->sizes.rows != problem->batch)
    spec->options[HN_GROUP_TOTAL] = hn_max(groups->sizes.rows, 1);
}

static void state_options(const hn_recognised *found, hn_spec *spec) {
  const hn_problem *problem = found->problem;
  if (hn_is_grouped(spec->routine)) {
    state_groups(problem, spec);
  } else {
    spec->options[HN_BATCH] =
        problem->items ? hn_min(problem->batch, HN_LONGEST_LIST) : found->inner_batch;
    spec->options[HN_OUTER] = problem->batch / found->inner_batch;
  }
  state_epilogue(&problem->epilogue, spec);
  spec->options[HN_MATH] = math_of(found, spec);
  if (hn_takes_option(spec->routine, HN_ALPHA) && !problem->items)
    spec->options[HN_ALPHA] = problem->a.rows && problem->a.cols ? kind_of(problem->alpha) : 0;
  if (hn_takes_option(spec->routine, HN_BETA) && !problem->items)
    spec->options[HN_BETA] = kind_of(problem->beta);
}

// Leaves the view stored by columns.
static void state_form(hn_spec *spec, int role, hone_view *view) {
  int64_t *options = spec->operands[role];
  int64_t words = view->conjugate ? HN_IS_CONJUGATED : 0;
  if (!hn_is_structured_role(spec->routine, role)) {
    if (view->structure != HONE_GENERAL)
      words |= HN_IS_SYMMETRIC << (view->structure - HONE_SYMMETRIC);
    words |= view->triangle == HONE_UPPER ? HN_IS_UPPER : 0;
    words |= view->storage == HONE_PACKED ? HN_IS_PACKED : 0;
    options[HN_OPERAND_KL] = view->storage == HONE_BAND ? view->lower_bands : HN_UNSET;
    options[HN_OPERAND_KU] = view->storage == HONE_BAND ? view->upper_bands : HN_UNSET;
  }
  if (hn_is_by_rows(view) && !hn_is_vector_role(spec->routine, role)) {
    words |= HN_IS_BY_ROWS;
    *view = hone_transposed(*view);
  }
  options[HN_OPERAND_FORM] = words;
  if (view->row_stride != 1)
    options[HN_OPERAND_INC] = view->row_stride;
}

// The largest power of two that divides it, up to the widest alignment.
static int64_t alignment_of(int64_t bits) {
  bits |= HN_WIDEST_ALIGNMENT;
  return bits & -bits;
}

// Each of the next four states where the call's view departs from the spec's so far.
typedef void difference(const hn_recognised *found, hn_spec *spec, int role, hone_view stated);

static void state_type_and_ld(const hn_recognised *found, hn_spec *spec, int role,
                              hone_view stated) {
  const hone_view *view = &found->views[role];
  int64_t *options = spec->operands[role];
  const bool is_lapack = hn_is_lapack(spec->routine);
  if (view->type != (hn_is_of_epilogue(spec->routine, role) ? found->views[C].type : stated.type))
    options[HN_OPERAND_TYPE] = view->type;
  // Only GEMM looks at a vector's, and it gets vectors only in a batch of tiny products.
  const bool may_be_gemm = !is_lapack &&
                           spec->routine->families & (1U << HN_GEMV_N | 1U << HN_SOLVE) &&
                           hn_is_tiny_batch(found->problem);
  if (hn_is_vector_role(spec->routine, role) && !may_be_gemm)
    return;
  stated = hn_transposed_by(hn_spec_transposition(spec, role), stated);
  if (view->col_stride !=
      (options[HN_OPERAND_FORM] & HN_IS_BY_ROWS ? stated.row_stride : stated.col_stride))
    options[HN_OPERAND_LD] = view->col_stride + (view->storage == HONE_BAND ? view->row_stride : 0);
}

// A list's items are stated as a strided batch that is no worse aligned than they are.
static void state_stride(const hn_recognised *found, hn_spec *spec, int role, hone_view stated) {
  const hn_problem *problem = found->problem;
  int64_t *stride = &spec->operands[role][HN_OPERAND_STRIDE];
  if (problem->batch == 1)
    return;
  if (!problem->items) {
    if (found->views[role].batch_stride != (stated.batch > 1 ? stated.batch_stride : 0))
      *stride = found->views[role].batch_stride;
  } else if (alignment_of(stated.batch_stride) < alignment_of(problem->item_offset_bits)) {
    *stride = hn_round_up(stated.batch_stride, HN_WIDEST_ALIGNMENT);
  }
}

static void state_outer_stride(const hn_recognised *found, hn_spec *spec, int role,
                               hone_view stated) {
  if (stated.outer_batch > 1 && found->views[role].outer_stride != stated.outer_stride)
    spec->operands[role][HN_OPERAND_OUTER_STRIDE] = found->views[role].outer_stride;
}

// Offsets that are equally well aligned are written alike, which keeps a record short.
static void state_offset(const hn_recognised *found, hn_spec *spec, int role, hone_view stated) {
  const int64_t wanted =
      alignment_of((int64_t)found->views[role].offset | found->problem->item_offset_bits);
  if (alignment_of((int64_t)stated.offset) != wanted)
    spec->operands[role][HN_OPERAND_OFFSET] =
        (wanted - (int64_t)stated.offset) & (HN_WIDEST_ALIGNMENT - 1);
}

static bool is_stated(const hn_recognised *found, const hn_spec *spec, int role) {
  return hn_has_role(spec->routine, role) && found->views[role].type;
}

static hone_status state_operands(hn_recognised *found, hn_spec *spec) {
  static difference *const differences[] = {state_type_and_ld, state_stride, state_outer_stride,
                                            state_offset};
  for (int role = 0; role < HN_ROLE_COUNT; role++)
    if (is_stated(found, spec, role))
      state_form(spec, role, &found->views[role]);
  // Each default follows from the options before it.
  for (int i = 0; i < HN_COUNT(differences); i++) {
    hn_spec_call stated;
    HN_TRY(hn_spec_call_init(&stated, spec));
    for (int role = 0; role < HN_ROLE_COUNT; role++)
      if (is_stated(found, spec, role))
        differences[i](found, spec, role, stated.views[role]);
  }
  return HONE_SUCCESS;
}

static void record(hn_routine routine, const hn_problem *problem) {
  hn_recognised found = hn_recognise(routine, problem);
  hn_spec spec = hn_plain_spec(found.form, precision_of(&found, found.form));
  state_flags(&found, &spec);
  state_sizes(&found, &spec);
  state_options(&found, &spec);
  if (state_operands(&found, &spec) == HONE_SUCCESS)
    hn_record(&spec);
}

void hn_record_call(hn_routine routine, const hn_problem *problem) {
  if (routine == hn_plan_rank_2k && hn_has_two_alphas(problem) && problem->a.cols > 0) {
    // A problem's text has no complex scalars.
    for (int i = 0; i < 2; i++) {
      const hn_problem product = hn_product_of_rank_2k(problem, i);
      record(hn_plan_gemm, &product);
    }
  } else if (routine != hn_plan_on_copies) { // that passes on its copies, and then the call itself
    record(routine, problem);
  }
}
