// What a plan that will not be launched keeps: each choice of a solver, and each step.
#ifndef HONE_PLAN_EXPLANATION_H
#define HONE_PLAN_EXPLANATION_H

#include "runtime/variant.h"
#include "tuning/advisor.h"

typedef struct hn_noted_choice {
  hn_shape shape;
  hn_candidate candidate;
  hn_config tuned; // the same, before it was fitted
  int outer;       // the choice whose solver cut this problem from its own, or -1
} hn_noted_choice;

typedef struct hn_noted_step {
  const hn_source *source;
  int choice; // or -1, for a kernel that has nothing to tune
  int group_size;
  int64_t groups, split, scratch_bytes;
} hn_noted_step;

// Start from {0}, or set shapes_only too.
typedef struct hn_explanation {
  // Compiles nothing, and asks only the solvers that call other families. The choices then tell
  // which shapes the call reaches, and no more.
  bool shapes_only;
  hn_noted_choice *choices;
  hn_noted_step *steps;
  int choice_count, choice_room, step_count, step_room;
  int open;      // the choice whose solver is planning, counted from 1; or 0
  int64_t split; // of the next step's sums, or 0
  char passed_over[sizeof((hone_choice *)0)->passed_over];
} hn_explanation;

void hn_explanation_destroy(hn_explanation *explanation);

// Forgets all that was noted.
void hn_explanation_clear(hn_explanation *explanation);

// These stand around a solver's planning.
hone_status hn_open_choice(hn_explanation *explanation, const hn_shape *shape,
                           const hn_candidate *candidate);
void hn_close_choice(hn_explanation *explanation);

hone_status hn_note_step(hn_explanation *explanation, const hn_variant *variant, int64_t groups,
                         int64_t scratch_bytes);

// Adds to the origin of the choice that is being planned. The explanation may be NULL.
void hn_note_verdict(hn_explanation *explanation, const char *verdict);

// Adds a line on why a solver does not run, unless it is there.
void hn_note_passed_over(hn_explanation *explanation, const hn_space *solver, const char *reason);

// Of the routine's own choices, the first with the most arithmetic. NULL if it made none.
const hn_noted_choice *hn_main_choice(const hn_explanation *explanation);

// That choice, and one step, as hone.h has them.
void hn_describe_choice(hn_explanation *explanation, const hn_device *device, hone_choice *choice);
void hn_describe_step(const hn_explanation *explanation, const hn_device *device, int index,
                      hone_step *step);

#endif
