// A solver turns the problems of one family into steps. It belongs to a back end, which lists it.
#ifndef HONE_PLAN_SOLVER_H
#define HONE_PLAN_SOLVER_H

#include "backend.h"
#include "plan/plan.h"

// Products that not every solver takes. Routines have another way to run each.
typedef enum hn_special {
  HN_IN_PLACE_PRODUCT = 1 << 0,
  HN_MIRRORED_A = 1 << 1,
  HN_RANK_2K = 1 << 2,
  HN_CODED_FACTORS = 1 << 3, // a quantised one is A, with its blocks along K
  HN_GROUPS = 1 << 4,
  HN_FOR_MATRIX_UNITS = 1 << 5,
  HN_FP8_SUMS = 1 << 6,
  HN_PATCHES_IN_B = 1 << 7,
  HN_PLANES_IN_B = 1 << 8
} hn_special;

typedef struct hn_solver {
  hn_space space; // first, so that a space leads back to its solver
  // `values` are supported. HONE_UNSUPPORTED declines the problem, and the next is tried.
  hone_status (*plan)(hn_plan *plan, const hn_problem *problem, const int *values);
  // The rest may be left out.
  // Values tuned for a whole class may leave most threads outside a thin matrix. This moves them to
  // where they have work, and says if it may have changed any.
  bool (*reshape)(const hn_device *device, const hn_problem *problem, int *values);
  const struct hn_gemm_model *model; // for plan/cost_model.h
  unsigned takes;                    // a sum of hn_special
  // gemm: it has never run on the GPUs that it is for. Its self-test takes every transposition, and
  // without a measurement in the database it must win a short timing: see plan/short_timing.h.
  bool is_unproven;
} hn_solver;

enum { HN_MAX_SOLVERS = 128 }; // of all back ends

static inline const hn_solver *hn_solver_of(const hn_space *space) {
  return (const hn_solver *)space;
}

#endif
