// Views of quantised types, which are checked as the bytes that hold them.
#ifndef HONE_API_QUANTISED_H
#define HONE_API_QUANTISED_H

#include "plan/operand.h"

// Both strides may be 1 only if there is a single row or column.
static inline bool hn_has_blocks_along_rows(const hone_view *view) {
  return view->col_stride == 1 && (view->row_stride != 1 || view->cols > 1);
}

// Checks the view's blocks, and gives the matrix of its bytes.
hone_status hn_bytes_of_view(const hone_view *view, hone_view *bytes);

// Turns the operand of those bytes into that of the view.
void hn_restore_blocks(const hone_view *view, hn_operand *operand);

#endif
