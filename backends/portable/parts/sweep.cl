// Shares a matrix, stored by columns, among THREADS_M x THREADS_N work-groups. A thread has RUNS
// runs of RUN rows, interleaved with its neighbours', in each of WORK_N neighbouring columns.
#pragma once

#include "common/matrix.cl"

#define RUNS (WORK_M * VECTOR / RUN)
#define RUN_GAP (THREADS_M * RUN)
#define ROW_SPAN ((RUNS - 1) * RUN_GAP + RUN)
#define TILE_M (RUNS * RUN_GAP)
#define TILE_N (THREADS_N * WORK_N)

typedef struct {
  long row, col;
  uint batch;
} sweep_place;

// Each column of tiles starts at the first that holds a part of the output. A thread has little to
// do, so only a batch pays for a second division.
INLINE sweep_place first_place(uint tiles_m, uint tiles_n, long last_diagonal) {
  uint tile_col = group_index() / tiles_m;
  const uint tile_row = group_index() - tile_col * tiles_m;
  uint batch = 0;
  if (tile_col >= tiles_n) {
    batch = tile_col / tiles_n;
    tile_col -= batch * tiles_n;
  }
  const long left = (long)tile_col * TILE_N;
  const long top = (max(0L, left - last_diagonal) & -(long)TILE_M) + (long)tile_row * TILE_M;
  const sweep_place place = {top + thread_index() % THREADS_M * RUN,
                             left + thread_index() / THREADS_M * WORK_N, batch};
  return place;
}

// Most threads have a whole share, and kernels give those a path with no guards.
#define WHOLE_SHARE ((int2)(TILE_M, WORK_N))

INLINE bool is_whole_share(const matrix *a, sweep_place first, long m, long n) {
  return first.row + ROW_SPAN <= m && first.col + WORK_N <= n &&
         is_plain_block(a, first.row, first.col, ROW_SPAN, WORK_N);
}

// Whether the thread's tile ends within m rows.
INLINE bool has_whole_tile(sweep_place first, long m) {
  return (first.row | (TILE_M - 1)) < m;
}

// How much of an m x n matrix there is from a thread's first element on, as far as it matters.
INLINE int2 extent_from(sweep_place first, long m, long n) {
  return (int2)((int)clamp(m - first.row, 0L, (long)TILE_M),
                (int)clamp(n - first.col, 0L, (long)WORK_N));
}

// Whether a thread's elements are free of the matrix's structure, and its edge cuts none of the
// runs.
INLINE bool is_plain_share(const matrix *a, sweep_place first, int2 extent) {
  return (extent.x % RUN_GAP == 0 || extent.x % RUN_GAP >= RUN) &&
         is_plain_block(a, first.row, first.col, ROW_SPAN, WORK_N);
}

// Whether the run with a thread's `index`th row, in its `col`th column, is inside.
INLINE bool has_run(int2 extent, int index, int col) {
  return (index / RUN * RUN_GAP < extent.x) & (col < extent.y);
}

// The row of a thread's `index`th element within a column.
INLINE long row_of(sweep_place first, int index) {
  return first.row + index / RUN * RUN_GAP + index % RUN;
}

// The address of the run that starts at a thread's `index`th row, in its `col`th column.
INLINE memory share_address(const matrix *a, sweep_place first, int index, int col) {
  if (PACKED)
    return address(a, row_of(first, index), first.col + col);
  const long row_stride = RUN > 1 ? 1 : a->at.row_stride;
  return dense_address(a, first.row, first.col) +
         (index / RUN * RUN_GAP * row_stride + col * a->at.col_stride) * size_of_type(a->type);
}
