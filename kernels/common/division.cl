// Division of numbers, with no overflow or underflow on the way to a result that has none.
#pragma once

#include "common/number.cl"

#if IS_COMPLEX

#if IS_DOUBLE
#define NEAR_OVERFLOW 0x1p1022
#define NEAR_UNDERFLOW 0x1p-968
#define LIFT 0x1p107
#else
#define NEAR_OVERFLOW 0x1p126f
#define NEAR_UNDERFLOW 0x1p-101f
#define LIFT 0x1p49f
#endif

// A power of two that brings x clear of both ends of the range.
INLINE real safe_scale(number x) {
  const real size = fmax(fabs(x.x), fabs(x.y));
  return size >= NEAR_OVERFLOW ? (real)0.25f : size <= NEAR_UNDERFLOW ? LIFT : 1;
}

// (p + q ratio) / denominator, in another order if the ratio, b.y / b.x, or the product underflows.
INLINE real part_of_quotient(real p, real q, number b, real ratio, real denominator) {
  const real product = ratio != 0 ? q * ratio : b.y * (q / b.x);
  const bool is_lost = product == 0 && ratio != 0 && q != 0;
  return is_lost ? p / denominator + q / denominator * ratio : (p + product) / denominator;
}

// Smith's method, which never squares the divisor, with the safeguards of Baudin and Smith.
INLINE number divide(number a, number b) {
  if (fabs(b.x) < fabs(b.y)) {
    a = (number)(a.y, -a.x);
    b = (number)(b.y, -b.x);
  }
  if (b.y == 0 || isinf(b.x))
    return a / b.x;
  const real a_scale = safe_scale(a);
  const real b_scale = safe_scale(b);
  a *= a_scale;
  b *= b_scale;
  const real ratio = b.y / b.x;
  const real product = b.y * ratio;
  const real denominator = b.x + product;
  return (number)(part_of_quotient(a.x, a.y, b, ratio, denominator),
                  part_of_quotient(a.y, -a.x, b, ratio, denominator)) *
         (b_scale / a_scale);
}

#else

INLINE number divide(number a, number b) {
  return a / b;
}

#endif
