#include "lapack/panels.h"

static hone_status add_panel(hn_plan *plan, const hn_problem *problem, const hn_panels *panels,
                             int64_t first, int64_t count) {
  hn_problem panel = *problem;
  panel.c = hn_block(problem->c, first, first, problem->c.rows - first, count);
  panel.b = hn_block(problem->b, first, 0, count, 1);
  return panels->plan(plan, &panel, first, panels->values);
}

hone_status hn_factorise_columns(hn_plan *plan, const hn_problem *problem, const hn_panels *panels,
                                 const hn_updates *updates, int64_t left, int64_t end) {
  const int64_t last = hn_min(end, problem->c.rows);
  if (last == end && end - left <= panels->width) {
    HN_TRY(add_panel(plan, problem, panels, left, end - left));
    return updates->of_panel ? updates->of_panel(plan, problem, left, end - left) : HONE_SUCCESS;
  }
  const int64_t step = hn_leading_columns(panels, last - left);
  for (int64_t first = left; first < last; first += step) {
    const int64_t count = hn_min(step, last - first);
    HN_TRY(hn_factorise_columns(plan, problem, panels, updates, first, first + count));
    HN_TRY(updates->of_block(plan, problem, left, first, count, end));
  }
  return HONE_SUCCESS;
}
