// What the kernels of gemm_few share: a work-group's part of the product.
#pragma once

#include "common/epilogue.cl"
#include "common/weights.cl"

// hn_few_grid, in src/plan/few.c.
typedef struct {
  long m, n, k, split_k;
  uint splits, tiles_m, tiles_n, tile_m, tile_n, lanes;
} few_grid;

#define FEW_PARAMETERS                                                                             \
  const few_grid g, number alpha, number beta, OPERAND(a), OPERAND(b),                             \
      OPERAND(c) EPILOGUE_PARAMETERS ITEMS_PARAMETER
#define FEW_ARGUMENTS                                                                              \
  g, alpha, beta, a_data, a_layout, b_data, b_layout, c_data,                                      \
      c_layout EPILOGUE_ARGUMENTS ITEMS_ARGUMENT

typedef struct {
  matrix a, b, c;
  epilogue epilogue;
  long row, col;
  int rows, cols; // an item of a list may have no columns
  uint begin, end;
} few_task;

// The tiles of one strip of rows come first, so that they share its weights in the cache.
INLINE few_task open_few_task(uint group, FEW_PARAMETERS) {
  const uint result = group / (g.tiles_m * g.tiles_n);
  const uint batch = result / g.splits;
  const item own = ITEM_OF(batch);
  few_task t;
  t.a = moved(open_matrix(a_data, A_TYPE, a_layout, batch), own.a_offset);
  t.b = moved(open_matrix(b_data, B_TYPE, b_layout, batch), own.b_offset);
  t.c = moved(open_matrix(c_data, C_TYPE, c_layout, result), own.c_offset);
  t.epilogue = open_item_epilogue(own, batch EPILOGUE_ARGUMENTS);
  t.row = (long)(group / g.tiles_n % g.tiles_m) * g.tile_m;
  t.col = (long)(group % g.tiles_n) * g.tile_n;
  t.rows = min(g.m - t.row, (long)g.tile_m);
  t.cols = min(COLUMNS_OF(own, g.n) - t.col, (long)g.tile_n);
  t.begin = result % g.splits * g.split_k;
  t.end = min(g.k, t.begin + g.split_k);
  return t;
}

// Past the edge, the last row and the last column are read again.
INLINE memory start_of_row(const few_task *t, int i) {
  return dense_address(&t->a, t->row + min(i, t->rows - 1), 0);
}

INLINE memory start_of_column(const few_task *t, int j) {
  return dense_address(&t->b, 0, t->col + min(j, t->cols - 1));
}
