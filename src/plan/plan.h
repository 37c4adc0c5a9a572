// A plan gathers the steps of one call. Everything is compiled and sized before the first enqueue,
// so a failure can fall back to another solver, or return with the outputs untouched.
#ifndef HONE_PLAN_PLAN_H
#define HONE_PLAN_PLAN_H

#include "base/error.h"
#include "plan/explanation.h"
#include "plan/pins.h"
#include "plan/planner.h"
#include "plan/problem.h"
#include "runtime/kernel_list.h"

typedef struct hn_plan hn_plan;

// Whatever adds the steps for a problem: a routine, or hn_choose itself.
typedef hone_status (*hn_routine)(hn_plan *plan, const hn_problem *problem);

struct hn_plan {
  hn_planner *planner;
  const hn_device *device;
  hn_pins *pins;
  cl_mem counters; // or NULL; to be used only if hn_may_cooperate
  cl_mem seats;    // or NULL
  hn_steps steps;
  // Scratch is a stack: what a routine takes, it gives back by restoring this.
  int64_t scratch_used;
  int64_t scratch_uncapped;    // what does not count: copies of inputs, and large workspaces
  hn_explanation *explanation; // if set, it gets the steps, and nothing will be launched
  hn_kernel_list *deferred;    // if set, it gets the kernels, which are not compiled at once
  int depth;                   // how many solvers are planning, one through another
  bool pinned;                 // the solver runs whatever it can, with no self-test
  void (*record)(hn_routine routine, const hn_problem *problem); // or NULL
};

void hn_plan_init(hn_plan *plan, hn_planner *planner, hn_pins *pins);
void hn_plan_destroy(hn_plan *plan);

// How far a plan has come.
typedef struct hn_plan_mark {
  int64_t step_count, scratch_bytes, scratch_used;
  int noted_choices, noted_steps;
} hn_plan_mark;

hn_plan_mark hn_mark_plan(const hn_plan *plan);

// Drops all that was added since the mark, from the explanation too.
void hn_rewind_plan(hn_plan *plan, const hn_plan_mark *mark);

// Has a routine add its steps for what is a call in its own right, and so belongs in a record.
static inline hone_status hn_plan_call(hn_plan *plan, hn_routine routine,
                                       const hn_problem *problem) {
  if (plan->record)
    plan->record(routine, problem);
  return routine(plan, problem);
}

// Has a routine add all the steps of a call to an empty plan, and compiles their kernels side by
// side, unless the plan defers them. If no kernel compiles, the next call tries them again.
hone_status hn_plan_routine(hn_plan *plan, hn_routine routine, const hn_problem *problem);

// Has the best solver of the problem's family, that can, add its steps. No size may be zero, except
// the length of a reduction.
hone_status hn_choose(hn_plan *plan, const hn_problem *problem);

// The same for a special product (see plan/solver.h), but HONE_UNSUPPORTED unless the solver that
// is best for its shape takes it.
hone_status hn_choose_if_best_takes(hn_plan *plan, const hn_problem *problem);

// What the solver that is pinned, or best for the problem's class, takes: a sum of hn_special.
unsigned hn_specials_of_best(const hn_plan *plan, const hn_problem *problem);

// hn_choose, with one solver's best parameters.
hone_status hn_choose_within(hn_plan *plan, const hn_problem *problem, const hn_space *solver);

// Compiles or defers the variant if need be, and adds its launch.
hone_status hn_emit(hn_plan *plan, const hn_variant *variant, int64_t groups,
                    const hn_argument *arguments, int argument_count);

// The stride at which every column suits vector loads. Short columns get no gaps, which would take
// up most of their room.
static inline int64_t hn_aligned_stride(int64_t rows) {
  return rows >= 64 ? hn_round_up(rows, 8) : rows;
}

// A batch of dense matrices in scratch memory. If `aligned`, its columns have that stride.
hn_operand hn_scratch(hn_plan *plan, hone_type type, int64_t rows, int64_t cols, int64_t batch,
                      bool aligned);

// The scratch bytes still free under the cap.
int64_t hn_scratch_room(const hn_plan *plan);

#endif
