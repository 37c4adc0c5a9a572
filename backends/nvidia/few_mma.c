// Weights times a few columns, on the tensor cores of NVIDIA's GPUs since Ampere. See few_mma.cl.
#include "matrix_units/self_test.h"
#include "nvidia/backend.h"
#include "plan/few.h"

enum { WARPS_M, WARPS_K, WARP_M, WARP_K, STAGES, FILL };

static const hn_parameter parameters[] = {
    [WARPS_M] = {"warps_m", HN_COMPILED, 4, HN_VALUES(1, 2, 4, 8)},
    [WARPS_K] = {"warps_k", HN_COMPILED, 1, HN_VALUES(1, 2, 4, 8)},
    [WARP_M] = {"warp_m", HN_COMPILED, 16, HN_VALUES(16, 32)},
    // The steps of K that a warp takes of a stage. Weights of 8 bits get half as many, and
    // those of 16 a quarter, unless a stage's rows would then be short.
    [WARP_K] = {"warp_k", HN_COMPILED, 256, HN_VALUES(128, 256, 512)},
    // Beyond two, as far as local memory holds them for two work-groups.
    [STAGES] = {"stages", HN_COMPILED, 3, HN_VALUES(2, 3, 4, 6)},
    // K is split until each core has this many work-groups; 0 never splits.
    [FILL] = {"fill", HN_AT_LAUNCH, 1, HN_VALUES(0, 1, 2, 3, 4)},
};

static const hn_preset presets[] = {{HN_ON_GPU, HN_FOR(HN_SKINNY), "warps_m=1 warps_k=4"},
                                    {HN_ON_GPU, HN_FOR_ALL, "warps_m=4 warp_m=32"},
                                    {HN_ON_GPU, HN_FOR_ALL, "warps_m=2 warp_k=128"}};

enum { MOST_WARPS = 8, PLANES = 3, MOST_LINES = 32, CHUNK = 16, MOST_PASSES = 3 };

// What the parameters come to for one problem.
typedef struct geometry {
  int columns, warp_k, tile_m, tile_k, stages;
  hone_type input;
  bool is_skewed;
  int64_t local_bytes;
} geometry;

static int group_size(const int *p) {
  return 32 * p[WARPS_M] * p[WARPS_K];
}

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  if (device->compute_capability < 80)
    return "it needs an NVIDIA GPU of compute capability 8.0 or later";
  const char *reason = hn_nvidia_why_unsupported(device, &hn_few_mma_solver);
  if (reason)
    return reason;
  if (!hn_is_narrow(precision.a))
    return "it takes weights of 16 bits or fewer";
  return p[WARPS_M] * p[WARPS_K] > MOST_WARPS ? "the work-group is too large" : NULL;
}

// Whether each line that lies along K starts with a chunk.
static bool is_in_chunks(const hn_problem *problem, const hn_operand *columns) {
  const int elements = CHUNK / hn_size(columns->type);
  return hn_run_length(problem, columns, elements) == elements;
}

// The type that the instructions take, where HONE_F32 stands for tf32.
static hone_type input_of(const hn_problem *problem) {
  const hone_type a = problem->a.type;
  const hone_type b = problem->b.type;
  if (b != HONE_F32)
    return a == b || hn_size(a) < 2 ? b : HONE_F32;
  return hn_is_quantised(a) && PLANES * problem->c.cols <= MOST_LINES ? HONE_BF16 : HONE_F32;
}

// Columns of floats take a line for each plane.
static int columns_of(const hn_problem *problem, hone_type input, int planes) {
  const int most_lines = input == HONE_F32 ? MOST_LINES / 2 : MOST_LINES;
  int lines = 8;
  while (lines / planes < problem->c.cols && lines < most_lines)
    lines *= 2;
  return problem->c.cols <= 2 ? 2 : lines / planes;
}

static geometry geometry_of(const hn_device *device, const hn_problem *problem, const int *p) {
  const hn_type_traits *a = hn_traits_of(problem->a.type);
  const hn_operand rows = hn_transpose(problem->a);
  geometry g = {.input = input_of(problem), .tile_m = p[WARPS_M] * p[WARP_M]};
  const int planes = problem->b.type == HONE_F32 && g.input == HONE_BF16 ? PLANES : 1;
  g.columns = columns_of(problem, g.input, planes);
  const int64_t lines = (int64_t)planes * g.columns;
  g.warp_k = (int)hn_max(a->bits > 8   ? p[WARP_K] / 4
                         : a->bits > 6 ? p[WARP_K] / 2
                                       : p[WARP_K],
                         hn_max(a->block_elements, 64));
  if (hn_is_quantised(rows.type))
    g.warp_k = (int)hn_max(g.warp_k, hn_min(p[WARP_K], HN_LONGEST_BLOCK / p[WARPS_K]));
  g.tile_k = p[WARPS_K] * g.warp_k;
  const int64_t span = hn_bytes_of(problem->a.type, g.tile_k);
  g.is_skewed = span % CHUNK != 0 || !is_in_chunks(problem, &rows);
  const int64_t chunks = hn_ceil_div(span + (g.is_skewed ? CHUNK - 1 : 0), CHUNK);
  const int64_t stage = g.tile_m * CHUNK * (a->bits > 8 ? chunks + 2 : chunks | 1) +
                        (lines < 8 ? lines : hn_round_up(lines, 8)) * (g.tile_k + 16) *
                            hn_size(planes > 1 ? g.input : problem->b.type);
  const int64_t room = hn_nvidia_local_bytes(device) / stage;
  g.stages = (int)hn_min(hn_min(p[STAGES], room), hn_max(room / 2, 2));
  g.local_bytes =
      hn_max(g.stages * stage, 4LL * p[WARPS_K] * hn_round_up(lines, 8) * (g.tile_m + 4));
  return g;
}

static const char *reason_to_decline(const hn_problem *problem, const geometry *g) {
  const bool has_codes = hn_is_quantised(problem->a.type) || problem->a.type == HONE_I8;
  if (problem->c.cols > (int64_t)MOST_PASSES * g->columns)
    return "the columns are too many";
  if ((g->is_skewed && !has_codes) || !is_in_chunks(problem, &problem->b))
    return "an operand is not aligned to 16 bytes";
  return g->stages < 2 ? "it needs too much local memory" : NULL;
}

static hone_status plan_few(hn_plan *plan, const hn_problem *problem, const int *p) {
  const geometry g = geometry_of(plan->device, problem, p);
  const char *reason = reason_to_decline(problem, &g);
  if (reason)
    return hn_fail(HONE_UNSUPPORTED, NULL, "%s", reason);
  const hn_space *space = &hn_few_mma_solver.space;
  const hn_tested_kernel tested = {space, p, &hn_few_mma_source, (int)g.local_bytes, group_size(p)};
  HN_TRY(hn_require_gemm_self_test(plan, problem, &tested));
  // Each running sum takes one term for 16 steps or more.
  hn_few_launch launch = {.problem = problem,
                          .tiling = {.tile_m = g.tile_m,
                                     .tile_n = g.columns,
                                     .tile_k = (int)hn_max(g.tile_k, HN_LONGEST_BLOCK),
                                     .longest = 16LL * HN_LONGEST_CHAIN,
                                     .fill = p[FILL],
                                     .run = 1}};
  int fitted[HN_COUNT(parameters)];
  memcpy(fitted, p, sizeof fitted);
  fitted[WARP_K] = g.warp_k;
  fitted[STAGES] = g.stages;
  HN_TRY(hn_start_few(plan, &launch, &hn_few_mma_source, space, fitted, group_size(p)));
  hn_variant *variant = &launch.variant;
  variant->skips_limits = true;
  hn_define(variant, "columns", g.columns);
  hn_define(variant, "skewed", g.is_skewed);
  hn_define(variant, "input", (int)g.input);
  hn_define(variant, "tf32", g.input == HONE_F32);
  return hn_finish_few(plan, &launch);
}

// Warps move from K to the rows while K is too short for them, and back while few rows leave cores
// idle.
static bool reshape(const hn_device *device, const hn_problem *problem, int *p) {
  while (p[WARPS_K] > 1 && 2 * problem->a.cols <= (int64_t)p[WARPS_K] * p[WARP_K]) {
    p[WARPS_M] *= 2;
    p[WARPS_K] /= 2;
  }
  int trial[HN_COUNT(parameters)];
  memcpy(trial, p, sizeof trial);
  while (p[WARPS_M] > 1 && problem->a.cols >= 4LL * p[WARPS_K] * p[WARP_K] &&
         hn_product(hn_ceil_div(problem->c.rows, (int64_t)p[WARPS_M] * p[WARP_M]), problem->batch) <
             3LL * device->profile.cores / 2) {
    trial[WARPS_M] /= 2;
    trial[WARPS_K] *= 2;
    if (geometry_of(device, problem, trial).stages < 2)
      break;
    memcpy(p, trial, sizeof trial);
  }
  return true;
}

const hn_solver hn_few_mma_solver = {{"mma", HN_FEW, 1, HN_ON_GPU, parameters, HN_COUNT(parameters),
                                      presets, HN_COUNT(presets),
                                      .why_unsupported = why_unsupported},
                                     .plan = plan_few,
                                     .reshape = reshape};
