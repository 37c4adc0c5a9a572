// Division by A's diagonal, for solve_tiled.cl and solve_left_looking.cl.
#pragma once
#include "common/division.cl"
#include "portable/parts/solve_panels.cl"

// A's diagonal, and its reciprocals. Zero stands for one that is too far from 1 to be safe.
typedef struct {
  number elements[ROWS], reciprocals[ROWS];
} diagonal;

INLINE void set_diagonal(local diagonal *d, int i, number element) {
  const real size = fabs(real_part(element)) + fabs(imag_part(element));
  d->elements[i] = element;
  d->reciprocals[i] = size > 0x1p-40f && size < 0x1p40f ? divide(ONE, element) : ZERO;
}

INLINE void load_diagonal(const task *t, local diagonal *d) {
  for (int i = thread_index(); i < ROWS && !UNIT; i += GROUP_SIZE)
    set_diagonal(d, i, i < t->rows ? stored_element(&t->a, t->top + i, t->top + i) : ONE);
}

// A division would hold up every row that follows. One step of refinement makes a product with the
// reciprocal as accurate. A complex division rounds several times in any case.
INLINE number quotient(number x, number divisor, number reciprocal) {
  const number estimate = multiply(x, reciprocal);
#if IS_COMPLEX
  return estimate;
#else
  const number refined = multiply_add(multiply_add(-estimate, divisor, x), reciprocal, estimate);
  return isfinite(estimate) ? refined : estimate;
#endif
}
