// Triangular solves, by recursion: halve the triangle, solve the top, take its products from the
// bottom with GEMM or GEMV, solve the bottom. Small triangles go to kernels/substitute.cl.
#include "plan/emit.h"
#include "plan/routines.h"

enum { THREADS, COLUMNS, PANEL, BLOCK };

static const hn_parameter parameters[] = {
    [THREADS] = {"threads", HN_COMPILED, 64, HN_VALUES(1, 32, 64, 128, 256, 512)},
    [COLUMNS] = {"columns", HN_COMPILED, 16, HN_VALUES(1, 2, 4, 8, 16, 32, 64)},
    [PANEL] = {"panel", HN_COMPILED, 16, HN_VALUES(4, 8, 16, 32)},
    // The largest triangle that is not halved.
    [BLOCK] = {"block", HN_AT_LAUNCH, 128, HN_VALUES(16, 32, 64, 128, 256, 512)},
};

static const hn_preset presets[] = {
    {HN_ON_CPU, HN_FOR(HN_SKINNY), "threads=1 columns=1 panel=8 block=256"},
    {HN_ON_CPU, HN_FOR_ALL, "threads=1 columns=16 panel=8 block=32"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "threads=256 columns=1 block=256"},
    {HN_ON_GPU, HN_FOR(HN_SKINNY), "threads=64 columns=1"},
    {HN_ON_GPU, HN_FOR(HN_LARGE), "threads=256"},
    {HN_ON_GPU, HN_FOR_ALL, "threads=32 columns=8 panel=8 block=64"},
    {HN_ON_ANY, HN_FOR_ALL, "threads=1 columns=1 panel=4 block=32"},
};

static const char *objection(const int *p, const hn_device *device, hone_type type) {
  return hn_limit_objection(device, type, p[THREADS], 1, (p[PANEL] + p[COLUMNS]) * (p[PANEL] + 1),
                            2 * p[PANEL] + 8);
}

// An upper triangle, read from its last row and column backwards, is a lower one.
static void make_lower(hn_operand *a, hn_operand *b) {
  const int64_t bands = a->at.last_diagonal;
  *a = hn_transpose(hn_upside_down(hn_transpose(hn_upside_down(*a))));
  *b = hn_upside_down(*b);
  a->at.first_diagonal = -bands;
  a->at.last_diagonal = 0;
}

static hone_status substitute(hn_plan *plan, const hn_problem *problem, const hn_variant *variant,
                              const int *p) {
  hn_operand a = problem->a;
  hn_operand b = problem->c;
  if (!hn_is_lower(&a))
    make_lower(&a, &b);
  const hn_argument arguments[] = {HN_LONG(b.rows), HN_LONG(b.cols), HN_OPERAND(a), HN_OPERAND(b)};
  return hn_emit(plan, variant, hn_product(hn_ceil_div(b.cols, p[COLUMNS]), problem->batch),
                 arguments, HN_COUNT(arguments));
}

static hn_problem diagonal_part(const hn_problem *problem, int64_t first, int64_t size) {
  hn_problem part = *problem;
  part.a = hn_block(problem->a, first, first, size, size);
  part.c = hn_block(problem->c, first, 0, size, problem->c.cols);
  return part;
}

// Takes from `count` rows, starting at `target`, the products with `terms` solved ones.
static hone_status eliminate(hn_plan *plan, const hn_problem *problem, int64_t target,
                             int64_t count, int64_t solved, int64_t terms) {
  hn_problem update = *problem;
  update.alpha = hone_real(-1);
  update.beta = HN_ONE;
  update.a = hn_block(problem->a, target, solved, count, terms);
  update.b = hn_block(problem->c, solved, 0, terms, problem->c.cols);
  update.c = hn_block(problem->c, target, 0, count, problem->c.cols);
  return problem->c.cols == 1 ? hn_plan_gemv(plan, &update) : hn_plan_gemm(plan, &update);
}

static hone_status solve(hn_plan *plan, const hn_problem *problem, const hn_variant *variant,
                         const int *p) {
  const hn_layout *at = &problem->a.at;
  const int64_t size = problem->c.rows;
  const int64_t bands = hn_min(at->last_diagonal - at->first_diagonal, size);
  // Halving a narrow band would only add launches.
  if (size <= p[BLOCK] || (problem->c.cols == 1 && bands <= p[BLOCK]))
    return substitute(plan, problem, variant, p);

  const int64_t top = hn_round_up(size / 2, p[BLOCK]);
  const hn_problem upper = diagonal_part(problem, 0, top);
  const hn_problem lower = diagonal_part(problem, top, size - top);
  const int64_t above = hn_min(bands, top);
  const int64_t below = hn_min(bands, size - top);
  const bool forward = hn_is_lower(&problem->a);
  HN_TRY(solve(plan, forward ? &upper : &lower, variant, p));
  HN_TRY(forward ? eliminate(plan, problem, top, below, top - above, above)
                 : eliminate(plan, problem, top - above, above, top, below));
  return solve(plan, forward ? &lower : &upper, variant, p);
}

extern const hn_solver hn_solve_solver;

static hone_status plan_solve(hn_plan *plan, const hn_problem *problem, const int *p) {
  hn_variant variant;
  hn_start_variant(&variant, &hn_substitute_source, problem, &hn_solve_solver.space, p, p[THREADS]);
  return solve(plan, problem, &variant, p);
}

const hn_solver hn_solve_solver = {{"recursive", HN_SOLVE, 1, HN_ON_ANY, parameters,
                                    HN_COUNT(parameters), presets, HN_COUNT(presets), objection},
                                   plan_solve};
