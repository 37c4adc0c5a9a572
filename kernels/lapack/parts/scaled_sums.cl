// Sums over a column x that each thread scales by itself: of the products of conjugate(x)
// 2^-exponent with another column, or of that column's squares. Merging brings them to the larger
// exponent.
#pragma once

#include "lapack/parts/householder.cl"

typedef struct {
  number sum;
  int exponent;
#if COMPUTE == C32
  int padding; // Mesa 22 mislays a struct whose padding is left to it
#endif
} scaled_sum;

INLINE scaled_sum make_scaled_sum(number sum, int exponent) {
  const scaled_sum made = {sum, exponent};
  return made;
}

#define NO_TERMS make_scaled_sum(ZERO, LEAST_SCALE)

INLINE scaled_sum merged(scaled_sum a, scaled_sum b, bool of_squares) {
  const bool a_leads = a.exponent >= b.exponent;
  const int gap = min(a.exponent, b.exponent) - max(a.exponent, b.exponent);
  const number lesser = (a_leads ? b.sum : a.sum) * power_of_two(of_squares ? 2 * gap : gap);
  return make_scaled_sum((a_leads ? a.sum : b.sum) + lesser, max(a.exponent, b.exponent));
}

typedef struct {
  number sums[GROUP_SIZE];
  int exponents[GROUP_SIZE];
} scaled_sums;

// Merges those of the threads that lie a multiple of `least` apart within a team, four in a step,
// and gives each of them the total. Both are powers of two.
INLINE scaled_sum merge_within_team(scaled_sum own, bool of_squares, uint least, uint team,
                                    local scaled_sums *room) {
  const uint thread = thread_index();
  NO_UNROLL
  for (uint gap = least; gap < team; gap *= 4) {
    room->sums[thread] = own.sum;
    room->exponents[thread] = own.exponent;
    BARRIER(CLK_LOCAL_MEM_FENCE);
    const uint first = thread & ~(3 * gap & (team - 1));
    scaled_sum found[4];
    UNROLL
    for (int k = 0; k < 4; k++)
      found[k] = k * gap < team ? make_scaled_sum(room->sums[first + k * gap],
                                                  room->exponents[first + k * gap])
                                : NO_TERMS;
    BARRIER(CLK_LOCAL_MEM_FENCE);
    own = merged(merged(found[0], found[1], of_squares), merged(found[2], found[3], of_squares),
                 of_squares);
  }
  return own;
}
