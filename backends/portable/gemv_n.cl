// y = alpha A x + beta y, for an A stored by columns.
//
// A work-group owns TILE_M rows, and one of `splits` ranges of columns. Its THREADS_N rows of
// threads take turns with the columns, and add up their sums at the end.
#include "portable/parts/edge_sums.cl"
#include "portable/parts/partial_sums.cl"

#define RUNS (WORK * VECTOR / A_RUN)
#define TILE_M (THREADS_M * RUNS * A_RUN)

typedef struct {
  matrix a, x;
  long rows[RUNS]; // where each run starts; past the edge, the last run is read again
  number sums[RUNS][A_RUN];
} thread_work;

// Columns where every row of the tile is stored. COLUMNS of them are loaded before any is used.
INLINE void add_plain_columns(thread_work *w, long j, int count) {
  number values[COLUMNS][RUNS][A_RUN], factors[COLUMNS];
  UNROLL
  for (int c = 0; c < count; c++) {
    const long col = j + c * THREADS_N;
    memory column = PACKED ? address(&w->a, 0, col) : dense_address(&w->a, 0, col);
    const long stride = (A_RUN > 1 ? 1 : w->a.at.row_stride) * size_of_type(A_TYPE);
    factors[c] = vector_element(&w->x, col);
    UNROLL
    for (int r = 0; r < RUNS; r++)
      read_run_at(&w->a, A_RUN, column + w->rows[r] * stride, values[c][r]);
  }
  UNROLL
  for (int c = 0; c < count; c++) {
    UNROLL
    for (int r = 0; r < RUNS; r++) {
      UNROLL
      for (int e = 0; e < A_RUN; e++)
        w->sums[r][e] = multiply_add(values[c][r][e], factors[c], w->sums[r][e]);
    }
  }
}

// Columns that meet the diagonal or the edge of a band: each row visits only what it stores.
INLINE number edge_sum(const matrix *a, const matrix *x, long i, long begin, long end, uint turn) {
  end = min(end, i + a->at.last_diagonal + 1);
  long j = begin + turn; // in step with the neighbouring rows
  j += max(0L, CEIL_DIV(i + a->at.first_diagonal - j, THREADS_N)) * THREADS_N;
  return sum_stored(a, x, i, j, end, THREADS_N, false);
}

KERNEL gemv_n(long m, long n, long split_n, uint splits, number alpha, number beta, OPERAND(a),
              OPERAND(x), RESULT_PARAMETERS) {
  local number shared[THREADS_N * TILE_M];
  if (is_spare_group())
    return;
  const uint tiles = CEIL_DIV(m, TILE_M);
  const uint tile = group_index() % tiles;
  const uint result = group_index() / tiles;
  const long top = (long)tile * TILE_M;
  const uint lane = thread_index() % THREADS_M;
  const uint turn = thread_index() / THREADS_M;

  thread_work w;
  w.a = open_matrix(a_data, A_TYPE, a_layout, result / splits);
  w.x = open_matrix(x_data, B_TYPE, x_layout, result / splits);
  UNROLL
  for (int r = 0; r < RUNS; r++) {
    w.rows[r] = min(top + (r * THREADS_M + lane) * A_RUN, m - A_RUN);
    UNROLL
    for (int e = 0; e < A_RUN; e++)
      w.sums[r][e] = ZERO;
  }

  const long begin = min(n, max(0L, top + w.a.at.first_diagonal) + result % splits * split_n);
  const long end = min(n, begin + split_n);
  const long plain_begin = clamp(min(top + TILE_M, m) - 1 + first_plain_diagonal(&w.a), begin, end);
  const long plain_end =
      clamp(min(top, m - A_RUN) + last_plain_diagonal(&w.a) + 1, plain_begin, end);
  long j = plain_begin + turn;
  for (; j + (COLUMNS - 1) * THREADS_N < plain_end; j += COLUMNS * THREADS_N)
    add_plain_columns(&w, j, COLUMNS);
  NO_UNROLL
  for (; j < plain_end; j += THREADS_N)
    add_plain_columns(&w, j, 1);

  UNROLL
  for (int r = 0; r < RUNS; r++) {
    const int place = (r * THREADS_M + lane) * A_RUN;
    UNROLL
    for (int e = 0; e < A_RUN; e++)
      shared[turn * TILE_M + place + e] = w.sums[r][e];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int rows = min(m - top, (long)TILE_M);
  if (plain_begin > begin || plain_end < end) {
    for (int i = lane; i < rows; i += THREADS_M)
      shared[turn * TILE_M + i] += edge_sum(&w.a, &w.x, top + i, begin, plain_begin, turn) +
                                   edge_sum(&w.a, &w.x, top + i, plain_end, end, turn);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const partial_sums out = OPEN_PARTIAL_SUMS(result / splits, m, tiles);
  for (int i = thread_index(); i < rows; i += GROUP_SIZE) {
    number sum = shared[i];
    for (int other = 1; other < THREADS_N; other++)
      sum += shared[other * TILE_M + i];
    write_partial_sum(&out, result % splits, top + i, sum);
  }
  reduce_if_last(&out, tile, tile, TILE_M, shared);
}
