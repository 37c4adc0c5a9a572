// Which elements of a view exist, and where they lie in its buffer.
#ifndef HONE_CLI_WORKBENCH_ELEMENTS_H
#define HONE_CLI_WORKBENCH_ELEMENTS_H

#include <stdbool.h>

#include "base/types.h"

// So many diagonals on either side of the main one.
typedef struct cli_diagonals {
  int64_t below, above;
} cli_diagonals;

static inline bool cli_is_triangular(const hone_view *view) {
  return view->structure == HONE_TRIANGULAR || view->structure == HONE_UNIT_TRIANGULAR;
}

static inline bool cli_lies_within(cli_diagonals diagonals, int64_t row, int64_t col) {
  return row - col <= diagonals.below && col - row <= diagonals.above;
}

cli_diagonals cli_stored_diagonals(const hone_view *view);

// The stored ones, and their reflections if the view is mirrored.
cli_diagonals cli_nonzero_diagonals(const hone_view *view);

// How many elements of one matrix lie on those diagonals.
double cli_count_elements(const hone_view *view, cli_diagonals diagonals);

// Along both axes of its batch.
static inline int64_t cli_count_matrices(const hone_view *view) {
  return hn_product(view->batch, hn_max(view->outer_batch, 1));
}

// Of a stored element, or of the block that holds a quantised one. `batch` counts along both axes.
// A view with a batch of one serves a whole batch.
int64_t cli_address(const hone_view *view, int64_t row, int64_t col, int64_t batch);

#endif
