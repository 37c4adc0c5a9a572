// from_bfloatN and to_bfloatN, for a scalar (with no N) and for vectors. A bfloat16 is the upper
// half of a float. Rounding is to nearest, ties to even, and a NaN stays one.
#pragma once

#define DEFINE_BFLOAT(n)                                                                           \
  INLINE float##n from_bfloat##n(ushort##n bits) {                                                 \
    return as_float##n(convert_uint##n(bits) << 16);                                               \
  }                                                                                                \
  INLINE ushort##n to_bfloat##n(real##n value) {                                                   \
    const uint##n bits = FLOAT_BITS(n, value);                                                     \
    const uint##n rounded = bits + 0x7fff + (bits >> 16 & 1);                                      \
    return convert_ushort##n(((bits & 0x7fffffff) > 0x7f800000 ? bits | 0x400000 : rounded) >>     \
                             16);                                                                  \
  }

DEFINE_BFLOAT()
DEFINE_BFLOAT(2)
DEFINE_BFLOAT(4)
DEFINE_BFLOAT(8)
DEFINE_BFLOAT(16)
