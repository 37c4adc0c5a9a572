// Scaling by powers of two, which is exact, and keeps squares clear of overflow and underflow.
#pragma once

#include "common/word.cl"

#if IS_DOUBLE
#define LARGEST DBL_MAX
#define SMALLEST DBL_MIN
#define EPSILON DBL_EPSILON
#define FRACTION_BITS 52
#define HIGHEST_EXPONENT 1023
#define LOWEST_EXPONENT (-1075)
#else
#define LARGEST FLT_MAX
#define SMALLEST FLT_MIN
#define EPSILON FLT_EPSILON
#define FRACTION_BITS 23
#define HIGHEST_EXPONENT 127
#define LOWEST_EXPONENT (-150)
#endif

INLINE real largest_part(number x) {
  return IS_COMPLEX ? fmax(fabs(real_part(x)), fabs(imag_part(x))) : fabs(real_part(x));
}

INLINE real squared_length(number x) {
  return IS_COMPLEX ? real_part(x) * real_part(x) + imag_part(x) * imag_part(x)
                    : real_part(x) * real_part(x);
}

INLINE real length_of(number x) {
  return IS_COMPLEX ? hypot(real_part(x), imag_part(x)) : fabs(real_part(x));
}

// Only 0 and NaN have the lowest.
INLINE int exponent_of(real size) {
  return size > 0 ? min(ilogb(size), HIGHEST_EXPONENT) : LOWEST_EXPONENT;
}

// x 2^exponent. Oclgrind gets ldexp of a vector by one exponent wrong.
INLINE number shifted(number x, int exponent) {
  return make_number(ldexp(real_part(x), exponent), ldexp(imag_part(x), exponent));
}

// For loops, which cannot afford those two: an exponent that brings a size under 4, and far from
// underflow unless it is 0. Its power of two is a normal number, and so is the reciprocal.
#define LEAST_SCALE (1 - HIGHEST_EXPONENT)

INLINE int scale_of(real size) {
  const int biased = (int)(AS_WORD(size) >> FRACTION_BITS);
  return clamp(biased - HIGHEST_EXPONENT, LEAST_SCALE, -LEAST_SCALE);
}

// 0 if it would be subnormal.
INLINE real power_of_two(int exponent) {
  return AS_REAL((word)max(exponent + HIGHEST_EXPONENT, 0) << FRACTION_BITS);
}
