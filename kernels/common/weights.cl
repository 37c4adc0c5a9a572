// Reads the rows of a real A of any type, which lie along K, in the slices of quantised.cl. For a
// plain type the host defines A_RUN, the elements that one load may move.
#pragma once

#include "common/matrix.cl"
#include "common/slices.cl"

// RUN_WEIGHTS neighbouring elements, `run` at a time.
INLINE weights load_weights(int type, int run, memory from) {
#if ON_CPU
  return JOIN(load_, RUN_WEIGHTS)(type, from);
#else
  each_weight read;
  UNROLL
  for (int i = 0; i < RUN_WEIGHTS; i += run)
    load_run(type, run, from + i * size_of_type(type), &read.each[i]);
  return read.whole;
#endif
}

#define HAS_CODES (HAS_BLOCKS(A_TYPE) || A_TYPE == I8)

#if HAS_CODES
#include "common/quantised.cl"
#else

#define BLOCK_LENGTH 32
#define BLOCK_BYTES (A_TYPE == F32 ? 128 : A_TYPE == F16 || A_TYPE == BF16 ? 64 : 32)

typedef struct {
  weights runs[2];
} slice;

INLINE slice fetch_slice(stored_row row, uint index) {
  memory from = row.in_global + (ulong)start_of_slice(index) * size_of_type(A_TYPE);
  const slice s = {{load_weights(A_TYPE, A_RUN, from),
                    load_weights(A_TYPE, A_RUN, from + RUN_GAP * size_of_type(A_TYPE))}};
  return s;
}

INLINE weights run_of(const slice *s, bool second) {
  return s->runs[second];
}

#endif

INLINE float weight_at(const matrix *a, long i, long k) {
#if HAS_BLOCKS(A_TYPE)
  // Each bit of k picks a half. An index would put the run in memory, and comparisons with each
  // place become a switch that Oclgrind runs wrongly.
  const weights run = read_run(in_global(dense_address(a, i, 0)), k & -RUN_WEIGHTS);
#if RUN_WEIGHTS == 16
  const float8 eight = k & 8 ? run.hi : run.lo;
  const float4 four = k & 4 ? eight.hi : eight.lo;
#elif RUN_WEIGHTS == 8
  const float4 four = k & 4 ? run.hi : run.lo;
#else
  const float4 four = run;
#endif
  const float2 two = k & 2 ? four.hi : four.lo;
  return k & 1 ? two.y : two.x;
#else
  return load(A_TYPE, dense_address(a, i, k));
#endif
}

// Element (i, j) of A B, over some steps of K, by plain arithmetic.
INLINE float plain_sum(const matrix *a, const matrix *b, long i, long j, long begin, long end) {
  enum { BLOCK = 1024 }; // so that no running sum grows long
  float total = 0;
  NO_UNROLL
  for (; begin < end; begin += BLOCK) {
    float sum = 0;
    NO_UNROLL
    for (long k = begin; k < min(begin + BLOCK, end); k++)
      sum += weight_at(a, i, k) * load(B_TYPE, dense_address(b, k, j));
    total += sum;
  }
  return total;
}
