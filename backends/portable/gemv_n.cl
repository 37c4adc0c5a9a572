// y = alpha A x + beta y, for an A stored by columns.
//
// A work-group owns a tile of rows, and one of `splits` ranges of columns. Its threads form teams
// of `threads_m`, which take turns with the columns, and add up their sums at the end. That shape
// is an argument, so that one kernel fits every matrix.
#include "portable/parts/edge_sums.cl"
#include "portable/parts/partial_sums.cl"
#include "portable/parts/team_sums.cl"

#define ROWS (WORK * VECTOR) // of a thread
#define RUNS (ROWS / A_RUN)

typedef struct {
  matrix a, x;
  long top;
  int rows[RUNS]; // where each run starts in the tile; past the edge, the last run is read again
  number sums[ROWS];
} thread_work;

// Adds COLUMNS columns, `gap` apart, where every row of the tile is stored. All are loaded before
// any is used. In the place of those past `left`, the first is read again and dropped.
INLINE void add_plain_columns(thread_work *w, long j, int gap, int left) {
  const long stride = (CONTIGUOUS ? 1 : w->a.at.row_stride) * size_of_type(A_TYPE);
  number values[COLUMNS][ROWS], factors[COLUMNS];
  UNROLL
  for (int c = 0; c < COLUMNS; c++) {
    const long col = j + (is_within(c, gap, left) ? c * gap : 0);
    memory column =
        (PACKED ? address(&w->a, 0, col) : dense_address(&w->a, 0, col)) + w->top * stride;
    factors[c] = vector_element(&w->x, col);
    UNROLL
    for (int r = 0; r < RUNS; r++)
      read_run_at(&w->a, A_RUN, column + w->rows[r] * stride, &values[c][r * A_RUN]);
  }
  UNROLL
  for (int c = 0; c < COLUMNS; c++) {
    UNROLL
    for (int i = 0; i < ROWS; i++) {
      const number next = multiply_add(values[c][i], factors[c], w->sums[i]);
      w->sums[i] = is_within(c, gap, left) ? next : w->sums[i];
    }
  }
}

// Columns that meet the diagonal or the edge of a band: each row visits only what it stores.
INLINE number edge_sum(const thread_work *w, long i, long begin, long end, uint team, int teams) {
  long j = begin + team; // in step with the neighbouring rows
  j += max(0L, i + w->a.at.first_diagonal - j + teams - 1) & -(long)teams;
  return sum_stored(&w->a, &w->x, i, j, min(end, i + w->a.at.last_diagonal + 1), teams, false);
}

// Which row of the tile a lane's ith sum belongs to.
INLINE int row_of_sum(uint lane, uint threads_m, uint i) {
  return (i / A_RUN * threads_m + lane) * A_RUN + i % A_RUN;
}

KERNEL gemv_n(long m, long n, long split_n, uint tiles, uint threads_m, GEMV_PARAMETERS) {
  local number shared[ROWS * GROUP_SIZE];
  if (is_spare_group())
    return;
  const uint tile = group_index() % tiles;
  const uint result = group_index() / tiles;
  const int tile_m = threads_m * ROWS;
  const long top = (long)tile * tile_m;
  const int rows = min(m - top, (long)tile_m);
  const uint lane = thread_index() & (threads_m - 1);
  const uint team = thread_index() / threads_m;
  const int teams = GROUP_SIZE / threads_m;

  thread_work w;
  w.top = top;
  w.a = open_matrix(a_data, A_TYPE, a_layout, result / splits);
  w.x = open_matrix(x_data, B_TYPE, x_layout, result / splits);
  UNROLL
  for (int i = 0; i < ROWS; i++) {
    w.rows[i / A_RUN] = min(row_of_sum(lane, threads_m, i - i % A_RUN), rows - A_RUN);
    w.sums[i] = ZERO;
  }

  const long begin = min(n, max(0L, top + w.a.at.first_diagonal) + result % splits * split_n);
  const long end = min(n, begin + split_n);
  const long plain_begin = clamp(top + rows - 1 + first_plain_diagonal(&w.a), begin, end);
  const long plain_end = clamp(top + last_plain_diagonal(&w.a) + 1, plain_begin, end);
  long j = plain_begin + team;
  NO_UNROLL
  for (; j < plain_end - (COLUMNS - 1) * teams; j += COLUMNS * teams)
    add_plain_columns(&w, j, teams, ALL);
  if (COLUMNS > 1 && j < plain_end)
    add_plain_columns(&w, j, teams, plain_end - j);
  UNROLL
  for (int i = 0; i < ROWS; i++)
    shared[i * GROUP_SIZE + thread_index()] = w.sums[i];

  NO_UNROLL
  for (int turn = plain_begin > begin || plain_end < end ? 0 : 2 * ROWS; turn < 2 * ROWS; turn++) {
    const int row = row_of_sum(lane, threads_m, turn / 2);
    if (row < rows)
      shared[turn / 2 * GROUP_SIZE + thread_index()] += edge_sum(
          &w, top + row, turn % 2 ? plain_end : begin, turn % 2 ? end : plain_begin, team, teams);
  }
  add_within_teams(shared, ROWS, threads_m, GROUP_SIZE);

  const partial_sums out = OPEN_PARTIAL_SUMS(result / splits, m, tiles);
  NO_UNROLL
  for (uint row = thread_index(); row < rows; row += GROUP_SIZE) {
    const uint i = row / A_RUN / threads_m * A_RUN + row % A_RUN;
    write_partial_sum(&out, result % splits, top + row,
                      shared[i * GROUP_SIZE + (row / A_RUN & (threads_m - 1))]);
  }
  reduce_if_last(&out, tile, tile, tile_m, shared);
}
