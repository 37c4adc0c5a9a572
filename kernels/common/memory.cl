// Moves numbers to and from global memory that holds any type. A run is several neighbouring
// elements moved at once; on a GPU its address must be a multiple of its size, unless
// the kernel defines UNALIGNED_RUNS.
#pragma once

#include "common/number.cl"

typedef global uchar *memory;

// The host defines the types that a kernel's memory holds.
#ifndef A_TYPE
#define A_TYPE COMPUTE
#define B_TYPE COMPUTE
#endif
#ifndef C_TYPE
#define C_TYPE COMPUTE
#endif
#ifndef BIAS_TYPE
#define BIAS_TYPE 0
#endif
#ifndef GATE_TYPE
#define ROW_SCALE_TYPE 0
#define COL_SCALE_TYPE 0
#define ADDEND_TYPE 0
#define GATE_TYPE 0
#endif
#define IS_EXTENDED (ROW_SCALE_TYPE || COL_SCALE_TYPE || ADDEND_TYPE || GATE_TYPE)
#ifndef INPUT
#define INPUT A_TYPE
#endif

// A helper learns its type only as it is inlined, and until then the compiler works on every
// branch. These tests are settled while parsing, as far as the kernel's types allow.
#define HAS_TYPE(t)                                                                                \
  (COMPUTE == t || A_TYPE == t || B_TYPE == t || C_TYPE == t || BIAS_TYPE == t || INPUT == t ||    \
   ROW_SCALE_TYPE == t || COL_SCALE_TYPE == t || ADDEND_TYPE == t || GATE_TYPE == t)
#define HAS_ONE_TYPE                                                                               \
  (A_TYPE == COMPUTE && B_TYPE == COMPUTE && C_TYPE == COMPUTE && INPUT == COMPUTE &&              \
   (BIAS_TYPE == COMPUTE || !BIAS_TYPE) && !IS_EXTENDED)
#if HAS_ONE_TYPE
#define IS_TYPE(type, t) (COMPUTE == t)
#else
#define IS_TYPE(type, t) (HAS_TYPE(t) && (type) == t)
#endif

#define IS_COMPLEX_TYPE(type) (IS_TYPE(type, C32) || IS_TYPE(type, C64))
#define IS_DOUBLE_TYPE(type) (IS_TYPE(type, F64) || IS_TYPE(type, C64))
#define IS_FP8_TYPE(type) (IS_TYPE(type, E4M3) || IS_TYPE(type, E5M2))
#define IS_QUANTISED(type) ((HAS_BLOCKS(A_TYPE) || HAS_BLOCKS(B_TYPE)) && HAS_BLOCKS(type))

// Strides count in this. Those of a quantised type count bytes.
INLINE int size_of_type(int type) {
  const int part = IS_TYPE(type, I8) || IS_FP8_TYPE(type) || IS_QUANTISED(type) ? 1
                   : IS_TYPE(type, F16) || IS_TYPE(type, BF16)                  ? 2
                   : IS_DOUBLE_TYPE(type)                                       ? 8
                                                                                : 4;
  return part * (IS_COMPLEX_TYPE(type) ? 2 : 1);
}

#if ON_CPU || defined(UNALIGNED_RUNS)
#define READ(n, type, from) vload##n(0, (global type *)(from))
#define WRITE(n, type, to, value) vstore##n(value, 0, (global type *)(to))
#else
#define READ(n, type, from) (*(global JOIN(type, n) *)(from))
#define WRITE(n, type, to, value) (*(global JOIN(type, n) *)(to) = (value))
#endif

// Both define load_N and store_N, which move N reals.
#if IS_INTEGER
#include "common/integers.cl"
#else
#include "common/floats.cl"
#endif

// Up to 16 reals, as one vector or one by one.
typedef union {
  real each[16];
  real2 as_2;
  real4 as_4;
  real8 as_8;
  real16 as_16;
} lanes;

INLINE void load_run(int type, int count, memory from, number *run) {
  const int parts = IS_COMPLEX_TYPE(type) ? 2 : 1;
  lanes read;
  if (count * parts == 1)
    read.each[0] = load_1(type, from);
  else if (count * parts == 2)
    read.as_2 = load_2(type, from);
  else if (count * parts == 4)
    read.as_4 = load_4(type, from);
  else if (count * parts == 8)
    read.as_8 = load_8(type, from);
  else
    read.as_16 = load_16(type, from);
  UNROLL
  for (int i = 0; i < count; i++)
    run[i] = make_number(read.each[i * parts], parts == 2 ? read.each[i * parts + 1] : 0);
}

INLINE void store_run(int type, int count, memory to, const number *run) {
  const int parts = IS_COMPLEX_TYPE(type) ? 2 : 1;
  lanes written;
  UNROLL
  for (int i = 0; i < count * parts; i++)
    written.each[i] = i % parts ? imag_part(run[i / parts]) : real_part(run[i / parts]);
  if (count * parts == 1)
    store_1(type, to, written.each[0]);
  else if (count * parts == 2)
    store_2(type, to, written.as_2);
  else if (count * parts == 4)
    store_4(type, to, written.as_4);
  else if (count * parts == 8)
    store_8(type, to, written.as_8);
  else
    store_16(type, to, written.as_16);
}

INLINE number load(int type, memory from) {
  if (!IS_COMPLEX_TYPE(type))
    return make_number(load_1(type, from), 0);
  const real2 parts = load_2(type, from);
  return make_number(parts.x, parts.y);
}

INLINE void store(int type, memory to, number value) {
  if (IS_COMPLEX_TYPE(type))
    store_2(type, to, (real2)(real_part(value), imag_part(value)));
  else
    store_1(type, to, real_part(value));
}
