#include "api/call_spec.h"

#include <string.h>

#include "api/spec_call.h"
#include "lapack/routines.h"
#include "plan/input_copies.h"
#include "plan/rotations.h"
#include "plan/routines.h"
#include "tuning/record.h"

enum { A = HN_ROLE_A, B = HN_ROLE_B, C = HN_ROLE_C, BIAS = HN_ROLE_BIAS, INFO = HN_ROLE_INFO };

// A call, with its operands as the spec's call must have them. An offset is that of the address.
typedef struct call {
  const hn_problem *problem;
  const hn_window *window; // or NULL
  int64_t inner_batch;     // the matrices along the first axis
  hn_function function;
  hone_reduction reduction;
  bool from_right;
  hone_view views[HN_ROLE_COUNT];
} call;

static bool is_triangular(hn_function function) {
  return function == HN_FN_TRMM || function == HN_FN_TRSM;
}

static hn_function function_of_routine(hn_routine routine, const hn_problem *problem) {
  const hn_function product = hn_is_fused(&problem->epilogue) ? HN_FN_GEMM_FUSED : HN_FN_GEMM;
  const struct {
    hn_routine routine;
    hn_function function;
  } rows[] = {{hn_plan_gemm, product},
              {hn_plan_rank_2k, HN_FN_RANK_2K},
              {hn_plan_trmm, HN_FN_TRMM},
              {hn_plan_trsm, HN_FN_TRSM},
              {hn_plan_gemv, HN_FN_GEMV},
              {hn_plan_copy, problem->window ? HN_FN_IM2COL : HN_FN_COPY},
              {hn_plan_col2im, HN_FN_COL2IM},
              {hn_plan_rotg, HN_FN_ROTG},
              {hn_plan_rotmg, HN_FN_ROTMG},
              {hn_plan_potrf, HN_FN_POTRF},
              {hn_plan_potrs, HN_FN_POTRS},
              {hn_plan_potri, HN_FN_POTRI},
              {hn_plan_getrf, HN_FN_GETRF},
              {hn_plan_getrs, HN_FN_GETRS},
              {hn_plan_getri, HN_FN_GETRI},
              {hn_plan_det, HN_FN_DET},
              {hn_plan_laswp, HN_FN_LASWP},
              {hn_plan_trtri, HN_FN_TRTRI},
              {hn_plan_geqrf, HN_FN_GEQRF},
              {hn_plan_unmqr, HN_FN_UNMQR},
              {hn_plan_ungqr, HN_FN_UNGQR},
              {hn_plan_gels, HN_FN_GELS},
              {hn_plan_gelsy, HN_FN_GELSY},
              {hn_plan_heev, HN_FN_HEEV},
              {hn_plan_gesvd, HN_FN_GESVD},
              {hn_plan_grouped, HN_FN_GEMM_GROUPED},
              {hn_plan_convolution, HN_FN_CONVGEMM}};
  for (int i = 0; i < HN_COUNT(rows); i++)
    if (rows[i].routine == routine)
      return rows[i].function;
  return HN_FN_GEMM_LIST;
}

static void find_function(call *found, hn_routine routine) {
  static const struct {
    hn_operation operation;
    hn_function function;
    hone_reduction reduction;
  } rows[] = {{HN_OP_AXPBY, .function = HN_FN_AXPBY},
              {HN_OP_SCAL, .function = HN_FN_SCAL},
              {HN_OP_HAD, .function = HN_FN_HAD},
              {HN_OP_DIV, .function = HN_FN_DIV},
              {HN_OP_DIV_NO_NAN, .function = HN_FN_DIV_NO_NAN},
              {HN_OP_SWAP, .function = HN_FN_SWAP},
              {HN_OP_ROT, .function = HN_FN_ROT},
              {HN_OP_ROTM, .function = HN_FN_ROTM},
              {HN_OP_RANK_1, .function = HN_FN_RANK_1},
              {HN_OP_RANK_2, .function = HN_FN_RANK_2},
              {HN_OP_DOT, .function = HN_FN_DOT},
              {HN_OP_NRM2, HN_FN_REDUCE, HONE_NRM2},
              {HN_OP_ASUM, HN_FN_REDUCE, HONE_ASUM},
              {HN_OP_SUM, HN_FN_REDUCE, HONE_SUM},
              {HN_OP_IAMAX, HN_FN_REDUCE, HONE_IAMAX},
              {HN_OP_IAMIN, HN_FN_REDUCE, HONE_IAMIN},
              {HN_OP_IMAX, HN_FN_REDUCE, HONE_IMAX},
              {HN_OP_IMIN, HN_FN_REDUCE, HONE_IMIN},
              {HN_OP_ARGMAX, HN_FN_REDUCE, HONE_ARGMAX}};
  const hn_problem *problem = found->problem;
  found->function = function_of_routine(routine, problem);
  for (int i = 0; i < HN_COUNT(rows); i++)
    if (rows[i].operation == problem->operation) {
      found->function = rows[i].function;
      found->reduction = rows[i].reduction;
    }
  if (found->function == HN_FN_AXPBY && problem->items)
    found->function = HN_FN_AXPBY_LIST;
  if (found->function == HN_FN_DOT &&
      problem->compute !=
          hn_common_type(hn_common_type(problem->a.type, problem->b.type), problem->c.type))
    found->function = HN_FN_DOT_WIDE;
}

// An empty operand counts as one element, which a scalar of 0 then leaves unread. One element is no
// block, so it is not quantised.
static hone_view view_of(const hn_operand *operand, bool must_be_triangular) {
  const hn_layout *at = &operand->at;
  const bool lacks_blocks = hn_is_quantised(operand->type) && hn_is_empty(operand);
  hone_view view = {.type = lacks_blocks ? HONE_F32 : operand->type,
                    .rows = hn_max(operand->rows, 1),
                    .cols = hn_max(operand->cols, 1),
                    .offset = (uint64_t)hn_start_bits(operand),
                    .row_stride = at->row_stride,
                    .col_stride = at->col_stride,
                    .batch_stride = at->batch_stride,
                    .conjugate = at->conjugate};
  const bool is_lower = at->last_diagonal == 0;
  const bool is_band = at->first_diagonal > -HN_HUGE && at->last_diagonal < HN_HUGE;
  if (at->mirrored)
    view.structure = at->hermitian ? HONE_HERMITIAN : HONE_SYMMETRIC;
  else if (must_be_triangular || at->unit_diagonal ||
           (!is_band && (is_lower || at->first_diagonal == 0)))
    view.structure = at->unit_diagonal ? HONE_UNIT_TRIANGULAR : HONE_TRIANGULAR;
  if (view.structure != HONE_GENERAL)
    view.triangle = is_lower ? HONE_LOWER : HONE_UPPER;
  if (is_band) {
    view.storage = HONE_BAND;
    view.lower_bands = hn_max(-at->first_diagonal, 0);
    view.upper_bands = hn_max(at->last_diagonal, 0);
  }
  if (hn_is_packed(operand)) {
    view.storage = HONE_PACKED;
    view.row_stride = at->col_growth != 0;
    view.col_stride = at->row_growth != 0;
  }
  return view;
}

static bool is_by_rows(const hone_view *view) {
  return view->col_stride == 1 && view->row_stride != 1;
}

static bool is_mirrored(const hone_view *view) {
  return view->structure == HONE_SYMMETRIC || view->structure == HONE_HERMITIAN;
}

static const hn_operand *operand_of(const hn_problem *problem, int role) {
  _Static_assert(HN_ROLE_COUNT - BIAS == HN_EPILOGUE_OPERANDS, "they are in the same order");
  const hn_operand *factors[] = {&problem->a, &problem->b, &problem->c};
  return role < BIAS ? factors[role] : &problem->epilogue.operands[role - BIAS];
}

// An operand has a second axis only if one stride does not serve both.
static void find_axes(call *found) {
  for (int role = 0; role < HN_ROLE_COUNT; role++)
    if (operand_of(found->problem, role)->at.outer.inner_count)
      found->inner_batch = operand_of(found->problem, role)->at.outer.inner_count;
  for (int role = 0; role < HN_ROLE_COUNT; role++) {
    const hn_layout *at = &operand_of(found->problem, role)->at;
    found->views[role].outer_stride =
        at->outer.inner_count ? at->outer.stride : hn_product(found->inner_batch, at->batch_stride);
  }
}

// Undoes what the functions of hone.h and hn_spec_call_run do to their views.
static void find_views(call *found) {
  const hn_problem *problem = found->problem;
  hone_view *v = found->views;
  for (int role = 0; role < HN_ROLE_COUNT; role++)
    if (operand_of(problem, role)->type)
      v[role] = view_of(operand_of(problem, role), role == A && is_triangular(found->function));
  find_axes(found);
  v[HN_ROLE_COL_SCALE] = hone_transposed(v[HN_ROLE_COL_SCALE]);
  if (v[BIAS].type && v[BIAS].row_stride == 0)
    v[BIAS] = hone_transposed(v[BIAS]);
  if (found->function == HN_FN_RANK_2 && v[C].structure == HONE_HERMITIAN)
    v[B] = hone_conjugated(v[B]);
  if (found->function == HN_FN_GEMM && is_mirrored(&v[B])) {
    const hone_view general = v[A];
    v[A] = v[B];
    v[B] = general;
    found->from_right = true;
  }
  if (is_triangular(found->function) && v[C].cols > 1 && is_by_rows(&v[C])) {
    v[A] = hone_transposed(v[A]);
    v[C] = hone_transposed(v[C]);
    found->from_right = true;
  }
}

// Its text may have sizes of 0, and takes a real symmetric matrix as Hermitian.
static void find_lapack_views(call *found) {
  const hn_problem *problem = found->problem;
  static const hn_operand none;
  const hn_operand *operands[] = {&problem->a, &problem->b, &problem->c, &problem->info, &none};
  if (found->function == HN_FN_HEEV)
    operands[B] = &problem->vectors.right;
  if (found->function == HN_FN_GESVD) {
    operands[B] = &problem->vectors.left;
    operands[HN_ROLE_VH] = &problem->vectors.right;
  }
  hone_view *v = found->views;
  for (int role = 0; role < HN_COUNT(operands); role++) {
    v[role] = view_of(operands[role], false);
    v[role].rows = operands[role]->rows;
    v[role].cols = operands[role]->cols;
    if (is_mirrored(&v[role]))
      v[role].structure = HONE_HERMITIAN;
  }
  if (v[B].type == HONE_I32 && !problem->counts_from_one)
    v[B].type = HONE_U32;
  if (found->function == HN_FN_UNMQR)
    v[A].cols = v[B].rows;
}

static const char *form_of(const hn_routine_form *routine, int role) {
  if (role >= BIAS && !hn_is_lapack(routine))
    return role < HN_ROLE_ADDEND ? "?1 " : "?? ";
  return routine->operands + 3 * (size_t)role;
}

static bool is_vector(const hn_routine_form *routine, int role) {
  return form_of(routine, role)[1] == '1';
}

static bool has_structure(const hn_routine_form *routine, int role) {
  return form_of(routine, role)[2] == '*';
}

// Whether b is a again, as in SYRK and HER.
static bool repeats_a(const call *found, const hn_routine_form *routine) {
  const hone_view *a = &found->views[A];
  const bool is_product = found->function == HN_FN_GEMM;
  const hone_view b = is_product ? hone_transposed(found->views[B]) : found->views[B];
  return a->type == b.type && a->offset == b.offset && a->row_stride == b.row_stride &&
         (!is_product || a->col_stride == b.col_stride) && a->batch_stride == b.batch_stride &&
         (a->conjugate != b.conjugate) == (routine->structure == HONE_HERMITIAN);
}

// How much of the call the routine's name tells, from 1 up; 0 if it tells what is not so.
static int aptness(const call *found, const hn_routine_form *routine) {
  const hone_view *v = found->views;
  if (routine->function != found->function || routine->reduction != found->reduction ||
      (found->from_right && !strchr(routine->flags, 's')))
    return 0;
  if (!routine->sizes[0])
    return 1;
  if (found->function == HN_FN_COPY)
    return strchr(routine->sizes, 'P') ? 1 : 2 * (v[A].rows == v[C].rows && v[A].cols == v[C].cols);
  int points = 1 + (routine->adds != hn_is_zero(found->problem->beta));
  for (int role = A; role <= C; role++) {
    const hone_structure structure =
        v[role].structure == HONE_UNIT_TRIANGULAR ? HONE_TRIANGULAR : v[role].structure;
    if (has_structure(routine, role) &&
        (structure != routine->structure || v[role].storage != routine->storage))
      return 0;
    points += has_structure(routine, role);
  }
  if (form_of(routine, B)[0] == '=')
    return repeats_a(found, routine) ? points + 1 : 0;
  if (is_triangular(found->function) && is_vector(routine, C))
    return v[C].cols == 1 ? points + 1 : 0;
  const bool is_conjugated = v[found->function == HN_FN_DOT ? A : B].conjugate;
  return !routine->conjugates ? points : is_conjugated ? points + 1 : 0;
}

static const hn_routine_form *find_routine(const call *found) {
  const hn_routine_form *best = NULL;
  int most = 0;
  for (int i = 0; i < hn_routine_form_count; i++) {
    const int points = aptness(found, &hn_routine_forms[i]);
    if (points > most) {
      best = &hn_routine_forms[i];
      most = points;
    }
  }
  return best;
}

// What its name cannot tell is left to the operands' options.
static hn_precision precision_of(const call *found, const hn_routine_form *routine) {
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
static hone_math math_of(const call *found, const hn_spec *spec) {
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
  if (is_by_rows(view))
    hn_spec_set_flag(spec, kind, view->conjugate ? 'c' : 't');
}

static char job_of(const hone_view *vectors, int64_t count, int64_t values) {
  return (char)(!vectors->type ? 'n' : count == values ? 's' : 'a');
}

static void state_lapack_flags(call *found, hn_spec *spec) {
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
static void state_flags(call *found, hn_spec *spec) {
  const hn_routine_form *routine = spec->routine;
  hone_view *v = found->views;
  hn_spec_set_flag(spec, 's', found->from_right ? 'r' : 'l');
  if (hn_is_lapack(routine))
    state_lapack_flags(found, spec);
  take_transposition(spec, 'a', &v[A]);
  take_transposition(spec, 'b', &v[B]);
  for (int role = A; role <= C; role++) {
    v[role] = hn_transposed_by(hn_spec_transposition(spec, role), v[role]);
    if (routine->sizes[0] && has_structure(routine, role) && v[role].structure != HONE_GENERAL) {
      hn_spec_set_flag(spec, 'u', v[role].triangle == HONE_UPPER ? 'u' : 'l');
      hn_spec_set_flag(spec, 'd', v[role].structure == HONE_UNIT_TRIANGULAR ? 'u' : 'n');
    }
  }
  if (routine->conjugates && form_of(routine, B)[0] != '=')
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

static void state_sizes(const call *found, hn_spec *spec) {
  const hn_routine_form *routine = spec->routine;
  int64_t of['z' + 1] = {['G'] = found->problem->batch};
  for (int role = C; role >= A; role--) {
    const hone_view *view = &found->views[role];
    const char *form = form_of(routine, role);
    const bool is_turned = hn_spec_transposition(spec, role) != 'n' && !routine->sizes_stored;
    if (!hn_has_role(routine, role))
      continue;
    of[(int)form[is_turned]] = view->rows;
    of[(int)form[!is_turned]] = view->cols;
    if (has_structure(routine, role) && view->storage == HONE_BAND) {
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

static void state_options(const call *found, hn_spec *spec) {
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
  if (!has_structure(spec->routine, role)) {
    if (view->structure != HONE_GENERAL)
      words |= HN_IS_SYMMETRIC << (view->structure - HONE_SYMMETRIC);
    words |= view->triangle == HONE_UPPER ? HN_IS_UPPER : 0;
    words |= view->storage == HONE_PACKED ? HN_IS_PACKED : 0;
    options[HN_OPERAND_KL] = view->storage == HONE_BAND ? view->lower_bands : HN_UNSET;
    options[HN_OPERAND_KU] = view->storage == HONE_BAND ? view->upper_bands : HN_UNSET;
  }
  if (is_by_rows(view) && !is_vector(spec->routine, role)) {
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
typedef void difference(const call *found, hn_spec *spec, int role, hone_view stated);

static void state_type_and_ld(const call *found, hn_spec *spec, int role, hone_view stated) {
  const hone_view *view = &found->views[role];
  int64_t *options = spec->operands[role];
  const bool is_lapack = hn_is_lapack(spec->routine);
  if (view->type != (hn_is_of_epilogue(spec->routine, role) ? found->views[C].type : stated.type))
    options[HN_OPERAND_TYPE] = view->type;
  // Only GEMM looks at a vector's, and it gets vectors only in a batch of tiny products.
  const bool may_be_gemm = !is_lapack &&
                           spec->routine->families & (1U << HN_GEMV_N | 1U << HN_SOLVE) &&
                           hn_is_tiny_batch(found->problem);
  if (is_vector(spec->routine, role) && !may_be_gemm)
    return;
  stated = hn_transposed_by(hn_spec_transposition(spec, role), stated);
  if (view->col_stride !=
      (options[HN_OPERAND_FORM] & HN_IS_BY_ROWS ? stated.row_stride : stated.col_stride))
    options[HN_OPERAND_LD] = view->col_stride + (view->storage == HONE_BAND ? view->row_stride : 0);
}

// A list's items are stated as a strided batch that is no worse aligned than they are.
static void state_stride(const call *found, hn_spec *spec, int role, hone_view stated) {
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

static void state_outer_stride(const call *found, hn_spec *spec, int role, hone_view stated) {
  if (stated.outer_batch > 1 && found->views[role].outer_stride != stated.outer_stride)
    spec->operands[role][HN_OPERAND_OUTER_STRIDE] = found->views[role].outer_stride;
}

// Offsets that are equally well aligned are written alike, which keeps a record short.
static void state_offset(const call *found, hn_spec *spec, int role, hone_view stated) {
  const int64_t wanted =
      alignment_of((int64_t)found->views[role].offset | found->problem->item_offset_bits);
  if (alignment_of((int64_t)stated.offset) != wanted)
    spec->operands[role][HN_OPERAND_OFFSET] =
        (wanted - (int64_t)stated.offset) & (HN_WIDEST_ALIGNMENT - 1);
}

static bool is_stated(const call *found, const hn_spec *spec, int role) {
  return hn_has_role(spec->routine, role) && found->views[role].type;
}

static hone_status state_operands(call *found, hn_spec *spec) {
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
  call found = {.problem = problem,
                .window = routine == hn_plan_convolution ? &problem->convolution : problem->window,
                .inner_batch = hn_max(problem->batch, 1)};
  find_function(&found, routine);
  (found.function >= HN_FN_POTRF ? find_lapack_views : find_views)(&found);
  const hn_routine_form *form = find_routine(&found);
  hn_spec spec = hn_plain_spec(form, precision_of(&found, form));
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
