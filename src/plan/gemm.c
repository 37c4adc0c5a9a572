#include "plan/gemm.h"

static int64_t tiles_in_column(const hn_operand *c, int tile_m, int tile_n, int64_t column) {
  const int64_t left = column * tile_n;
  const int64_t first = hn_clamp(left - c->at.last_diagonal, 0, c->rows + tile_m - 1) / tile_m;
  const int64_t end = hn_clamp(left + tile_n - c->at.first_diagonal, 0, c->rows);
  return hn_max(0, hn_ceil_div(end, tile_m) - first);
}

hn_folding hn_fold_triangle(const hn_operand *c, int tile_m, int tile_n) {
  const int64_t tiles_n = hn_ceil_div(c->cols, tile_n);
  int64_t height = 1;
  for (int64_t near = 0, far = tiles_n - 1; near <= far; near++, far--)
    height = hn_max(height, tiles_in_column(c, tile_m, tile_n, near) +
                                (near < far ? tiles_in_column(c, tile_m, tile_n, far) : 0));
  return (hn_folding){height, hn_product(height, hn_ceil_div(tiles_n, 2))};
}
