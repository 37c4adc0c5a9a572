// What the solvers of the factorisations share. They go through the matrix by blocks of columns,
// and halve each block down to panels, so that nearly all arithmetic is in GEMM and TRSM. A solver
// has only a kernel for the panels.
#ifndef HONE_LAPACK_PANELS_H
#define HONE_LAPACK_PANELS_H

#include "plan/plan.h"

typedef struct hn_panels {
  int64_t width, block; // the most columns of each
  // Factorises the panel's c, whose top left corner is element (first, first) of the whole matrix,
  // and which has no more columns than rows. b is the panel's part of the pivots or of tau. The
  // first panel sets `info`, and later ones change only a zero.
  hone_status (*plan)(hn_plan *plan, const hn_problem *panel, int64_t first, const int *values);
  const int *values;
  bool takes_rows_below; // in Cholesky; otherwise a panel is a triangle, and TRSM does the rest
} hn_panels;

hone_status hn_potrf_by_panels(hn_plan *plan, const hn_problem *problem, const hn_panels *panels);
hone_status hn_getrf_by_panels(hn_plan *plan, const hn_problem *problem, const hn_panels *panels);
hone_status hn_geqrf_by_panels(hn_plan *plan, const hn_problem *problem, const hn_panels *panels);

// Of `count` columns, how many come before the next update of the rest.
static inline int64_t hn_leading_columns(const hn_panels *panels, int64_t count) {
  const int64_t block = hn_round_up(panels->block, panels->width);
  return count > block           ? block
         : count > panels->width ? hn_round_up(count / 2, panels->width)
                                 : count;
}

// What LU and QR do with `count` factorised columns, from `first` on.
typedef struct hn_updates {
  // Takes them to the others from `left` up to `end`.
  hone_status (*of_block)(hn_plan *plan, const hn_problem *problem, int64_t left, int64_t first,
                          int64_t count, int64_t end);
  // If set, follows each panel.
  hone_status (*of_panel)(hn_plan *plan, const hn_problem *problem, int64_t first, int64_t count);
} hn_updates;

// Factorises the columns from `left` up to `end`.
hone_status hn_factorise_columns(hn_plan *plan, const hn_problem *problem, const hn_panels *panels,
                                 const hn_updates *updates, int64_t left, int64_t end);

#endif
