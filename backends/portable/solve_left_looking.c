// Triangular solves with few columns, for GPUs whose work-groups cannot wait for each other. One
// group solves a whole block for each column, and GEMV or GEMM runs between the blocks. See
// solve_left_looking.cl.
#include "plan/emit.h"
#include "plan/halving.h"

enum { THREADS, ROWS, BLOCK };

static const hn_parameter parameters[] = {
    [THREADS] = {"threads", HN_COMPILED, 256, HN_VALUES(32, 64, 128, 256)},
    [ROWS] = {"rows", HN_COMPILED, 32, HN_VALUES(8, 16, 32)},
    // The largest triangle that is not halved.
    [BLOCK] = {"block", HN_COMPILED, 256, HN_VALUES(64, 128, 256, 512)},
};

static const hn_preset presets[] = {
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "block=512"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), ""},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "rows=16"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "threads=64 rows=8 block=128"},
};

// Of a thread's registers, in bytes.
enum { MOST_IN_FLIGHT = 256 };

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  if (p[THREADS] > p[ROWS] * p[ROWS])
    return "there must be an element of a panel for each thread";
  const int in_flight = p[ROWS] * p[BLOCK] / p[THREADS];
  if (in_flight * hn_size(precision.sum) > MOST_IN_FLIGHT)
    return "too few threads load the rows";
  return hn_exceeded_limit(device, precision.sum, p[THREADS], 1,
                           2 * p[ROWS] * (p[ROWS] + 5) + 4 * p[BLOCK], in_flight + 24);
}

extern const hn_solver hn_solve_left_looking_solver;

static hone_status solve_block(hn_plan *plan, const hn_problem *problem, const int *p) {
  const hn_problem lower = hn_as_lower(problem);
  const hn_operand *b = &lower.c;
  hn_variant variant;
  hn_start_variant(&variant, &hn_solve_left_looking_source, &lower,
                   &hn_solve_left_looking_solver.space, p, p[THREADS]);
  hn_define(&variant, "a_by_rows", !hn_is_by_columns(&lower.a));
  hn_define(&variant, "unit", lower.a.at.unit_diagonal);
  const hn_argument arguments[] = {HN_UINT(b->rows), HN_UINT(b->cols), HN_OPERAND(lower.a),
                                   HN_OPERAND(*b)};
  return hn_emit(plan, &variant, hn_product(b->cols, lower.batch), arguments, HN_COUNT(arguments));
}

// So many systems are few on any device.
enum { FEW = 8 };

static hone_status plan_left_looking(hn_plan *plan, const hn_problem *problem, const int *p) {
  if (!hn_is_dense(&problem->a))
    return hn_fail(HONE_UNSUPPORTED, NULL, "it takes no band, and no packed triangle");
  if (problem->batch > hn_max(FEW, plan->device->profile.cores))
    return hn_fail(HONE_UNSUPPORTED, NULL,
                   "the batch fills the device, and smaller groups suit it");
  HN_TRY(hn_check_tile_strides(&problem->a, p[ROWS], p[ROWS]));
  return hn_solve_by_halves(plan, problem, &(hn_leaves){p[BLOCK], p[BLOCK], solve_block, p});
}

const hn_solver hn_solve_left_looking_solver = {{"left_looking", HN_SOLVE, 1, HN_ON_GPU, parameters,
                                                 HN_COUNT(parameters), presets, HN_COUNT(presets),
                                                 .why_unsupported = why_unsupported},
                                                .plan = plan_left_looking};
