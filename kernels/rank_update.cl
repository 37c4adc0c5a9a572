// Adds T = alpha x transpose(y) to the stored part of A. RANK_2 also adds T's transpose, which is
// conjugated if A is Hermitian.
#include "common/operations.cl"
#include "common/sweep.cl"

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

KERNEL rank_update(long m, long n, number alpha, OPERAND(x), OPERAND(y), OPERAND(a)) {
  if (is_spare_group())
    return;
  const sweep_place first = first_place(m, n);
  const matrix x = open_matrix(x_data, A_TYPE, x_layout, first.batch);
  const matrix y = open_matrix(y_data, B_TYPE, y_layout, first.batch);
  const matrix a = open_matrix(a_data, C_TYPE, a_layout, first.batch);

  if (is_plain_share(&a, first, m, n)) {
    number values[WORK_N][RUNS * RUN];
    UNROLL
    for (int j = 0; j < WORK_N; j++) {
      UNROLL
      for (int i = 0; i < RUNS * RUN; i += RUN)
        load_run(C_TYPE, RUN, share_address(&a, first, i, j), &values[j][i]);
    }
    UNROLL
    for (int j = 0; j < WORK_N; j++) {
      UNROLL
      for (int i = 0; i < RUNS * RUN; i++)
        values[j][i] = update(&a, values[j][i], alpha, vector_element(&x, row_of(first, i)),
                              vector_element(&y, first.col + j), second(&x, first.col + j),
                              second(&y, row_of(first, i)));
    }
    UNROLL
    for (int j = 0; j < WORK_N; j++) {
      UNROLL
      for (int i = 0; i < RUNS * RUN; i += RUN)
        store_run(C_TYPE, RUN, share_address(&a, first, i, j), &values[j][i]);
    }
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
