// The part of floats.cl for memory that holds integers or fp8.
#pragma once

// e5m2 is the upper byte of a half. With one more bit of exponent, e4m3 is a half that is 256 times
// as small, but for its NaN. `ones` has a 1 for each byte of a word, which is in 16 bits of its
// own.
#define E4M3_OVER_HALF 256.0f
#define HALVES_OF_FP8(type, bytes, ones)                                                           \
  ((type) == E4M3 ? ((bytes)&0x80 * (ones)) << 8 | ((bytes)&0x7f * (ones)) << 7 |                  \
                        ((((bytes)&0x7f * (ones)) + (ones)) & 0x80 * (ones)) << 7                  \
                  : (bytes) << 8)

// Rounding is to nearest, ties to even, and what is too large becomes infinite, or in e4m3 NaN.
#define DEFINE_FP8(n)                                                                              \
  INLINE float##n fp8_to_float##n(int type, uchar##n bytes) {                                      \
    const uint##n bits = convert_uint##n(bytes);                                                   \
    const ushort##n halves = convert_ushort##n(HALVES_OF_FP8(type, bits, 1));                      \
    return vload_half##n(0, (const private half *)&halves) *                                       \
           (type == E4M3 ? E4M3_OVER_HALF : 1.0f);                                                 \
  }                                                                                                \
  INLINE uchar##n fp8_of_real##n(int type, real##n value) {                                        \
    const uint dropped = type == E4M3 ? 20 : 21, bias = type == E4M3 ? 7 : 15;                     \
    const uint##n bits = FLOAT_BITS(n, value), size = bits & 0x7fffffff;                           \
    const uint##n normal =                                                                         \
        (size - ((127 - bias) << 23) + (1 << (dropped - 1)) - 1 + (size >> dropped & 1)) >>        \
        dropped;                                                                                   \
    const float subnormals_end = as_float((128 - bias + dropped) << 23);                           \
    const uint##n subnormal = as_uint##n(as_float##n(size) + subnormals_end) & 0xff;               \
    const uint##n finite = size < (128 - bias) << 23 ? subnormal : normal;                         \
    const uint##n code = size > 0x7f800000 ? (uint##n)(type == E4M3 ? 0x7f : 0x7e)                 \
                                           : min(finite, (uint##n)(type == E4M3 ? 0x7f : 0x7c));   \
    return convert_uchar##n(code | (bits >> 24 & 0x80));                                           \
  }

DEFINE_FP8()

INLINE real load_codes_1(int type, memory from) {
  if (IS_TYPE(type, I32))
    return *(global int *)from;
  return IS_TYPE(type, I8) ? *(global char *)from : fp8_to_float(type, *from);
}

INLINE void store_fp8_1(int type, memory to, real value) {
  *to = fp8_of_real(type, value);
}

#define DEFINE_CODES(n)                                                                            \
  DEFINE_FP8(n)                                                                                    \
  INLINE real##n load_codes_##n(int type, memory from) {                                           \
    if (IS_TYPE(type, I32))                                                                        \
      return JOIN(JOIN(convert_, REAL), n)(READ(n, int, from));                                    \
    if (IS_TYPE(type, I8))                                                                         \
      return JOIN(JOIN(convert_, REAL), n)(READ(n, char, from));                                   \
    return JOIN(JOIN(convert_, REAL), n)(fp8_to_float##n(type, READ(n, uchar, from)));             \
  }                                                                                                \
  INLINE void store_fp8_##n(int type, memory to, real##n value) {                                  \
    WRITE(n, uchar, to, fp8_of_real##n(type, value));                                              \
  }

DEFINE_CODES(2)
DEFINE_CODES(4)
DEFINE_CODES(8)
DEFINE_CODES(16)
