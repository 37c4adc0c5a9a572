// What A may be in a matrix product: the values of A_FORM, as in src/plan/solvers/gemm.h.
#pragma once

#include "common/items.cl"
#include "common/window.cl"

#define GENERAL 0
#define TRIANGULAR 1
#define PATCHES 2

INLINE bool is_lower(const matrix *a) {
  return a->at.last_diagonal == 0;
}
