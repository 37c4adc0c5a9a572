// What the solvers of triangular systems share. They halve the triangle, solve the top, take its
// products from the bottom with GEMM or GEMV, and solve the bottom.
#ifndef HONE_PLAN_HALVING_H
#define HONE_PLAN_HALVING_H

#include "plan/plan.h"

typedef struct hn_leaves {
  int64_t largest;  // triangle, or band, that is not halved
  int64_t multiple; // of the first half's size; `largest` at most
  hone_status (*plan)(hn_plan *plan, const hn_problem *problem, const int *values);
  const int *values;
} hn_leaves;

hone_status hn_solve_by_halves(hn_plan *plan, const hn_problem *problem, const hn_leaves *leaves);

// The system of `size` unknowns from `first` on, by itself.
hn_problem hn_diagonal_part(const hn_problem *problem, int64_t first, int64_t size);

// Fails unless 32 bits can count the elements between the corners of such a tile.
hone_status hn_check_tile_strides(const hn_operand *operand, int rows, int cols);

// The same system with a lower triangle: an upper one is read from its last row and column back.
hn_problem hn_as_lower(const hn_problem *problem);

#endif
