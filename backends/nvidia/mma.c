// GEMM on the tensor cores of NVIDIA's GPUs since Ampere. See gemm_mma.cl.
#include "matrix_units/self_test.h"
#include "nvidia/backend.h"
#include "nvidia/last_wave.h"
#include "plan/cooperation.h"

enum {
  TILE_M,
  TILE_N,
  K_BYTES,
  WARP_M,
  WARP_N,
  STAGES,
  DEPTH,
  REGISTERS,
  BAND,
  FILL,
  REPACK,
  LAST_WAVE
};

static const hn_parameter parameters[] = {
    [TILE_M] = {"tile_m", HN_COMPILED, 64, HN_VALUES(32, 64, 128, 256)},
    [TILE_N] = {"tile_n", HN_COMPILED, 64, HN_VALUES(16, 32, 64, 128, 256)},
    // A tile's extent along K.
    [K_BYTES] = {"k_bytes", HN_COMPILED, 128, HN_VALUES(64, 128, 256)},
    [WARP_M] = {"warp_m", HN_COMPILED, 32, HN_VALUES(32, 64, 128)},
    [WARP_N] = {"warp_n", HN_COMPILED, 32, HN_VALUES(16, 32, 64)},
    [STAGES] = {"stages", HN_COMPILED, 3, HN_VALUES(2, 3, 4, 5, 6)},
    // The blocks of K that an instruction takes. Only the fp64 ones can take one.
    [DEPTH] = {"depth", HN_COMPILED, 2, HN_VALUES(1, 2)},
    // A cap for each thread, which lets more work-groups run at once; 0 leaves it to the compiler.
    [REGISTERS] = {"registers", HN_COMPILED, 0, HN_VALUES(0, 96, 128, 168)},
    [BAND] = {"band", HN_AT_LAUNCH, 8, HN_VALUES(1, 4, 8, 16)},
    // K is split until each core has this many work-groups; 0 never splits.
    [FILL] = {"fill", HN_AT_LAUNCH, 2, HN_VALUES(0, 1, 2, 3, 4, 6, 8)},
    // A misaligned operand is repacked if the other has this many lines, and so uses it as often.
    [REPACK] = {"repack", HN_AT_LAUNCH, 2048, HN_VALUES(256, 1024, 2048, 4096, 1 << 30)},
    // If K is not split otherwise, it is cut into so many pieces for the last wave of tiles.
    [LAST_WAVE] = {"last_wave", HN_AT_LAUNCH, 1, HN_VALUES(1, 2, 3, 4, 5, 6, 8),
                   .is_optional = true},
};

enum { BIG = HN_FOR(HN_LARGE) | HN_FOR(HN_MEDIUM) };
enum { LITTLE = HN_FOR(HN_SMALL) | HN_FOR(HN_RAGGED) };
enum { SQUARE = BIG | HN_FOR(HN_SMALL) | HN_FOR(HN_DEEP) | HN_FOR(HN_BATCHED) };

// Those that a precision has too few registers for, or a device too little local memory, drop out.
static const hn_preset presets[] = {
    {HN_ON_GPU, BIG, "tile_m=128 tile_n=128 warp_m=64 warp_n=64"},
    {HN_ON_GPU, HN_FOR(HN_LARGE), "tile_m=256 tile_n=128 warp_m=64 warp_n=64"},
    {HN_ON_GPU, BIG, "tile_m=128 tile_n=64 warp_m=64 depth=1"},
    {HN_ON_GPU, HN_FOR(HN_MEDIUM), "tile_m=128 tile_n=64 warp_m=64"},
    // The largest within 48 KB, which is all that any GPU but Hopper gets.
    {HN_ON_GPU, BIG, "tile_m=128 tile_n=128 warp_m=64 warp_n=64 k_bytes=64"},
    {HN_ON_GPU, BIG, "tile_m=128 tile_n=64 warp_m=64 k_bytes=64 stages=4 depth=1"},
    {HN_ON_GPU, LITTLE, "tile_m=32 tile_n=32 warp_n=16 stages=4"},
    {HN_ON_GPU, LITTLE, "tile_m=32 tile_n=32 warp_n=16 depth=1 k_bytes=256"},
    {HN_ON_GPU, HN_FOR(HN_RAGGED), "tile_m=32 tile_n=32 warp_n=16 depth=1 k_bytes=64 registers=96"},
    {HN_ON_GPU, HN_FOR(HN_RAGGED), "tile_m=32 tile_n=16 warp_n=16 depth=1 k_bytes=64 registers=96"},
    {HN_ON_GPU, SQUARE, "tile_m=64 tile_n=64 registers=168"},
    {HN_ON_GPU, SQUARE, "tile_m=64 tile_n=64 depth=1"},
    {HN_ON_GPU, BIG, "tile_m=128 tile_n=64 warp_m=64 k_bytes=64"},
    {HN_ON_GPU, HN_FOR(HN_MEDIUM), "tile_n=32 warp_n=16 depth=1 fill=0 last_wave=3"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "tile_m=32 tile_n=16 warp_n=16 k_bytes=256 stages=4"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "tile_m=64 tile_n=16 warp_n=16 stages=4 fill=4"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "tile_m=64 tile_n=16 warp_n=16 stages=4 depth=1 fill=4"},
    {HN_ON_GPU, HN_FOR(HN_FLAT), "tile_m=32 tile_n=64 warp_n=16 fill=4"},
    {HN_ON_GPU, HN_FOR(HN_FLAT), "tile_m=32 tile_n=64 warp_n=16 depth=1 fill=4"},
};

// Whether the precision goes through the fp64 instructions.
static bool is_on_fp64(hn_precision precision) {
  return !hn_is_narrow(hn_input_type(precision)) && precision.math != HONE_MATH_TF32;
}

static int group_size(const int *p) {
  return p[TILE_M] / p[WARP_M] * (p[TILE_N] / p[WARP_N]) * 32;
}

static int sum_registers(const int *p, hn_precision precision) {
  const int each = is_on_fp64(precision) ? (hn_is_complex(precision.sum) ? 4 : 2) : 1;
  return p[WARP_M] * p[WARP_N] / 32 * each;
}

// For the sums, two sets of fragments, and those of one set that are converted.
static int registers(const int *p, hn_precision precision) {
  const int cells = (p[WARP_M] + p[WARP_N]) / 8 * p[DEPTH];
  const int cell = (int)hn_max(1, hn_size(hn_input_type(precision)) / 4);
  const bool converts = is_on_fp64(precision) && !hn_is_double(precision.sum);
  return sum_registers(p, precision) + cells * cell * (converts ? 3 : 2);
}

// Addresses and counters take some too.
static int spare_registers(const int *p, hn_precision precision) {
  return (p[REGISTERS] ? p[REGISTERS] : 256) - 32 - registers(p, precision);
}

// The ring, whose room the results pass through afterwards.
static int local_bytes(const int *p, hn_precision precision) {
  const int patches = group_size(p) * 16 * hn_size(precision.sum);
  return (int)hn_max((int64_t)p[STAGES] * (p[TILE_M] + p[TILE_N]) * p[K_BYTES], patches);
}

// About as fast as fp32 arithmetic, as on an A100 or an H100.
static bool has_fast_fp64(const hn_device *device) {
  return device->profile.matrix_rate[HN_FP64] >= 0.75 * device->profile.rate[HN_FP32];
}

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  const bool on_fp64 = is_on_fp64(precision);
  if (device->compute_capability < 80)
    return "it needs an NVIDIA GPU of compute capability 8.0 or later";
  const char *reason = hn_nvidia_why_unsupported(device, &hn_gemm_mma_solver);
  if (reason)
    return reason;
  if (hn_is_fp8(hn_input_type(precision)))
    return "it takes fp8 only as half";
  if (on_fp64 && !hn_is_double(precision.sum) && !has_fast_fp64(device))
    return "single precision would go through this GPU's slow fp64 units";
  if (p[WARP_M] > p[TILE_M] || p[WARP_N] > p[TILE_N])
    return "a warp's work exceeds the tile";
  if (!on_fp64 && p[DEPTH] != 2)
    return "only the fp64 instructions have a depth of 1";
  if (on_fp64 && p[K_BYTES] / hn_size(hn_input_type(precision)) < 8 * p[DEPTH])
    return "a tile has fewer than two steps of K";
  const int lines = p[TILE_M] + p[TILE_N];
  if (group_size(p) > 256 || lines * p[K_BYTES] / 16 > 24 * group_size(p))
    return "too many or too few warps share the tile";
  if (spare_registers(p, precision) < 0)
    return "it needs too many registers";
  if (local_bytes(p, precision) > hn_nvidia_local_bytes(device))
    return "it needs too much local memory";
  return NULL;
}

// Asynchronous copies move 4 bytes at least. Anything less moves through registers.
static int copy_bytes(const hn_problem *problem, const hn_operand *operand) {
  const int alignment = hn_alignment(problem, operand);
  const int size = hn_size(operand->type);
  return alignment >= 16 ? 16 : alignment >= 4 ? (int)hn_max(size, 4) : size;
}

// The rows of C that a lane writes at once, or 1 if they pass through local memory. The runs of
// four lanes must fill a sector of the cache: halves written in pairs took twice as long.
static int result_run(const hn_job_launch *run) {
  const hn_problem *pass = &run->split.pass;
  const int size = hn_size(pass->c.type);
  const bool narrows = hn_is_narrow(pass->c.type) && pass->compute == HONE_F32;
  const int length = narrows ? 4 : 2;
  const int bytes = length * size;
  const bool suits = (narrows || pass->c.type == pass->compute) && !run->repairs && bytes <= 16 &&
                     hn_result_alignment(run) >= bytes;
  return suits ? length : 1;
}

static hn_job_tiling tiling_of(const hn_problem *problem, const int *p) {
  const int size = hn_size(hn_input_type(hn_problem_shape(problem).precision));
  return (hn_job_tiling){{p[TILE_M], p[TILE_N], p[K_BYTES] / size, size, p[FILL]},
                         .band = p[BAND],
                         .planes = 1,
                         .longest = hn_nvidia_longest_piece(problem)};
}

// The assembler's last level of effort doubles its time, and gains nothing on single precision.
static const char quick_assembly[] = "-cl-nv-opt-level=2";

static hone_status launch(hn_plan *plan, const hn_inputs *inputs, const hn_intake *intake) {
  const int *p = intake->values;
  const hn_problem *problem = inputs->problem;
  const hn_precision precision = hn_problem_shape(problem).precision;
  hn_job_tiling tiling = tiling_of(problem, p);
  if (p[LAST_WAVE] > 1 && !hn_may_cooperate(plan)) // the nearest thing
    tiling.tiles.fill = (int)hn_max(p[FILL], 2);
  hn_job_launch run;
  hn_start_job(plan, inputs, &tiling, &hn_gemm_mma_source, intake->space, p, group_size(p), &run);
  run.variant.skips_limits = true;
  run.variant.register_cap = p[REGISTERS];
  if (is_on_fp64(precision) && !hn_is_double(precision.sum))
    run.variant.option = quick_assembly;
  int a_bytes = inputs->gathered == HN_GATHERS_A ? 16 : copy_bytes(problem, &inputs->a);
  int b_bytes = inputs->gathered == HN_GATHERS_B ? 16 : copy_bytes(problem, &inputs->b);
  if (problem->is_rank_2k)
    a_bytes = b_bytes = (int)hn_min(a_bytes, b_bytes);
  if (hn_form_of_a(problem) == HN_FORM_MIRRORED)
    a_bytes = hn_size(inputs->a.type);
  hn_define(&run.variant, "a_copy_bytes", a_bytes);
  hn_define(&run.variant, "b_copy_bytes", b_bytes);
  hn_define(&run.variant, "hermitian",
            hn_form_of_a(problem) == HN_FORM_MIRRORED && inputs->a.at.hermitian &&
                hn_is_complex(inputs->a.type));
  hn_define(&run.variant, "rank_2k", problem->is_rank_2k);
  hn_define(&run.variant, "a_conjugate", inputs->a.at.conjugate);
  hn_define(&run.variant, "b_conjugate", inputs->b.at.conjugate);
  const int c_run = result_run(&run);
  hn_define(&run.variant, "c_run", c_run);
  hn_define(&run.variant, "only_runs",
            c_run > 1 && hn_is_general(&problem->c) && problem->c.rows % c_run == 0);
  hn_define(&run.variant, "tall_fp64", plan->device->compute_capability >= 90);
  int64_t tiles = hn_product(run.job.tiles_m, run.job.tiles_n);
  if (!hn_is_general(&run.split.pass.c)) {
    const hn_folding folding = hn_fold_triangle(&run.split.pass.c, p[TILE_M], p[TILE_N]);
    run.job.band = (cl_uint)folding.height;
    tiles = folding.groups;
  }
  tiles = hn_product(tiles, run.split.count * problem->batch);
  const hn_last_wave wave = hn_split_last_wave(
      plan, problem, hn_job_sums(problem, &tiling), tiles, run.split.count == 1 ? p[LAST_WAVE] : 1,
      (int64_t)sum_registers(p, precision) * group_size(p) * (int64_t)sizeof(cl_uint));
  hn_define(&run.variant, "splits_last_wave", wave.pieces > 1);
  if (wave.pieces == 1)
    return hn_finish_job(plan, &run, tiles, NULL, 0);
  if (plan->explanation)
    plan->explanation->split = wave.pieces;
  const hn_argument own[] = {HN_VALUE(wave), HN_SCRATCH, HN_VALUE(plan->counters)};
  return hn_finish_job(plan, &run, wave.whole_tiles + (tiles - wave.whole_tiles) * wave.pieces, own,
                       HN_COUNT(own));
}

// The least alignment with which an operand is not repacked, if the other has `uses` lines.
static int least_alignment(const int *p, hn_precision precision, int64_t uses) {
  const int size = hn_size(hn_input_type(precision));
  if (is_on_fp64(precision)) // these instructions leave time for copies of single elements
    return size;
  if (uses >= p[REPACK])
    return 16;
  const int held = (p[TILE_M] + p[TILE_N]) * p[K_BYTES] / size / group_size(p);
  return size >= 4 || held <= hn_min(96, spare_registers(p, precision)) ? size : 4;
}

static hn_intake intake_of(const hn_problem *problem, const int *p) {
  const hn_precision precision = hn_problem_shape(problem).precision;
  return (hn_intake){.type = hn_input_type(precision),
                     .planes = 1,
                     .only_along_k = hn_input_type(precision) == HONE_I8,
                     .gathers = true,
                     .a_alignment = least_alignment(p, precision, problem->c.cols),
                     .b_alignment = least_alignment(p, precision, problem->c.rows),
                     .tile_m = p[TILE_M],
                     .tile_n = p[TILE_N],
                     .longest = hn_nvidia_longest_piece(problem),
                     .space = &hn_gemm_mma_solver.space,
                     .values = p,
                     .launch = launch};
}

// These are read where they lie, whole and in one launch, and a mirrored A in single elements.
static bool takes_special(const hn_problem *problem, const hn_intake *intake) {
  const bool is_mirrored = hn_form_of_a(problem) == HN_FORM_MIRRORED;
  if (!is_mirrored && !problem->is_rank_2k)
    return true;
  const hn_taken_inputs taken = hn_inputs_as_taken(problem, intake);
  return taken.repacked[0] + taken.repacked[1] == 0 &&
         problem->a.cols <= (intake->longest ? intake->longest / 2 : INT32_MAX / 2) &&
         (!is_mirrored || is_on_fp64(hn_problem_shape(problem).precision));
}

static hone_status plan_mma(hn_plan *plan, const hn_problem *problem, const int *p) {
  const hn_precision precision = hn_problem_shape(problem).precision;
  const hn_intake intake = intake_of(problem, p);
  if (!takes_special(problem, &intake))
    return hn_fail(HONE_UNSUPPORTED, NULL, "it needs a copy of an operand");
  const hn_tested_kernel tested = {&hn_gemm_mma_solver.space, p, &hn_gemm_mma_source,
                                   local_bytes(p, precision), group_size(p)};
  HN_TRY(hn_require_gemm_self_test(plan, problem, &tested));
  return hn_take_in(plan, problem, &intake);
}

// A cap is of no use, and may cause spills, if local memory runs out before the registers do.
static bool gains_by_cap(const hn_device *device, const int *p, hn_precision precision) {
  enum { MOST_LOCAL_BYTES_OF_A_CORE = 228 << 10 };
  return device->profile.quirks.registers / (256 * group_size(p)) <
         MOST_LOCAL_BYTES_OF_A_CORE / local_bytes(p, precision);
}

// Four warps where the tile allows, and room for several work-groups at once. The fp64
// instructions, whose results wait long, get as many as the registers hold.
static void arrange_warps(const hn_device *device, int *p, hn_precision precision) {
  const bool has_room = hn_nvidia_local_bytes(device) > HN_NVIDIA_REPORTED_LOCAL_BYTES;
  p[WARP_M] = p[TILE_M] >= 128 && !hn_is_complex(precision.sum) ? 64 : 32;
  p[WARP_N] = (int)hn_clamp(p[TILE_N] * (p[TILE_M] / p[WARP_M]) / 4, 16, hn_min(64, p[TILE_N]));
  while (sum_registers(p, precision) > 128)
    p[WARP_N] /= 2;
  const int stages = p[TILE_M] * p[TILE_N] >= 64 * 64 ? 3 : 4;
  p[STAGES] = (int)hn_min(p[STAGES], stages);
  if (hn_is_double(precision.sum) && has_room) {
    p[K_BYTES] = 128;
    p[STAGES] = stages;
    p[DEPTH] = hn_is_complex(precision.sum) ? 1 : 2;
  } else if (hn_input_type(precision) == HONE_F64 && p[K_BYTES] >= 128) {
    p[DEPTH] = 2;
  }
  const hn_parameter *caps = &parameters[REGISTERS];
  const bool is_capped = is_on_fp64(precision) && gains_by_cap(device, p, precision);
  for (int i = 1; is_capped && i < caps->value_count; i++) {
    p[REGISTERS] = caps->values[i];
    if (spare_registers(p, precision) >= 0)
      return;
  }
  p[REGISTERS] = 0;
}

// A side grows only up to 64, or in real double precision to 128 x 64. But GPUs with 48 KB borrow
// Hopper's tuning, whose large tiles do not fit them, and are left with small ones, which feed only
// the fp64 units well. There a tile grows further, and makes room for itself by taking less of K.
static bool retile(const hn_device *device, const hn_problem *problem, int tile_m, int tile_n,
                   hn_config *config) {
  int *p = config->values;
  const hn_precision precision = hn_problem_shape(problem).precision;
  const int room = hn_nvidia_local_bytes(device);
  const bool has_room = room > HN_NVIDIA_REPORTED_LOCAL_BYTES;
  const bool grows = !has_room && !is_on_fp64(precision);
  const int free_side = grows ? 128 : 64;
  const bool is_tall = has_room && precision.sum == HONE_F64 && tile_n == 64;
  if (tile_m > hn_max(p[TILE_M], is_tall ? 128 : free_side) ||
      tile_n > hn_max(p[TILE_N], free_side))
    return false;
  // In double precision a thin tile waits for its loads, unless the matrix is as thin.
  if (has_room && hn_is_double(precision.sum) && tile_n < 64 &&
      (tile_m > 64 || (tile_n == 16 && problem->c.cols > 48)))
    return false;
  p[TILE_M] = tile_m;
  p[TILE_N] = tile_n;
  arrange_warps(device, p, precision);
  while (grows && local_bytes(p, precision) > room && p[K_BYTES] > 64)
    p[K_BYTES] /= 2;
  return true;
}

// How many work-groups a core holds at once, if the compiler takes all the registers that it may.
static int residents(const hn_device *device, const int *p, hn_precision precision) {
  const int by_registers =
      device->profile.quirks.registers / ((p[REGISTERS] ? p[REGISTERS] : 256) * group_size(p));
  const int by_memory = (hn_nvidia_local_bytes(device) + 1024) / (local_bytes(p, precision) + 1024);
  return (int)hn_max(1, hn_min(by_registers, by_memory));
}

static hn_kernel_traits traits(const hn_device *device, const hn_problem *problem,
                               const hn_config *config) {
  const int *p = config->values;
  const hn_precision precision = hn_problem_shape(problem).precision;
  const bool on_fp64 = is_on_fp64(precision);
  const hn_intake intake = intake_of(problem, p);
  const hn_taken_inputs taken = hn_inputs_as_taken(problem, &intake);
  // What moves through registers is awaited within its own tile, and only other work hides that.
  const bool waits = hn_min(taken.a_alignment, taken.b_alignment) < 4;
  // Half of a core's registers leave no room for another work-group, while this one starts and
  // ends.
  const bool is_alone = on_fp64 && sum_registers(p, precision) * group_size(p) >= 32 << 10;
  // The fp64 instructions hide a part of the loads, which the model adds to them in full.
  const double rate = on_fp64 ? 1.2 * hn_rate_in(device->profile.matrix_rate,
                                                 hn_common_type(precision.sum, HONE_F64))
                              : 0.75 * hn_matrix_rate(device, precision);
  const hn_job_tiling tiling = tiling_of(problem, p);
  hn_kernel_traits kernel = {.sums = hn_job_sums(problem, &tiling),
                             .rate = rate,
                             .a_load = 2,
                             .b_load = 2,
                             .fed = on_fp64 ? 0 : 0.5,
                             .overhead = is_alone ? 1200 : 300,
                             .occupancy = waits ? 80 : 20,
                             .last_wave = p[LAST_WAVE],
                             .repacked = {taken.repacked[0], taken.repacked[1]}};
  // Doubles need no conversion, so fewer warps keep the units busy, if each of the four has one.
  if (hn_is_double(precision.sum) &&
      hn_nvidia_local_bytes(device) > HN_NVIDIA_REPORTED_LOCAL_BYTES) {
    kernel.rate *= 1.05;
    kernel.a_load = kernel.b_load = 3.5;
    kernel.overhead = is_alone ? 850 : 600;
    kernel.occupancy = hn_is_complex(precision.sum) ? 5 : 10;
    kernel.residents = residents(device, p, precision);
    kernel.gang = 4 * 32 / group_size(p);
  }
  kernel.overhead *= problem->is_rank_2k ? 1.6 : 1; // the ring fills twice
  return kernel;
}

static const hn_gemm_model model = {TILE_M, TILE_N, FILL, traits, retile, LAST_WAVE};

const hn_solver hn_gemm_mma_solver = {{"mma", HN_GEMM, 1, HN_ON_GPU, parameters,
                                       HN_COUNT(parameters), presets, HN_COUNT(presets),
                                       .why_unsupported = why_unsupported},
                                      .plan = plan_mma,
                                      .model = &model,
                                      .takes = HN_MIRRORED_A | HN_RANK_2K | HN_CODED_FACTORS |
                                               HN_GROUPS | HN_FOR_MATRIX_UNITS | HN_PATCHES_IN_B};
