// Weights of 16 bits times float activations, on matrix units that take only the former. Each
// column of floats is split into three planes of the weights' type. One product takes them all.
// It adds the three sums of a result if its solver can, and else a last kernel does. See
// split_columns.cl and join_planes.cl.
#include "plan/gemm.h"
#include "plan/routines.h"

enum { LAUNCHES, SIDE_BY_SIDE };

static const hn_parameter parameters[] = {
    // A product that would gain less than the time of so many launches is declined. 0 takes any.
    [LAUNCHES] = {"launches", HN_AT_LAUNCH, 3, HN_VALUES(0, 3)},
    // Up to so many columns, the planes have sums of their own, and share one pass over the
    // weights.
    [SIDE_BY_SIDE] = {"side_by_side", HN_AT_LAUNCH, 384, HN_VALUES(0, 384)},
};

static const hn_preset presets[] = {{HN_ON_GPU, HN_FOR_ALL, "launches=3"}};

enum { PLANES = 3, ELEMENTS_A_THREAD = 8 };

// The share of their peak that the units reach, and the bytes that pass through memory for a
// result.
static const double efficiency = 0.7, result_traffic = 28;

static hone_type plane_type(hn_precision precision) {
  return precision.a == HONE_F32 ? precision.b : precision.a;
}

static double plane_rate(const hn_device *device, hone_type type) {
  return efficiency * device->profile.matrix_rate[type == HONE_BF16 ? HN_BF16 : HN_FP16] / PLANES;
}

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  (void)p;
  const hone_type type = plane_type(precision);
  if (precision.sum != HONE_F32 || (precision.a != HONE_F32 && precision.b != HONE_F32) ||
      (type != HONE_F16 && type != HONE_BF16))
    return "it takes half or bfloat16 by single";
  if (hn_is_disabled(device, "planes"))
    return "HONE_DISABLE turns it off";
  return plane_rate(device, type) > device->profile.rate[HN_FP32]
             ? NULL
             : "three products on the matrix units are no faster than one without them";
}

typedef struct planes {
  hn_operand columns, sums; // a plane's columns follow those of the one before
  hn_operand notes;         // for each column, its exponent and the least sum that can be trusted
} planes;

static hone_status add_splitting(hn_plan *plan, const hn_problem *problem, const void *detail,
                                 int group_size) {
  const planes *p = detail;
  const hn_problem types = {.compute = HONE_F32, .a = problem->b, .c = p->columns};
  hn_variant variant;
  hn_start_variant(&variant, &hn_split_columns_source, &types, NULL, NULL, group_size);
  const hn_argument arguments[] = {HN_LONG(problem->b.rows), HN_UINT(problem->b.cols),
                                   HN_OPERAND(problem->b), HN_OPERAND(p->columns),
                                   HN_OPERAND(p->notes)};
  return hn_emit(plan, &variant, hn_product(problem->b.cols, problem->batch), arguments,
                 HN_COUNT(arguments));
}

static hone_status add_joining(hn_plan *plan, const hn_problem *problem, const void *detail,
                               int group_size) {
  const planes *p = detail;
  const hn_operand *c = &problem->c;
  const bool by_rows = !hn_is_by_columns(&p->sums);
  const int64_t stretches =
      hn_ceil_div(by_rows ? c->cols : c->rows, (int64_t)group_size * ELEMENTS_A_THREAD);
  const hn_problem joined = hn_with_generic_epilogue(*problem);
  hn_variant variant;
  hn_start_variant(&variant, &hn_join_planes_source, &joined, NULL, NULL, group_size);
  hn_define(&variant, "plane_type", p->columns.type);
  hn_define(&variant, "sums", (int)(p->sums.cols / c->cols));
  hn_define(&variant, "work", ELEMENTS_A_THREAD);
  const hn_argument arguments[] = {HN_LONG(c->rows),
                                   HN_LONG(c->cols),
                                   HN_LONG(problem->a.cols),
                                   HN_UINT(by_rows),
                                   HN_UINT(stretches),
                                   HN_NUMBER(HONE_F32, problem->alpha),
                                   HN_NUMBER(HONE_F32, problem->beta),
                                   HN_OPERAND(problem->a),
                                   HN_OPERAND(problem->b),
                                   HN_OPERAND(*c),
                                   HN_OPERAND(p->sums),
                                   HN_OPERAND(p->notes)};
  const int64_t lines = hn_product(by_rows ? c->rows : c->cols, problem->batch);
  return hn_emit_with_extras(plan, &joined, &variant, hn_product(stretches, lines), arguments,
                             HN_COUNT(arguments));
}

static hone_status multiply(hn_plan *plan, const hn_problem *problem, int64_t first, int64_t count,
                            int sums) {
  const hn_problem part = hn_product_columns(problem, first, count);
  const hone_type type = plane_type(hn_problem_shape(problem).precision);
  const hn_operand wide = hn_block(part.c, 0, 0, part.c.rows, sums * count);
  planes p;
  p.columns =
      hn_scratch(plan, type, hn_round_up(part.b.rows, 64), PLANES * count, part.batch, false);
  p.columns.rows = part.b.rows;
  p.sums = hn_scratch_like(plan, &part, &wide, HONE_F32);
  if (sums == 1 && !hn_is_by_columns(&p.sums))
    return HONE_UNSUPPORTED;
  p.notes = hn_scratch(plan, HONE_F32, 2, count, part.batch, false);
  HN_TRY(hn_add_helper_of(plan, &part, &p, add_splitting, 256));
  const hn_problem product = {.family = HN_GEMM,
                              .compute = HONE_F32,
                              .batch = part.batch,
                              .alpha = HN_ONE,
                              .a = part.a,
                              .b = hn_block(p.columns, 0, 0, part.b.rows, sums * count),
                              .c = p.sums,
                              .needs_matrix_units = true,
                              .plane_gap = sums == 1 ? count : 0};
  const hn_problem turned = hn_is_by_columns(&p.sums) ? product : hn_transposed_product(&product);
  HN_TRY(hn_choose_if_best_takes(plan, &turned));
  return hn_add_helper_of(plan, &part, &p, add_joining, 256);
}

static hone_status multiply_in_turn(hn_plan *plan, const hn_problem *problem, int64_t first,
                                    int64_t count) {
  return multiply(plan, problem, first, count, 1);
}

static hone_status multiply_side_by_side(hn_plan *plan, const hn_problem *problem, int64_t first,
                                         int64_t count) {
  return multiply(plan, problem, first, count, PLANES);
}

// Leaves the plan as it was if the solver declines.
static hone_status in_pieces(hn_plan *plan, const hn_problem *problem, int sums) {
  const hn_plan_mark before = hn_mark_plan(plan);
  // In floats. The planes take half as many bytes each, and the product needs some room of its own.
  const int64_t column = sums * (problem->c.rows + 8) + 2 * (problem->b.rows + 64);
  const hone_status status = hn_in_pieces(plan, problem, problem->c.cols, column, HONE_F32,
                                          sums == 1 ? multiply_in_turn : multiply_side_by_side);
  if (status != HONE_SUCCESS)
    hn_rewind_plan(plan, &before);
  return status;
}

static bool pays(const hn_device *device, const hn_problem *problem, int launches) {
  const hn_profile *profile = &device->profile;
  const hn_shape shape = hn_problem_shape(problem);
  const double work = (double)hn_multiplications(&shape);
  return work / profile->rate[HN_FP32] >
         work / plane_rate(device, plane_type(shape.precision)) +
             launches * profile->launch_seconds +
             work / (double)shape.k * result_traffic / profile->bandwidth;
}

static hone_status plan_planes(hn_plan *plan, const hn_problem *given, const int *p) {
  // Its pin is that of single precision, and so meets other products too.
  const char *reason = why_unsupported(p, plan->device, hn_problem_shape(given).precision);
  if (reason)
    return hn_fail(HONE_UNSUPPORTED, NULL, "%s", reason);
  if (hn_form_of_a(given) != HN_FORM_GENERAL || !hn_is_general(&given->c) || given->items)
    return hn_fail(HONE_UNSUPPORTED, NULL, "it takes only general matrices, and no list");
  if (p[LAUNCHES] && !pays(plan->device, given, p[LAUNCHES]))
    return hn_fail(HONE_UNSUPPORTED, NULL, "the product is too small to repay its launches");
  const hn_problem problem = given->b.type == HONE_F32 ? *given : hn_transposed_product(given);
  const hone_status status =
      problem.c.cols > p[SIDE_BY_SIDE] ? in_pieces(plan, &problem, 1) : HONE_UNSUPPORTED;
  return status == HONE_UNSUPPORTED ? in_pieces(plan, &problem, PLANES) : status;
}

const hn_solver hn_gemm_planes_solver = {{"planes", HN_GEMM, 1, HN_ON_GPU, parameters,
                                          HN_COUNT(parameters), presets, HN_COUNT(presets),
                                          .why_unsupported = why_unsupported},
                                         .plan = plan_planes,
                                         .takes = HN_CODED_FACTORS};
