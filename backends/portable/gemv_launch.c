#include "portable/gemv_launch.h"

#include "plan/cooperation.h"
#include "plan/emit.h"
#include "runtime/counters.h"

// Beyond this many partial sums for each thread of the last work-group, a second launch is the
// faster.
enum { MOST_COLLECTED = 64, REDUCTION_ARGUMENTS = 3 };

void hn_start_gemv(hn_gemv_launch *launch, const hn_plan *plan, const hn_source *source,
                   const hn_space *space, const int *values, int group_size, int tile) {
  const hn_problem *problem = launch->problem;
  const int64_t tiles = hn_product(hn_ceil_div(problem->c.rows, tile), problem->batch);
  launch->can_finish = group_size > 1 && hn_may_cooperate(plan);
  launch->finishes = launch->can_finish && launch->split.count > 1 && tiles <= HN_COUNTERS &&
                     launch->split.count * tile / group_size <= MOST_COLLECTED;
  launch->pass = hn_with_generic_epilogue(launch->finishes ? *problem : launch->split.pass);
  hn_start_variant(&launch->variant, source, &launch->pass, space, values, group_size);
  hn_define(&launch->variant, "finishes", launch->can_finish);
  hn_define(&launch->variant, "packed", hn_is_packed(&problem->a));
}

hone_status hn_finish_gemv(hn_plan *plan, const hn_gemv_launch *launch, int64_t groups,
                           const hn_argument *own, int own_count) {
  const hn_problem *pass = &launch->pass;
  cl_mem counters = launch->finishes ? plan->counters : NULL;
  const hn_argument common[] = {HN_UINT(launch->split.count),
                                HN_NUMBER(pass->compute, pass->alpha),
                                HN_NUMBER(pass->compute, pass->beta),
                                HN_OPERAND(pass->a),
                                HN_OPERAND(pass->b),
                                HN_OPERAND(pass->c),
                                HN_SCRATCH,
                                HN_LONG(launch->split.pass.c.at.offset),
                                HN_VALUE(counters)};
  hn_argument arguments[HN_MAX_ARGUMENTS];
  memcpy(arguments, own, (size_t)own_count * sizeof *own);
  memcpy(arguments + own_count, common, sizeof common);
  const int count = own_count + HN_COUNT(common) - (launch->can_finish ? 0 : REDUCTION_ARGUMENTS);
  HN_TRY(hn_emit_with_extras(plan, pass, &launch->variant, hn_product(groups, pass->batch),
                             arguments, count));
  return launch->finishes ? HONE_SUCCESS : hn_combine(plan, launch->problem, &launch->split);
}
