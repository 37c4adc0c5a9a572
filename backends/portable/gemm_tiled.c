// GEMM for GPUs: tiles in local memory and in registers. See gemm_tiled.cl.
#include "plan/cost_model.h"
#include "plan/gemm.h"

enum {
  TILE_M,
  TILE_N,
  TILE_K,
  WORK_M,
  WORK_N,
  VECTOR,
  LANES_M,
  BUFFERS,
  REGISTERS,
  BAND,
  FILL,
  GENERIC
};

static const hn_parameter parameters[] = {
    [TILE_M] = {"tile_m", HN_COMPILED, 64, HN_VALUES(2, 4, 8, 16, 32, 64, 128, 256)},
    [TILE_N] = {"tile_n", HN_COMPILED, 64, HN_VALUES(2, 4, 8, 16, 32, 64, 128, 256)},
    [TILE_K] = {"tile_k", HN_COMPILED, 8, HN_VALUES(4, 8, 16, 32, 64)},
    [WORK_M] = {"work_m", HN_COMPILED, 4, HN_VALUES(1, 2, 4, 8, 16)},
    [WORK_N] = {"work_n", HN_COMPILED, 4, HN_VALUES(1, 2, 4, 8, 16)},
    [VECTOR] = {"vector", HN_COMPILED, 2, HN_VALUES(1, 2, 4, 8)},
    [LANES_M] = {"lanes_m", HN_COMPILED, 4, HN_VALUES(1, 2, 4, 8, 16, 32)},
    [BUFFERS] = {"buffers", HN_COMPILED, 2, HN_VALUES(1, 2)},
    // A cap for each thread, which lets more work-groups run at once; 0 leaves it to the compiler.
    [REGISTERS] = {"registers", HN_COMPILED, 0, HN_VALUES(0, 64, 96, 128, 168)},
    [BAND] = {"band", HN_AT_LAUNCH, 8, HN_VALUES(1, 4, 8, 16, 64)},
    // K is split until each core has this many work-groups; 0 never splits.
    [FILL] = {"fill", HN_AT_LAUNCH, 2, HN_VALUES(0, 1, 2, 3, 4, 6, 8, 12, 16)},
    // One kernel for every layout, alignment and epilogue. Short products are fitted to it.
    [GENERIC] = {"generic", HN_AT_LAUNCH, 0, HN_VALUES(0, 1), .is_optional = true},
};

enum { BIG = HN_FOR(HN_LARGE) | HN_FOR(HN_MEDIUM) };
enum { SQUARE = BIG | HN_FOR(HN_SMALL) | HN_FOR(HN_DEEP) | HN_FOR(HN_BATCHED) };

static const hn_preset presets[] = {
    {HN_ON_GPU, HN_FOR(HN_SMALL), "tile_m=32 tile_n=32 tile_k=16 work_n=2 vector=4 generic=1"},
    {HN_ON_GPU, HN_FOR(HN_SHALLOW), "tile_n=32 vector=4 buffers=1"},
    {HN_ON_GPU, HN_FOR(HN_SHALLOW), "tile_m=128 tile_n=32 tile_k=4 vector=1 lanes_m=32 buffers=1"},
    {HN_ON_GPU, HN_FOR(HN_RAGGED) | HN_FOR(HN_SHALLOW), "tile_m=32 tile_n=32 work_m=8 vector=4"},
    {HN_ON_GPU, HN_FOR(HN_RAGGED) | HN_FOR(HN_SHALLOW), "tile_m=32 tile_n=32 vector=4"},
    {HN_ON_GPU, BIG | HN_FOR(HN_DEEP),
     "tile_m=128 tile_n=64 tile_k=16 work_m=8 work_n=8 vector=4 registers=168 fill=3"},
    {HN_ON_GPU, BIG, "tile_m=128 tile_n=128 tile_k=16 work_m=8 work_n=8 vector=4 registers=128"},
    {HN_ON_GPU, BIG | HN_FOR(HN_DEEP), "work_n=8 registers=168 fill=3"},
    {HN_ON_GPU, HN_FOR(HN_LARGE), "tile_m=128 tile_n=64 work_m=8 work_n=4 vector=4"},
    {HN_ON_GPU, SQUARE, "tile_m=64 tile_n=64 tile_k=16 vector=4"},
    {HN_ON_GPU, SQUARE, "tile_m=64 tile_n=64 work_m=8 work_n=8 vector=4 fill=4"},
    {HN_ON_GPU, BIG | HN_FOR(HN_DEEP), "tile_m=128 tile_n=128 work_m=8 work_n=8 vector=4"},
    {HN_ON_GPU, BIG, "tile_m=128 tile_n=128 work_m=16 work_n=8 vector=4"},
    {HN_ON_GPU, BIG, "tile_m=128 tile_n=64 work_m=8 work_n=8"},
    {HN_ON_GPU, SQUARE, "tile_m=64 tile_n=64 vector=1"},
    {HN_ON_GPU, SQUARE, "tile_m=32 tile_n=32"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "tile_m=128 tile_n=16 tile_k=16 vector=4 lanes_m=8 fill=4"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "tile_m=64 tile_n=16 lanes_m=8 fill=4"},
    {HN_ON_GPU, HN_FOR(HN_FLAT), "tile_m=16 tile_n=128 tile_k=16 vector=4 fill=4"},
    {HN_ON_GPU, HN_FOR(HN_FLAT), "tile_m=16 tile_n=64 fill=4"},
    {HN_ON_GPU, HN_FOR(HN_FLAT), "tile_m=32 tile_n=128 tile_k=16 work_n=8 vector=4 fill=4"},
    {HN_ON_GPU, HN_FOR(HN_TINY), "tile_m=16 tile_n=16 work_m=4 work_n=2"},
    {HN_ON_GPU, HN_FOR(HN_TINY), "tile_m=8 tile_n=8 work_m=2 work_n=1"},
    {HN_ON_GPU, HN_FOR_ALL, "tile_m=16 tile_n=16 tile_k=4 work_m=4 work_n=2 vector=1 buffers=1"},
    {HN_ON_GPU, HN_FOR_ALL, "tile_m=2 tile_n=2 tile_k=4 work_m=2 work_n=2 vector=1 lanes_m=1"},
};

static int group_size(const int *p) {
  return p[TILE_M] / p[WORK_M] * (p[TILE_N] / p[WORK_N]);
}

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  const int size = hn_size(precision.sum);
  if (p[WORK_M] > p[TILE_M] || p[WORK_N] > p[TILE_N])
    return "a thread's work exceeds the tile";
  if (p[LANES_M] > p[TILE_M] / p[WORK_M])
    return "lanes_m exceeds the threads along M";
  if (p[VECTOR] > p[TILE_K] || p[VECTOR] > p[TILE_M] || p[VECTOR] > p[TILE_N] ||
      p[VECTOR] * size > 32)
    return "the vectors are too wide";
  if (p[WORK_M] * p[WORK_N] * p[TILE_K] * (hn_is_complex(precision.sum) ? 4 : 1) > 2048)
    return "the unrolled loop is too long";
  const int lines = p[TILE_M] + p[TILE_N];
  const int in_flight = lines * p[TILE_K] / group_size(p);
  if (in_flight > 40)
    return "too few threads load the tiles";
  const int held = p[WORK_M] * p[WORK_N] + 2 * (p[WORK_M] + p[WORK_N]) + in_flight;
  if (p[REGISTERS] && !device->profile.quirks.register_cap_option)
    return "its compiler takes no cap on registers";
  if (p[REGISTERS] && (held * size / 4 + 12 > p[REGISTERS] || held * size / 4 + 64 < p[REGISTERS]))
    return "the cap on registers is far from what the tile needs";
  return hn_exceeded_limit(device, precision.sum, group_size(p), p[VECTOR],
                           p[BUFFERS] * p[TILE_K] * (lines + 2 * p[VECTOR]), held);
}

// A run must not straddle the operand's edge.
static int whole_run(const hn_problem *problem, const hn_operand *operand, int wanted) {
  return operand->rows % wanted == 0 ? hn_run_length(problem, operand, wanted) : 1;
}

// `lines` is an operand as lines x K.
static int load_run(const hn_problem *problem, const hn_operand *lines, int wanted) {
  const hn_operand stored = hn_is_by_columns(lines) ? *lines : hn_transpose(*lines);
  return whole_run(problem, &stored, wanted);
}

static bool needs_wide_offsets(const hn_operand *operand, int lines, int steps) {
  return hn_product(hn_abs(operand->at.row_stride), lines) +
             hn_product(hn_abs(operand->at.col_stride), steps) >
         INT32_MAX;
}

static bool can_be_generic(const hn_problem *problem) {
  return hn_form_of_a(problem) == HN_FORM_GENERAL;
}

static void describe(hn_variant *variant, const hn_problem *pass, const hn_operand *b_lines,
                     const int *p, bool is_generic) {
  const bool gathers = pass->window || hn_form_of_a(pass) == HN_FORM_MIRRORED;
  const bool c_triangle = !hn_is_general(&pass->c);
  const int run_m = (int)hn_min(p[VECTOR], p[WORK_M]);
  const int c_run = c_triangle || is_generic ? 1 : whole_run(pass, &pass->c, run_m);
  const bool has_room = p[TILE_N] / p[WORK_N] <= p[BUFFERS] * p[TILE_K];
  const int longer_side = (int)hn_max(p[TILE_M], p[TILE_N]);
  int a_run = gathers || is_generic ? 1 : load_run(pass, &pass->a, p[VECTOR]);
  int b_run = is_generic ? 1 : load_run(pass, b_lines, p[VECTOR]);
  if (hn_form_of_a(pass) == HN_FORM_BLOCKS) {
    a_run = 4;
    hn_define(variant, "block_alignment", hn_block_alignment(pass, &pass->a));
  }
  if (pass->is_rank_2k)
    a_run = b_run = (int)hn_min(a_run, b_run);
  hn_define(variant, "generic", is_generic);
  hn_define(variant, "a_along_k",
            is_generic ||
                (pass->window ? pass->window->channels_last : !hn_is_by_columns(&pass->a)));
  hn_define(variant, "a_run", a_run);
  hn_define(variant, "b_along_k", is_generic || !hn_is_by_columns(b_lines));
  hn_define(variant, "b_run", b_run);
  hn_define(variant, "c_run", c_run);
  hn_define(variant, "regroup", c_run < run_m && pass->c.at.row_stride == 1 && has_room);
  hn_define(variant, "rank_2k", pass->is_rank_2k);
  hn_define(variant, "c_triangle", c_triangle);
  hn_define(variant, "a_form", hn_form_of_a(pass));
  hn_define(variant, "listed", hn_listing_of(pass));
  hn_define(variant, "wide_offsets",
            needs_wide_offsets(&pass->a, longer_side, p[TILE_K]) ||
                needs_wide_offsets(b_lines, longer_side, p[TILE_K]));
}

static hn_sums sums_of(const hn_problem *problem, const int *p) {
  return hn_gemm_sums(problem, (hn_gemm_tiling){p[TILE_M], p[TILE_N], p[TILE_K],
                                                hn_size(problem->compute), p[FILL]});
}

static hn_kernel_traits traits(const hn_device *device, const hn_problem *problem,
                               const hn_config *config) {
  const int *p = config->values;
  const int registers = p[REGISTERS] * group_size(p); // under a cap; only the compiler knows others
  return (hn_kernel_traits){.sums = sums_of(problem, p),
                            .rate = 0.95 * hn_rate_in(device->profile.rate, problem->compute),
                            .a_load = 1.8,
                            .b_load = 1.8,
                            .overhead = 76,
                            .occupancy = 35,
                            .residents =
                                registers ? device->profile.quirks.registers / registers : 0};
}

static void swap_values(int *p, int first, int second) {
  const int kept = p[first];
  p[first] = p[second];
  p[second] = kept;
}

// Smaller tiles, or shares of a thread, load so much that halving them does not repay a kernel.
enum { LEAST_HALVED_TILE = 128 * 64, LEAST_HALVED_WORK = 8 };

// The same threads take half as much of a side, under the highest cap on registers that suits that.
static bool halve_side(const hn_device *device, const hn_problem *problem, int side, int work,
                       int *p) {
  if (p[TILE_M] * p[TILE_N] < LEAST_HALVED_TILE || p[work] < LEAST_HALVED_WORK || p[GENERIC])
    return false;
  p[side] /= 2;
  p[work] /= 2;
  const hn_precision precision = hn_problem_shape(problem).precision;
  const hn_parameter *caps = &parameters[REGISTERS];
  for (int i = hn_value_index(caps, p[REGISTERS]); i > 1 && why_unsupported(p, device, precision);)
    p[REGISTERS] = caps->values[--i];
  return true;
}

// The other tiles are the tuned one laid on its side, and either with its shorter side halved.
static bool retile(const hn_device *device, const hn_problem *problem, int tile_m, int tile_n,
                   hn_config *config) {
  int *p = config->values;
  if (problem->in_place)
    return false;
  if (p[TILE_M] != p[TILE_N] && (tile_m > tile_n) != (p[TILE_M] > p[TILE_N])) {
    swap_values(p, TILE_M, TILE_N);
    swap_values(p, WORK_M, WORK_N);
  }
  if (tile_m == p[TILE_M] && tile_n == p[TILE_N])
    return true;
  if (tile_m == p[TILE_M] && 2 * tile_n == p[TILE_N] && tile_m >= p[TILE_N])
    return halve_side(device, problem, TILE_N, WORK_N, p);
  return tile_n == p[TILE_N] && 2 * tile_m == p[TILE_M] && tile_n >= p[TILE_M] &&
         halve_side(device, problem, TILE_M, WORK_M, p);
}

static const hn_gemm_model model = {TILE_M, TILE_N, FILL, traits, retile, 0};

// In place, the tile must hold all the rows, and keeps as many threads as before. So thin a tile is
// slow, and pays only where the launch that it saves counts for more.
static bool fit_in_place(const hn_device *device, const hn_problem *problem, int *p) {
  const hn_shape shape = hn_problem_shape(problem);
  if (p[TILE_M] >= shape.m || (double)hn_multiplications(&shape) > hn_launch_work(device) / 2)
    return false;
  for (; p[TILE_M] < shape.m; p[TILE_M] *= 2)
    if (p[TILE_N] > hn_max(p[WORK_N], p[VECTOR]))
      p[TILE_N] /= 2;
  return true;
}

// A kernel for one layout and alignment is about a fifth faster. In a product of up to this many
// launches' time, that takes some 10^5 calls to repay its compilation.
enum { SHORT_PRODUCT = 8 };

// Small products and batches come in every layout and alignment, as a sequence's length changes.
static bool is_short_and_varied(const hn_device *device, const hn_problem *problem) {
  const hn_shape shape = hn_problem_shape(problem);
  return (shape.batch > 1 || hn_classify_on(device, &shape) == HN_SMALL) &&
         hn_launches_for(device, problem) <= SHORT_PRODUCT;
}

static bool reshape(const hn_device *device, const hn_problem *problem, int *p) {
  if (problem->in_place)
    return fit_in_place(device, problem, p);
  p[GENERIC] |= can_be_generic(problem) && is_short_and_varied(device, problem);
  return p[GENERIC];
}

extern const hn_solver hn_gemm_tiled_solver;

static hone_status plan_tiled(hn_plan *plan, const hn_problem *problem, const int *p) {
  const int64_t m = problem->c.rows;
  const int64_t n = problem->c.cols;
  const int64_t k = problem->a.cols;
  const int64_t tiles_m = hn_ceil_div(m, p[TILE_M]);
  if (problem->in_place && tiles_m > 1)
    return hn_fail(HONE_UNSUPPORTED, NULL, "in place, one tile must hold all the rows");
  hn_split split;
  hn_split_sums(plan, problem, sums_of(problem, p), &split);
  const bool is_generic = p[GENERIC] && can_be_generic(problem);
  if (is_generic && hn_is_general(&problem->c))
    split.pass = hn_with_generic_epilogue(split.pass);
  const hn_problem *pass = &split.pass;
  const hn_operand b_lines = hn_transpose(problem->b);

  hn_variant variant;
  hn_start_variant(&variant, &hn_gemm_tiled_source, pass, &hn_gemm_tiled_solver.space, p,
                   group_size(p));
  variant.register_cap = p[REGISTERS];
  describe(&variant, pass, &b_lines, p, is_generic);
  hn_define(&variant, "long_sums",
            hn_needs_blocks(pass, split.length * (pass->is_rank_2k ? 2 : 1)));
  const hn_folding order =
      hn_is_general(&pass->c)
          ? (hn_folding){hn_min(p[BAND], tiles_m), tiles_m * hn_ceil_div(n, p[TILE_N])}
          : hn_fold_triangle(&pass->c, p[TILE_M], p[TILE_N]);
  const hn_argument arguments[] = {HN_LONG(m),
                                   HN_LONG(n),
                                   HN_LONG(k),
                                   HN_LONG(split.length),
                                   HN_UINT(split.count),
                                   HN_UINT(order.height),
                                   HN_NUMBER(pass->compute, pass->alpha),
                                   HN_NUMBER(pass->compute, pass->beta),
                                   HN_OPERAND(pass->a),
                                   HN_OPERAND(b_lines),
                                   HN_OPERAND(pass->c),
                                   HN_WINDOW(pass->window)};
  HN_TRY(hn_emit_with_extras(plan, pass, &variant,
                             hn_product(order.groups, split.count * problem->batch), arguments,
                             HN_COUNT(arguments)));
  return hn_combine(plan, problem, &split);
}

const hn_solver hn_gemm_tiled_solver = {
    {"tiled", HN_GEMM, 1, HN_ON_GPU, parameters, HN_COUNT(parameters), presets, HN_COUNT(presets),
     .why_unsupported = why_unsupported},
    .plan = plan_tiled,
    .reshape = reshape,
    .model = &model,
    .takes = HN_IN_PLACE_PRODUCT | HN_MIRRORED_A | HN_RANK_2K | HN_CODED_FACTORS | HN_GROUPS};
