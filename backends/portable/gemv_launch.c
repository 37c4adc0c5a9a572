#include "portable/gemv_launch.h"

#include "plan/cooperation.h"
#include "plan/emit.h"
#include "runtime/counters.h"

// Beyond this many partial sums for each thread of the last work-group, a second launch is the
// faster.
enum { MOST_COLLECTED = 64, REDUCTION_ARGUMENTS = 3 };

static const hn_problem *kernel_problem(const hn_gemv_launch *launch) {
  return launch->finishes ? launch->problem : &launch->split.pass;
}

void hn_start_gemv(hn_gemv_launch *launch, const hn_plan *plan, const hn_source *source,
                   const hn_space *space, const int *values, int group_size, int tile) {
  const hn_problem *problem = launch->problem;
  const int64_t tiles = hn_product(hn_ceil_div(problem->c.rows, tile), problem->batch);
  launch->finishes = launch->split.count > 1 && tiles <= HN_COUNTERS && group_size > 1 &&
                     launch->split.count * tile / group_size <= MOST_COLLECTED &&
                     hn_may_cooperate(plan);
  hn_start_variant(&launch->variant, source, kernel_problem(launch), space, values, group_size);
  hn_define(&launch->variant, "finishes", launch->finishes);
}

hone_status hn_finish_gemv(hn_plan *plan, const hn_gemv_launch *launch, int64_t groups,
                           const int64_t sizes[3]) {
  const hn_problem *pass = kernel_problem(launch);
  const hn_argument arguments[] = {HN_LONG(sizes[0]),
                                   HN_LONG(sizes[1]),
                                   HN_LONG(sizes[2]),
                                   HN_UINT(launch->split.count),
                                   HN_NUMBER(pass->compute, pass->alpha),
                                   HN_NUMBER(pass->compute, pass->beta),
                                   HN_OPERAND(pass->a),
                                   HN_OPERAND(pass->b),
                                   HN_OPERAND(pass->c),
                                   HN_SCRATCH,
                                   HN_LONG(launch->split.pass.c.at.offset),
                                   HN_VALUE(plan->counters)};
  HN_TRY(hn_emit_with_extras(plan, pass, &launch->variant, hn_product(groups, pass->batch),
                             arguments,
                             HN_COUNT(arguments) - (launch->finishes ? 0 : REDUCTION_ARGUMENTS)));
  return launch->finishes ? HONE_SUCCESS : hn_combine(plan, launch->problem, &launch->split);
}
