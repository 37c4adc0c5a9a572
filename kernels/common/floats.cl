// The part of memory.cl for kernels that compute in floating point. Memory holds doubles only if
// the kernel computes in them.
#pragma once

#if HAS_TYPE(F16) && (ON_CPU || defined(UNALIGNED_RUNS) || defined(HALVES_AS_BITS))
// Halves move as bits. PoCL 3.1 takes the address of vload_halfN and vstore_halfN to be aligned.
#define DEFINE_HALVES(n)                                                                           \
  INLINE float##n read_halves_##n(memory from) {                                                   \
    const ushort##n bits = READ(n, ushort, from);                                                  \
    return vload_half##n(0, (const private half *)&bits);                                          \
  }                                                                                                \
  INLINE void write_halves_##n(memory to, real##n value) {                                         \
    ushort##n bits;                                                                                \
    vstore_half##n(value, 0, (private half *)&bits);                                               \
    WRITE(n, ushort, to, bits);                                                                    \
  }
DEFINE_HALVES(2)
DEFINE_HALVES(4)
DEFINE_HALVES(8)
DEFINE_HALVES(16)
#define READ_HALF(n, from) read_halves_##n(from)
#define WRITE_HALF(n, to, value) write_halves_##n(to, value)
#else
#define READ_HALF(n, from) vloada_half##n(0, (global half *)(from))
#define WRITE_HALF(n, to, value) vstorea_half##n(value, 0, (global half *)(to))
#endif

// A value on its way to a narrower type.
#if IS_DOUBLE
// Cutting to a float, and marking an inexact one as odd, avoids the error of rounding twice.
#define FLOAT_BITS(n, value)                                                                       \
  (as_uint##n(convert_float##n##_rtz(value)) |                                                     \
   (convert_uint##n(convert_double##n(convert_float##n##_rtz(value)) != value) & 1))
#else
#define FLOAT_BITS(n, value) as_uint##n(value)
#endif

#if HAS_TYPE(BF16)
#include "common/bfloat16.cl"
#define OR_BFLOAT(type, bfloat, other) (IS_TYPE(type, BF16) ? (bfloat) : (other))
#else
#define OR_BFLOAT(type, bfloat, other) (other)
#endif

#if HAS_TYPE(I8) || HAS_TYPE(I32) || HAS_TYPE(E4M3) || HAS_TYPE(E5M2)
#include "common/codes.cl"
#define LOAD_IF_CODED(n, type, from)                                                               \
  if (IS_TYPE(type, I8) || IS_TYPE(type, I32) || IS_FP8_TYPE(type))                                \
  return load_codes_##n(type, from)
#define STORE_IF_FP8(n, type, to, value)                                                           \
  if (IS_FP8_TYPE(type)) {                                                                         \
    store_fp8_##n(type, to, value);                                                                \
    return;                                                                                        \
  }
#else
#define LOAD_IF_CODED(n, type, from)
#define STORE_IF_FP8(n, type, to, value)
#endif

INLINE real load_1(int type, memory from) {
  LOAD_IF_CODED(1, type, from);
  if (IS_TYPE(type, F16))
    return vload_half(0, (global half *)from);
  if (IS_DOUBLE_TYPE(type))
    return *(global real *)from;
  return OR_BFLOAT(type, from_bfloat(*(global ushort *)from), *(global float *)from);
}

INLINE void store_1(int type, memory to, real value) {
  STORE_IF_FP8(1, type, to, value);
  if (IS_TYPE(type, F16))
    vstore_half(value, 0, (global half *)to);
  else if (IS_DOUBLE_TYPE(type))
    *(global real *)to = value;
  else
    OR_BFLOAT(type, (void)(*(global ushort *)to = to_bfloat(value)),
              (void)(*(global float *)to = (float)value));
}

#define DEFINE_WIDTH(n)                                                                            \
  INLINE real##n load_##n(int type, memory from) {                                                 \
    LOAD_IF_CODED(n, type, from);                                                                  \
    if (IS_DOUBLE_TYPE(type))                                                                      \
      return READ(n, real, from);                                                                  \
    return JOIN(JOIN(convert_, REAL), n)(                                                          \
        IS_TYPE(type, F16)                                                                         \
            ? READ_HALF(n, from)                                                                   \
            : OR_BFLOAT(type, from_bfloat##n(READ(n, ushort, from)), READ(n, float, from)));       \
  }                                                                                                \
  INLINE void store_##n(int type, memory to, real##n value) {                                      \
    STORE_IF_FP8(n, type, to, value);                                                              \
    if (IS_TYPE(type, F16))                                                                        \
      WRITE_HALF(n, to, value);                                                                    \
    else if (IS_DOUBLE_TYPE(type))                                                                 \
      WRITE(n, real, to, value);                                                                   \
    else                                                                                           \
      OR_BFLOAT(type, (void)WRITE(n, ushort, to, to_bfloat##n(value)),                             \
                (void)WRITE(n, float, to, convert_float##n(value)));                               \
  }

DEFINE_WIDTH(2)
DEFINE_WIDTH(4)
DEFINE_WIDTH(8)
DEFINE_WIDTH(16)
