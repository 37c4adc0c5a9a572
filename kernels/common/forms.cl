// What A may be in a matrix product: the values of A_FORM, as in src/plan/gemm.h.
#pragma once

#include "common/items.cl"
#include "common/window.cl"

#define GENERAL 0
#define TRIANGULAR 1
#define PATCHES 2
#define MIRRORED 3
#define BLOCKS 4

INLINE bool is_lower(const matrix *a) {
  return a->at.last_diagonal == 0;
}

INLINE number formed_element(const matrix *from, int form, const window *w, long line,
                             long k_step) {
  if (form == PATCHES)
    return patch_element(from, w, line, k_step);
  if (form == TRIANGULAR)
    return is_stored(from, line, k_step) ? stored_element(from, line, k_step) : ZERO;
  return read_at(from, dense_address(from, line, k_step));
}

// A factor of a rank-2k update's first product, or of its second, where the two exchange their
// memory. Both are lines x K.
INLINE matrix factor_for(int pass, matrix own, matrix other) {
  own.origin = pass ? other.origin : own.origin;
  own.at.row_stride = pass ? other.at.row_stride : own.at.row_stride;
  own.at.col_stride = pass ? other.at.col_stride : own.at.col_stride;
  return own;
}
