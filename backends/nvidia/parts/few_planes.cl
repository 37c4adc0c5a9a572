// Splits the columns of few_mma.cl, if they are floats, into three planes of BF16 whose sum is
// exact. A stage's floats are loaded before another stage is multiplied, and stored after that.
#pragma once

#define FLOAT_RUNS (COLUMNS * TILE_K / 4)
#define FLOAT_TURNS (PLANES == 1 ? 0 : CEIL_DIV(FLOAT_RUNS, GROUP_SIZE))

typedef struct {
  float4 each[MAX(FLOAT_TURNS, 1)];
} float_runs;

// K is a whole number of runs.
INLINE float_runs load_floats(const few_task *t, uint k_step) {
  float_runs floats = {{(float4)0}};
  UNROLL
  for (int turn = 0; turn < FLOAT_TURNS; turn++) {
    const uint index = thread_index() + turn * GROUP_SIZE;
    const uint column = index / (TILE_K / 4), k = k_step + index % (TILE_K / 4) * 4;
    floats.each[turn] = 0;
    if (column < t->cols && k < t->end)
      floats.each[turn] = *(global float4 *)(start_of_column(t, column) + 4UL * k);
  }
  return floats;
}

INLINE void store_planes(const float_runs *floats, local uchar *lines) {
  UNROLL
  for (int turn = 0; turn < FLOAT_TURNS; turn++) {
    const uint index = thread_index() + turn * GROUP_SIZE;
    if (FLOAT_RUNS % GROUP_SIZE && index >= FLOAT_RUNS)
      continue;
    local uchar *to = lines + index / (TILE_K / 4) * PLANES * B_PITCH + index % (TILE_K / 4) * 8;
    float4 rest = floats->each[turn];
    UNROLL
    for (int plane = 0; plane < PLANES; plane++) {
      const uint4 high = as_uint4(rest) & 0xffff0000;
      *(local uint2 *)(to + plane * B_PITCH) = high.even >> 16 | high.odd;
      rest -= as_float4(high);
    }
  }
}
