// y = alpha transpose(A) x + beta y, for an A stored by columns.
//
// A team of `threads_m` threads walks down COLUMNS columns together, over one of `splits` ranges of
// rows, and adds up its sums at the end. The teams' size is an argument, so that one kernel fits
// every matrix.
#include "portable/parts/edge_sums.cl"
#include "portable/parts/partial_sums.cl"
#include "portable/parts/team_sums.cl"

#define RUNS (WORK * VECTOR / A_RUN)

typedef struct {
  matrix a, x;
  memory columns[COLUMNS]; // past the edge, the last column is read again
  number sums[COLUMNS];
} thread_work;

// Adds RUNS runs, `gap` apart, of rows that all of the team's columns store. All are loaded before
// any is used. In the place of those past `left`, the first is read again and dropped.
INLINE void add_plain_rows(thread_work *w, long first, int gap, int left) {
  const long stride = (CONTIGUOUS ? 1 : w->a.at.row_stride) * size_of_type(A_TYPE);
  number values[RUNS][COLUMNS][A_RUN], factors[RUNS][A_RUN];
  UNROLL
  for (int r = 0; r < RUNS; r++) {
    const long i = first + (is_within(r, gap, left) ? r * gap : 0);
    UNROLL
    for (int e = 0; e < A_RUN; e += B_RUN)
      read_run_at(&w->x, B_RUN, run_address(&w->x, B_RUN, i, e), &factors[r][e]);
    UNROLL
    for (int c = 0; c < COLUMNS; c++)
      read_run_at(&w->a, A_RUN, w->columns[c] + i * stride, values[r][c]);
  }
  UNROLL
  for (int c = 0; c < COLUMNS; c++) {
    number sum = ZERO; // apart, so that the running sum takes few terms
    UNROLL
    for (int r = 0; r < RUNS; r++) {
      number next = sum;
      UNROLL
      for (int e = 0; e < A_RUN; e++)
        next = multiply_add(values[r][c][e], factors[r][e], next);
      sum = is_within(r, gap, left) ? next : sum;
    }
    w->sums[c] += sum;
  }
}

// Rows that meet the diagonal or the edge of a band, or that fill no run.
INLINE number edge_sum(const thread_work *w, long j, long begin, long end, uint lane, int lanes) {
  return sum_stored(&w->a, &w->x, j, max(begin, j - w->a.at.last_diagonal) + lane,
                    min(end, j - w->a.at.first_diagonal + 1), lanes, true);
}

// split_m is a multiple of A_RUN.
KERNEL gemv_t(long m, long n, long split_m, uint tiles, uint threads_m, GEMV_PARAMETERS) {
  local number shared[COLUMNS * GROUP_SIZE];
  if (is_spare_group())
    return;
  const uint tile = group_index() % tiles;
  const uint result = group_index() / tiles;
  const int tile_n = GROUP_SIZE / threads_m * COLUMNS;
  const long left = (long)tile * tile_n;
  const uint lane = thread_index() & (threads_m - 1);
  const uint team_col = thread_index() / threads_m * COLUMNS;
  const long first_col = min(left + team_col, n - 1);
  const long last_col = min(first_col + COLUMNS - 1, n - 1);

  thread_work w;
  w.a = open_matrix(a_data, A_TYPE, a_layout, result / splits);
  w.x = open_matrix(x_data, B_TYPE, x_layout, result / splits);
  UNROLL
  for (int c = 0; c < COLUMNS; c++) {
    const long col = min(first_col + c, last_col);
    w.columns[c] = PACKED ? address(&w.a, 0, col) : dense_address(&w.a, 0, col);
    w.sums[c] = ZERO;
  }

  const long first_stored = max(0L, left - w.a.at.last_diagonal) & -A_RUN;
  const long begin = min(m, first_stored + result % splits * split_m);
  const long end = left + team_col < n ? min(m, begin + split_m) : begin;
  const long first_plain = max(begin, last_col - last_plain_diagonal(&w.a));
  const long plain_begin = min((first_plain + A_RUN - 1) & -A_RUN, end);
  const long plain_rows =
      clamp(first_col - first_plain_diagonal(&w.a) + 1, plain_begin, end) - plain_begin;
  const long plain_end = plain_begin + (plain_rows & -A_RUN);
  const int gap = threads_m * A_RUN;
  long i = plain_begin + lane * A_RUN;
  NO_UNROLL
  for (; i < plain_end - (RUNS - 1) * gap; i += RUNS * gap)
    add_plain_rows(&w, i, gap, ALL);
  if (RUNS > 1 && i < plain_end)
    add_plain_rows(&w, i, gap, plain_end - i);
  UNROLL
  for (int c = 0; c < COLUMNS; c++)
    shared[c * GROUP_SIZE + thread_index()] = w.sums[c];

  NO_UNROLL
  for (int turn = plain_begin > begin || plain_end < end ? 0 : 2 * COLUMNS; turn < 2 * COLUMNS;
       turn++)
    shared[turn / 2 * GROUP_SIZE + thread_index()] +=
        edge_sum(&w, min(first_col + turn / 2, last_col), turn % 2 ? plain_end : begin,
                 turn % 2 ? end : plain_begin, lane, threads_m);
  add_within_teams(shared, COLUMNS, 1, threads_m);

  const partial_sums out = OPEN_PARTIAL_SUMS(result / splits, n, tiles);
  NO_UNROLL
  for (uint c = thread_index(); c < tile_n && left + c < n; c += GROUP_SIZE)
    write_partial_sum(&out, result % splits, left + c,
                      shared[c % COLUMNS * GROUP_SIZE + c / COLUMNS * threads_m]);
  reduce_if_last(&out, tile, tile, tile_n, shared);
}
