// y = alpha transpose(A) x + beta y, for an A stored by columns.
//
// THREADS_M threads walk down COLUMNS columns together, over one of `splits` ranges of rows, and
// add up their sums at the end. A work-group has THREADS_N such teams.
#include "portable/parts/edge_sums.cl"
#include "portable/parts/partial_sums.cl"

#define RUNS (WORK * VECTOR / A_RUN)
#define TILE_N (THREADS_N * COLUMNS)
#define PITCH (THREADS_M + 1) // of the columns' sums in local memory

typedef struct {
  matrix a, x;
  memory columns[COLUMNS]; // past the edge, the last column is read again
  number sums[COLUMNS][A_RUN];
} thread_work;

// Rows that all of the team's columns store. `count` runs are loaded before any is used.
INLINE void add_plain_rows(thread_work *w, long first, int count) {
  const long stride = (A_RUN > 1 ? 1 : w->a.at.row_stride) * size_of_type(A_TYPE);
  number values[RUNS][COLUMNS][A_RUN], factors[RUNS][A_RUN];
  UNROLL
  for (int r = 0; r < count; r++) {
    const long i = first + r * THREADS_M * A_RUN;
    UNROLL
    for (int e = 0; e < A_RUN; e += B_RUN)
      read_run_at(&w->x, B_RUN, dense_address(&w->x, i + e, 0), &factors[r][e]);
    UNROLL
    for (int c = 0; c < COLUMNS; c++)
      read_run_at(&w->a, A_RUN, w->columns[c] + i * stride, values[r][c]);
  }
  UNROLL
  for (int r = 0; r < count; r++) {
    UNROLL
    for (int c = 0; c < COLUMNS; c++) {
      UNROLL
      for (int e = 0; e < A_RUN; e++)
        w->sums[c][e] = multiply_add(values[r][c][e], factors[r][e], w->sums[c][e]);
    }
  }
}

// Rows that meet the diagonal or the edge of a band, or that fill no run.
INLINE number edge_sum(const matrix *a, const matrix *x, long j, long begin, long end, uint lane) {
  return sum_stored(a, x, j, max(begin, j - a->at.last_diagonal) + lane,
                    min(end, j - a->at.first_diagonal + 1), THREADS_M, true);
}

// split_m is a multiple of A_RUN.
KERNEL gemv_t(long m, long n, long split_m, uint splits, number alpha, number beta, OPERAND(a),
              OPERAND(x), RESULT_PARAMETERS) {
  local number shared[TILE_N * PITCH];
  if (is_spare_group())
    return;
  const uint tiles = CEIL_DIV(n, TILE_N);
  const uint tile = group_index() % tiles;
  const uint result = group_index() / tiles;
  const long left = (long)tile * TILE_N;
  const uint lane = thread_index() % THREADS_M;
  const uint team_col = thread_index() / THREADS_M * COLUMNS;
  const long first_col = min(left + team_col, n - 1);
  const long last_col = min(first_col + COLUMNS - 1, n - 1);

  thread_work w;
  w.a = open_matrix(a_data, A_TYPE, a_layout, result / splits);
  w.x = open_matrix(x_data, B_TYPE, x_layout, result / splits);
  UNROLL
  for (int c = 0; c < COLUMNS; c++) {
    w.columns[c] = address(&w.a, 0, min(first_col + c, last_col));
    UNROLL
    for (int e = 0; e < A_RUN; e++)
      w.sums[c][e] = ZERO;
  }

  const long first_stored = max(0L, left - w.a.at.last_diagonal) / A_RUN * A_RUN;
  const long begin = min(m, first_stored + result % splits * split_m);
  const long end = left + team_col < n ? min(m, begin + split_m) : begin;
  const long first_plain = max(begin, last_col - last_plain_diagonal(&w.a));
  const long plain_begin = min(CEIL_DIV(first_plain, A_RUN) * A_RUN, end);
  const long plain_rows =
      clamp(first_col - first_plain_diagonal(&w.a) + 1, plain_begin, end) - plain_begin;
  const long plain_end = plain_begin + plain_rows / A_RUN * A_RUN;
  long i = plain_begin + lane * A_RUN;
  for (; i + (RUNS - 1) * THREADS_M * A_RUN < plain_end; i += RUNS * THREADS_M * A_RUN)
    add_plain_rows(&w, i, RUNS);
  NO_UNROLL
  for (; i < plain_end; i += THREADS_M * A_RUN)
    add_plain_rows(&w, i, 1);

  UNROLL
  for (int c = 0; c < COLUMNS; c++) {
    UNROLL
    for (int e = 1; e < A_RUN; e++)
      w.sums[c][0] += w.sums[c][e];
    shared[(team_col + c) * PITCH + lane] = w.sums[c][0];
  }
  if (plain_begin > begin || plain_end < end) {
    NO_UNROLL
    for (int c = 0; c < COLUMNS; c++) {
      const long j = min(first_col + c, last_col);
      shared[(team_col + c) * PITCH + lane] += edge_sum(&w.a, &w.x, j, begin, plain_begin, lane) +
                                               edge_sum(&w.a, &w.x, j, plain_end, end, lane);
    }
  }

  // Two rounds: the first eight lanes of each team, then one thread a column.
  const int gatherers = MIN(THREADS_M, 8);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane < gatherers) {
    for (int c = 0; c < COLUMNS; c++) {
      number sum = ZERO;
      for (int other = 0; other < THREADS_M; other += gatherers)
        sum += shared[(team_col + c) * PITCH + other + lane];
      shared[(team_col + c) * PITCH + lane] = sum;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const partial_sums out = OPEN_PARTIAL_SUMS(result / splits, n, tiles);
  for (int c = thread_index(); c < TILE_N && left + c < n; c += GROUP_SIZE) {
    number sum = ZERO;
    for (int other = 0; other < gatherers; other++)
      sum += shared[c * PITCH + other];
    write_partial_sum(&out, result % splits, left + c, sum);
  }
  reduce_if_last(&out, tile, tile, TILE_N, shared);
}
