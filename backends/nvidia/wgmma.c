// GEMM on the tensor cores of NVIDIA's Hopper GPUs. See gemm_wgmma.cl.
#include <stdlib.h>

#include "matrix_units/self_test.h"
#include "nvidia/backend.h"
#include "nvidia/retarget.h"

enum { TILE_M, TILE_N, STAGES, BAND, FILL };

static const hn_parameter parameters[] = {
    [TILE_M] = {"tile_m", HN_COMPILED, 128, HN_VALUES(64, 128, 192, 256)},
    [TILE_N] = {"tile_n", HN_COMPILED, 128, HN_VALUES(64, 128, 192)},
    [STAGES] = {"stages", HN_COMPILED, 6, HN_VALUES(3, 4, 5, 6, 8, 12)},
    [BAND] = {"band", HN_AT_LAUNCH, 8, HN_VALUES(1, 4, 8, 16)},
    // K is split until each core has this many work-groups; 0 never splits.
    [FILL] = {"fill", HN_AT_LAUNCH, 1, HN_VALUES(0, 1, 2)},
};

static const hn_preset presets[] = {
    {HN_ON_GPU, HN_FOR(HN_LARGE), "tile_m=256 stages=4"},
    {HN_ON_GPU, HN_FOR(HN_LARGE) | HN_FOR(HN_MEDIUM), "tile_m=128"},
    {HN_ON_GPU, HN_FOR(HN_LARGE), "tile_m=192 stages=4"},
    {HN_ON_GPU, HN_FOR(HN_MEDIUM) | HN_FOR(HN_DEEP), "tile_m=128 tile_n=64"},
    {HN_ON_GPU, HN_FOR(HN_DEEP), "tile_m=64 tile_n=64 stages=4"},
};

enum {
  ROW_BYTES = 128,    // of a tile, along K
  C_BOX_BYTES = 2048, // a consumer warp stores its results in boxes of this size
  MAPS_BYTES = 3 * 128,
  UNIT_BYTES = 228 << 10, // a core's local memory; each work-group takes 1 KB more
  // The rest of that is L1, through which patches are gathered. With less of it they take up to
  // twice as long.
  GATHERING_BYTES = 164 << 10,
  FEWEST_STAGES = 3,
  SHORTEST_SPLIT = 128 // a shorter sum would not be as accurate as fp32's
};

static int planes_of(hn_precision precision) {
  return precision.math == HONE_MATH_SPLIT ? 3 : 1;
}

static hone_type input_of(hn_precision precision) {
  return precision.math == HONE_MATH_SPLIT ? HONE_BF16 : hn_input_type(precision);
}

// The instructions can transpose these alone.
static bool is_16_bit(hone_type type) {
  return type == HONE_F16 || type == HONE_BF16;
}

static int consumer_warps(const int *p) {
  return p[TILE_N] / 16;
}

// The units keep too few bits of a long sum of planes or of fp8. So each tile of K has sums of its
// own.
static int sets_of_sums(hn_precision precision) {
  return planes_of(precision) > 1 || hn_is_fp8(input_of(precision)) ? 2 : 1;
}

// Of two warpgroups and a warp, each thread has only 168 registers.
static bool shifts_registers(const int *p, hn_precision precision) {
  return p[TILE_N] == 128 && p[TILE_M] * sets_of_sums(precision) >= 256;
}

// The operand that the producer's warpgroup copies, in the place of TMA.
typedef enum by_threads { NEITHER, ONLY_A, ONLY_B } by_threads;

// See parts/box_copy.cl. L1 has time for one operand, and gains more on the one that
// is read more often.
static by_threads choose_copier(const hn_problem *problem, hn_gathered gathered, int a_alignment,
                                int b_alignment) {
  if (gathered)
    return gathered == HN_GATHERS_A ? ONLY_A : ONLY_B;
  if (!is_16_bit(hn_input_type(hn_problem_shape(problem).precision)))
    return NEITHER;
  if (a_alignment == 16 && b_alignment == 16)
    return problem->c.rows <= problem->c.cols ? ONLY_A : ONLY_B;
  return a_alignment == 16 ? ONLY_A : b_alignment == 16 ? ONLY_B : NEITHER;
}

static int group_size(const int *p, hn_precision precision, by_threads copied) {
  const bool is_warpgroup = shifts_registers(p, precision) || copied != NEITHER;
  return consumer_warps(p) * 32 + (is_warpgroup ? 128 : 32);
}

static int local_bytes(const int *p, int c_boxes) {
  return p[STAGES] * ((p[TILE_M] + p[TILE_N]) * ROW_BYTES + 16) +
         consumer_warps(p) * c_boxes * C_BOX_BYTES;
}

// How many work-groups a core holds at once, where registers allow a second.
static int residents(const int *p, hn_precision precision, int room) {
  const bool light =
      p[TILE_M] * p[TILE_N] * (planes_of(precision) > 1 ? 3 : sets_of_sums(precision)) <= 128 * 64;
  return light && 2 * (local_bytes(p, 1) + 1024) <= room ? 2 : 1;
}

// As many as a tile fills, if the ring leaves room for them.
static int c_boxes(const int *p, hn_precision precision, hone_type c_type, int room) {
  int boxes = p[TILE_M] * hn_size(c_type) / ROW_BYTES;
  while (boxes > 1 && residents(p, precision, room) * (local_bytes(p, boxes) + 1024) > room)
    boxes /= 2;
  return boxes;
}

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  if (device->compute_capability != 90)
    return "it needs an NVIDIA GPU of compute capability 9.0";
  const char *reason = hn_nvidia_why_unsupported(device, &hn_gemm_wgmma_solver);
  if (reason)
    return reason;
  // Older ones count a tensor map's strides in units of 16 bytes. An absent device has no driver.
  if (device->driver[0] && strtol(device->driver, NULL, 10) < 555)
    return "it needs driver 555 or later";
  if (!hn_is_narrow(hn_input_type(precision)) && !precision.math)
    return "its instructions do not take this precision";
  if ((sets_of_sums(precision) > 1 && p[TILE_M] > (precision.math ? 128 : 192)) ||
      (p[TILE_N] > 128 && p[TILE_M] * sets_of_sums(precision) > 128))
    return "it needs too many registers";
  if (local_bytes(p, 1) > hn_nvidia_local_bytes(device))
    return "it needs too much local memory";
  return NULL;
}

// Where tiles take equally long and each has a core to itself, as few work-groups as need
// no more rounds: the units that stay idle leave power to the others.
static int64_t group_count(const hn_device *device, const hn_job_launch *run, int most) {
  const hn_problem *problem = run->inputs.problem;
  const int64_t tasks =
      hn_product(hn_product(run->job.tiles_m, run->job.tiles_n), run->job.results);
  const bool is_even = most == device->profile.cores && hn_is_general(&problem->c) &&
                       hn_form_of_a(problem) != HN_FORM_TRIANGULAR;
  return is_even ? hn_ceil_div(tasks, hn_ceil_div(tasks, most)) : hn_min(most, tasks);
}

static hn_job_tiling tiling_of(const hn_problem *problem, const int *p) {
  const hn_precision precision = hn_problem_shape(problem).precision;
  const int size = hn_size(input_of(precision));
  return (hn_job_tiling){{p[TILE_M], p[TILE_N], ROW_BYTES / size, size, p[FILL]},
                         .band = p[BAND],
                         .planes = planes_of(precision),
                         .longest = hn_nvidia_longest_piece(problem)};
}

static hone_status launch(hn_plan *plan, const hn_inputs *inputs, const hn_intake *intake) {
  const int room = inputs->gathered ? GATHERING_BYTES : UNIT_BYTES;
  int p[HN_COUNT(parameters)];
  memcpy(p, intake->values, sizeof p);
  while (p[STAGES] > FEWEST_STAGES && local_bytes(p, 1) + 1024 > room)
    p[STAGES]--;
  const hn_precision precision = hn_problem_shape(inputs->problem).precision;
  const hn_job_tiling tiling = tiling_of(inputs->problem, p);
  // Before the split of K, which takes what room there is.
  const int most_groups = plan->device->profile.cores * residents(p, precision, room);
  const hn_operand maps = hn_scratch(plan, HONE_I8, MAPS_BYTES, most_groups, 1, false);

  const by_threads copied =
      choose_copier(inputs->problem, inputs->gathered, hn_alignment(inputs->problem, &inputs->a),
                    hn_alignment(inputs->problem, &inputs->b));

  hn_job_launch run;
  hn_start_job(plan, inputs, &tiling, &hn_gemm_wgmma_source, intake->space, p,
               group_size(p, precision, copied), &run);
  run.variant.skips_limits = true;
  run.variant.rewrite = hn_retarget;
  hn_define(&run.variant, "a_by_threads", copied == ONLY_A);
  hn_define(&run.variant, "b_by_threads", copied == ONLY_B);
  hn_define(&run.variant, "planes", tiling.planes);
  hn_define(&run.variant, "b_in_planes", inputs->problem->plane_gap != 0);
  hn_define(&run.variant, "shift_registers", shifts_registers(p, precision));
  hn_define(&run.variant, "residents", residents(p, precision, room));
  hn_define(&run.variant, "c_boxes", c_boxes(p, precision, run.split.pass.c.type, room));

  const int64_t groups = group_count(plan->device, &run, most_groups);
  const hn_argument own[] = {HN_SCRATCH, HN_LONG(maps.at.offset), HN_UINT(groups),
                             HN_UINT(hn_result_alignment(&run) >= 16),
                             HN_UINT(inputs->problem->plane_gap)};
  return hn_finish_job(plan, &run, groups, own, HN_COUNT(own));
}

static const char *reason_to_decline(const hn_problem *problem, hn_precision precision) {
  const int64_t m = problem->c.rows;
  const int64_t n = problem->c.cols;
  const int64_t tiles = hn_product(hn_ceil_div(m, 64), hn_ceil_div(n, 64));
  if (problem->items || hn_has_two_axes(problem))
    return "it takes no batch by list, and none with two axes";
  if (problem->window && !is_16_bit(hn_input_type(precision)) && hn_can_gather(problem))
    return "it gathers only images of 16 bits";
  if (precision.math == HONE_MATH_SPLIT && (problem->window || problem->a.cols < SHORTEST_SPLIT))
    return "it splits neither images nor the terms of short sums";
  // TMA counts in 32 bits.
  if (hn_max(hn_max(m, n), problem->a.cols) > 1 << 30 ||
      hn_product(tiles, problem->batch) > 1 << 29)
    return "the problem is too large for it";
  return NULL;
}

// TMA can take 16 bytes, but rows that straddle lines of the cache slow a product by a
// quarter to a half. So they too are repacked, if the other operand has enough lines to use them.
// 16-bit rows lose less, since threads can copy them.
static int least_alignment(const hn_device *device, const hn_shape *shape, int64_t uses) {
  const double launch_work = device->profile.launch_seconds * device->profile.matrix_rate[HN_FP16];
  if ((double)hn_multiplications(shape) < 4 * launch_work)
    return 16;
  return uses >= 8192 ? 64 : uses >= 2048 && !is_16_bit(hn_input_type(shape->precision)) ? 32 : 16;
}

static hn_intake intake_of(const hn_device *device, const hn_problem *problem, const int *p) {
  const hn_shape shape = hn_problem_shape(problem);
  const hone_type type = input_of(shape.precision);
  return (hn_intake){.type = type,
                     .planes = planes_of(shape.precision),
                     .only_along_k = !is_16_bit(type),
                     .gathers = is_16_bit(type),
                     .a_alignment = least_alignment(device, &shape, shape.n),
                     .b_alignment = least_alignment(device, &shape, shape.m),
                     .tile_m = p[TILE_M],
                     .tile_n = p[TILE_N],
                     .longest = hn_nvidia_longest_piece(problem),
                     .space = &hn_gemm_wgmma_solver.space,
                     .values = p,
                     .launch = launch};
}

static hone_status plan_wgmma(hn_plan *plan, const hn_problem *problem, const int *p) {
  const hn_shape shape = hn_problem_shape(problem);
  const hn_precision precision = shape.precision;
  const char *reason = reason_to_decline(problem, precision);
  if (reason)
    return hn_fail(HONE_UNSUPPORTED, NULL, "%s", reason);
  const hn_intake intake = intake_of(plan->device, problem, p);
  const hn_taken_inputs taken = hn_inputs_as_taken(problem, &intake);
  const by_threads copied =
      choose_copier(problem, taken.gathered, taken.a_alignment, taken.b_alignment);
  const hn_tested_kernel tested = {&hn_gemm_wgmma_solver.space, p, &hn_gemm_wgmma_source,
                                   local_bytes(p, 1), group_size(p, precision, copied)};
  HN_TRY(hn_require_gemm_self_test(plan, problem, &tested));
  return hn_take_in(plan, problem, &intake);
}

// The smaller tiles leave room for a second work-group, unless they are too few to need one: a core
// then waits less for memory with more stages. The widest pays where it spares a second pass over
// A.
static bool retile(const hn_device *device, const hn_problem *problem, int tile_m, int tile_n,
                   hn_config *config) {
  int *p = config->values;
  if (tile_n > 128 && problem->c.cols > tile_n)
    return false;
  const int lines = tile_m + tile_n;
  const bool is_paired =
      tile_m * tile_n <= 128 * 64 && hn_problem_shape(problem).precision.math != HONE_MATH_SPLIT;
  p[TILE_M] = tile_m;
  p[TILE_N] = tile_n;
  const int64_t tiles =
      hn_product(hn_ceil_div(problem->c.rows, tile_m), hn_ceil_div(problem->c.cols, tile_n));
  if (is_paired && !problem->window && hn_product(tiles, problem->batch) <= device->profile.cores)
    p[STAGES] = 8;
  else
    p[STAGES] = lines > 256 || (is_paired && lines > 128) ? 4 : 6;
  return true;
}

// How much longer a load takes whose rows straddle lines of the cache.
static double straddling_factor(int alignment, bool is_by_threads) {
  if (is_by_threads)
    return 1.4;
  return alignment >= 128 ? 1 : alignment == 64 ? 1.25 : alignment == 32 ? 1.33 : 1.8;
}

// The split mode takes six products of bfloat16 for each, and loads three planes twice.
static hn_kernel_traits traits(const hn_device *device, const hn_problem *problem,
                               const hn_config *config) {
  const int *p = config->values;
  const hn_shape shape = hn_problem_shape(problem);
  const bool is_split = shape.precision.math == HONE_MATH_SPLIT;
  const hn_intake intake = intake_of(device, problem, p);
  const hn_taken_inputs taken = hn_inputs_as_taken(problem, &intake);
  const by_threads copied =
      choose_copier(problem, taken.gathered, taken.a_alignment, taken.b_alignment);
  const double load = is_split ? 1.3 : 2.8;
  const hn_job_tiling tiling = tiling_of(problem, p);
  return (hn_kernel_traits){.sums = hn_job_sums(problem, &tiling),
                            .rate =
                                0.95 * hn_matrix_rate(device, shape.precision) / (is_split ? 6 : 1),
                            .a_load = load / straddling_factor(taken.a_alignment, copied == ONLY_A),
                            .b_load = load / straddling_factor(taken.b_alignment, copied == ONLY_B),
                            .fed = 1.35,
                            .overlaps = true,
                            .overhead = 450,
                            .repacked = {taken.repacked[0], taken.repacked[1]}};
}

static const hn_gemm_model model = {TILE_M, TILE_N, FILL, traits, retile, 0};

const hn_solver hn_gemm_wgmma_solver = {{"wgmma", HN_GEMM, 1, HN_ON_GPU, parameters,
                                         HN_COUNT(parameters), presets, HN_COUNT(presets),
                                         .why_unsupported = why_unsupported},
                                        .plan = plan_wgmma,
                                        .model = &model,
                                        .takes = HN_CODED_FACTORS | HN_FOR_MATRIX_UNITS |
                                                 HN_PATCHES_IN_B | HN_FP8_SUMS | HN_PLANES_IN_B};
