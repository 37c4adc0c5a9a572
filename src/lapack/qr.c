// Householder QR.
#include "lapack/blas.h"
#include "lapack/panels.h"
#include "lapack/reflectors.h"
#include "lapack/routines.h"

// Factorises the columns from `left` up to `end`: some at a time, whose Q' then meets the others.
static hone_status factorise(hn_plan *plan, const hn_problem *problem, const hn_panels *panels,
                             int64_t left, int64_t end) {
  const int64_t last = hn_min(end, problem->c.rows);
  if (last == end && end - left <= panels->width)
    return hn_add_panel(plan, problem, panels, left, end - left);
  const hn_reflectors q = {hn_columns(problem->c, 0, end), problem->b};
  const int64_t step = hn_leading_columns(panels, last - left);
  for (int64_t first = left; first < last; first += step) {
    const int64_t count = hn_min(step, last - first);
    HN_TRY(factorise(plan, problem, panels, first, first + count));
    HN_TRY(hn_apply_block(plan, problem, hn_some_reflectors(q, first, count), true,
                          hn_trailing(q.v, first, first + count)));
  }
  return HONE_SUCCESS;
}

hone_status hn_geqrf_by_panels(hn_plan *plan, const hn_problem *problem, const hn_panels *panels) {
  return factorise(plan, problem, panels, 0, problem->c.cols);
}

hone_status hn_plan_geqrf(hn_plan *plan, const hn_problem *problem) {
  const hn_problem factorisation = {.family = HN_GEQRF,
                                    .compute = problem->compute,
                                    .batch = problem->batch,
                                    .b = problem->b,
                                    .c = problem->c};
  return hn_choose(plan, &factorisation);
}
