// Sums over a column x that each thread scales by itself: of the products of conjugate(x)
// 2^-exponent with another column, or of that column's squares. Merging brings them to the larger
// exponent.
#pragma once

#include "lapack/parts/householder.cl"

typedef struct {
  number sum;
  int exponent;
} scaled_sum;

INLINE scaled_sum make_scaled_sum(number sum, int exponent) {
  const scaled_sum made = {sum, exponent};
  return made;
}

#define NO_TERMS make_scaled_sum(ZERO, LOWEST_EXPONENT)

INLINE scaled_sum merged(scaled_sum a, scaled_sum b, bool of_squares) {
  const bool a_leads = a.exponent >= b.exponent;
  const number lesser = a_leads ? b.sum : a.sum;
  const int gap = min(a.exponent, b.exponent) - max(a.exponent, b.exponent);
  const number trace = make_number(of_squares && !is_zero(lesser) ? SMALLEST : 0, 0);
  return make_scaled_sum((a_leads ? a.sum : b.sum) + shifted(lesser, of_squares ? 2 * gap : gap) +
                             trace,
                         max(a.exponent, b.exponent));
}

// Merges those of the threads that lie a multiple of `least` apart within a team, and gives each
// of them the total. Both are powers of two, and both arrays have a place for each thread.
INLINE scaled_sum merge_within_team(scaled_sum own, bool of_squares, uint least, uint team,
                                    local number *sums, local int *exponents) {
  const uint thread = thread_index();
  const uint lane = thread & (team - 1);
  sums[thread] = own.sum;
  exponents[thread] = own.exponent;
  barrier(CLK_LOCAL_MEM_FENCE);
  NO_UNROLL
  for (uint gap = team / 2; gap >= least; gap /= 2) {
    if (lane < gap) {
      const scaled_sum both =
          merged(make_scaled_sum(sums[thread], exponents[thread]),
                 make_scaled_sum(sums[thread + gap], exponents[thread + gap]), of_squares);
      sums[thread] = both.sum;
      exponents[thread] = both.exponent;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const uint first = thread - lane + (lane & (least - 1));
  const scaled_sum total = make_scaled_sum(sums[first], exponents[first]);
  barrier(CLK_LOCAL_MEM_FENCE);
  return total;
}
