// Row exchanges for GPUs, where each one by itself would wait for memory. A work-group owns up to
// COLUMNS columns. It composes a round of exchanges into a permutation, with a thread for each row
// that they name, and then moves those rows at once.
#include "lapack/parts/exchanges.cl"

#define ROUND (GROUP_SIZE / 2)

// Where the contents of the thread's row come from. Threads that have the same row find the same.
INLINE uint source_of_row(const local uint *rows, uint turns) {
  enum { RUN = MIN(ROUND, 8) };
  uint source = rows[thread_index()];
  NO_UNROLL
  for (int run = CEIL_DIV(turns, RUN) - 1; run >= 0; run--) {
    UNROLL
    for (int turn = RUN - 1; turn >= 0; turn--) {
      const uint one = rows[2 * (run * RUN + turn)];
      const uint other = rows[2 * (run * RUN + turn) + 1];
      source = source == one ? other : source == other ? one : source;
    }
  }
  return source;
}

// The thread's row in the round that starts at turn `done`. Turns past the end name no row.
INLINE uint row_in_round(exchange_grid g, OPERAND(pivots), long batch, uint done) {
  const uint turn = done + thread_index() / 2;
  const uint2 pair = exchange_at(g, pivots_data, pivots_layout, batch, min(turn, g.count - 1));
  return turn >= g.count ? UINT_MAX : thread_index() % 2 ? pair.y : pair.x;
}

// A thread's element `turn`, as a place among the rows and a column. Neighbours in memory go to
// neighbouring threads.
INLINE uint2 element_at(bool by_rows, int turn) {
  const uint index = turn * GROUP_SIZE + thread_index();
  return by_rows ? (uint2)(index / COLUMNS, index % COLUMNS) : (uint2)(thread_index(), turn);
}

KERNEL permute_rows(const exchange_grid g, OPERAND(a), OPERAND(pivots)) {
  local uint rows[GROUP_SIZE] __attribute__((aligned(16)));
  local uint sources[GROUP_SIZE];
  if (is_spare_group())
    return;
  const long batch = group_index() / g.owners_each;
  const matrix a = open_matrix(a_data, COMPUTE, a_layout, batch);
  const long left = group_index() % g.owners_each * COLUMNS;
  const bool by_rows = abs(a.at.col_stride) < abs(a.at.row_stride);
  const uint thread = thread_index();
  rows[thread] = row_in_round(g, pivots_data, pivots_layout, batch, 0);
  NO_UNROLL
  for (uint done = 0; done < g.count; done += ROUND) {
    const uint next_row = row_in_round(g, pivots_data, pivots_layout, batch, done + ROUND);
    BARRIER(CLK_LOCAL_MEM_FENCE);
    sources[thread] = source_of_row(rows, min(g.count - done, (uint)ROUND));
    BARRIER(CLK_LOCAL_MEM_FENCE);

    number values[COLUMNS];
    UNROLL
    for (int turn = 0; turn < COLUMNS; turn++) {
      const uint2 at = element_at(by_rows, turn);
      const bool moves = left + at.y < g.cols && sources[at.x] != rows[at.x];
      values[turn] =
          moves ? load(COMPUTE, dense_address(&a, sources[at.x], column_of(g, left + at.y))) : ZERO;
    }
    BARRIER(CLK_GLOBAL_MEM_FENCE);
    UNROLL
    for (int turn = 0; turn < COLUMNS; turn++) {
      const uint2 at = element_at(by_rows, turn);
      if (left + at.y < g.cols && sources[at.x] != rows[at.x])
        store(COMPUTE, dense_address(&a, rows[at.x], column_of(g, left + at.y)), values[turn]);
    }
    BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    rows[thread] = next_row;
  }
}
