// Setting up plane rotations: one thread's work, done on the device so that the host need not wait.
#ifndef HONE_PLAN_ROTATIONS_H
#define HONE_PLAN_ROTATIONS_H

#include "plan/plan.h"

// These have more operands than a problem holds. Problem comes first, so that it leads back here.
typedef struct hn_rotation {
  hn_problem problem; // its a and c give the types
  hn_operand operands[5];
} hn_rotation;

// `problem` is that of an hn_rotation, with the operands a, b, c, s, or d1, d2, x1, y1, param.
hone_status hn_plan_rotg(hn_plan *plan, const hn_problem *problem);
hone_status hn_plan_rotmg(hn_plan *plan, const hn_problem *problem);

#endif
