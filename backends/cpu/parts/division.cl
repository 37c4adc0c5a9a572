// A vector divided by one number.
#pragma once

#include "cpu/parts/simd.cl"

#include "common/division.cl"

#if IS_COMPLEX

APART void divide_each(vector_numbers *numbers, const number *divisor) {
  NO_UNROLL
  for (int i = 0; i < PER_VECTOR; i++)
    numbers->each[i] = divide(numbers->each[i], *divisor);
}

// Smith's method alone, unless the divisor is extreme or something has overflowed.
INLINE vector divide_vector(vector a, number b) {
  const bool turns = fabs(b.x) < fabs(b.y);
  const vector x = turns ? -times_i(a) : a;
  const number y = turns ? (number)(b.y, -b.x) : b;
  const real ratio = y.y / y.x;
  const vector quotients = (x - times_i(x) * ratio) / (y.x + y.y * ratio);
  if (fabs(y.x) > 0x1p-40f && fabs(y.x) < 0x1p40f && all(isfinite(quotients)))
    return quotients;
  vector_numbers numbers = {a};
  const number divisor = b;
  divide_each(&numbers, &divisor);
  return numbers.whole;
}

#else

INLINE vector divide_vector(vector a, number b) {
  return a / b;
}

#endif
