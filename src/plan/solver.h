// A solver turns the problems of one family into steps. To add one, write it under solvers/, with
// its kernel under kernels/, and list it in solver.c.
#ifndef HONE_PLAN_SOLVER_H
#define HONE_PLAN_SOLVER_H

#include "plan/plan.h"

typedef struct hn_solver {
  hn_space space; // first, so that a space leads back to its solver
  // `values` have met no objection. HONE_UNSUPPORTED declines the problem, and the next is tried.
  hone_status (*plan)(hn_plan *plan, const hn_problem *problem, const int *values);
  // May be NULL. Values tuned for a whole class suit some shapes badly, say a tile wider than the
  // matrix. This may change them, to others that meet no objection, and says if it did.
  bool (*fit)(const hn_device *device, const hn_problem *problem, int *values);
} hn_solver;

// Every solver's space, ended by NULL.
extern const hn_space *const hn_solver_spaces[];

static inline const hn_solver *hn_solver_of(const hn_space *space) {
  return (const hn_solver *)space;
}

#endif
