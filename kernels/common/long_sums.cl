// A running sum loses more of each term as it grows, so a long one goes in blocks. The host defines
// LONG_SUMS for a kernel whose sums are longer than HN_LONGEST_CHAIN.
#pragma once

#include "common/number.cl"

// Moves a block's sum into the total. What rounding keeps out of the total stays behind, and starts
// the next block, so the error does not grow with the number of blocks.
#define DEFINE_CARRY(name, type)                                                                   \
  INLINE void name(type *total, type *sum) {                                                       \
    const type next = *total + *sum;                                                               \
    const type rest = *sum - (next - *total);                                                      \
    *total = next;                                                                                 \
    *sum = isfinite(rest) ? rest : (type)0;                                                        \
  }
