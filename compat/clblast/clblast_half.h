/* Half precision on the host, under the names that CLBlast gives it. It needs no library.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef CLBLAST_HALF_H_
#define CLBLAST_HALF_H_

/* The bits of an IEEE 754 binary16, as in cl_half. */
typedef unsigned short half;

typedef union ConversionBits_ {
  unsigned int i32;
  float f32;
} ConversionBits;

/* Rounds to the nearest, and a tie to the even one. Compilers know __inline in C89 too. */
static __inline half FloatToHalf(float value) {
  ConversionBits single;
  single.f32 = value;
  const unsigned int bits = single.i32;
  const unsigned int sign = bits >> 16 & 0x8000U;
  const int exponent = (int)(bits >> 23 & 0xFFU) - 127;
  const unsigned int fraction = bits & 0x7FFFFFU;
  if (exponent > 15)
    return (half)(sign | (exponent == 128 && fraction ? 0x7E00U : 0x7C00U));
  if (exponent < -25)
    return (half)sign;

  /* The leading 1 adds itself to the exponent, and so does a carry from rounding. */
  const int is_subnormal = exponent < -14;
  const int dropped = is_subnormal ? -1 - exponent : 13;
  const unsigned int significand = fraction | 0x800000U;
  const unsigned int nudge = (1U << (dropped - 1)) - 1 + (significand >> dropped & 1U);
  const unsigned int base = is_subnormal ? 0 : (unsigned int)(exponent + 14) << 10;
  return (half)(sign | (base + ((significand + nudge) >> dropped)));
}

static __inline float HalfToFloat(half value) {
  const unsigned int exponent = value >> 10 & 0x1FU;
  const unsigned int fraction = value & 0x3FFU;
  ConversionBits magnitude;
  if (exponent == 0)
    magnitude.f32 = (float)fraction / 16777216.0F;
  else
    magnitude.i32 = (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13;
  return value & 0x8000U ? -magnitude.f32 : magnitude.f32;
}

#endif /* CLBLAST_HALF_H_ */
