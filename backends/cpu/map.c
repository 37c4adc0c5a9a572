// Element-wise work on vectors, for CPUs. See map.cl.
#include "portable/map.h"
#include "cpu/share.h"

enum { WIDTH, FILL };

static const hn_parameter parameters[] = {[WIDTH] = HN_WIDTH_PARAMETER, [FILL] = HN_FILL_PARAMETER};

static const hn_preset presets[] = {{HN_ON_CPU, HN_FOR_ALL, "width=2"}};

extern const hn_solver hn_cpu_map_solver;

static hone_status plan_map(hn_plan *plan, const hn_problem *problem, const int *p) {
  const int64_t n = problem->c.rows;
  const int64_t share = hn_share_length(n, hn_shares(plan, problem, n, p[FILL]));
  hn_variant variant;
  hn_start_cpu_variant(&variant, &hn_cpu_map_source, plan, problem, &hn_cpu_map_solver.space, p,
                       p[WIDTH]);
  return hn_emit_map(plan, problem, &variant, share);
}

const hn_solver hn_cpu_map_solver = {{"stream", HN_MAP, 2, HN_ON_CPU, parameters,
                                      HN_COUNT(parameters), presets, HN_COUNT(presets),
                                      .why_unsupported = hn_always_supported},
                                     .plan = plan_map};
