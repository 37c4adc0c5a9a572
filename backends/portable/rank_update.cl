// Adds T = alpha x transpose(y) to the stored part of A. RANK_2 also adds T's transpose, which is
// conjugated if A is Hermitian.
#include "common/operations.cl"
#include "portable/parts/sweep.cl"

INLINE number update(const matrix *a, number old, number alpha, number x_i, number y_j, number x_j,
                     number y_i) {
  const number first = multiply_add(x_i, scale(alpha, y_j), old);
  if (OPERATION == RANK_1)
    return first;
  return multiply_add(conjugate_if(a->at.hermitian, y_i),
                      conjugate_if(a->at.hermitian, scale(alpha, x_j)), first);
}

// The second term's factors, which a rank-1 update of a rectangle must not read.
INLINE number second(const matrix *vector, long i) {
  return OPERATION == RANK_2 ? vector_element(vector, i) : ZERO;
}

INLINE void update_share(const matrix *a, const matrix *x, const matrix *y, sweep_place first,
                         int2 extent, number alpha) {
  number values[WORK_N][RUNS * RUN] = {{0}};
  UNROLL
  for (int j = 0; j < WORK_N; j++) {
    UNROLL
    for (int i = 0; i < RUNS * RUN; i += RUN)
      if (has_run(extent, i, j))
        load_run(C_TYPE, RUN, share_address(a, first, i, j), &values[j][i]);
  }
  UNROLL
  for (int j = 0; j < WORK_N; j++) {
    const long col = first.col + min(j, extent.y - 1);
    UNROLL
    for (int i = 0; i < RUNS * RUN; i++) {
      const long row = has_run(extent, i, 0) ? row_of(first, i) : first.row;
      values[j][i] = update(a, values[j][i], alpha, vector_element(x, row), vector_element(y, col),
                            second(x, col), second(y, row));
    }
  }
  UNROLL
  for (int j = 0; j < WORK_N; j++) {
    UNROLL
    for (int i = 0; i < RUNS * RUN; i += RUN)
      if (has_run(extent, i, j))
        store_run(C_TYPE, RUN, share_address(a, first, i, j), &values[j][i]);
  }
}

KERNEL rank_update(long m, long n, uint tiles_m, uint tiles_n, number alpha, OPERAND(x), OPERAND(y),
                   OPERAND(a)) {
  if (is_spare_group())
    return;
  const sweep_place first = first_place(tiles_m, tiles_n, a_layout.last_diagonal);
  const matrix x = open_matrix(x_data, A_TYPE, x_layout, first.batch);
  const matrix y = open_matrix(y_data, B_TYPE, y_layout, first.batch);
  const matrix a = open_matrix(a_data, C_TYPE, a_layout, first.batch);

  // Neighbours keep to one path. On two, each would update a part of the same cache lines, which
  // takes short columns three times as long.
  if (has_whole_tile(first, m) && is_whole_share(&a, first, m, n)) {
    update_share(&a, &x, &y, first, WHOLE_SHARE, alpha);
    return;
  }
  const int2 extent = extent_from(first, m, n);
  if (extent.x == 0 || extent.y == 0)
    return;

  if (is_plain_share(&a, first, extent)) {
    update_share(&a, &x, &y, first, extent, alpha);
  } else if (!is_empty_block(&a, first.row, first.col, ROW_SPAN, WORK_N)) {
    NO_UNROLL
    for (int index = 0; index < WORK_N * RUNS * RUN; index++) {
      const long i = row_of(first, index % (RUNS * RUN));
      const long j = first.col + index / (RUNS * RUN);
      if (i < m && j < n && is_stored(&a, i, j))
        set_element(&a, i, j,
                    update(&a, stored_element(&a, i, j), alpha, vector_element(&x, i),
                           vector_element(&y, j), second(&x, j), second(&y, i)));
    }
  }
}
