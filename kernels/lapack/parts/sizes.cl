// A matrix's size is the exponent of its largest part, counted from the lowest. The eigenproblem
// and the SVD scale their matrix by it.
#pragma once

#include "common/scaling.cl"

// That of a matrix with an infinity or a NaN.
#define NO_SIZE INT_MAX

// hone_failure
#define NOT_FINITE 1
#define NOT_CONVERGED 2

INLINE bool is_finite(number x) {
  return isfinite(real_part(x)) && isfinite(imag_part(x));
}

INLINE int size_of_element(number x) {
  return is_finite(x) ? exponent_of(largest_part(x)) - LOWEST_EXPONENT : NO_SIZE;
}

// A matrix with no size becomes zeros, so that no later kernel has to think of NaN.
INLINE number normalised(number x, int size) {
  return size == NO_SIZE ? ZERO : shifted(x, -(size + LOWEST_EXPONENT));
}

INLINE real restored(real value, int size) {
  return size == NO_SIZE ? NAN : ldexp(value, size + LOWEST_EXPONENT);
}
