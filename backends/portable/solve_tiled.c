// Triangular solves for GPUs. See solve_tiled.cl.
//
// A strip of columns is a stack of tiles, each of which needs those above. If there are many
// strips, one work-group goes down each. Otherwise every tile has a group: all in one launch where
// groups can cooperate, and elsewhere in a launch for each row of tiles. There,
// solve_left_looking.c takes a dense triangle with one or two columns, in fewer launches.
#include "plan/cooperation.h"
#include "plan/emit.h"
#include "plan/halving.h"
#include "plan/routines.h"
#include "plan/split.h"

enum { ROWS, COLUMNS, PANEL, WORK_M, WORK_N, LOADERS, BLOCK, FILL };

static const hn_parameter parameters[] = {
    [ROWS] = {"rows", HN_COMPILED, 64, HN_VALUES(8, 16, 32, 64, 128, 256)},
    [COLUMNS] = {"columns", HN_COMPILED, 16, HN_VALUES(1, 2, 4, 8, 16, 32, 64, 128)},
    [PANEL] = {"panel", HN_COMPILED, 16, HN_VALUES(4, 8, 16, 32)},
    [WORK_M] = {"work_m", HN_COMPILED, 4, HN_VALUES(1, 2, 4, 8)},
    [WORK_N] = {"work_n", HN_COMPILED, 4, HN_VALUES(1, 2, 4, 8)},
    // Threads that load A, for each that holds a part of the tile.
    [LOADERS] = {"loaders", HN_COMPILED, 1, HN_VALUES(1, 2, 4, 8)},
    // The largest triangle that is not halved, if each core has a strip.
    [BLOCK] = {"block", HN_AT_LAUNCH, 512, HN_VALUES(32, 64, 128, 256, 512, 1024)},
    // Tiles get a work-group each, unless there are nearly this many strips for a compute unit.
    [FILL] = {"fill", HN_AT_LAUNCH, 1, HN_VALUES(0, 1, 2, 4, 8)},
};

static const hn_preset presets[] = {
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "rows=128 columns=1 panel=32 work_m=1 work_n=1"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "columns=1 panel=32 work_m=1 work_n=1 loaders=2"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "columns=1 work_m=1 work_n=1 loaders=2"},
    {HN_ON_GPU, HN_FOR(HN_FLAT), "columns=32"},
    {HN_ON_GPU, HN_FOR(HN_MEDIUM), "rows=128 columns=8 panel=32 work_m=2 work_n=2"},
    {HN_ON_GPU, HN_FOR(HN_LARGE), "rows=128 columns=32 panel=32"},
    {HN_ON_GPU, HN_FOR_ALL, "work_n=2"},
    {HN_ON_GPU, HN_FOR_ALL, "rows=16 columns=8 panel=8 work_m=2 work_n=2 block=64"},
};

static int group_size(const int *p) {
  return p[ROWS] / p[WORK_M] * (p[COLUMNS] / p[WORK_N]) * p[LOADERS];
}

// Then the kernel has a thread for each row: see parts/solve_vector.cl.
static bool is_for_vector(const int *p) {
  return p[COLUMNS] == 1 && p[WORK_M] == 1;
}

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  if (p[PANEL] > p[ROWS] || p[ROWS] > p[BLOCK])
    return "panel, rows and block must not shrink in that order";
  if (p[WORK_M] > p[PANEL] || p[WORK_N] > p[COLUMNS])
    return "a thread's work exceeds the panel";
  const int threads = group_size(p);
  if (threads < 2 || threads < p[COLUMNS] || threads > p[ROWS] * p[PANEL])
    return "there must be a thread for each column, two at least, and an element of A for each";
  const int products = p[PANEL] * ((is_for_vector(p) ? 0 : p[PANEL] / 2) + p[WORK_M] * p[WORK_N]);
  if (products * (hn_is_complex(precision.sum) ? 4 : 1) > 2048)
    return "the unrolled loops are too long";
  const int in_flight = (p[ROWS] + p[COLUMNS]) * p[PANEL] / threads;
  if (in_flight > 48)
    return "too few threads load the panels";
  return hn_exceeded_limit(device, precision.sum, threads, 1,
                           p[PANEL] * (p[ROWS] + p[COLUMNS] + 8) + 2 * p[ROWS],
                           p[WORK_M] * p[WORK_N] + p[PANEL] + in_flight + 8);
}

static int64_t count_strips(const hn_problem *problem, const int *p) {
  return hn_product(hn_ceil_div(problem->c.cols, p[COLUMNS]), problem->batch);
}

// The kernel's arguments of the same names.
typedef struct pass {
  int64_t given, wanted, height;
  const hn_operand *mailbox; // or NULL
} pass;

enum { CHAIN_ARGUMENTS = 3 };

extern const hn_solver hn_solve_tiled_solver, hn_solve_left_looking_solver;

static hone_status emit(hn_plan *plan, const hn_problem *lower, const int *p, pass part) {
  const hn_operand *b = &lower->c;
  const int64_t strips = count_strips(lower, p);
  hn_variant variant;
  hn_start_variant(&variant, &hn_solve_tiled_source, lower, &hn_solve_tiled_solver.space, p,
                   group_size(p));
  hn_define(&variant, "a_by_rows", !hn_is_by_columns(&lower->a));
  hn_define(&variant, "b_by_rows", b->cols > 1 && !hn_is_by_columns(b));
  hn_define(&variant, "packed", hn_is_packed(&lower->a));
  hn_define(&variant, "unit", lower->a.at.unit_diagonal);
  hn_define(&variant, "chained", part.mailbox != NULL);
  const hn_argument arguments[] = {HN_LONG(b->rows),
                                   HN_LONG(b->cols),
                                   HN_LONG(part.given),
                                   HN_LONG(part.wanted),
                                   HN_LONG(part.height),
                                   HN_UINT(strips),
                                   HN_OPERAND(lower->a),
                                   HN_OPERAND(*b),
                                   HN_SCRATCH,
                                   HN_LONG(part.mailbox ? part.mailbox->at.offset : 0),
                                   HN_VALUE(plan->counters)};
  return hn_emit(plan, &variant, hn_product(strips, hn_ceil_div(b->rows - part.given, part.height)),
                 arguments, HN_COUNT(arguments) - (part.mailbox ? 0 : CHAIN_ARGUMENTS));
}

static int64_t mailbox_size(const hn_problem *lower, const int *p) {
  return hn_product(hn_round_up(lower->c.rows, p[PANEL]), count_strips(lower, p) * p[COLUMNS]);
}

static hone_status solve_in_chain(hn_plan *plan, const hn_problem *lower, const int *p) {
  const int64_t scratch_used = plan->scratch_used;
  const hn_operand mailbox = hn_scratch(plan, lower->compute, mailbox_size(lower, p), 1, 1, false);
  const hn_problem clearing = {.compute = lower->compute, .batch = 1, .c = mailbox};
  HN_TRY(hn_add_scaling(plan, &clearing, HN_ZERO));
  plan->scratch_used = scratch_used;
  return emit(plan, lower, p, (pass){0, lower->c.rows, p[ROWS], &mailbox});
}

// Each launch takes the last row of tiles from all those that it reaches, and solves the next.
static hone_status solve_in_steps(hn_plan *plan, const hn_problem *lower, const int *p) {
  const int64_t reach = hn_round_up(-lower->a.at.first_diagonal, p[ROWS]);
  for (int64_t top = 0; top < lower->c.rows; top += p[ROWS]) {
    const int64_t given = top > 0 ? p[ROWS] : 0;
    const int64_t rows = given + hn_min(lower->c.rows - top, top > 0 ? reach : p[ROWS]);
    const hn_problem part = hn_diagonal_part(lower, top - given, rows);
    HN_TRY(emit(plan, &part, p, (pass){given, given + p[ROWS], p[ROWS], NULL}));
  }
  return HONE_SUCCESS;
}

// Two tiles, or a narrow band, leave too little to do side by side, and many strips enough.
static bool suits_one_group(const hn_plan *plan, const hn_problem *problem, const int *p) {
  const hn_layout *at = &problem->a.at;
  return problem->c.rows <= 2 * (int64_t)p[ROWS] ||
         at->last_diagonal - at->first_diagonal <= p[ROWS] ||
         4 * count_strips(problem, p) >= 3 * (int64_t)plan->device->profile.cores * p[FILL];
}

static hone_status solve_leaf(hn_plan *plan, const hn_problem *problem, const int *p) {
  const hn_problem lower = hn_as_lower(problem);
  const int64_t m = lower.c.rows;
  if (suits_one_group(plan, &lower, p))
    return emit(plan, &lower, p, (pass){0, m, m, NULL});
  if (mailbox_size(&lower, p) <= hn_scratch_room(plan) / hn_size(lower.compute) &&
      hn_may_cooperate(plan))
    return solve_in_chain(plan, &lower, p);
  return solve_in_steps(plan, &lower, p);
}

// Gives the tile so many rows, with a narrower panel if need be. Says if the device can run that.
static bool set_rows(const hn_device *device, hn_precision precision, int rows, int loaders,
                     int *p) {
  int fitted[HN_COUNT(parameters)];
  memcpy(fitted, p, sizeof fitted);
  fitted[ROWS] = rows;
  fitted[LOADERS] = loaders;
  fitted[BLOCK] = (int)hn_max(p[BLOCK], rows);
  for (fitted[PANEL] = (int)hn_min(p[PANEL], rows); fitted[PANEL] >= 8; fitted[PANEL] /= 2)
    if (!why_unsupported(fitted, device, precision)) {
      memcpy(p, fitted, sizeof fitted);
      return true;
    }
  return false;
}

// Where each row of tiles takes a launch, so many rows take about as long as the launch itself.
enum { ROWS_FOR_A_LAUNCH = 128 };

// For one column. In a batch of small systems a tile is no higher than they are, so that more of
// them run at once.
static bool reshape(const hn_device *device, const hn_problem *problem, int *p) {
  const hn_shape shape = hn_problem_shape(problem);
  const hn_parameter *heights = &parameters[ROWS];
  if (!is_for_vector(p))
    return false;
  if (shape.batch > device->profile.cores) {
    for (int i = 0; heights->values[i] < p[ROWS]; i++)
      if (heights->values[i] >= shape.m)
        return set_rows(device, shape.precision, heights->values[i], 1, p);
    return false;
  }
  const bool goes_in_steps = !device->profile.quirks.groups_cooperate && !hn_is_band(&problem->a);
  return goes_in_steps && p[ROWS] <= ROWS_FOR_A_LAUNCH &&
         set_rows(device, shape.precision, ROWS_FOR_A_LAUNCH, 2, p);
}

enum { TINY_ORDER = 16 };

// A work-group for each would take longer to start than to work.
static bool has_many_tiny_systems(const hn_plan *plan, const hn_problem *problem) {
  return problem->c.rows <= TINY_ORDER && problem->c.cols <= 4 && hn_is_dense(&problem->a) &&
         problem->batch >= hn_lanes(plan->device) / 4;
}

static hone_status add_tiny(hn_plan *plan, const hn_problem *lower, const void *unused,
                            int group_size) {
  (void)unused;
  const hn_operand *b = &lower->c;
  hn_variant variant;
  hn_start_variant(&variant, &hn_solve_tiny_source, lower, NULL, NULL, group_size);
  hn_define(&variant, "order", TINY_ORDER);
  const hn_argument arguments[] = {HN_LONG(lower->batch), HN_UINT(b->rows), HN_UINT(b->cols),
                                   HN_OPERAND(lower->a), HN_OPERAND(*b)};
  return hn_emit(plan, &variant, hn_ceil_div(hn_product(b->cols, lower->batch), group_size),
                 arguments, HN_COUNT(arguments));
}

// The database may hold this solver best by timings with cooperation, on this GPU or on another.
static bool needs_many_launches(hn_plan *plan, const hn_problem *problem, const int *p) {
  return is_for_vector(p) && problem->c.cols <= 2 && !suits_one_group(plan, problem, p) &&
         !hn_may_cooperate(plan);
}

// With few strips, the wait for the diagonal hides the products, so GEMM would not repay a launch.
static hone_status plan_tiled(hn_plan *plan, const hn_problem *problem, const int *p) {
  if (has_many_tiny_systems(plan, problem)) {
    const hn_problem lower = hn_as_lower(problem);
    return hn_add_helper(plan, &lower, NULL, add_tiny);
  }
  if (needs_many_launches(plan, problem, p)) {
    const hone_status status = hn_choose_within(plan, problem, &hn_solve_left_looking_solver.space);
    if (status != HONE_UNSUPPORTED && status != HONE_BUILD_FAILED)
      return status;
  }
  HN_TRY(hn_check_tile_strides(&problem->a, p[ROWS], p[PANEL]));
  HN_TRY(hn_check_tile_strides(&problem->c, p[PANEL], p[COLUMNS]));
  const int64_t units_each = hn_max(1, plan->device->profile.cores / count_strips(problem, p));
  const int64_t largest = hn_min(p[BLOCK] * units_each, HN_LONGEST_CHAIN);
  return hn_solve_by_halves(plan, problem, &(hn_leaves){largest, p[ROWS], solve_leaf, p});
}

const hn_solver hn_solve_tiled_solver = {{"tiled", HN_SOLVE, 1, HN_ON_GPU, parameters,
                                          HN_COUNT(parameters), presets, HN_COUNT(presets),
                                          .why_unsupported = why_unsupported},
                                         .plan = plan_tiled,
                                         .reshape = reshape};
