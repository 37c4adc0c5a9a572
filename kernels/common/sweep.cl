// Shares a matrix, stored by columns, among THREADS_M x THREADS_N work-groups. A thread has RUNS
// runs of RUN rows, interleaved with its neighbours', in each of WORK_N neighbouring columns.
#pragma once

#include "common/matrix.cl"

#define RUNS (WORK_M * VECTOR / RUN)
#define RUN_GAP (THREADS_M * RUN)
#define ROW_SPAN ((RUNS - 1) * RUN_GAP + RUN)

typedef struct {
  long row, col;
  uint batch;
} sweep_place;

INLINE sweep_place first_place(long m, long n) {
  const uint tiles_m = CEIL_DIV(m, RUNS * RUN_GAP);
  const uint tiles_n = CEIL_DIV(n, THREADS_N * WORK_N);
  const long tile_row = group_index() % tiles_m;
  const long tile_col = group_index() / tiles_m % tiles_n;
  const sweep_place place = {tile_row * RUNS * RUN_GAP + thread_index() % THREADS_M * RUN,
                             (tile_col * THREADS_N + thread_index() / THREADS_M) * WORK_N,
                             group_index() / tiles_m / tiles_n};
  return place;
}

// Whether all of a thread's elements are inside an m x n matrix, and free of its structure.
INLINE bool is_plain_share(const matrix *a, sweep_place first, long m, long n) {
  return first.row + ROW_SPAN <= m && first.col + WORK_N <= n &&
         is_plain_block(a, first.row, first.col, ROW_SPAN, WORK_N);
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
