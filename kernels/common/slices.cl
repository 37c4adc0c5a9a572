// What the readers of weights share, whether those are quantised or not: see quantised.cl.
#pragma once

#include "common/memory.cl"

#ifndef WORDS
#define WORDS 1
#endif

#if WORDS == 1
#define RUN_WEIGHTS 4
#elif WORDS == 2
#define RUN_WEIGHTS 8
#else
#define RUN_WEIGHTS 16
#endif
#define SLICES_IN_PAIR (4 / WORDS)
#define RUN_GAP (A_TYPE == Q6_K ? 64 : A_TYPE == Q4_K || A_TYPE == Q5_K ? 32 : 16)

typedef JOIN(float, RUN_WEIGHTS) weights;

typedef union {
  weights whole;
  float each[RUN_WEIGHTS];
} each_weight;

// The first weight of a pair, and of a slice.
INLINE uint start_of_pair(uint pair) {
  return pair / (RUN_GAP / 16) * 2 * RUN_GAP + pair % (RUN_GAP / 16) * 16;
}

INLINE uint start_of_slice(uint index) {
  return start_of_pair(index / SLICES_IN_PAIR) + index % SLICES_IN_PAIR * RUN_WEIGHTS;
}

// The bytes of a row. A kernel that defines STAGES_ROWS may have them in local memory.
typedef struct {
  memory in_global;
#ifdef STAGES_ROWS
  const local uchar *in_local;
  bool is_local;
#endif
} stored_row;

INLINE stored_row in_global(memory start) {
  const stored_row row = {start};
  return row;
}

#ifdef STAGES_ROWS
INLINE stored_row in_local(const local uchar *start) {
  const stored_row row = {0, start, true};
  return row;
}

#define READ_STORED(type, row, at)                                                                 \
  ((row).is_local ? *(const local type *)((row).in_local + (at))                                   \
                  : *(global type *)((row).in_global + (at)))
#else
#define READ_STORED(type, row, at) (*(global type *)((row).in_global + (at)))
#endif

// The row from byte `at` on. Constants that are added after this fold into the loads.
INLINE stored_row further(stored_row row, uint at) {
  row.in_global += at;
#ifdef STAGES_ROWS
  row.in_local += at;
#endif
  return row;
}
