// For QR with column pivoting: a column's norm in the rows from `stage` on. It takes the last row's
// share from the norm that it had, and sums anew once too little is left of the last such sum, by
// the rule of Drmac and Bujanovic.
#pragma once

#include "lapack/parts/column_squares.cl"

// `norms` has two columns: the present norms, and those of the last sums.
INLINE void update_norm(const matrix *a, const matrix *norms, uint rows, uint stage, long j) {
  global real *norm = (global real *)dense_address(norms, j, 0);
  global real *summed = (global real *)dense_address(norms, j, 1);
  if (stage > 0) {
    if (*norm == 0)
      return;
    const real share = length_of(load(COMPUTE, dense_address(a, stage - 1, j))) / *norm;
    *norm *= sqrt(fmax((1 - share) * (1 + share), 0));
    if (*norm > *summed * sqrt(sqrt(EPSILON)))
      return;
  }
  const scaled_sum squares = column_squares(a, j, stage, rows, 1);
  *norm = *summed = sqrt(real_part(squares.sum)) * power_of_two(squares.exponent);
}
