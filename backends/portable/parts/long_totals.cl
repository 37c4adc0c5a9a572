// The totals of a thread's WORK_M x WORK_N sums, for a K that is taken in blocks. They are volatile
// to keep them in memory, since the main loop needs the registers.
#pragma once

#include "common/long_sums.cl"

#if LONG_SUMS

#define BLOCK_K 4096
DEFINE_CARRY(carry, number)

INLINE void clear_totals(volatile number totals[WORK_N * WORK_M]) {
  UNROLL
  for (int i = 0; i < WORK_N * WORK_M; i++)
    totals[i] = ZERO;
}

INLINE void carry_to_totals(volatile number totals[WORK_N * WORK_M], number sums[WORK_N][WORK_M]) {
  UNROLL
  for (int i = 0; i < WORK_N * WORK_M; i++) {
    number total = totals[i];
    carry(&total, &sums[i / WORK_M][i % WORK_M]);
    totals[i] = total;
  }
}

INLINE void add_totals(volatile number totals[WORK_N * WORK_M], number sums[WORK_N][WORK_M]) {
  UNROLL
  for (int i = 0; i < WORK_N * WORK_M; i++)
    sums[i / WORK_M][i % WORK_M] += totals[i];
}

#endif
