// GEMM for batches of matrices too small to fill a work-group.
//
// Each thread makes WORK_M x WORK_N elements of one C, straight from global memory: the cache does
// what local memory does in gemm_tiled.cl. Threads run on from one problem to the next, so sizes
// need be no multiples of anything.
#include "common/epilogue.cl"
#include "common/items.cl"

typedef struct {
  memory a, b;                    // at the present step of K
  int rows[WORK_M], cols[WORK_N]; // distances from there; past the edge, those of the last again
  number sums[WORK_N][WORK_M];
} thread_work;

// `count` steps of K, all loaded before any is used.
INLINE void add_steps(thread_work *w, const matrix *a, const matrix *b, int count) {
  number a_values[STEPS][WORK_M], b_values[STEPS][WORK_N];
  UNROLL
  for (int k_step = 0; k_step < count; k_step++) {
    UNROLL
    for (int i = 0; i < WORK_M; i++)
      a_values[k_step][i] = read_at(a, w->a + (long)w->rows[i] * size_of_type(A_TYPE));
    UNROLL
    for (int j = 0; j < WORK_N; j++)
      b_values[k_step][j] = read_at(b, w->b + (long)w->cols[j] * size_of_type(B_TYPE));
    w->a += a->at.col_stride * size_of_type(A_TYPE);
    w->b += b->at.row_stride * size_of_type(B_TYPE);
  }
  UNROLL
  for (int k_step = 0; k_step < count; k_step++) {
    UNROLL
    for (int j = 0; j < WORK_N; j++) {
      UNROLL
      for (int i = 0; i < WORK_M; i++)
        w->sums[j][i] = multiply_add(a_values[k_step][i], b_values[k_step][j], w->sums[j][i]);
    }
  }
}

// A problem has threads_m x threads_n threads, whose rows are interleaved.
KERNEL gemm_tiny(uint m, uint n, uint k, uint threads, number alpha, number beta, OPERAND(a),
                 OPERAND(b), OPERAND(c) EPILOGUE_PARAMETERS ITEMS_PARAMETER) {
  const uint index = group_index() * GROUP_SIZE + thread_index();
  if (is_spare_group() || index >= threads)
    return;
  const uint threads_m = CEIL_DIV(m, WORK_M);
  const uint threads_n = CEIL_DIV(n, WORK_N);
  const uint batch = index / threads_m / threads_n;
  const uint row = index % threads_m;
  const uint col = index / threads_m % threads_n * WORK_N;
  const item own = ITEM_OF(batch);
  const matrix a = moved(open_matrix(a_data, A_TYPE, a_layout, batch), own.a_offset);
  const matrix b = moved(open_matrix(b_data, B_TYPE, b_layout, batch), own.b_offset);
  const matrix c = moved(open_matrix(c_data, C_TYPE, c_layout, batch), own.c_offset);

  thread_work w = {a.origin, b.origin};
  UNROLL
  for (int i = 0; i < WORK_M; i++)
    w.rows[i] = min(row + i * threads_m, m - 1) * (uint)a.at.row_stride;
  UNROLL
  for (int j = 0; j < WORK_N; j++)
    w.cols[j] = min(col + j, n - 1) * (uint)b.at.col_stride;
  uint left = LISTED && is_zero(own.alpha) ? 0 : k;
  NO_UNROLL
  for (; left >= STEPS; left -= STEPS)
    add_steps(&w, &a, &b, STEPS);
  NO_UNROLL
  for (; left > 0; left--)
    add_steps(&w, &a, &b, 1);

  const epilogue e = open_epilogue(own.alpha, own.beta, batch EPILOGUE_ARGUMENTS);
  UNROLL
  for (int j = 0; j < WORK_N; j++) {
    UNROLL
    for (int i = 0; i < WORK_M; i++) {
      const uint own_row = row + i * threads_m;
      if (own_row < m && col + j < n)
        finish_dense_element(&e, &c, own_row, col + j, w.sums[j][i]);
    }
  }
}
