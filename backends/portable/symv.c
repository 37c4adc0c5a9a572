// A symmetric or Hermitian matrix times a vector. See symv_tiled.cl.
#include "plan/emit.h"
#include "plan/routines.h"
#include "portable/gemv_launch.h"

enum { TILE, THREADS_M, THREADS_N, COLUMNS };

// A thread has tile / threads_m rows of `columns` columns in flight.
static const hn_parameter parameters[] = {
    [TILE] = {"tile", HN_COMPILED, 64, HN_VALUES(16, 32, 64, 128, 256)},
    [THREADS_M] = {"threads_m", HN_COMPILED, 16, HN_VALUES(4, 8, 16, 32, 64)},
    [THREADS_N] = {"threads_n", HN_COMPILED, 8, HN_VALUES(2, 4, 8, 16, 32)},
    [COLUMNS] = {"columns", HN_COMPILED, 2, HN_VALUES(1, 2, 4, 8)},
};

static const hn_preset presets[] = {
    {HN_ON_GPU, HN_FOR(HN_LARGE), "tile=128 threads_m=32 columns=4"},
    {HN_ON_GPU, HN_FOR_ALL, "threads_n=16 columns=4"},
    {HN_ON_GPU, HN_FOR_ALL, "threads_m=32 threads_n=4 columns=4"},
    {HN_ON_GPU, HN_FOR_ALL, "tile=32 threads_m=8"},
};

static int group_size(const int *p) {
  return p[THREADS_M] * p[THREADS_N];
}

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  if (p[THREADS_M] > p[TILE] || p[THREADS_N] * p[COLUMNS] > p[TILE])
    return "the threads exceed the tile";
  const int rows = p[TILE] / p[THREADS_M];
  return hn_exceeded_limit(device, precision.sum, group_size(p), 1,
                           p[TILE] * (p[THREADS_M] + 1 + p[THREADS_N]),
                           (rows + 1) * (p[COLUMNS] + 2));
}

extern const hn_solver hn_symv_tiled_solver;

static hone_status plan_tiled(hn_plan *plan, const hn_problem *problem, const int *p) {
  const hn_operand *a = &problem->a;
  const int64_t tiles = hn_ceil_div(a->rows, p[TILE]);
  const int64_t bands = hn_min(a->at.last_diagonal - a->at.first_diagonal, a->rows);
  const int64_t pieces = hn_min(tiles, 2 * hn_ceil_div(bands, p[TILE]) + 1);
  if (pieces < tiles && bands < p[TILE] / 2)
    return hn_fail(HONE_UNSUPPORTED, NULL, "the band is far narrower than a tile");
  if (pieces > hn_most_pieces(plan, problem))
    return hn_fail(HONE_UNSUPPORTED, NULL, "the partial sums do not fit in scratch memory");

  hn_gemv_launch launch = {.problem = problem};
  hn_split_into(plan, problem, pieces, &launch.split);
  hn_start_gemv(&launch, plan, &hn_symv_tiled_source, &hn_symv_tiled_solver.space, p, group_size(p),
                p[TILE]);
  const int64_t pairs = tiles * (pieces + 1) / 2;
  const hn_argument own[] = {HN_LONG(a->rows), HN_LONG(tiles), HN_LONG(pairs)};
  return hn_finish_gemv(plan, &launch, pairs, own, HN_COUNT(own));
}

const hn_solver hn_symv_tiled_solver = {{"tiled", HN_SYMV, 1, HN_ON_GPU, parameters,
                                         HN_COUNT(parameters), presets, HN_COUNT(presets),
                                         .why_unsupported = why_unsupported},
                                        .plan = plan_tiled};

// The other solver reads the triangle twice: as it is, and then reflected, without its diagonal.

static const hn_preset halves_presets[] = {{HN_ON_ANY, HN_FOR_ALL, ""}};

static hone_status add_both_halves(hn_plan *plan, const hn_problem *problem) {
  hn_problem half = *problem;
  hn_layout *at = &half.a.at;
  at->mirrored = false;
  if (at->first_diagonal == at->last_diagonal)
    return hn_plan_gemv(plan, &half);
  half.epilogue = (hn_epilogue){0};
  HN_TRY(hn_plan_gemv(plan, &half));
  if (hn_is_lower(&half.a))
    at->last_diagonal--;
  else
    at->first_diagonal++;
  half.a = hn_transpose(at->hermitian ? hn_conjugated(half.a) : half.a);
  half.beta = HN_ONE;
  half.epilogue = problem->epilogue;
  return hn_plan_gemv(plan, &half);
}

static hone_status plan_halves(hn_plan *plan, const hn_problem *problem, const int *p) {
  (void)p;
  if (problem->c.type == problem->compute)
    return add_both_halves(plan, problem);
  hn_problem onto_copy = *problem;
  onto_copy.beta = HN_ONE;
  return hn_round_once(plan, &onto_copy, problem->beta, add_both_halves);
}

const hn_solver hn_symv_halves_solver = {{"halves", HN_SYMV, 1, HN_ON_GPU, NULL, 0, halves_presets,
                                          HN_COUNT(halves_presets),
                                          .why_unsupported = hn_always_supported},
                                         .plan = plan_halves};
