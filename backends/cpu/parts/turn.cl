// Transposes a block of 4 x 4 reals in registers.
#pragma once

#include "common/memory.cl"

// The strides count elements, from one run of four to the next.
INLINE void turn_block(int from_type, memory from, long from_stride, int to_type, memory to,
                       long to_stride) {
  real4 runs[4];
  UNROLL
  for (int i = 0; i < 4; i++)
    runs[i] = load_4(from_type, from + i * from_stride * size_of_type(from_type));
  const real4 a = runs[0], b = runs[1], c = runs[2], d = runs[3];
  const long pitch = to_stride * size_of_type(to_type);
  store_4(to_type, to, (real4)(a.x, b.x, c.x, d.x));
  store_4(to_type, to + pitch, (real4)(a.y, b.y, c.y, d.y));
  store_4(to_type, to + 2 * pitch, (real4)(a.z, b.z, c.z, d.z));
  store_4(to_type, to + 3 * pitch, (real4)(a.w, b.w, c.w, d.w));
}
