// Weights times a few columns, on any GPU. See few_lanes.cl.
#include "plan/few.h"

enum { THREADS, LANES, ROWS, WORDS, FILL };

static const hn_parameter parameters[] = {
    [THREADS] = {"threads", HN_AT_LAUNCH, 128, HN_VALUES(1, 8, 32, 64, 128, 256)},
    [LANES] = {"lanes", HN_AT_LAUNCH, 32, HN_VALUES(1, 8, 16, 32, 64, 128, 256)},
    [ROWS] = {"rows", HN_COMPILED, 4, HN_VALUES(1, 2, 4, 8)},
    // A thread takes eight weights of a row at a time for each of these.
    [WORDS] = {"words", HN_COMPILED, 1, HN_VALUES(1, 2, 4)},
    // Teams grow, and then K is split, until each core has this many work-groups.
    [FILL] = {"fill", HN_AT_LAUNCH, 4, HN_VALUES(0, 1, 2, 4, 8)},
};

static const hn_preset presets[] = {
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "rows=4 words=2"},
    {HN_ON_GPU, HN_FOR_ALL, "rows=4"},
    {HN_ON_GPU, HN_FOR_ALL, "threads=64 lanes=16 rows=2"},
    {HN_ON_ANY, HN_FOR_ALL, "threads=1 lanes=1 rows=1"},
};

enum { SMALLEST_TEAM = 8, MOST_SUMS = 64, SUMS_AT_ONCE = 16, MOST_COLUMNS = 32 };

static int group_size(const int *p) {
  return p[THREADS];
}

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  if (p[LANES] > p[THREADS] || p[LANES] < hn_min(p[THREADS], SMALLEST_TEAM))
    return "a team has from eight threads to the whole work-group";
  const int sums = (int)hn_min(p[ROWS] * HN_FEW_COLUMNS, MOST_SUMS);
  return hn_exceeded_limit(device, precision.sum, p[THREADS], 1,
                           SUMS_AT_ONCE * (p[THREADS] + 1LL) +
                               hn_ceil_div(p[THREADS], SMALLEST_TEAM) * sums,
                           sums + 8 * p[ROWS] * p[WORDS]);
}

static int64_t group_count(const hn_problem *problem, const int *p) {
  return hn_product(hn_ceil_div(problem->c.rows, (int64_t)p[THREADS] / p[LANES] * p[ROWS]),
                    problem->batch);
}

// Larger teams spare a split of K, and smaller ones keep their threads busy on short rows.
static bool reshape(const hn_device *device, const hn_problem *problem, int *p) {
  const int64_t slices = problem->a.cols / 8 / p[WORDS];
  while (p[LANES] < p[THREADS] && p[LANES] >= SMALLEST_TEAM && slices >= 4LL * p[LANES] &&
         group_count(problem, p) < (int64_t)device->profile.cores * p[FILL])
    p[LANES] *= 2;
  while (p[LANES] > SMALLEST_TEAM && slices <= p[LANES] / 2)
    p[LANES] /= 2;
  return true;
}

extern const hn_solver hn_few_lanes_solver;

static hone_status plan_lanes(hn_plan *plan, const hn_problem *problem, const int *given) {
  if (problem->a.at.col_stride != 1)
    return hn_fail(HONE_UNSUPPORTED, NULL, "the weights do not lie along K");
  if (problem->c.cols > MOST_COLUMNS)
    return hn_fail(HONE_UNSUPPORTED, NULL, "it takes at most %d columns", MOST_COLUMNS);
  const int columns = hn_few_columns(problem, 1, HN_FEW_COLUMNS);
  int p[HN_COUNT(parameters)];
  memcpy(p, given, sizeof p);
  p[ROWS] = (int)hn_min(p[ROWS], MOST_SUMS / columns);
  hn_few_launch launch = {.problem = problem,
                          .tiling = {.tile_m = (int64_t)p[THREADS] / p[LANES] * p[ROWS],
                                     .tile_n = columns,
                                     .tile_k = HN_LONGEST_BLOCK,
                                     .longest = (int64_t)p[LANES] * HN_LONGEST_CHAIN,
                                     .fill = p[FILL] / 2,
                                     .lanes = p[LANES],
                                     .run = 4 * p[WORDS]}};
  HN_TRY(
      hn_start_few(plan, &launch, &hn_few_lanes_source, &hn_few_lanes_solver.space, p, p[THREADS]));
  hn_define(&launch.variant, "columns", columns);
  return hn_finish_few(plan, &launch);
}

const hn_solver hn_few_lanes_solver = {
    {"lanes", HN_FEW, 1, HN_ON_GPU, parameters, HN_COUNT(parameters), presets, HN_COUNT(presets),
     .why_unsupported = why_unsupported, .group_size = group_size},
    .plan = plan_lanes,
    .reshape = reshape};
