// What the kernels that factorise a panel on a CPU share. A work-group is one thread, which takes
// some matrices of the batch. It copies each panel into scratch memory, by columns that end in
// zeros. So loops over rows run in whole vectors, whatever the layout.
#pragma once

#include "cpu/parts/ranges.cl"

#include "common/scaling.cl"
#include "lapack/parts/integers.cl"

// backends/cpu/panels.c declares it too.
typedef struct {
  long batch, share;
  long scratch_offset, stride; // of the packed columns
  uint rows, cols;
  uint first;       // the panel's top row and left column, in the whole matrix
  uint first_index; // that pivots count from
} panel_grid;

typedef struct {
  global number *start;
  long stride;
  uint rows, cols;
} columns;

#define VECTOR_IN(place) (((global loose_vector *)(place))->value)

INLINE global number *column_at(columns p, uint j) {
  return p.start + j * p.stride;
}

INLINE columns own_columns(panel_grid g, global number *scratch, uint group) {
  const columns own = {scratch + g.scratch_offset + group * g.stride * g.cols, g.stride, g.rows,
                       g.cols};
  return own;
}

// Copies what the matrix stores, which is all of it or its lower triangle, in or out. A matrix that
// lies by rows goes a few of them at a time.
APART void move_columns(const matrix *a, columns p, bool stores) {
  const bool is_lower = a->at.last_diagonal == 0;
  const long stride = a->at.row_stride;
  const uint height = stride == 1 ? p.rows : 16;
  NO_UNROLL
  for (uint top = 0; top < p.rows; top += height) {
    const uint bottom = min(top + height, p.rows);
    NO_UNROLL
    for (uint j = 0; j < p.cols; j++) {
      global number *packed = column_at(p, j);
      memory column = a->origin + j * a->at.col_stride * (long)sizeof(number);
      uint i = is_lower ? max(top, j) : top;
      NO_UNROLL
      for (; stride == 1 && i + PER_VECTOR <= bottom; i += PER_VECTOR) {
        memory place = column + i * sizeof(number);
        VECTOR_IN(stores ? place : (memory)(packed + i)) =
            VECTOR_IN(stores ? (memory)(packed + i) : place);
      }
      NO_UNROLL
      for (; i < bottom; i++) {
        memory place = column + i * stride * (long)sizeof(number);
        store(COMPUTE, stores ? place : (memory)(packed + i),
              load(COMPUTE, stores ? (memory)(packed + i) : place));
      }
      if (!stores && bottom == p.rows)
        VECTOR_IN(packed + p.rows) = 0;
    }
  }
}

// Takes from `count` vectors of `target` their products with the first `terms` columns.
INLINE void subtract_in_vectors(columns p, global number *target, uint i, int count, uint terms,
                                const number *factors) {
  vector sums[4][PARTS] = {{0}};
  NO_UNROLL
  for (uint k = 0; k < terms; k++) {
    UNROLL
    for (int v = 0; v < count; v++)
      add_parts(sums[v], VECTOR_IN(column_at(p, k) + i + v * PER_VECTOR), factors[k]);
  }
  UNROLL
  for (int v = 0; v < count; v++)
    VECTOR_IN(target + i + v * PER_VECTOR) -= join_parts(sums[v], false, false);
}

// Takes from column j, in the rows from j on, the columns before it times their factors.
APART void subtract_columns(columns p, uint j, const number *factors) {
  uint i = j;
  NO_UNROLL
  for (; i + 3 * PER_VECTOR < p.rows; i += 4 * PER_VECTOR)
    subtract_in_vectors(p, column_at(p, j), i, 4, j, factors);
  NO_UNROLL
  for (; i < p.rows; i += PER_VECTOR)
    subtract_in_vectors(p, column_at(p, j), i, 1, j, factors);
}

INLINE void scale_below(columns p, uint j, number factor) {
  NO_UNROLL
  for (uint i = j + 1; i < p.rows; i += PER_VECTOR)
    VECTOR_IN(column_at(p, j) + i) = scale_vector(factor, VECTOR_IN(column_at(p, j) + i));
}

// Leaves out any NaN.
INLINE real largest_lane(vector x) {
  const lanes parts = {.JOIN(as_, VECTOR) = x};
  real largest = 0;
  UNROLL
  for (int lane = 0; lane < VECTOR; lane++)
    largest = parts.each[lane] > largest ? parts.each[lane] : largest;
  return largest;
}
