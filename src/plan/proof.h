// The self-test of a GEMM solver, in each precision: it has to compile, launch, and give the exact
// result of a small product. See plan/self_test.h.
#ifndef HONE_PLAN_PROOF_H
#define HONE_PLAN_PROOF_H

#include "plan/solver.h"

typedef struct hn_claim {
  const hn_space *space; // a solver's
  const int *values;
  const hn_source *source; // a verdict holds only for this text
  // Going past what the driver reports for either takes a proof of its own.
  int local_bytes, group_size;
} hn_claim;

// For a solver's plan function. HONE_UNSUPPORTED, with the reason, if it has to stand down.
hone_status hn_require_proof(hn_plan *plan, const hn_problem *problem, const hn_claim *claim);

#endif
