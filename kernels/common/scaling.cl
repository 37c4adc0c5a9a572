// Scaling by powers of two, which is exact, and keeps squares clear of overflow and underflow.
#pragma once

#include "common/number.cl"

#if IS_DOUBLE
#define LARGEST DBL_MAX
#define SMALLEST DBL_MIN
#define EPSILON DBL_EPSILON
#define HIGHEST_EXPONENT 1023
#define LOWEST_EXPONENT (-1075)
#else
#define LARGEST FLT_MAX
#define SMALLEST FLT_MIN
#define EPSILON FLT_EPSILON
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

// For loops: the same as two factors, since one cannot hold them all.
INLINE real2 power_of_two(int exponent) {
  return (real2)(ldexp((real)1, exponent / 2), ldexp((real)1, exponent - exponent / 2));
}

#define TIMES_POWER(value, power) ((value) * (power).x * (power).y)
