// Householder QR.
#include "lapack/blas.h"
#include "lapack/panels.h"
#include "lapack/reflectors.h"
#include "lapack/routines.h"

// The later columns meet the block's Q'. Those before it are final.
static hone_status update(hn_plan *plan, const hn_problem *problem, int64_t left, int64_t first,
                          int64_t count, int64_t end) {
  (void)left;
  const hn_reflectors q = {hn_columns(problem->c, 0, end), problem->b};
  return hn_apply_block(plan, problem, hn_some_reflectors(q, first, count), true,
                        hn_trailing(q.v, first, first + count));
}

hone_status hn_geqrf_by_panels(hn_plan *plan, const hn_problem *problem, const hn_panels *panels) {
  return hn_factorise_columns(plan, problem, panels, &(hn_updates){update, NULL}, 0,
                              problem->c.cols);
}

hone_status hn_plan_geqrf(hn_plan *plan, const hn_problem *problem) {
  const hn_problem factorisation = {.family = HN_GEQRF,
                                    .compute = problem->compute,
                                    .batch = problem->batch,
                                    .b = problem->b,
                                    .c = problem->c};
  return hn_choose(plan, &factorisation);
}
