// Moves of 8 or 16 bytes of global memory, which a predicate can switch off. Unlike branches, many
// in a row compile quickly, and loads do not wait for each other.
#pragma once

#include "nvidia/ptx/warp.cl"

// The bytes are the first of the vector. What is not loaded is zero.
INLINE uint4 load_if(bool wanted, int bytes, global uchar *from) {
  uint x = 0, y = 0, z = 0, w = 0;
  if (bytes == 16)
    PTX(IF_NOT_ZERO("%4", "ld.global.v4.b32 {%0,%1,%2,%3}, [%5]")
        : "+r"(x), "+r"(y), "+r"(z), "+r"(w)
        : "r"((uint)wanted), "l"(from)
        : "memory");
  else
    PTX(IF_NOT_ZERO("%2", "ld.global.v2.b32 {%0,%1}, [%3]")
        : "+r"(x), "+r"(y)
        : "r"((uint)wanted), "l"(from)
        : "memory");
  return (uint4)(x, y, z, w);
}

INLINE void store_if(bool wanted, int bytes, global uchar *to, uint4 bits) {
  if (bytes == 16)
    PTX(IF_NOT_ZERO("%0", "st.global.v4.b32 [%1], {%2,%3,%4,%5}")::"r"((uint)wanted), "l"(to),
        "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w)
        : "memory");
  else
    PTX(IF_NOT_ZERO("%0", "st.global.v2.b32 [%1], {%2,%3}")::"r"((uint)wanted), "l"(to),
        "r"(bits.x), "r"(bits.y)
        : "memory");
}
