#include "portable/register_blocks.h"

#include "matrix_units/self_test.h"
#include "portable/dot.h"

enum {
  TILE_M = HN_BLOCKS_TILE_M,
  TILE_N = HN_BLOCKS_TILE_N,
  WORK_M = HN_BLOCKS_WORK_M,
  WORK_N = HN_BLOCKS_WORK_N,
  STEPS = HN_BLOCKS_STEPS,
  PACKED = HN_BLOCKS_PACKED,
  BAND = HN_BLOCKS_BAND,
  FILL = HN_BLOCKS_FILL
};

enum { WIDEST_RUN_BYTES = 16 };

static int group_size(const int *p) {
  return p[TILE_M] / p[WORK_M] * (p[TILE_N] / p[WORK_N]);
}

static int tile_k(const hn_problem *problem, const int *p) {
  return p[STEPS] * (p[PACKED] ? 4 / hn_size(problem->a.type) : 1);
}

// A device that is offered the solver packs what it has instructions for, and nothing else. On any
// other it is only ever pinned, and plain C may stand in for them.
static const char *why_packing_is_wrong(bool packed, bool is_offered, const hn_device *device,
                                        hn_precision precision) {
  if (precision.math != HONE_MATH_HALF && hn_input_type(precision) != HONE_I8)
    return packed ? "it packs only int8, and half in HONE_MATH_HALF" : NULL;
  if (!is_offered)
    return NULL;
  const char *lack = hn_why_no_dot(device, precision);
  return packed ? lack : lack ? NULL : "it would leave the device's packed arithmetic unused";
}

const char *hn_why_blocks_unsupported(const int *p, const hn_device *device, hn_precision precision,
                                      bool is_offered, int lanes, int registers) {
  const char *reason = why_packing_is_wrong(p[PACKED], is_offered, device, precision);
  if (reason)
    return reason;
  if (p[WORK_M] * lanes > p[TILE_M] || p[WORK_N] > p[TILE_N])
    return "the tile is too small for its threads' work";
  if (p[WORK_N] < lanes)
    return "a sub-group has more lanes than columns";
  // Sums in half precision have others in fp32 beside them.
  const int sums = p[WORK_M] * p[WORK_N] * (p[PACKED] && precision.math ? 2 : 1);
  const int held = sums + (p[WORK_M] + p[WORK_N] / lanes) * p[STEPS];
  if (held * hn_size(precision.sum) / 4 > registers)
    return "it needs too many registers";
  return hn_exceeded_limit(device, precision.sum, group_size(p), 1, 0, held);
}

// How a thread moves an operand: see parts/block_loader.cl.
typedef struct access {
  bool along_k, is_clamped, reads_blocks;
  int run;
  bool is_aligned; // every run, to its own size
} access;

static int longest_run(const hn_operand *operand, int elements) {
  const bool is_contiguous = operand->at.row_stride == 1;
  return is_contiguous ? (int)hn_min(elements, WIDEST_RUN_BYTES / hn_size(operand->type)) : 1;
}

// `operand` is lines x K. A thread loads `own` of its lines, from a block of `shared`.
static access plan_loads(const hn_problem *pass, const hn_operand *operand, int own, int shared,
                         int steps) {
  access loads = {.along_k = !hn_is_by_columns(operand), .is_clamped = operand->rows < shared};
  const hn_operand stored = loads.along_k ? hn_transpose(*operand) : *operand;
  loads.run = longest_run(&stored, loads.along_k ? steps : loads.is_clamped ? 1 : own);
  // The last block starts wherever it must to end with the operand.
  loads.is_aligned = hn_run_length(pass, &stored, loads.run) == loads.run &&
                     (loads.along_k || operand->rows % loads.run == 0);
  return loads;
}

// Block reads take the place of the loads if a whole sub-group finds neighbouring floats.
static void prefer_blocks(access *loads, const hn_problem *pass, const hn_operand *operand,
                          int lines) {
  if (operand->type == HONE_F32 && pass->compute == HONE_F32 && operand->at.row_stride == 1 &&
      operand->rows >= lines)
    *loads = (access){.reads_blocks = true, .run = 1, .is_aligned = true};
}

// A run is written whole or not at all.
static access plan_stores(const hn_problem *pass, int neighbours) {
  const hn_operand *c = &pass->c;
  const int wanted = longest_run(c, neighbours);
  const int run = hn_is_general(c) && c->rows % wanted == 0 ? wanted : 1;
  return (access){.run = run, .is_aligned = hn_run_length(pass, c, run) == run};
}

static bool needs_wide_offsets(const hn_operand *operand, int lines, int64_t steps) {
  const int64_t farthest = hn_product(hn_abs(operand->at.row_stride), lines) +
                           hn_product(hn_abs(operand->at.col_stride), steps);
  return hn_max(farthest, steps) > INT32_MAX / hn_size(operand->type);
}

static void describe(hn_variant *variant, const hn_split *split, const hn_operand *b_lines,
                     const int *p, const hn_blocks_kernel *kernel) {
  const hn_problem *pass = &split->pass;
  const int steps = tile_k(pass, p);
  const int block_rows = p[WORK_M] *kernel->lanes;
  access a = plan_loads(pass, &pass->a, p[WORK_M], block_rows, steps);
  access b = plan_loads(pass, b_lines, p[WORK_N] / kernel->lanes, p[WORK_N], steps);
  if (kernel->has_block_reads) {
    prefer_blocks(&a, pass, &pass->a, block_rows);
    prefer_blocks(&b, pass, b_lines, p[WORK_N]);
  }
  // Lanes that take the rows in turn store neighbours together, and need no vectors.
  const bool interleaved = kernel->lanes > 1 && (a.along_k || a.run == 1);
  const access c = plan_stores(pass, interleaved ? 1 : p[WORK_M]);
  hn_define(variant, "interleaved", interleaved);
  hn_define(variant, "a_along_k", a.along_k);
  hn_define(variant, "a_run", a.run);
  hn_define(variant, "a_clamped", a.is_clamped);
  hn_define(variant, "a_block_reads", a.reads_blocks);
  hn_define(variant, "b_along_k", b.along_k);
  hn_define(variant, "b_run", b.run);
  hn_define(variant, "b_clamped", b.is_clamped);
  hn_define(variant, "b_block_reads", b.reads_blocks);
  hn_define(variant, "c_run", c.run);
  hn_define(variant, "c_triangle", !hn_is_general(&pass->c));
  hn_define(variant, "listed", pass->items != NULL);
  hn_define(variant, "long_sums", hn_needs_blocks(pass, split->length));
  hn_define(variant, "wide_offsets",
            needs_wide_offsets(&pass->a, block_rows, split->length + steps) ||
                needs_wide_offsets(b_lines, p[WORK_N], split->length + steps));
  if (!a.is_aligned || !b.is_aligned || !c.is_aligned)
    hn_define(variant, "unaligned_runs", 1);
  if (kernel->hides_group_size)
    hn_define(variant, "hidden_group_size", 1);
}

static hn_sums sums_of(const hn_problem *problem, const int *p) {
  const int term_bytes = hn_size(p[PACKED] ? problem->a.type : problem->compute);
  return hn_gemm_sums(
      problem, (hn_gemm_tiling){p[TILE_M], p[TILE_N], tile_k(problem, p), term_bytes, p[FILL]});
}

hone_status hn_plan_blocks(hn_plan *plan, const hn_problem *problem, const int *p,
                           const hn_blocks_kernel *kernel) {
  if (hn_form_of_a(problem) != HN_FORM_GENERAL)
    return hn_fail(HONE_UNSUPPORTED, NULL, "it takes only a general matrix for A");
  HN_TRY(hn_require_gemm_self_test(
      plan, problem, &(hn_tested_kernel){kernel->space, p, kernel->source, 0, group_size(p)}));
  const int64_t tiles_m = hn_ceil_div(problem->c.rows, p[TILE_M]);
  const int64_t tiles = hn_product(tiles_m, hn_ceil_div(problem->c.cols, p[TILE_N]));
  hn_split split;
  hn_split_sums(plan, problem, sums_of(problem, p), &split);
  const hn_problem *pass = &split.pass;
  const hn_operand b_lines = hn_transpose(problem->b);

  hn_variant variant;
  hn_start_variant(&variant, kernel->source, pass, kernel->space, p, group_size(p));
  describe(&variant, &split, &b_lines, p, kernel);
  if (p[PACKED])
    hn_define_dot(&variant, plan->device, hn_problem_shape(problem).precision);
  const hn_argument arguments[] = {HN_LONG(problem->c.rows),
                                   HN_LONG(problem->c.cols),
                                   HN_LONG(problem->a.cols),
                                   HN_LONG(split.length),
                                   HN_UINT(split.count),
                                   HN_UINT(hn_min(p[BAND], tiles_m)),
                                   HN_NUMBER(pass->compute, pass->alpha),
                                   HN_NUMBER(pass->compute, pass->beta),
                                   HN_OPERAND(pass->a),
                                   HN_OPERAND(b_lines),
                                   HN_OPERAND(pass->c)};
  HN_TRY(hn_emit_with_extras(plan, pass, &variant, hn_product(tiles, split.count * problem->batch),
                             arguments, HN_COUNT(arguments)));
  return hn_combine(plan, problem, &split);
}

// No GPU has been measured against these ratios, which are those of `tiled`. A core's own cache is
// taken to do what local memory does there.
static hn_kernel_traits traits(const hn_device *device, const hn_problem *problem,
                               const hn_config *config) {
  const int *p = config->values;
  const double gain = p[PACKED] ? hn_dot_gain(device, hn_problem_shape(problem).precision) : 1;
  const double peak = gain * hn_rate_in(device->profile.rate, problem->compute);
  return (hn_kernel_traits){.sums = sums_of(problem, p),
                            .rate = 0.95 * peak,
                            .a_load = 1.8,
                            .b_load = 1.8,
                            .overhead = 76,
                            .occupancy = 35};
}

// The same threads, with the same work each, may be laid out in any way.
static bool retile(const hn_device *device, const hn_problem *problem, int tile_m, int tile_n,
                   hn_config *config) {
  int *p = config->values;
  (void)device;
  (void)problem;
  if (tile_m * tile_n != p[TILE_M] * p[TILE_N])
    return false;
  p[TILE_M] = tile_m;
  p[TILE_N] = tile_n;
  return true;
}

const hn_gemm_model hn_blocks_model = {TILE_M, TILE_N, FILL, traits, retile, 0};
