// Row exchanges for GPUs, where each one by itself would wait for memory. A work-group owns up to
// COLUMNS columns. It composes a round of exchanges into a permutation, with a thread for each row
// that they name, and then moves those rows at once.
#include "lapack/parts/exchanges.cl"

#define ROUND (GROUP_SIZE / 2)

// Where the contents of the thread's row come from. That is the row itself if nothing changes, or
// if an earlier thread has the same row.
INLINE uint source_of_row(const local uint *rows, uint turns) {
  const uint own = rows[thread_index()];
  uint source = own;
  bool is_repeated = false;
  UNROLL_BY_4
  for (int place = 2 * turns - 2; place >= 0; place -= 2) {
    const uint one = rows[place];
    const uint other = rows[place + 1];
    source = source == one ? other : source == other ? one : source;
    is_repeated |=
        (one == own && place < thread_index()) || (other == own && place + 1 < thread_index());
  }
  return is_repeated ? own : source;
}

// A thread's element `turn`, as a place among the rows and a column. Neighbours in memory go to
// neighbouring threads.
INLINE uint2 element_at(bool by_rows, int turn) {
  const uint index = turn * GROUP_SIZE + thread_index();
  return by_rows ? (uint2)(index / COLUMNS, index % COLUMNS) : (uint2)(thread_index(), turn);
}

KERNEL permute_rows(const exchange_grid g, OPERAND(a), OPERAND(pivots)) {
  local uint rows[GROUP_SIZE], sources[GROUP_SIZE];
  if (is_spare_group())
    return;
  const long batch = group_index() / g.owners_each;
  const matrix a = open_matrix(a_data, COMPUTE, a_layout, batch);
  const long left = group_index() % g.owners_each * COLUMNS;
  const bool by_rows = abs(a.at.col_stride) < abs(a.at.row_stride);
  const uint thread = thread_index();
  NO_UNROLL
  for (uint done = 0; done < g.count; done += ROUND) {
    const uint turns = min(g.count - done, (uint)ROUND);
    const uint2 pair =
        exchange_at(g, pivots_data, pivots_layout, batch, done + min(thread / 2, turns - 1));
    rows[thread] = thread % 2 ? pair.y : pair.x;
    barrier(CLK_LOCAL_MEM_FENCE);
    sources[thread] = source_of_row(rows, turns);
    barrier(CLK_LOCAL_MEM_FENCE);

    number values[COLUMNS];
    UNROLL
    for (int turn = 0; turn < COLUMNS; turn++) {
      const uint2 at = element_at(by_rows, turn);
      const bool moves = left + at.y < g.cols && sources[at.x] != rows[at.x];
      values[turn] = moves ? load(COMPUTE, dense_address(&a, sources[at.x], left + at.y)) : ZERO;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    UNROLL
    for (int turn = 0; turn < COLUMNS; turn++) {
      const uint2 at = element_at(by_rows, turn);
      if (left + at.y < g.cols && sources[at.x] != rows[at.x])
        store(COMPUTE, dense_address(&a, rows[at.x], left + at.y), values[turn]);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
