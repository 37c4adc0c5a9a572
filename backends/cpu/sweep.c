// Rank updates and copies, for CPUs. See rank.cl and copy.cl.
#include "cpu/share.h"

enum { WIDTH, FILL, STRIP };

static const hn_parameter rank_parameters[] = {
    [WIDTH] = HN_WIDTH_PARAMETER, [FILL] = HN_FILL_PARAMETER, [STRIP] = HN_STRIP_PARAMETER};

static const hn_parameter copy_parameters[] = {
    [WIDTH] = HN_WIDTH_PARAMETER, [FILL] = HN_FILL_PARAMETER};

static const hn_preset rank_presets[] = {{HN_ON_CPU, HN_FOR_ALL, "strip=16"}};
static const hn_preset copy_presets[] = {{HN_ON_CPU, HN_FOR_ALL, ""}};

extern const hn_solver hn_cpu_rank_solver, hn_cpu_copy_solver;

static hone_status plan_rank(hn_plan *plan, const hn_problem *problem, const int *p) {
  hn_tiling tiling;
  const int64_t tiles = hn_cut_output(plan, problem, p[FILL], &tiling);
  hn_variant variant;
  hn_start_cpu_variant(&variant, &hn_cpu_rank_source, plan, problem, &hn_cpu_rank_solver.space, p,
                       p[WIDTH]);
  hn_define(&variant, "operation", problem->operation);
  const hn_argument arguments[] = {HN_VALUE(tiling), HN_NUMBER(problem->compute, problem->alpha),
                                   HN_OPERAND(problem->a), HN_OPERAND(problem->b),
                                   HN_OPERAND(problem->c)};
  return hn_emit(plan, &variant, tiles, arguments, HN_COUNT(arguments));
}

static hone_status plan_copy(hn_plan *plan, const hn_problem *problem, const int *p) {
  hn_tiling tiling;
  const int64_t tiles = hn_cut_output(plan, problem, p[FILL], &tiling);
  hn_variant variant;
  hn_start_cpu_variant(&variant, &hn_cpu_copy_source, plan, problem, &hn_cpu_copy_solver.space, p,
                       p[WIDTH]);
  hn_define(&variant, "from_patches", problem->window != NULL);
  const hn_argument arguments[] = {
      HN_VALUE(tiling),          HN_LONG(problem->a.rows),
      HN_LONG(problem->a.cols),  HN_NUMBER(problem->compute, problem->alpha),
      HN_OPERAND(problem->a),    HN_OPERAND(problem->c),
      HN_WINDOW(problem->window)};
  return hn_emit(plan, &variant, tiles, arguments, HN_COUNT(arguments));
}

const hn_solver hn_cpu_rank_solver = {
    {"strips", HN_RANK, 2, HN_ON_CPU, rank_parameters, HN_COUNT(rank_parameters), rank_presets,
     HN_COUNT(rank_presets), .why_unsupported = hn_why_strips_unsupported},
    .plan = plan_rank};

const hn_solver hn_cpu_copy_solver = {
    {"stream", HN_COPY, 2, HN_ON_CPU, copy_parameters, HN_COUNT(copy_parameters), copy_presets,
     HN_COUNT(copy_presets), .why_unsupported = hn_always_supported},
    .plan = plan_copy};
