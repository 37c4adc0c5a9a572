#include "matrix_units/pipeline.h"

#include "matrix_units/self_test.h"

enum { TILE_M, TILE_N, K_BYTES, WARP_M, WARP_N, BAND, FILL };

const hn_parameter hn_pipeline_parameters[] = {
    [TILE_M] = {"tile_m", HN_COMPILED, 64, HN_VALUES(16, 32, 64, 128, 256)},
    [TILE_N] = {"tile_n", HN_COMPILED, 64, HN_VALUES(16, 32, 64, 128, 256)},
    // A tile's extent along K.
    [K_BYTES] = {"k_bytes", HN_COMPILED, 64, HN_VALUES(32, 64, 128)},
    [WARP_M] = {"warp_m", HN_COMPILED, 32, HN_VALUES(16, 32, 64, 128)},
    [WARP_N] = {"warp_n", HN_COMPILED, 32, HN_VALUES(16, 32, 64, 128)},
    [BAND] = {"band", HN_AT_LAUNCH, 8, HN_VALUES(1, 4, 8, 16)},
    // K is split until each core has this many work-groups; 0 never splits.
    [FILL] = {"fill", HN_AT_LAUNCH, 2, HN_VALUES(0, 1, 2, 3, 4, 6, 8)},
};

enum { CHUNK_BYTES = 16, RESULT_RUN = 4, PATCH_PADDING = 8 };

// For addresses and counters.
enum { SPARE_REGISTERS = 32 };

static const hn_pipelined *pipelined_of(const hn_space *space) {
  return (const hn_pipelined *)hn_solver_of(space);
}

static int warps(const int *p) {
  return p[TILE_M] / p[WARP_M] * (p[TILE_N] / p[WARP_N]);
}

// Of the tiles that are on their way to local memory.
static int held_words(const hn_layer *layer, const int *p) {
  return (p[TILE_M] + p[TILE_N]) * p[K_BYTES] / 4 / (warps(p) * layer->lanes);
}

// The sums, all of a step's fragments of A and one of B, and the tiles.
static int registers(const hn_layer *layer, const int *p, hn_precision precision) {
  return p[WARP_M] * p[WARP_N] / layer->lanes *
             (hn_size(precision.sum) / 4 + layer->has_short_sums) +
         (p[WARP_M] / layer->block_m + 1) * layer->fragment_words + held_words(layer, p) +
         SPARE_REGISTERS;
}

// The two buffers, whose room the results pass through afterwards.
static int local_bytes(const hn_layer *layer, const int *p, hn_precision precision) {
  const int pitch = p[TILE_M] + (hn_is_double(precision.sum) ? 0 : PATCH_PADDING);
  const int patch = p[TILE_N] / p[WARP_N] * layer->block_n * pitch;
  return (int)hn_max(2LL * (p[TILE_M] + p[TILE_N]) * p[K_BYTES],
                     (int64_t)patch * hn_size(precision.sum));
}

const char *hn_pipeline_why_unsupported(const hn_pipelined *pipelined, const int *p,
                                        const hn_device *device, hn_precision precision) {
  const hn_layer layer = pipelined->layer(device, precision);
  if (layer.missing)
    return layer.missing;
  if (hn_is_disabled(device, pipelined->solver.space.name))
    return "HONE_DISABLE turns it off";
  if (p[WARP_M] > p[TILE_M] || p[WARP_N] > p[TILE_N])
    return "a warp's work exceeds the tile";
  if (p[K_BYTES] < layer.step_bytes)
    return "a tile has less of K than a fragment";
  const int group_size = warps(p) * layer.lanes;
  if (group_size > device->max_group_size || group_size > 512)
    return "the work-group is too large";
  if (held_words(&layer, p) > 64)
    return "too few warps share the tile";
  // No GPU gives a work-group more than 128 Ki, and NVIDIA's give half of that.
  const int most = device->profile.quirks.registers ? device->profile.quirks.registers : 128 << 10;
  const int each = registers(&layer, p, precision);
  if (each > layer.registers || each * group_size > most)
    return "it needs too many registers";
  // A kernel or its driver may keep a few words beside the buffers.
  if (local_bytes(&layer, p, precision) >
      (layer.local_bytes ? layer.local_bytes : device->local_bytes - 1))
    return "it needs too much local memory";
  return NULL;
}

static int64_t longest_piece(const hn_problem *problem) {
  return hn_is_floating(problem->compute) ? HN_LONGEST_CHAIN : 0;
}

static hn_job_tiling tiling_of(const hn_problem *problem, const int *p) {
  const int size = hn_size(hn_input_type(hn_problem_shape(problem).precision));
  return (hn_job_tiling){{p[TILE_M], p[TILE_N], p[K_BYTES] / size, size, p[FILL]},
                         .band = p[BAND],
                         .planes = 1,
                         .longest = longest_piece(problem)};
}

static bool needs_wide_offsets(const hn_operand *lines) {
  const int64_t stride = hn_max(lines->at.row_stride, lines->at.col_stride);
  const hn_parameter *sides = &hn_pipeline_parameters[TILE_M];
  return stride * hn_size(lines->type) > INT32_MAX / sides->values[sides->value_count - 1];
}

static int result_run(const hn_job_launch *run) {
  const hn_operand *c = &run->split.pass.c;
  const bool suits = hn_is_general(c) && c->rows % RESULT_RUN == 0 && !run->repairs &&
                     hn_result_alignment(run) >= RESULT_RUN * hn_size(c->type);
  return suits ? RESULT_RUN : 1;
}

static hone_status launch(hn_plan *plan, const hn_inputs *inputs, const hn_intake *intake) {
  const hn_pipelined *pipelined = pipelined_of(intake->space);
  const hn_problem *problem = inputs->problem;
  const hn_precision precision = hn_problem_shape(problem).precision;
  const hn_layer layer = pipelined->layer(plan->device, precision);
  const int *p = intake->values;
  const hn_job_tiling tiling = tiling_of(problem, p);
  hn_job_launch run;
  hn_start_job(plan, inputs, &tiling, pipelined->source, intake->space, p, warps(p) * layer.lanes,
               &run);
  run.variant.skips_limits = layer.local_bytes > 0;
  hn_define(&run.variant, "short_sums", layer.has_short_sums);
  hn_define(&run.variant, "tile_k", tiling.tiles.tile_k);
  hn_define(&run.variant, "c_run", result_run(&run));
  hn_define(&run.variant, "wide_offsets",
            needs_wide_offsets(&inputs->a) || needs_wide_offsets(&inputs->b));
  if (pipelined->complete)
    pipelined->complete(plan->device, inputs, registers(&layer, p, precision), &run.variant);
  const int64_t tiles = hn_product(run.job.tiles_m, run.job.tiles_n);
  return hn_finish_job(plan, &run, hn_product(tiles, run.split.count * problem->batch), NULL, 0);
}

// Bytes are not transposed in registers, which would take longer than their products.
static hn_intake intake_of(const hn_space *space, const hn_problem *problem, const int *p) {
  const hone_type type = hn_input_type(hn_problem_shape(problem).precision);
  return (hn_intake){.type = type,
                     .planes = 1,
                     .only_along_k = type == HONE_I8,
                     .gathers = true,
                     .a_alignment = CHUNK_BYTES,
                     .b_alignment = CHUNK_BYTES,
                     .tile_m = p[TILE_M],
                     .tile_n = p[TILE_N],
                     .longest = longest_piece(problem),
                     .space = space,
                     .values = p,
                     .launch = launch};
}

hone_status hn_pipeline_plan(const hn_pipelined *pipelined, hn_plan *plan,
                             const hn_problem *problem, const int *p) {
  const hn_space *space = &pipelined->solver.space;
  const hn_precision precision = hn_problem_shape(problem).precision;
  const hn_layer layer = pipelined->layer(plan->device, precision);
  const hn_tested_kernel tested = {space, p, pipelined->source, local_bytes(&layer, p, precision),
                                   warps(p) * layer.lanes};
  HN_TRY(hn_require_gemm_self_test(plan, problem, &tested));
  const hn_intake intake = intake_of(space, problem, p);
  return hn_take_in(plan, problem, &intake);
}

// Only smaller tiles, which need fewer registers. A warp's work shrinks with them, until there are
// four warps or as many as before.
static bool retile(const hn_device *device, const hn_problem *problem, int tile_m, int tile_n,
                   hn_config *config) {
  int *p = config->values;
  (void)device;
  (void)problem;
  if (tile_m > p[TILE_M] || tile_n > p[TILE_N])
    return false;
  const int wanted = (int)hn_min(warps(p), 4);
  const int least = hn_pipeline_parameters[WARP_M].values[0];
  p[TILE_M] = tile_m;
  p[TILE_N] = tile_n;
  p[WARP_M] = (int)hn_min(p[WARP_M], tile_m);
  p[WARP_N] = (int)hn_min(p[WARP_N], tile_n);
  while (warps(p) < wanted && hn_max(p[WARP_M], p[WARP_N]) > least)
    p[p[WARP_M] > p[WARP_N] ? WARP_M : WARP_N] /= 2;
  return true;
}

static hn_kernel_traits traits(const hn_device *device, const hn_problem *problem,
                               const hn_config *config) {
  const hn_precision precision = hn_problem_shape(problem).precision;
  const hn_intake intake = intake_of(config->space, problem, config->values);
  const hn_taken_inputs taken = hn_inputs_as_taken(problem, &intake);
  const hn_job_tiling tiling = tiling_of(problem, config->values);
  return (hn_kernel_traits){.sums = hn_job_sums(problem, &tiling),
                            .rate =
                                0.75 * pipelined_of(config->space)->layer(device, precision).rate,
                            .a_load = 2,
                            .b_load = 2,
                            .fed = 0.5,
                            .overhead = 300,
                            .occupancy = 80,
                            .repacked = {taken.repacked[0], taken.repacked[1]}};
}

const hn_gemm_model hn_pipeline_model = {TILE_M, TILE_N, FILL, traits, retile, 0};
