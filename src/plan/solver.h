// A solver turns the problems of one family into steps. It belongs to a back end, which lists it.
#ifndef HONE_PLAN_SOLVER_H
#define HONE_PLAN_SOLVER_H

#include "backend.h"
#include "plan/plan.h"

typedef struct hn_solver {
  hn_space space; // first, so that a space leads back to its solver
  // `values` are supported. HONE_UNSUPPORTED declines the problem, and the next is tried.
  hone_status (*plan)(hn_plan *plan, const hn_problem *problem, const int *values);
  // May be NULL. Values tuned for a whole class suit some shapes badly, say a tile wider than the
  // matrix. This may change them, to others that are supported, and says if it did.
  bool (*fit)(const hn_device *device, const hn_problem *problem, int *values);
} hn_solver;

enum { HN_MAX_SOLVERS = 128 }; // of all back ends

static inline const hn_solver *hn_solver_of(const hn_space *space) {
  return (const hn_solver *)space;
}

#endif
