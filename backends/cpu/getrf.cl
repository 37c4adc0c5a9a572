// LU with partial pivoting of a panel, for CPUs. Column j is made from those before it.
#include "cpu/parts/packed_columns.cl"

#include "common/division.cl"

// Each number's magnitude, in all of its lanes.
INLINE vector magnitudes(vector x) {
  return IS_COMPLEX ? part_of_vector(fabs(x), 0) + part_of_vector(fabs(x), 1) : fabs(x);
}

// The first of the largest, from row j on. As in IAMAX, a NaN wins only in first place.
INLINE uint find_pivot(columns p, uint j) {
  const global number *column = column_at(p, j);
  const uint stretch = 16 * PER_VECTOR;
  real largest = magnitude(column[j]);
  uint pivot = j;
  NO_UNROLL
  for (uint top = j; top < p.rows; top += stretch) {
    vector sizes = 0;
    NO_UNROLL
    for (uint i = top; i < min(top + stretch, p.rows); i += PER_VECTOR) {
      const vector size = magnitudes(VECTOR_IN(column + i));
      sizes = size > sizes ? size : sizes;
    }
    const real size = largest_lane(sizes);
    pivot = size > largest ? top : pivot;
    largest = size > largest ? size : largest;
  }
  NO_UNROLL
  while (pivot + 1 < p.rows && !isnan(largest) && magnitude(column[pivot]) != largest)
    pivot++;
  return pivot;
}

// The reciprocal of a pivot near either end of the range would overflow, or lose digits.
INLINE void divide_below(columns p, uint j) {
  global number *column = column_at(p, j);
  const real size = largest_part(column[j]);
  if (size >= SMALLEST && size <= 1 / (4 * SMALLEST)) {
    scale_below(p, j, divide(ONE, column[j]));
    return;
  }
  NO_UNROLL
  for (uint i = j + 1; i < p.rows && !is_zero(column[j]); i++)
    column[i] = divide(column[i], column[j]);
}

// Finishes the column's part of U, above the diagonal.
INLINE void solve_above(columns p, uint j, number *factors) {
  global number *column = column_at(p, j);
  NO_UNROLL
  for (uint i = 0; i < j; i++)
    factors[i] = column[i];
  NO_UNROLL
  for (uint k = 0; k < j; k++) {
    const number solved = column[k] = factors[k];
    NO_UNROLL
    for (uint i = k + 1; i < j; i++)
      factors[i] = multiply_add(-solved, column_at(p, k)[i], factors[i]);
  }
}

APART uint factorise_column(columns p, uint j) {
  number factors[WIDEST];
  solve_above(p, j, factors);
  subtract_columns(p, j, factors);
  const uint pivot = find_pivot(p, j);
  NO_UNROLL
  for (uint k = 0; k < p.cols; k++) {
    const number kept = column_at(p, k)[j];
    column_at(p, k)[j] = column_at(p, k)[pivot];
    column_at(p, k)[pivot] = kept;
  }
  divide_below(p, j);
  return pivot;
}

KERNEL cpu_getrf(const panel_grid g, global number *scratch, OPERAND(a), OPERAND(pivots),
                 OPERAND(info), SEATS) {
  if (is_spare_group())
    return;
  const uint group = seated_group(seats);
  const columns p = own_columns(g, scratch, group);
  const range items = piece_of(g.batch, g.share, group);
  NO_UNROLL
  for (long item = items.first; item < items.end; item++) {
    const matrix a = open_matrix(a_data, COMPUTE, a_layout, item);
    move_columns(&a, p, false);
    NO_UNROLL
    for (uint j = 0; j < p.cols; j++) {
      *integer_at(pivots_data, pivots_layout, item, j) =
          g.first + factorise_column(p, j) + g.first_index;
      report(integer_at(info_data, info_layout, item, 0), g.first + j, is_zero(column_at(p, j)[j]));
    }
    move_columns(&a, p, true);
  }
}
