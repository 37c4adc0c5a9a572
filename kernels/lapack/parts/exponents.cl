// A matrix's exponent is that of its largest part, counted from the lowest. The eigenproblem
// and the SVD scale their matrix by it.
#pragma once

#include "common/scaling.cl"

// That of a matrix with an infinity or a NaN.
#define NO_EXPONENT INT_MAX

// hone_failure
#define NOT_FINITE 1
#define NOT_CONVERGED 2

INLINE bool is_finite(number x) {
  return isfinite(real_part(x)) && isfinite(imag_part(x));
}

INLINE int exponent_of_element(number x) {
  return is_finite(x) ? exponent_of(largest_part(x)) - LOWEST_EXPONENT : NO_EXPONENT;
}

// A matrix with no exponent becomes zeros, so that no later kernel has to think of NaN.
INLINE number normalised(number x, int exponent) {
  return exponent == NO_EXPONENT ? ZERO : shifted(x, -(exponent + LOWEST_EXPONENT));
}

INLINE real restored(real value, int exponent) {
  return exponent == NO_EXPONENT ? NAN : ldexp(value, exponent + LOWEST_EXPONENT);
}
