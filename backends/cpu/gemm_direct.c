// Small and flat GEMM for CPUs, with little or no packing. See gemm_direct.cl.
#include "cpu/share.h"
#include "plan/gemm.h"
#include "plan/split.h"

enum { TILE_VECTORS, TILE_N, FILL };

// The register tile is `tile_vectors` vectors by `tile_n` columns.
static const hn_parameter parameters[] = {
    [TILE_VECTORS] = {"tile_vectors", HN_COMPILED, 2, HN_VALUES(1, 2, 3)},
    [TILE_N] = {"tile_n", HN_COMPILED, 4, HN_VALUES(2, 3, 4, 5, 6, 8)},
    [FILL] = HN_FILL_PARAMETER,
};

enum { SUITED = HN_FOR(HN_SMALL) | HN_FOR(HN_SKINNY) | HN_FOR(HN_FLAT) | HN_FOR(HN_BATCHED) };

// For each type, only those are supported that fit the registers.
static const hn_preset presets[] = {
    {HN_ON_CPU, HN_FOR(HN_TINY), "tile_n=4"},
    {HN_ON_CPU, SUITED, "tile_n=6"},
    {HN_ON_CPU, SUITED | HN_FOR(HN_TINY), "tile_n=3"},
};

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  return hn_why_tile_unsupported(device, precision.sum, p[TILE_VECTORS], p[TILE_N]);
}

// gemm_direct.cl declares it too.
typedef struct direct_grid {
  cl_long m, n, k, tiles, groups;
  cl_long scratch_offset, scratch_stride;
  cl_long packs_all;
} direct_grid;

enum {
  // A strip of A, and so scratch, is as long as K. Beyond this it would leave the cache too.
  LONGEST_STRIP_BYTES = 512 << 10,
  // Multiply-adds that are done sooner than another core would wake.
  LEAST_SHARE = 1 << 18,
  // A strip that is used for this many tiles repays being packed, and aligned.
  MANY_TILES = 16,
  FEW_COLUMNS = 32,
  FEW_STRIPS = 4,
  CACHED_BYTES = 2 << 20,
  NEAR_BYTES = 8 << 20, // in the last cache
  // Lines of the cache this far apart compete for the same few places in it.
  ALIASING_BYTES = 1024,
  FEW_ALIASES = 64
};

// The transpose of a skinny product is a flat one. That is worth having to write C across its
// columns, if A would otherwise have to be turned, and the sums are long.
static bool is_better_transposed(const hn_problem *problem) {
  const hn_operand *a = &problem->a;
  return !hn_is_by_columns(a) && problem->c.cols <= FEW_COLUMNS && a->rows > 2 * problem->c.cols &&
         a->cols > 2 * problem->c.cols && !problem->items;
}

// B is read again for every strip of A.
static bool stays_in_cache(const hn_operand *b) {
  const int size = hn_size(b->type);
  const bool aliases = b->at.row_stride * size % ALIASING_BYTES == 0 && b->rows > FEW_ALIASES;
  return !aliases && hn_product(b->rows, b->cols) <= CACHED_BYTES / size;
}

extern const hn_solver hn_gemm_direct_solver;

static hone_status emit(hn_plan *plan, const hn_problem *problem, const int *p) {
  const int64_t tile_m =
      (int64_t)p[TILE_VECTORS] * hn_per_vector(plan->device, problem->compute, 1);
  direct_grid grid = {.m = problem->c.rows, .n = problem->c.cols, .k = problem->a.cols};
  const int size = hn_size(problem->compute);
  if (grid.k > LONGEST_STRIP_BYTES / size / tile_m || hn_needs_blocks(problem, grid.k))
    return hn_fail(HONE_UNSUPPORTED, NULL, "the sums are too long to take in one pass");
  if (grid.m > FEW_STRIPS * tile_m && !stays_in_cache(&problem->b))
    return hn_fail(HONE_UNSUPPORTED, NULL, "B needs packing to stay in the cache");

  // Each tile would take a few bytes from every row, and wait for memory each time.
  if (!hn_is_by_columns(&problem->b) && grid.n > FEW_COLUMNS &&
      hn_product(grid.k, grid.n) > NEAR_BYTES / hn_size(problem->b.type))
    return hn_fail(HONE_UNSUPPORTED, NULL, "B needs packing to be read along its rows");

  const int64_t across = hn_ceil_div(grid.n, p[TILE_N]);
  grid.packs_all = across >= MANY_TILES;
  grid.tiles = hn_product(hn_product(hn_ceil_div(grid.m, tile_m), across), problem->batch);
  grid.scratch_stride = hn_round_up(tile_m * (p[TILE_N] + grid.k), 32);
  const int64_t worthwhile = hn_product(grid.tiles, tile_m * p[TILE_N] * grid.k) / LEAST_SHARE;
  const int64_t fitting = hn_scratch_room(plan) / size / grid.scratch_stride;
  grid.groups = hn_clamp(hn_min(worthwhile, fitting), 1,
                         hn_min(grid.tiles, (int64_t)plan->device->profile.cores * p[FILL]));
  grid.scratch_offset =
      hn_scratch(plan, problem->compute, grid.scratch_stride, grid.groups, 1, false).at.offset;

  hn_variant variant;
  hn_start_cpu_variant(&variant, &hn_cpu_gemm_direct_source, plan, problem,
                       &hn_gemm_direct_solver.space, p, 1);
  hn_define(&variant, "listed", problem->items != NULL);
  const hn_argument arguments[] = {HN_VALUE(grid),
                                   HN_SCRATCH,
                                   HN_NUMBER(problem->compute, problem->alpha),
                                   HN_NUMBER(problem->compute, problem->beta),
                                   HN_OPERAND(problem->a),
                                   HN_OPERAND(problem->b),
                                   HN_OPERAND(problem->c)};
  return hn_emit_with_extras(plan, problem, &variant, grid.groups, arguments, HN_COUNT(arguments));
}

static hone_status plan_direct(hn_plan *plan, const hn_problem *problem, const int *p) {
  if (hn_form_of_a(problem) != HN_FORM_GENERAL)
    return hn_fail(HONE_UNSUPPORTED, NULL, "A is not a general matrix");
  const hn_problem product =
      is_better_transposed(problem) ? hn_transposed_product(problem) : *problem;
  return emit(plan, &product, p);
}

const hn_solver hn_gemm_direct_solver = {{"direct", HN_GEMM, 2, HN_ON_CPU, parameters,
                                          HN_COUNT(parameters), presets, HN_COUNT(presets),
                                          .why_unsupported = why_unsupported},
                                         .plan = plan_direct};
