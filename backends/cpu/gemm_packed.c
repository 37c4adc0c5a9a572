// GEMM for CPUs: packed panels and a tile of vector registers. See gemm_packed.cl.
#include "cpu/share.h"
#include "plan/gemm.h"
#include "plan/split.h"

enum { VECTOR, TILE_VECTORS, TILE_N, BLOCK_M, BLOCK_K, TASK, FILL };

// The register tile is `tile_vectors` vectors, each of `vector` reals, by `tile_n` columns.
static const hn_parameter parameters[] = {
    [VECTOR] = {"vector", HN_COMPILED, 8, HN_VALUES(2, 4, 8, 16)},
    [TILE_VECTORS] = {"tile_vectors", HN_COMPILED, 2, HN_VALUES(1, 2, 3, 4)},
    [TILE_N] = {"tile_n", HN_COMPILED, 6, HN_VALUES(2, 3, 4, 5, 6, 8, 12, 14)},
    [BLOCK_M] = {"block_m", HN_AT_LAUNCH, 192, HN_VALUES(48, 96, 144, 192, 288, 384)},
    [BLOCK_K] = {"block_k", HN_AT_LAUNCH, 256, HN_VALUES(64, 128, 192, 256, 384, 512)},
    // The most rows or columns of C that a thread takes at a time.
    [TASK] = {"task", HN_AT_LAUNCH, 768, HN_VALUES(192, 384, 768, 1536)},
    // Work-groups for each core.
    [FILL] = {"fill", HN_AT_LAUNCH, 1, HN_VALUES(1, 2, 4, 8)},
};

// For each type and vector unit, only those are supported that fill its registers.
static const hn_preset presets[] = {
    {HN_ON_CPU, HN_FOR(HN_TINY), "vector=8 tile_vectors=1 tile_n=8 fill=4"},
    {HN_ON_CPU, HN_FOR(HN_TINY) | HN_FOR(HN_FLAT), "vector=16 tile_vectors=1 tile_n=8"},
    {HN_ON_CPU, HN_FOR_ALL, "vector=16 tile_vectors=3 tile_n=8"},
    {HN_ON_CPU, HN_FOR_ALL, "vector=16 tile_vectors=3 tile_n=4"},
    {HN_ON_CPU, HN_FOR_ALL, "vector=8 tile_vectors=3 tile_n=8"},
    {HN_ON_CPU, HN_FOR_ALL, "vector=8 tile_vectors=2 tile_n=6"},
    {HN_ON_CPU, HN_FOR_ALL, "vector=8 tile_vectors=3 tile_n=4"},
    {HN_ON_CPU, HN_FOR_ALL, "vector=8 tile_vectors=2 tile_n=3 block_m=96"},
    {HN_ON_CPU, HN_FOR_ALL, "vector=4 tile_vectors=2 tile_n=6 block_m=96"},
    {HN_ON_CPU, HN_FOR_ALL, "vector=4 tile_vectors=2 tile_n=3 block_m=96 block_k=128"},
    {HN_ON_CPU, HN_FOR_ALL, "vector=2 tile_vectors=2 tile_n=6 block_m=96"},
    {HN_ON_CPU, HN_FOR_ALL, "vector=2 tile_vectors=2 tile_n=3 block_m=96 block_k=128"},
};

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  if (p[VECTOR] > hn_register_reals(device, precision.sum))
    return "the vectors are wider than the device's";
  return hn_why_tile_unsupported(device, precision.sum, p[TILE_VECTORS], p[TILE_N]);
}

// gemm_packed.cl declares it too.
typedef struct packed_grid {
  cl_long m, n, k, shares, groups;
  cl_long scratch_offset, scratch_stride;
  cl_int down, across, task_m, task_n, block_m, block_k;
  cl_int passes; // over K: a rank-2k update has two
  cl_int sums;   // a thread's room for them, in elements
} packed_grid;

// A product as the kernel takes it.
typedef struct product {
  hn_problem problem;
  hn_form a_form, b_form;
  int tile_m, tile_n;
} product;

enum { TALLEST_TASK = 1 << 20 };

// A form moves to B if C's columns can then be written as vectors.
static product make_product(const hn_problem *problem, const int *p) {
  const hn_form form = hn_form_of_a(problem);
  const int tile_m = p[VECTOR] * p[TILE_VECTORS] / (hn_is_complex(problem->compute) ? 2 : 1);
  if (form == HN_FORM_GENERAL || form == HN_FORM_PATCHES || form == HN_FORM_BLOCKS ||
      hn_is_by_columns(&problem->c) || hn_listing_of(problem))
    return (product){*problem, form, HN_FORM_GENERAL, tile_m, p[TILE_N]};
  return (product){hn_transposed_product(problem), HN_FORM_GENERAL, form, tile_m, p[TILE_N]};
}

// The length of the fewest equal pieces of at most about `longest`.
static int even_piece(int64_t length, int64_t longest, int multiple) {
  return (int)hn_round_up(hn_ceil_div(length, hn_ceil_div(length, longest)), multiple);
}

// Cuts C along its longer side, until the shares go evenly among `groups`. In place, a share needs
// all of the triangle's lines.
static void cut_shares(packed_grid *grid, const product *x, int64_t groups) {
  const bool in_place = x->problem.in_place;
  grid->down = grid->across = 1;
  grid->shares = x->problem.batch;
  while (grid->shares % groups != 0 && grid->shares < 8 * groups) {
    const bool cut_down =
        in_place ? x->b_form == HN_FORM_TRIANGULAR : grid->m / grid->down > grid->n / grid->across;
    if (cut_down ? grid->m <= (int64_t)grid->down * x->tile_m
                 : grid->n <= (int64_t)grid->across * x->tile_n)
      break;
    *(cut_down ? &grid->down : &grid->across) += 1;
    grid->shares = x->problem.batch * grid->down * grid->across;
  }
  grid->groups = hn_min(groups, grid->shares);
}

// The running sums that can grow long are those over the blocks of K.
static bool has_long_sums(const hn_problem *problem, const packed_grid *grid) {
  return hn_needs_blocks(problem, grid->k / grid->block_k);
}

// Sizes the tasks and the blocks of A. Returns the elements that one thread then needs: a block of
// A, partial sums, and a block of B.
static int64_t cut_tasks(packed_grid *grid, const product *x, int longest, int64_t block_m) {
  const bool uneven = !hn_is_general(&x->problem.c) || x->a_form == HN_FORM_TRIANGULAR ||
                      x->b_form == HN_FORM_TRIANGULAR;
  const int64_t rows = uneven ? grid->m : hn_ceil_div(grid->m, grid->down) + x->tile_m;
  const int64_t cols = uneven ? grid->n : hn_ceil_div(grid->n, grid->across) + x->tile_n;
  const bool keeps_sums = grid->k > grid->block_k;
  grid->task_m = (int)hn_round_up(hn_min(rows, keeps_sums ? longest : TALLEST_TASK), x->tile_m);
  grid->task_n = (int)hn_round_up(hn_min(cols, longest), x->tile_n);
  grid->block_m = (int)hn_round_up(hn_min(hn_min(block_m, longest), grid->task_m), x->tile_m);
  grid->sums = (keeps_sums ? grid->task_m * grid->task_n : x->tile_m * x->tile_n) *
               (has_long_sums(&x->problem, grid) ? 2 : 1);
  const int64_t lines = grid->block_m + grid->task_n;
  return hn_round_up(lines * grid->block_k * grid->passes + grid->sums, 32);
}

static packed_grid make_grid(hn_plan *plan, const product *x, const int *p) {
  const hn_problem *problem = &x->problem;
  const int64_t room = hn_scratch_room(plan) / hn_size(problem->compute);
  packed_grid grid = {.m = problem->c.rows,
                      .n = problem->c.cols,
                      .k = problem->a.cols,
                      .passes = problem->is_rank_2k ? 2 : 1};
  cut_shares(&grid, x, (int64_t)plan->device->profile.cores * p[FILL]);
  grid.block_k = even_piece(grid.k, p[BLOCK_K] / grid.passes, x->a_form == HN_FORM_BLOCKS ? 16 : 4);
  // A shallow block of A is taller, so that C is written in longer runs.
  const int64_t block_m = (int64_t)p[BLOCK_M] * (p[BLOCK_K] / (grid.block_k * grid.passes));
  int longest = p[TASK];
  do {
    grid.scratch_stride = cut_tasks(&grid, x, longest, block_m);
    longest /= 2;
  } while (grid.scratch_stride * grid.groups > room && longest >= 96);
  grid.groups = hn_clamp(room / grid.scratch_stride, 1, grid.groups);
  grid.scratch_offset =
      hn_scratch(plan, problem->compute, grid.scratch_stride, grid.groups, 1, false).at.offset;
  return grid;
}

extern const hn_solver hn_gemm_packed_solver;

static hone_status plan_packed(hn_plan *plan, const hn_problem *given, const int *p) {
  const product x = make_product(given, p);
  const hn_problem *problem = &x.problem;
  const packed_grid grid = make_grid(plan, &x, p);
  const hn_operand b_lines = hn_transpose(problem->b);
  hn_variant variant;
  hn_start_variant(&variant, &hn_cpu_gemm_packed_source, problem, &hn_gemm_packed_solver.space, p,
                   1);
  variant.takes_seats = true;
  hn_define(&variant, "a_form", x.a_form);
  hn_define(&variant, "b_form", x.b_form);
  if (x.a_form == HN_FORM_BLOCKS)
    hn_define(&variant, "block_alignment", 1); // a CPU reads words at any address
  hn_define(&variant, "listed", hn_listing_of(problem));
  hn_define(&variant, "long_sums", has_long_sums(problem, &grid));
  const hn_argument arguments[] = {HN_VALUE(grid),
                                   HN_SCRATCH,
                                   HN_NUMBER(problem->compute, problem->alpha),
                                   HN_NUMBER(problem->compute, problem->beta),
                                   HN_OPERAND(problem->a),
                                   HN_OPERAND(b_lines),
                                   HN_OPERAND(problem->c),
                                   HN_WINDOW(problem->window)};
  return hn_emit_with_extras(plan, problem, &variant, grid.groups, arguments, HN_COUNT(arguments));
}

const hn_solver hn_gemm_packed_solver = {
    {"packed", HN_GEMM, 2, HN_ON_CPU, parameters, HN_COUNT(parameters), presets, HN_COUNT(presets),
     .why_unsupported = why_unsupported},
    .plan = plan_packed,
    .takes = HN_IN_PLACE_PRODUCT | HN_MIRRORED_A | HN_RANK_2K | HN_CODED_FACTORS | HN_GROUPS};
