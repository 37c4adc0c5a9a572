// For QR with column pivoting: the norms of the columns from `stage` on, in the rows from there on.
// A thread takes a column. It takes the last row's share from the norm that it had, and sums anew
// once too little is left of the last such sum, by the rule of Drmac and Bujanovic.
#include "lapack/parts/column_squares.cl"

// `norms` has two columns: the present norms, and those of the last sums.
KERNEL column_norms(uint rows, uint cols, uint stage, uint groups_each, OPERAND(a),
                    OPERAND(norms)) {
  const long j = stage + (long)(group_index() % groups_each) * GROUP_SIZE + thread_index();
  if (is_spare_group() || j >= cols)
    return;
  const matrix a = open_matrix(a_data, COMPUTE, a_layout, group_index() / groups_each);
  const matrix norms = open_matrix(norms_data, COMPUTE, norms_layout, group_index() / groups_each);
  global real *norm = (global real *)dense_address(&norms, j, 0);
  global real *summed = (global real *)dense_address(&norms, j, 1);
  if (stage > 0) {
    if (*norm == 0)
      return;
    const real share = length_of(load(COMPUTE, dense_address(&a, stage - 1, j))) / *norm;
    *norm *= sqrt(fmax((1 - share) * (1 + share), 0));
    if (*norm > *summed * sqrt(sqrt(EPSILON)))
      return;
  }
  const scaled_sum squares = column_squares(&a, j, stage, rows, 1);
  *norm = *summed = ldexp(sqrt(real_part(squares.sum)), squares.exponent);
}
