// The parts of a matrix-vector product where the matrix ends, or has structure.
#pragma once

#include "common/matrix.cl"

#define EDGE_LOADS (ON_CPU ? 1 : 4) // in flight

// Whether a round's load number `turn`, of loads that lie `gap` apart, is within the `left` lines.
#define ALL 0
INLINE bool is_within(int turn, int gap, int left) {
  return left == ALL || turn == 0 || turn * gap < left;
}

// Sums the products of every `spacing`th element of a row or a column, all of them stored.
INLINE number sum_stored(const matrix *a, const matrix *x, long line, long first, long end,
                         int spacing, bool is_column) {
  number sum = ZERO;
  NO_UNROLL
  for (; first < end; first += EDGE_LOADS * spacing) {
    number values[EDGE_LOADS], factors[EDGE_LOADS];
    UNROLL
    for (int turn = 0; turn < EDGE_LOADS; turn++) {
      const long at = first + turn * spacing < end ? first + turn * spacing : first;
      values[turn] = stored_element(a, is_column ? at : line, is_column ? line : at);
      factors[turn] = vector_element(x, at);
    }
    UNROLL
    for (int turn = 0; turn < EDGE_LOADS; turn++)
      if (first + turn * spacing < end)
        sum = multiply_add(values[turn], factors[turn], sum);
  }
  return sum;
}
