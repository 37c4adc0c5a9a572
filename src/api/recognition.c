#include "api/recognition.h"

#include <string.h>

#include "lapack/routines.h"
#include "plan/rotations.h"
#include "plan/routines.h"

enum { A = HN_ROLE_A, B = HN_ROLE_B, C = HN_ROLE_C, BIAS = HN_ROLE_BIAS };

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

static void find_function(hn_recognised *found, hn_routine routine) {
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

static const hn_operand *operand_of(const hn_problem *problem, int role) {
  _Static_assert(HN_ROLE_COUNT - BIAS == HN_EPILOGUE_OPERANDS, "they are in the same order");
  const hn_operand *factors[] = {&problem->a, &problem->b, &problem->c};
  return role < BIAS ? factors[role] : &problem->epilogue.operands[role - BIAS];
}

// An operand has a second axis only if one stride does not serve both.
static void find_axes(hn_recognised *found) {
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
static void find_views(hn_recognised *found) {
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
  if (found->function == HN_FN_GEMM && hn_is_mirrored(v[B].structure)) {
    const hone_view general = v[A];
    v[A] = v[B];
    v[B] = general;
    found->from_right = true;
  }
  if (is_triangular(found->function) && v[C].cols > 1 && hn_is_by_rows(&v[C])) {
    v[A] = hone_transposed(v[A]);
    v[C] = hone_transposed(v[C]);
    found->from_right = true;
  }
}

// Its text may have sizes of 0, and takes a real symmetric matrix as Hermitian.
static void find_lapack_views(hn_recognised *found) {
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
    if (hn_is_mirrored(v[role].structure))
      v[role].structure = HONE_HERMITIAN;
  }
  if (v[B].type == HONE_I32 && !problem->counts_from_one)
    v[B].type = HONE_U32;
  if (found->function == HN_FN_UNMQR)
    v[A].cols = v[B].rows;
}

// Whether b is a again, as in SYRK and HER.
static bool repeats_a(const hn_recognised *found, const hn_routine_form *routine) {
  const hone_view *a = &found->views[A];
  const bool is_product = found->function == HN_FN_GEMM;
  const hone_view b = is_product ? hone_transposed(found->views[B]) : found->views[B];
  return a->type == b.type && a->offset == b.offset && a->row_stride == b.row_stride &&
         (!is_product || a->col_stride == b.col_stride) && a->batch_stride == b.batch_stride &&
         (a->conjugate != b.conjugate) == (routine->structure == HONE_HERMITIAN);
}

// How much of the call the routine's name tells, from 1 up; 0 if it tells what is not so.
static int aptness(const hn_recognised *found, const hn_routine_form *routine) {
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
    if (hn_is_structured_role(routine, role) &&
        (structure != routine->structure || v[role].storage != routine->storage))
      return 0;
    points += hn_is_structured_role(routine, role);
  }
  if (hn_form_of_role(routine, B)[0] == '=')
    return repeats_a(found, routine) ? points + 1 : 0;
  if (is_triangular(found->function) && hn_is_vector_role(routine, C))
    return v[C].cols == 1 ? points + 1 : 0;
  const bool is_conjugated = v[found->function == HN_FN_DOT ? A : B].conjugate;
  return !routine->conjugates ? points : is_conjugated ? points + 1 : 0;
}

static const hn_routine_form *find_routine(const hn_recognised *found) {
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

hn_recognised hn_recognise(hn_routine routine, const hn_problem *problem) {
  hn_recognised found = {.problem = problem,
                         .window = routine == hn_plan_convolution ? &problem->convolution
                                                                  : problem->window,
                         .inner_batch = hn_max(problem->batch, 1)};
  find_function(&found, routine);
  (found.function >= HN_FN_POTRF ? find_lapack_views : find_views)(&found);
  found.form = find_routine(&found);
  return found;
}
