// Triangular solves for CPUs, by halving. The leaves of `strips` take each right-hand side by
// itself (trsv.cl), and those of `panels` take many at once (trsm.cl).
#include "cpu/share.h"
#include "plan/halving.h"

extern const hn_solver hn_cpu_trsv_solver, hn_cpu_trsm_solver;

// `block` is the largest triangle that is not halved.
enum { BLOCK, WIDTH, COLUMNS, STRIP };

static const hn_parameter strips_parameters[] = {
    [BLOCK] = {"block", HN_AT_LAUNCH, 1024, HN_VALUES(128, 256, 512, 1024, 2048, 4096)},
    [WIDTH] = HN_WIDTH_PARAMETER,
    [COLUMNS] = HN_COLUMNS_PARAMETER,
    [STRIP] = HN_STRIP_PARAMETER,
};

static const hn_preset strips_presets[] = {{HN_ON_CPU, HN_FOR(HN_SKINNY), ""}};

static hone_status strips_leaf(hn_plan *plan, const hn_problem *problem, const int *p) {
  const bool adds = hn_is_by_columns(&problem->a);
  const hn_operand a = adds ? problem->a : hn_transpose(problem->a);
  const hn_operand *x = &problem->c;
  hn_variant variant;
  hn_start_cpu_variant(&variant, &hn_cpu_trsv_source, plan, problem, &hn_cpu_trsv_solver.space, p,
                       p[WIDTH]);
  hn_define(&variant, "adds", adds);
  hn_define(&variant, "dots", !adds);
  const hn_argument arguments[] = {HN_LONG(x->rows), HN_LONG(x->cols), HN_OPERAND(a),
                                   HN_OPERAND(*x)};
  return hn_emit(plan, &variant, hn_product(x->cols, problem->batch), arguments,
                 HN_COUNT(arguments));
}

static hone_status plan_strips(hn_plan *plan, const hn_problem *problem, const int *p) {
  return hn_solve_by_halves(plan, problem, &(hn_leaves){p[BLOCK], 32, strips_leaf, p});
}

enum { TILE_VECTORS = BLOCK + 1, TILE_ROWS };

// The register tile is `tile_rows` rows of `tile_vectors` vectors.
static const hn_parameter panels_parameters[] = {
    [BLOCK] = {"block", HN_AT_LAUNCH, 256, HN_VALUES(32, 64, 128, 256, 384, 512)},
    [TILE_VECTORS] = {"tile_vectors", HN_COMPILED, 2, HN_VALUES(1, 2, 3)},
    [TILE_ROWS] = {"tile_rows", HN_COMPILED, 6, HN_VALUES(2, 3, 4, 6, 8)},
};

// For each type and vector unit, only those are supported that fill its registers.
static const hn_preset panels_presets[] = {
    {HN_ON_CPU, HN_FOR_ALL, "tile_rows=8"},
    {HN_ON_CPU, HN_FOR_ALL, "tile_rows=6"},
    {HN_ON_CPU, HN_FOR_ALL, "tile_rows=3 block=128"},
};

static const char *why_panels_unsupported(const int *p, const hn_device *device,
                                          hn_precision precision) {
  return hn_why_tile_unsupported(device, precision.sum, p[TILE_VECTORS], p[TILE_ROWS]);
}

static hone_status panels_leaf(hn_plan *plan, const hn_problem *problem, const int *p) {
  const hn_problem lower = hn_as_lower(problem);
  const hn_operand *b = &lower.c;
  const int64_t panel = (int64_t)p[TILE_VECTORS] * hn_per_vector(plan->device, lower.compute, 1);
  const int64_t panels = hn_product(hn_ceil_div(b->cols, panel), lower.batch);
  const int64_t rows = hn_round_up(b->rows, p[TILE_ROWS]);
  const int64_t elements = hn_round_up(rows * panel + rows * (rows + p[TILE_ROWS]) / 2, 32);
  const int64_t room = hn_scratch_room(plan) / hn_size(lower.compute) / elements;
  const int64_t groups = hn_clamp(room, 1, hn_min(panels, plan->device->profile.cores));
  const int64_t scratch_used = plan->scratch_used;
  const hn_operand scratch = hn_scratch(plan, lower.compute, elements, groups, 1, false);
  plan->scratch_used = scratch_used;

  hn_variant variant;
  hn_start_cpu_variant(&variant, &hn_cpu_trsm_source, plan, &lower, &hn_cpu_trsm_solver.space, p,
                       1);
  const hn_argument arguments[] = {
      HN_UINT(b->rows),  HN_LONG(b->cols),    HN_LONG(panels),
      HN_UINT(groups),   HN_SCRATCH,          HN_LONG(scratch.at.offset),
      HN_LONG(elements), HN_OPERAND(lower.a), HN_OPERAND(*b)};
  return hn_emit(plan, &variant, groups, arguments, HN_COUNT(arguments));
}

// Packing the triangle costs as much as solving for about this many columns.
enum { FEW_COLUMNS = 4 };

static hone_status plan_panels(hn_plan *plan, const hn_problem *problem, const int *p) {
  const hn_layout *at = &problem->a.at;
  const bool dense =
      !hn_is_packed(&problem->a) && at->last_diagonal - at->first_diagonal >= problem->a.rows - 1;
  if (dense && problem->c.cols > FEW_COLUMNS)
    return hn_solve_by_halves(plan, problem, &(hn_leaves){p[BLOCK], 32, panels_leaf, p});
  int values[HN_COUNT(strips_parameters)];
  for (int i = 0; i < HN_COUNT(values); i++)
    values[i] = strips_parameters[i].fallback;
  return plan_strips(plan, problem, values);
}

const hn_solver hn_cpu_trsv_solver = {
    {"strips", HN_SOLVE, 2, HN_ON_CPU, strips_parameters, HN_COUNT(strips_parameters),
     strips_presets, HN_COUNT(strips_presets), .why_unsupported = hn_why_strips_unsupported},
    .plan = plan_strips};

const hn_solver hn_cpu_trsm_solver = {
    {"panels", HN_SOLVE, 2, HN_ON_CPU, panels_parameters, HN_COUNT(panels_parameters),
     panels_presets, HN_COUNT(panels_presets), .why_unsupported = why_panels_unsupported},
    .plan = plan_panels};
