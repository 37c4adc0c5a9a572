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

bool hn_can_gather(const hn_problem *problem) {
  const hn_window *w = problem->window;
  const hn_operand patches = problem->has_patches_in_b ? hn_transpose(problem->b) : problem->a;
  const int size = hn_size(patches.type);
  const int64_t bits = hn_start_bits(&patches) | patches.at.col_stride | w->channels |
                       w->all_channels | hn_batch_bits(&patches, problem->batch);
  const int64_t height = hn_max(w->height + 2 * w->pad_h, w->kernel_h * w->dilation_h);
  const int64_t width = hn_max(w->width + 2 * w->pad_w, w->kernel_w * w->dilation_w);
  const int64_t images = patches.rows / hn_positions_of(w);
  const int64_t reach = hn_product(images, hn_abs(patches.at.col_stride)) +
                        hn_product(hn_product(height, width), w->all_channels);
  return w->channels_last && patches.at.row_stride == 1 && bits % (16 / size) == 0 &&
         hn_max(height, width) < 1 << 14 && patches.cols <= HN_LONGEST_CHAIN &&
         reach < INT32_MAX / size;
}
