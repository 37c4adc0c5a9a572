#include "workbench/elements.h"

#include "api/quantised.h"

cli_diagonals cli_stored_diagonals(const hone_view *view) {
  cli_diagonals stored = {view->rows - 1, view->cols - 1};
  if (view->storage == HONE_BAND)
    stored = (cli_diagonals){hn_min(stored.below, view->lower_bands),
                             hn_min(stored.above, view->upper_bands)};
  if (view->structure != HONE_GENERAL)
    *(view->triangle == HONE_UPPER ? &stored.below : &stored.above) = 0;
  return stored;
}

cli_diagonals cli_nonzero_diagonals(const hone_view *view) {
  const cli_diagonals stored = cli_stored_diagonals(view);
  const int64_t widest = hn_max(stored.below, stored.above);
  return hn_is_mirrored(view->structure) ? (cli_diagonals){widest, widest} : stored;
}

static double triangle_of(int64_t side) {
  return side > 0 ? (double)side * (double)(side + 1) / 2 : 0;
}

// The elements above so many diagonals.
static double corner_of(int64_t rows, int64_t cols, int64_t diagonals) {
  const int64_t side = cols - 1 - diagonals;
  return triangle_of(side) - triangle_of(side - rows);
}

double cli_count_elements(const hone_view *view, cli_diagonals diagonals) {
  return (double)view->rows * (double)view->cols -
         corner_of(view->rows, view->cols, diagonals.above) -
         corner_of(view->cols, view->rows, diagonals.below);
}

static int64_t packed_address(const hone_view *view, int64_t row, int64_t col) {
  const bool by_columns = view->row_stride == 1;
  const int64_t line = by_columns ? col : row;
  const int64_t place = by_columns ? row : col;
  const bool lines_grow = by_columns == (view->triangle == HONE_UPPER);
  return place + line * (lines_grow ? line + 1 : 2 * view->rows - line - 1) / 2;
}

static int64_t matrix_address(const hone_view *view, int64_t batch) {
  if (view->outer_batch > 1)
    return batch % view->batch * view->batch_stride + batch / view->batch * view->outer_stride;
  return view->batch > 1 ? batch * view->batch_stride : 0;
}

int64_t cli_address(const hone_view *view, int64_t row, int64_t col, int64_t batch) {
  const int64_t start = (int64_t)view->offset + matrix_address(view, batch);
  if (hn_is_quantised(view->type)) {
    const hn_type_traits *type = hn_traits_of(view->type);
    int64_t *along = hn_has_blocks_along_rows(view) ? &col : &row;
    *along = *along / type->block_elements * type->block_bytes;
  }
  return start + (view->storage == HONE_PACKED ? packed_address(view, row, col)
                                               : row * view->row_stride + col * view->col_stride);
}
