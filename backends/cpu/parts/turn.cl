// Transposes a block of 4 x 4 numbers in registers.
#pragma once

#include "cpu/parts/simd.cl"

#if IS_COMPLEX

typedef struct __attribute__((packed, may_alias)) {
  real8 value;
} loose_run;

typedef real8 four_numbers;
#define LOAD_FOUR load_8
#define STORE_FOUR(type, to, four) (((global loose_run *)(to))->value = (four))

#else

typedef real4 four_numbers;
#define LOAD_FOUR load_4
#define STORE_FOUR store_4

#endif

// The strides count elements, from one run of four to the next.
INLINE void turn_block(int from_type, memory from, long from_stride, int to_type, memory to,
                       long to_stride) {
  four_numbers runs[4];
  UNROLL
  for (int i = 0; i < 4; i++)
    runs[i] = LOAD_FOUR(from_type, from + i * from_stride * size_of_type(from_type));
  const four_numbers a = runs[0], b = runs[1], c = runs[2], d = runs[3];
  const long pitch = to_stride * size_of_type(to_type);
  STORE_FOUR(to_type, to, ((four_numbers)(a.lo.lo, b.lo.lo, c.lo.lo, d.lo.lo)));
  STORE_FOUR(to_type, to + pitch, ((four_numbers)(a.lo.hi, b.lo.hi, c.lo.hi, d.lo.hi)));
  STORE_FOUR(to_type, to + 2 * pitch, ((four_numbers)(a.hi.lo, b.hi.lo, c.hi.lo, d.hi.lo)));
  STORE_FOUR(to_type, to + 3 * pitch, ((four_numbers)(a.hi.hi, b.hi.hi, c.hi.hi, d.hi.hi)));
}
