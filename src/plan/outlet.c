#include "plan/outlet.h"

#include "plan/cooperation.h"
#include "plan/emit.h"
#include "runtime/counters.h"

// Beyond this many pieces for each thread of the last work-group, a second launch is the faster.
enum { MOST_COLLECTED = 64, FINISHING_ARGUMENTS = 3 };

static const hn_problem *kernel_problem(const hn_outlet *outlet) {
  return outlet->finishes ? outlet->problem : &outlet->split.pass;
}

void hn_open_outlet(hn_outlet *outlet, const hn_plan *plan, const hn_source *source,
                    const hn_space *space, const int *values, int group_size, int tile) {
  const hn_problem *problem = outlet->problem;
  const int64_t tiles = hn_product(hn_ceil_div(problem->c.rows, tile), problem->batch);
  outlet->finishes = outlet->split.count > 1 && tiles <= HN_COUNTERS && group_size > 1 &&
                     outlet->split.count * tile / group_size <= MOST_COLLECTED &&
                     hn_may_cooperate(plan);
  hn_start_variant(&outlet->variant, source, kernel_problem(outlet), space, values, group_size);
  hn_define(&outlet->variant, "finishes", outlet->finishes);
}

hone_status hn_emit_to_outlet(hn_plan *plan, const hn_outlet *outlet, int64_t groups,
                              const int64_t sizes[3]) {
  const hn_problem *pass = kernel_problem(outlet);
  const hn_argument arguments[] = {HN_LONG(sizes[0]),
                                   HN_LONG(sizes[1]),
                                   HN_LONG(sizes[2]),
                                   HN_UINT(outlet->split.count),
                                   HN_NUMBER(pass->compute, pass->alpha),
                                   HN_NUMBER(pass->compute, pass->beta),
                                   HN_OPERAND(pass->a),
                                   HN_OPERAND(pass->b),
                                   HN_OPERAND(pass->c),
                                   HN_SCRATCH,
                                   HN_LONG(outlet->split.pass.c.at.offset),
                                   HN_VALUE(plan->counters)};
  HN_TRY(hn_emit(plan, &outlet->variant, hn_product(groups, pass->batch), arguments,
                 HN_COUNT(arguments) - (outlet->finishes ? 0 : FINISHING_ARGUMENTS)));
  return outlet->finishes ? HONE_SUCCESS : hn_combine(plan, outlet->problem, &outlet->split);
}
