// A bias by rows, which a warp of gemm_wgmma.cl loads before it multiplies a tile. The tensor cores
// are idle during the epilogue, so that must not wait for memory.
#pragma once

#include "nvidia/parts/results.cl"

#define HAS_EARLY_BIAS (BIAS_BY_ROW && !BIAS_BY_COL)
#define IS_SHORT_BIAS (BIAS_TYPE == F16 || BIAS_TYPE == BF16)

// Adding minus zero changes nothing. With no branch around it, it joins the product with alpha.
#define NO_BIAS (IS_INTEGER ? 0 : IS_SHORT_BIAS ? 0x8000 : 0x80000000)

// Lane l has rows 2 l and the next of every 64. They stay bits, since a conversion would wait.
typedef struct {
  uint bits[TILE_M / 32];
} early_bias;

INLINE early_bias load_early_bias(const output *o, long row) {
  early_bias bias = {{0}};
#if HAS_EARLY_BIAS
  UNROLL
  for (int i = 0; i < TILE_M / 32; i++) {
    const long2 place = place_of(o, row + i / 2 * 64 + 2 * lane_index() + i % 2, 0);
    memory from = broadcast_address(&o->epilogue.bias, BIAS_TYPE, true, false, place);
    bias.bits[i] = NO_BIAS;
    if (o->epilogue.has_bias)
      bias.bits[i] = IS_SHORT_BIAS ? *(global ushort *)from : as_uint(load(BIAS_TYPE, from));
  }
#endif
  return bias;
}

// Adds it to the four values of the tile's block of 8 rows.
INLINE void add_early_bias(const early_bias *bias, int block, number *values) {
#if HAS_EARLY_BIAS
  uint first = bias->bits[block / 8 * 2], second = bias->bits[block / 8 * 2 + 1];
  const int lane = block % 8 * 4 + lane_index() % 4;
  number pair[2];
#if IS_SHORT_BIAS
  FIRST_USE_HERE(second);
  unpack_pair(BIAS_TYPE, word_of_lane(first | second << 16, lane), pair);
#else
  pair[0] = JOIN(as_, REAL)(word_of_lane(first, lane));
  pair[1] = JOIN(as_, REAL)(word_of_lane(second, lane));
#endif
  UNROLL
  for (int i = 0; i < 4; i++)
    values[i] += pair[i % 2];
#endif
}
