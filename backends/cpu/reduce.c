// A vector to one value, for CPUs. See reduce.cl.
#include "portable/reduce.h"
#include "cpu/share.h"

enum { WIDTH, WORK, FILL };

static const hn_parameter parameters[] = {
    [WIDTH] = HN_WIDTH_PARAMETER,
    // Running sums, each a vector.
    [WORK] = {"work", HN_COMPILED, 4, HN_VALUES(1, 2, 4)},
    [FILL] = HN_FILL_PARAMETER,
};

static const hn_preset presets[] = {{HN_ON_CPU, HN_FOR_ALL, ""}};

// A running sum stops growing once it has 2^24 terms in fp32, so none gets near that many blocks.
enum { LONGEST_SHARE = 1 << 22 };

extern const hn_solver hn_cpu_reduce_solver;

static hone_status plan_reduce(hn_plan *plan, const hn_problem *problem, const int *p) {
  const int64_t n = hn_max(problem->a.rows, 1);
  // Sharing costs a second launch, and so pays later than elsewhere.
  const int64_t shares = hn_shares(plan, problem, n / 2, p[FILL]);
  const int64_t share = hn_min(hn_share_length(n, shares), LONGEST_SHARE);
  hn_variant variant;
  hn_start_cpu_variant(&variant, &hn_cpu_reduce_source, plan, problem, &hn_cpu_reduce_solver.space,
                       p, p[WIDTH]);
  hn_define(&variant, "operation", problem->operation);
  const bool is_seated = hn_can_tell_last_group(plan, problem, hn_ceil_div(n, share));
  return hn_emit_reduction(plan, problem, &variant, share,
                           is_seated ? HN_BY_SEATS : HN_BY_A_LAUNCH);
}

const hn_solver hn_cpu_reduce_solver = {{"stream", HN_REDUCE, 2, HN_ON_CPU, parameters,
                                         HN_COUNT(parameters), presets, HN_COUNT(presets),
                                         .why_unsupported = hn_always_supported},
                                        .plan = plan_reduce};
