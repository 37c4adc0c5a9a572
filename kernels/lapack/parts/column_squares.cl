// The squares of a column in global memory.
#pragma once

#include "common/matrix.cl"
#include "lapack/parts/scaled_sums.cl"

// Over the rows of column j from `first` up to `end`, `stride` apart.
INLINE scaled_sum column_squares(const matrix *a, long j, uint first, uint end, uint stride) {
  real largest = 0;
  UNROLL_BY_4
  for (uint i = first; i < end; i += stride)
    largest = fmax(largest, largest_part(load(COMPUTE, dense_address(a, i, j))));
  const int exponent = scale_of(largest);
  const real power = power_of_two(-exponent);
  real squares = 0;
  UNROLL_BY_4
  for (uint i = first; i < end; i += stride)
    squares += squared_length(load(COMPUTE, dense_address(a, i, j)) * power);
  return make_scaled_sum(make_number(squares, 0), exponent);
}
