// Cholesky, LU and QR on any device. See parts/panel.cl.
#include "lapack/panels.h"
#include "plan/cooperation.h"
#include "plan/emit.h"
#include "runtime/counters.h"

// The parameters, and then what follows from them for a problem. The kernels explain those.
enum { THREADS, WIDTH, BLOCK, ROWS, STAYS, HAS_PARTS, MEET, SETTINGS };

enum { NARROW = 8 };

static const hn_parameter parameters[] = {
    [THREADS] = {"threads", HN_COMPILED, 128, HN_VALUES(1, 16, 32, 64, 128, 256)},
    [WIDTH] = {"width", HN_COMPILED, 16, HN_VALUES(1, 4, 8, 16, 32, 64)},
    [BLOCK] = {"block", HN_AT_LAUNCH, 256, HN_VALUES(64, 128, 256, 512, 1024, 2048)},
};

// Wide types and small devices go down these lists until the kernel fits.
static const hn_preset potrf_presets[] = {
    {HN_ON_GPU, HN_FOR_ALL, "width=64 block=1024"},
    {HN_ON_GPU, HN_FOR_ALL, "threads=64 width=32 block=1024"},
    {HN_ON_GPU, HN_FOR_ALL, "threads=32 width=16"},
    {HN_ON_ANY, HN_FOR_ALL, "threads=1 width=1"},
};

static const hn_preset getrf_presets[] = {
    {HN_ON_GPU, HN_FOR(HN_LARGE), "width=64 block=512"},
    {HN_ON_GPU, HN_FOR_ALL, "width=32 block=512"},
    {HN_ON_GPU, HN_FOR_ALL, "threads=64 width=32 block=512"},
    {HN_ON_GPU, HN_FOR_ALL, "block=512"},
    {HN_ON_GPU, HN_FOR_ALL, "threads=32 width=8"},
    {HN_ON_ANY, HN_FOR_ALL, "threads=1 width=1"},
};

static const hn_preset geqrf_presets[] = {
    {HN_ON_GPU, HN_FOR(HN_LARGE), "threads=256 width=32"},
    {HN_ON_GPU, HN_FOR_ALL, "width=32"},
    {HN_ON_GPU, HN_FOR_ALL, "threads=64 width=32"},
    {HN_ON_GPU, HN_FOR_ALL, ""},
    {HN_ON_GPU, HN_FOR_ALL, "threads=32 width=8 block=128"},
    {HN_ON_ANY, HN_FOR_ALL, "threads=1 width=1 block=64"},
};

static const char *why_beyond(const int *p, const hn_device *device, hn_precision precision,
                              int local_each, int held) {
  if (p[WIDTH] > p[THREADS])
    return "there must be a thread for each column";
  return hn_exceeded_limit(device, precision.sum, p[THREADS], 1,
                           (int64_t)p[THREADS] * local_each + p[WIDTH], held);
}

static const char *why_no_potrf(const int *p, const hn_device *device, hn_precision precision) {
  return why_beyond(p, device, precision, (int)hn_min(p[WIDTH], 16) + 5, p[WIDTH] + 8);
}

// The tile, QR's two vectors, two shared rows, and the room for reductions.
static const char *why_no_tile(const int *p, const hn_device *device, hn_precision precision) {
  const int vectors = 2 * (int)hn_ceil_div(p[WIDTH], NARROW);
  return why_beyond(p, device, precision, p[WIDTH] + vectors + 5, p[WIDTH] + 16);
}

// parts/panel.cl declares it too, and explains it.
typedef struct panel_grid {
  cl_long batch, mailbox;
  cl_uint rows, cols, first, team, parts, part_rows, first_stage, end_stage, first_index, padding;
} panel_grid;

static int power_of_two_from(int64_t least, int most) {
  return most < NARROW ? most : (int)hn_power_of_two_from(hn_clamp(least, NARROW, most));
}

// A batch that fills the device repays a kernel that is no wider than its matrices.
static int fitted_width(const hn_plan *plan, const hn_problem *problem, const int *p) {
  return problem->batch > plan->device->profile.cores ? power_of_two_from(problem->c.cols, p[WIDTH])
                                                      : p[WIDTH];
}

static panel_grid one_part(const hn_problem *panel, int64_t first, const int *s) {
  return (panel_grid){.batch = panel->batch,
                      .rows = (cl_uint)panel->c.rows,
                      .cols = (cl_uint)panel->c.cols,
                      .first = (cl_uint)first,
                      .team =
                          (cl_uint)power_of_two_from(hn_max(panel->c.rows, s[WIDTH]), s[THREADS]),
                      .parts = 1,
                      .end_stage = (cl_uint)panel->c.cols + 1,
                      .first_index = panel->counts_from_one};
}

static int64_t count_groups(const panel_grid *grid, const int *s) {
  return hn_ceil_div(grid->batch, s[THREADS] / grid->team) * grid->parts;
}

static void start_variant(hn_variant *variant, const hn_source *source, const hn_problem *panel,
                          const int *s) {
  hn_variant_init(variant, source, panel->compute, s[THREADS]);
  hn_define(variant, "width", s[WIDTH]);
}

static hone_status potrf_panel(hn_plan *plan, const hn_problem *panel, int64_t first,
                               const int *s) {
  panel_grid grid = one_part(panel, first, s);
  if (grid.rows > grid.team) {
    grid.part_rows = grid.team - s[WIDTH];
    grid.parts = (cl_uint)hn_ceil_div(grid.rows - s[WIDTH], grid.part_rows);
  }
  hn_variant variant;
  start_variant(&variant, &hn_potrf_panel_source, panel, s);
  hn_define(&variant, "cooperate", s[MEET]);
  const hn_argument arguments[] = {HN_VALUE(grid), HN_OPERAND(panel->c), HN_OPERAND(panel->info),
                                   HN_VALUE(plan->counters)};
  HN_TRY(
      hn_emit(plan, &variant, count_groups(&grid, s), arguments, HN_COUNT(arguments) - !s[MEET]));
  if (grid.parts == 1 || s[MEET])
    return HONE_SUCCESS;
  hn_problem triangle = *panel;
  triangle.c = hn_block(panel->c, 0, 0, grid.cols, grid.cols);
  return potrf_panel(plan, &triangle, first, s);
}

static hone_status plan_potrf(hn_plan *plan, const hn_problem *problem, const int *p) {
  const int s[SETTINGS] = {[THREADS] = p[THREADS],
                           [WIDTH] = fitted_width(plan, problem, p),
                           [MEET] = problem->c.rows > p[THREADS] && problem->batch <= HN_COUNTERS &&
                                    hn_may_cooperate(plan)};
  const hn_panels panels = {s[WIDTH], p[BLOCK], potrf_panel, s, s[THREADS] > s[WIDTH]};
  return hn_potrf_by_panels(plan, problem, &panels);
}

static hone_status emit_stages(hn_plan *plan, const hn_problem *panel, const panel_grid *grid,
                               const int *s) {
  const bool is_lu = panel->family == HN_GETRF;
  hn_variant variant;
  start_variant(&variant, is_lu ? &hn_getrf_panel_source : &hn_geqrf_panel_source, panel, s);
  hn_define(&variant, "rows", s[ROWS]);
  hn_define(&variant, "stays", s[STAYS]);
  hn_define(&variant, "has_parts", s[HAS_PARTS]);
  hn_define(&variant, "meet", s[MEET]);
  hn_argument arguments[9] = {HN_VALUE(*grid), HN_OPERAND(panel->c), HN_OPERAND(panel->b),
                              HN_OPERAND(panel->info)};
  int count = is_lu ? 7 : 5;
  arguments[count++] = (hn_argument)HN_SCRATCH;
  if (s[MEET])
    arguments[count++] = (hn_argument)HN_VALUE(plan->counters);
  return hn_emit(plan, &variant, count_groups(grid, s), arguments, count);
}

// Parts that meet must all run at once.
static int64_t most_parts(const hn_plan *plan, const hn_problem *problem) {
  return hn_max(1, plan->device->profile.cores / problem->batch);
}

// For one matrix: see parts/mailbox.cl.
static int64_t mailbox_size(int64_t parts, int width, bool meet) {
  return (parts + 1) * (meet ? width : 2) * (width + 2);
}

// Parts that cannot meet within a launch take one for each stage.
static hone_status tiled_panel(hn_plan *plan, const hn_problem *panel, int64_t first,
                               const int *s) {
  panel_grid grid = one_part(panel, first, s);
  if (s[HAS_PARTS] || s[ROWS] > 1)
    grid.team = (cl_uint)s[THREADS];
  const int64_t height = (int64_t)grid.team * s[ROWS];
  grid.part_rows = (cl_uint)hn_round_up(hn_ceil_div(grid.rows, most_parts(plan, panel)), height);
  grid.parts = (cl_uint)hn_ceil_div(grid.rows, grid.part_rows);
  if (s[HAS_PARTS]) {
    const int64_t scratch_used = plan->scratch_used;
    const int64_t size = mailbox_size(grid.parts, s[WIDTH], s[MEET]);
    grid.mailbox = hn_scratch(plan, panel->compute, size, 1, panel->batch, false).at.offset;
    plan->scratch_used = scratch_used;
  }
  if (grid.parts == 1 || s[MEET])
    return emit_stages(plan, panel, &grid, s);
  for (grid.end_stage = 1; grid.first_stage <= grid.cols; grid.first_stage = grid.end_stage++)
    HN_TRY(emit_stages(plan, panel, &grid, s));
  return HONE_SUCCESS;
}

// A panel that is too high to stay in local memory gets narrow tiles, with more rows.
static hone_status plan_tiled(hn_plan *plan, const hn_problem *problem, const int *p) {
  const int64_t rows = problem->c.rows;
  const int64_t parts = most_parts(plan, problem);
  int s[SETTINGS] = {[THREADS] = p[THREADS], [WIDTH] = fitted_width(plan, problem, p), [ROWS] = 1};
  if (rows > p[THREADS] * parts) {
    s[WIDTH] = (int)hn_min(p[WIDTH], NARROW);
    s[ROWS] = p[WIDTH] / s[WIDTH];
  }
  const int64_t tiles = hn_ceil_div(rows, (int64_t)s[THREADS] * s[ROWS]);
  const int64_t mailbox = mailbox_size(hn_min(tiles, parts), s[WIDTH], true) * problem->batch;
  s[STAYS] = tiles <= parts;
  s[HAS_PARTS] = tiles > 1 && parts > 1;
  s[MEET] = s[HAS_PARTS] && problem->batch <= HN_COUNTERS &&
            hn_bytes_of(problem->compute, mailbox) <= hn_scratch_room(plan) && hn_may_meet(plan);
  const hn_panels panels = {s[WIDTH], p[BLOCK], tiled_panel, s, false};
  return (problem->family == HN_GETRF ? hn_getrf_by_panels : hn_geqrf_by_panels)(plan, problem,
                                                                                 &panels);
}

// Where each column takes a launch, that loads and stores the whole tile, so a large one costs more
// than the products that it spares.
static bool reshape(const hn_device *device, const hn_problem *problem, int *p) {
  enum { MOST_THREADS = 128, WIDEST = 32 };
  const bool has_parts =
      problem->c.rows > p[THREADS] && 2 * problem->batch <= device->profile.cores;
  if (device->profile.quirks.groups_cooperate || !has_parts)
    return false;
  p[THREADS] = (int)hn_min(p[THREADS], MOST_THREADS);
  p[WIDTH] = (int)hn_min(p[WIDTH], WIDEST);
  return true;
}

const hn_solver hn_potrf_solver = {{"tiled", HN_POTRF, 1, HN_ON_GPU, parameters,
                                    HN_COUNT(parameters), potrf_presets, HN_COUNT(potrf_presets),
                                    .why_unsupported = why_no_potrf},
                                   .plan = plan_potrf};

const hn_solver hn_getrf_solver = {{"tiled", HN_GETRF, 1, HN_ON_GPU, parameters,
                                    HN_COUNT(parameters), getrf_presets, HN_COUNT(getrf_presets),
                                    .why_unsupported = why_no_tile},
                                   .plan = plan_tiled,
                                   .reshape = reshape};

const hn_solver hn_geqrf_solver = {{"tiled", HN_GEQRF, 1, HN_ON_GPU, parameters,
                                    HN_COUNT(parameters), geqrf_presets, HN_COUNT(geqrf_presets),
                                    .why_unsupported = why_no_tile},
                                   .plan = plan_tiled,
                                   .reshape = reshape};
