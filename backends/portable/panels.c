// Cholesky, LU and QR on any device. See parts/panel.cl.
#include "lapack/panels.h"
#include "plan/cooperation.h"
#include "plan/emit.h"
#include "runtime/counters.h"

enum { THREADS, WIDTH, BLOCK };

static const hn_parameter parameters[] = {
    [THREADS] = {"threads", HN_COMPILED, 128, HN_VALUES(1, 16, 32, 64, 128, 256)},
    [WIDTH] = {"width", HN_COMPILED, 16, HN_VALUES(1, 4, 8, 16, 32, 64)},
    [BLOCK] = {"block", HN_AT_LAUNCH, 256, HN_VALUES(64, 128, 256, 512, 1024, 2048)},
};

// Wide types and small devices go down these lists until the tile fits.
static const hn_preset potrf_presets[] = {
    {HN_ON_GPU, HN_FOR(HN_LARGE), "threads=64 width=64 block=1024"},
    {HN_ON_GPU, HN_FOR_ALL, "threads=64 width=32 block=1024"},
    {HN_ON_GPU, HN_FOR_ALL, "threads=32 width=16"},
    {HN_ON_ANY, HN_FOR_ALL, "threads=1 width=1"},
};

static const hn_preset getrf_presets[] = {
    {HN_ON_GPU, HN_FOR(HN_LARGE), "threads=256 width=32 block=512"},
    {HN_ON_GPU, HN_FOR(HN_LARGE), "threads=256 block=512"},
    {HN_ON_GPU, HN_FOR(HN_BATCHED), "width=32"},
    {HN_ON_GPU, HN_FOR_ALL, "block=512"},
    {HN_ON_GPU, HN_FOR_ALL, "threads=32 width=8"},
    {HN_ON_ANY, HN_FOR_ALL, "threads=1 width=1"},
};

static const hn_preset geqrf_presets[] = {
    {HN_ON_GPU, HN_FOR(HN_LARGE), "threads=256 width=32"},
    {HN_ON_GPU, HN_FOR(HN_LARGE), "threads=256"},
    {HN_ON_GPU, HN_FOR(HN_BATCHED), "width=32"},
    {HN_ON_GPU, HN_FOR_ALL, ""},
    {HN_ON_GPU, HN_FOR_ALL, "threads=32 width=8 block=128"},
    {HN_ON_ANY, HN_FOR_ALL, "threads=1 width=1 block=64"},
};

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  if (p[WIDTH] > p[THREADS])
    return "there must be a thread for each column";
  // The tiles, and two places for each thread in a reduction.
  return hn_exceeded_limit(device, precision.sum, p[THREADS], 1,
                           (int64_t)p[THREADS] * (p[WIDTH] + 5), 16);
}

// parts/panel.cl declares it too, and explains it.
typedef struct panel_grid {
  cl_long batch, mailbox;
  cl_uint rows, cols, first, team, across, parts, part_rows, first_stage, end_stage, first_index;
} panel_grid;

static cl_uint power_of_two_from(int64_t least) {
  cl_uint power = 1;
  while (power < least)
    power *= 2;
  return power;
}

static int64_t most_parts(const hn_plan *plan, const hn_problem *problem) {
  return hn_max(1, plan->device->profile.cores / problem->batch);
}

// Going over two tiles takes less time than hearing from another work-group.
static panel_grid lay_out(const hn_plan *plan, const hn_problem *panel, int64_t first,
                          const int *p) {
  const int64_t rows = panel->c.rows;
  const cl_uint team = power_of_two_from(hn_min(rows, p[THREADS]));
  const int64_t tiles = hn_ceil_div(rows, team);
  const int64_t tiles_each = tiles <= 2 ? tiles : hn_ceil_div(tiles, most_parts(plan, panel));
  return (panel_grid){.batch = panel->batch,
                      .rows = (cl_uint)rows,
                      .cols = (cl_uint)panel->c.cols,
                      .first = (cl_uint)first,
                      .team = team,
                      .across = power_of_two_from(panel->c.cols),
                      .parts = (cl_uint)hn_ceil_div(tiles, tiles_each),
                      .part_rows = (cl_uint)(tiles_each * team),
                      .end_stage = (cl_uint)panel->c.cols + 1,
                      .first_index = panel->counts_from_one};
}

static int64_t count_groups(const panel_grid *grid, const int *p) {
  return hn_ceil_div(grid->batch, p[THREADS] / grid->team) * grid->parts;
}

static void start_variant(hn_variant *variant, const hn_source *source, const hn_problem *panel,
                          const int *p) {
  hn_variant_init(variant, source, panel->compute, p[THREADS]);
  hn_define(variant, "width", p[WIDTH]);
}

static hone_status potrf_panel(hn_plan *plan, const hn_problem *panel, int64_t first,
                               const int *p) {
  const panel_grid grid = lay_out(plan, panel, first, p);
  hn_variant variant;
  start_variant(&variant, &hn_potrf_panel_source, panel, p);
  const hn_argument arguments[] = {HN_VALUE(grid), HN_OPERAND(panel->c), HN_OPERAND(panel->info)};
  return hn_emit(plan, &variant, count_groups(&grid, p), arguments, HN_COUNT(arguments));
}

static hone_status emit_stages(hn_plan *plan, const hn_problem *panel, const panel_grid *grid,
                               const int *p) {
  const bool is_lu = panel->family == HN_GETRF;
  hn_variant variant;
  start_variant(&variant, is_lu ? &hn_getrf_panel_source : &hn_geqrf_panel_source, panel, p);
  hn_define(&variant, "cooperate", plan->counters != NULL);
  hn_argument arguments[9] = {HN_VALUE(*grid), HN_OPERAND(panel->c), HN_OPERAND(panel->b),
                              HN_OPERAND(panel->info)};
  int count = is_lu ? 7 : 5;
  arguments[count++] = (hn_argument)HN_SCRATCH;
  if (plan->counters)
    arguments[count++] = (hn_argument)HN_VALUE(plan->counters);
  return hn_emit(plan, &variant, count_groups(grid, p), arguments, count);
}

// Parts that cannot meet within a launch take one for each stage.
static hone_status high_panel(hn_plan *plan, const hn_problem *panel, int64_t first, const int *p) {
  panel_grid grid = lay_out(plan, panel, first, p);
  if (grid.parts == 1)
    return emit_stages(plan, panel, &grid, p);
  const int64_t scratch_used = plan->scratch_used;
  grid.mailbox = hn_scratch(plan, panel->compute, grid.cols + 2, 2 * ((int64_t)grid.parts + 1),
                            panel->batch, false)
                     .at.offset;
  plan->scratch_used = scratch_used;
  if (panel->batch <= HN_COUNTERS && hn_may_meet(plan))
    return emit_stages(plan, panel, &grid, p);
  for (grid.end_stage = 1; grid.first_stage <= grid.cols; grid.first_stage = grid.end_stage++)
    HN_TRY(emit_stages(plan, panel, &grid, p));
  return HONE_SUCCESS;
}

static hone_status plan_potrf(hn_plan *plan, const hn_problem *problem, const int *p) {
  return hn_potrf_by_panels(plan, problem, &(hn_panels){p[WIDTH], p[BLOCK], potrf_panel, p});
}

// A panel that cannot stay in local memory is read in every stage, so it had better be narrow.
static hone_status plan_high(hn_plan *plan, const hn_problem *problem, const int *p) {
  enum { NARROW = 8 };
  const bool is_resident = problem->c.rows <= p[THREADS] * hn_max(2, most_parts(plan, problem));
  const hn_panels panels = {is_resident ? p[WIDTH] : hn_min(p[WIDTH], NARROW), p[BLOCK], high_panel,
                            p};
  return (problem->family == HN_GETRF ? hn_getrf_by_panels : hn_geqrf_by_panels)(plan, problem,
                                                                                 &panels);
}

const hn_solver hn_potrf_solver = {{"tiled", HN_POTRF, 1, HN_ON_GPU, parameters,
                                    HN_COUNT(parameters), potrf_presets, HN_COUNT(potrf_presets),
                                    .why_unsupported = why_unsupported},
                                   .plan = plan_potrf};

const hn_solver hn_getrf_solver = {{"tiled", HN_GETRF, 1, HN_ON_GPU, parameters,
                                    HN_COUNT(parameters), getrf_presets, HN_COUNT(getrf_presets),
                                    .why_unsupported = why_unsupported},
                                   .plan = plan_high};

const hn_solver hn_geqrf_solver = {{"tiled", HN_GEQRF, 1, HN_ON_GPU, parameters,
                                    HN_COUNT(parameters), geqrf_presets, HN_COUNT(geqrf_presets),
                                    .why_unsupported = why_unsupported},
                                   .plan = plan_high};
