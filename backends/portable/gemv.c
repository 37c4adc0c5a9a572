// Matrix times vector, both ways round. See gemv_n.cl and gemv_t.cl.
#include "plan/emit.h"
#include "portable/gemv_launch.h"

enum { THREADS_M, THREADS_N, VECTOR, WORK, COLUMNS, FILL };

// A thread has `work` vectors of each of `columns` columns in flight. Of the threads, only
// their number is compiled in.
static const hn_parameter parameters[] = {
    [THREADS_M] = {"threads_m", HN_AT_LAUNCH, 32, HN_VALUES(1, 2, 4, 8, 16, 32, 64, 128, 256)},
    [THREADS_N] = {"threads_n", HN_AT_LAUNCH, 4, HN_VALUES(1, 2, 4, 8, 16, 32, 64, 128, 256)},
    [VECTOR] = {"vector", HN_COMPILED, 1, HN_VALUES(1, 2, 4, 8, 16)},
    [WORK] = {"work", HN_COMPILED, 1, HN_VALUES(1, 2, 4, 8)},
    [COLUMNS] = {"columns", HN_COMPILED, 4, HN_VALUES(1, 2, 4, 8, 16)},
    // The sums are split until each core has this many work-groups; 0 never splits.
    [FILL] = {"fill", HN_AT_LAUNCH, 8, HN_VALUES(0, 1, 2, 3, 4, 8, 16, 32)},
};

// The first for each class are one kernel, so a device that is not tuned compiles no other.
static const hn_preset n_presets[] = {
    {HN_ON_GPU, HN_FOR(HN_FLAT), "threads_m=16 threads_n=16 vector=4"},
    {HN_ON_GPU, HN_FOR(HN_SMALL), "threads_m=8 threads_n=32 vector=4 fill=0"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "threads_m=256 threads_n=1 vector=4"},
    {HN_ON_GPU, HN_FOR_ALL, "threads_m=32 threads_n=8 vector=4"},
    {HN_ON_GPU, HN_FOR_ALL, "threads_m=32 threads_n=8 vector=2 columns=8"},
    {HN_ON_GPU, HN_FOR(HN_LARGE), "threads_m=32 threads_n=8 vector=2"},
    {HN_ON_GPU, HN_FOR_ALL, "threads_m=32 threads_n=2"},
    {HN_ON_ANY, HN_FOR_ALL, "threads_m=1 threads_n=1"},
};

static const hn_preset t_presets[] = {
    {HN_ON_GPU, HN_FOR(HN_FLAT), "threads_m=8 threads_n=32 vector=4 work=2 columns=2"},
    {HN_ON_GPU, HN_FOR(HN_SMALL), "threads_m=32 threads_n=8 vector=4 work=2 columns=2 fill=0"},
    {HN_ON_GPU, HN_FOR_ALL, "threads_m=128 threads_n=2 vector=4 work=2 columns=2"},
    {HN_ON_GPU, HN_FOR_ALL, "threads_m=128 threads_n=2 vector=2 work=2"},
    {HN_ON_GPU, HN_FOR(HN_LARGE), "threads_m=128 threads_n=2 vector=2 work=2 columns=2"},
    {HN_ON_GPU, HN_FOR_ALL, "threads_m=32 threads_n=2 work=2 columns=2"},
    {HN_ON_ANY, HN_FOR_ALL, "threads_m=1 threads_n=1"},
};

static int group_size(const int *p) {
  return p[THREADS_M] * p[THREADS_N];
}

static const char *why_n_unsupported(const int *p, const hn_device *device,
                                     hn_precision precision) {
  const int threads = group_size(p);
  const int rows = p[VECTOR] * p[WORK];
  return hn_exceeded_limit(device, precision.sum, threads, p[VECTOR], threads * rows,
                           rows * (p[COLUMNS] + 1) + p[COLUMNS]);
}

static const char *why_t_unsupported(const int *p, const hn_device *device,
                                     hn_precision precision) {
  const int rows = p[VECTOR] * p[WORK];
  return hn_exceeded_limit(device, precision.sum, group_size(p), p[VECTOR],
                           p[THREADS_N] * p[COLUMNS] * p[THREADS_M],
                           rows * (p[COLUMNS] + 1) + 3 * p[COLUMNS]);
}

// A tile of `lines` meets no more of the `length` terms than its band is wide.
static hn_sums sums_of(const hn_operand *a, const int *p, int64_t tiles, int lines,
                       int64_t length) {
  const int64_t width = a->at.last_diagonal - a->at.first_diagonal;
  return (hn_sums){.groups = tiles,
                   .fill = width < 256 ? 0 : p[FILL],
                   .terms = hn_min(length, width + lines + p[VECTOR])};
}

enum { MOST_UNSPLIT_ROUNDS = 16 }; // of loads, each of which a thread waits for

extern const hn_solver hn_gemv_n_solver, hn_gemv_t_solver;

// A team ends by adding up its threads' sums, so each thread should bring several elements to that.
enum { BYTES_A_THREAD = 32, SMALLEST_TEAM = 8, MOST_COLUMNS = 8 };
// A core holds so many work-groups at once. With so few bytes for it, a second wave of them would
// cost more than it evens out.
enum { GROUPS_IN_A_WAVE = 3, BYTES_FOR_ONE_WAVE = 2560 << 10 };
enum { FEWEST_BYTES_A_GROUP = 80 << 10, BYTES_IN_A_LAUNCH = 320 << 10, CACHE_LINE = 128 };

static bool is_one_wave(const hn_device *device, int64_t bytes) {
  return bytes / device->profile.cores < BYTES_FOR_ONE_WAVE;
}

static void fit_to_short_columns(const hn_shape *shape, int *p) {
  const int64_t team =
      hn_max(shape->m / (BYTES_A_THREAD / hn_size(hn_input_type(shape->precision))), SMALLEST_TEAM);
  hn_fit_side(&hn_gemv_t_solver.space, p, team, 1, THREADS_M, THREADS_N);
  // A thread that sums less than a block of its rows has one element of each column in flight.
  if (shape->m % p[VECTOR] == 0 || shape->m >= (int64_t)p[THREADS_M] * p[VECTOR] * p[WORK])
    return;
  while (p[VECTOR] > 1 && p[COLUMNS] < MOST_COLUMNS) {
    p[VECTOR] /= 2;
    p[COLUMNS] *= 2;
  }
}

static int64_t tile_count(const hn_shape *shape, const int *p) {
  const int64_t tiles = shape->family == HN_GEMV_N
                            ? hn_ceil_div(shape->m, (int64_t)p[THREADS_M] * p[VECTOR] * p[WORK])
                            : hn_ceil_div(shape->n, (int64_t)p[THREADS_N] * p[COLUMNS]);
  return hn_product(tiles, shape->batch);
}

// Whether work-groups that do not split the sums end before a second launch would have added them
// up.
static bool spares_a_launch(const hn_device *device, const hn_shape *shape, int64_t bytes,
                            const int *p) {
  return shape->family == HN_GEMV_N && !device->profile.quirks.groups_cooperate &&
         bytes / tile_count(shape, p) <= BYTES_IN_A_LAUNCH;
}

// Smaller teams give gemv_n more tiles, which spares it a split, and give gemv_t fewer and longer
// ones. Neither reads less than a line of the cache at once.
static void fit_teams(const hn_device *device, const hn_shape *shape, int64_t bytes, int *p) {
  const int64_t wave = (int64_t)GROUPS_IN_A_WAVE * device->profile.cores;
  const int64_t fewest = wave / 2 + 1;
  const int64_t most = is_one_wave(device, bytes) ? wave : bytes / FEWEST_BYTES_A_GROUP;
  const int run_bytes = p[VECTOR] * hn_size(hn_input_type(shape->precision));
  int trial[HN_COUNT(parameters)];
  memcpy(trial, p, sizeof trial);
  while (trial[THREADS_M] * run_bytes >= 2 * CACHE_LINE && trial[THREADS_M] > 1 &&
         hn_value_index(&parameters[THREADS_N], 2 * trial[THREADS_N]) >= 0) {
    const int64_t tiles = tile_count(shape, p);
    if (shape->family == HN_GEMV_N ? tiles >= fewest : tiles <= most)
      return;
    trial[THREADS_M] /= 2;
    trial[THREADS_N] *= 2;
    if (tile_count(shape, trial) >= fewest || spares_a_launch(device, shape, bytes, trial))
      memcpy(p, trial, sizeof trial);
  }
}

// What never splits was tuned on short sums, and a high `fill` on large matrices.
static void fit_fill(const hn_device *device, const hn_shape *shape, int64_t bytes, int *p) {
  const int64_t rounds = shape->family == HN_GEMV_N ? shape->n / p[THREADS_N] / p[COLUMNS]
                                                    : shape->m / p[THREADS_M] / p[VECTOR] / p[WORK];
  if (p[FILL] == 0 && rounds > MOST_UNSPLIT_ROUNDS)
    p[FILL] = parameters[FILL].fallback;
  if (is_one_wave(device, bytes))
    p[FILL] = (int)hn_min(p[FILL], GROUPS_IN_A_WAVE);
  if (spares_a_launch(device, shape, bytes, p))
    p[FILL] = 0;
}

static bool reshape(const hn_device *device, const hn_problem *problem, int *p) {
  const hn_shape shape = hn_problem_shape(problem);
  const hn_space *space =
      shape.family == HN_GEMV_N ? &hn_gemv_n_solver.space : &hn_gemv_t_solver.space;
  if (!hn_is_worth_reshaping(device, &shape))
    return false;
  const int64_t bytes = hn_product(hn_multiplications(&shape), hn_size(problem->a.type));
  if (shape.family == HN_GEMV_T)
    fit_to_short_columns(&shape, p);
  hn_fit_side(space, p, shape.m, p[VECTOR] * p[WORK], THREADS_M, THREADS_N);
  hn_fit_side(space, p, shape.n, p[COLUMNS], THREADS_N, THREADS_M);
  fit_teams(device, &shape, bytes, p);
  fit_fill(device, &shape, bytes, p);
  return true;
}

static hone_status emit(hn_plan *plan, hn_gemv_launch *launch, int64_t tiles, const int *p) {
  const hn_operand *a = &launch->problem->a;
  hn_define(&launch->variant, "contiguous", a->at.row_stride == 1);
  const hn_argument own[] = {HN_LONG(a->rows), HN_LONG(a->cols), HN_LONG(launch->split.length),
                             HN_UINT(tiles), HN_UINT(p[THREADS_M])};
  return hn_finish_gemv(plan, launch, hn_product(tiles, launch->split.count), own, HN_COUNT(own));
}

static hone_status plan_n(hn_plan *plan, const hn_problem *problem, const int *p) {
  const hn_operand *a = &problem->a;
  const int tile = p[THREADS_M] * p[VECTOR] * p[WORK];
  const int64_t tiles = hn_ceil_div(a->rows, tile);
  hn_sums sums = sums_of(a, p, tiles, tile, a->cols);
  sums.multiple = p[THREADS_N];
  sums.shortest = hn_max(64, 2 * sums.multiple * p[COLUMNS]);
  sums.longest = (int64_t)p[THREADS_N] * HN_LONGEST_CHAIN;
  hn_gemv_launch launch = {.problem = problem};
  hn_split_sums(plan, problem, sums, &launch.split);
  hn_start_gemv(&launch, plan, &hn_gemv_n_source, &hn_gemv_n_solver.space, p, group_size(p), tile);

  const bool runs_fit = a->rows % p[VECTOR] == 0;
  hn_define(&launch.variant, "a_run", runs_fit ? hn_run_length(problem, a, p[VECTOR]) : 1);
  return emit(plan, &launch, tiles, p);
}

static hone_status plan_t(hn_plan *plan, const hn_problem *problem, const int *p) {
  const hn_operand *a = &problem->a;
  const int tile = p[THREADS_N] * p[COLUMNS];
  const int64_t tiles = hn_ceil_div(a->cols, tile);
  hn_sums sums = sums_of(a, p, tiles, tile, a->rows);
  sums.multiple = (int64_t)p[THREADS_M] * p[VECTOR];
  sums.shortest = hn_max(1024, 2 * sums.multiple * p[WORK]);
  sums.longest = (int64_t)p[THREADS_M] * HN_LONGEST_CHAIN;
  hn_gemv_launch launch = {.problem = problem};
  hn_split_sums(plan, problem, sums, &launch.split);
  hn_start_gemv(&launch, plan, &hn_gemv_t_source, &hn_gemv_t_solver.space, p, group_size(p), tile);

  const int a_run = hn_run_length(problem, a, p[VECTOR]);
  hn_define(&launch.variant, "a_run", a_run);
  hn_define(&launch.variant, "b_run", hn_run_length(problem, &problem->b, a_run));
  return emit(plan, &launch, tiles, p);
}

const hn_solver hn_gemv_n_solver = {
    {"columns", HN_GEMV_N, 2, HN_ON_GPU, parameters, HN_COUNT(parameters), n_presets,
     HN_COUNT(n_presets), .why_unsupported = why_n_unsupported, .group_size = group_size},
    .plan = plan_n,
    .reshape = reshape};

const hn_solver hn_gemv_t_solver = {
    {"dots", HN_GEMV_T, 2, HN_ON_GPU, parameters, HN_COUNT(parameters), t_presets,
     HN_COUNT(t_presets), .why_unsupported = why_t_unsupported, .group_size = group_size},
    .plan = plan_t,
    .reshape = reshape};
