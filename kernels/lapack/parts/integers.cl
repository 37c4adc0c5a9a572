// Operands of 32-bit integers: pivots, info and ranks.
#pragma once

#include "common/matrix.cl"

INLINE global int *integer_at(memory data, layout at, long batch, long i) {
  return (global int *)data + at.offset + batch * at.batch_stride + i * at.row_stride;
}

// The row, counted from 0, that a pivot exchanges with row `own`. It is `own` again if the pivot
// names none of the `rows`.
INLINE uint partner_of(uint own, int pivot, uint first_index, uint rows) {
  const uint row = (uint)pivot - first_index;
  return row < rows ? row : own;
}

// For one thread of a matrix, for each of its columns in order. Leaves the first failure in `info`.
INLINE void report(global int *info, uint column, bool has_failed) {
  if (column == 0)
    *info = has_failed;
  else if (has_failed && *info == 0)
    *info = column + 1;
}
