// Whether the work-groups of a launch may cooperate through the plan's counters.
#ifndef HONE_PLAN_COOPERATION_H
#define HONE_PLAN_COOPERATION_H

#include "plan/plan.h"

// Has the device pass the self-test of kernels/cooperation_test.cl, unless it has a verdict.
HN_COLD bool hn_test_cooperation(const hn_plan *plan);

// Ask this last, so that only a call that would gain by it waits for the self-test.
static inline bool hn_may_cooperate(const hn_plan *plan) {
  return plan->counters &&
         (atomic_load_explicit(&plan->planner->cooperates, memory_order_relaxed) ||
          hn_test_cooperation(plan));
}

// Whether, beyond that, a launch with a work-group for each core has them all running at once, so
// that each may wait for all. This too is asked last, and has a self-test.
bool hn_may_meet(const hn_plan *plan);

#endif
