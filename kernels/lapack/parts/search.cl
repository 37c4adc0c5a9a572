// The search for a pivot, by a team of threads: a power of two, of neighbours in a work-group.
#pragma once

#include "common/number.cl"

typedef struct {
  real key;
  uint index;
} candidate;

INLINE candidate make_candidate(real key, uint index) {
  const candidate made = {key, index};
  return made;
}

#define NO_KEY (-2)
#define NO_CANDIDATE make_candidate(NO_KEY, 0)

// As in IAMAX, a NaN wins only in first place.
INLINE candidate candidate_of(real size, uint index, bool is_first) {
  return make_candidate(!isnan(size) ? size : is_first ? INFINITY : -1, index);
}

INLINE candidate better_of(candidate a, candidate b) {
  const bool second = b.key > a.key || (b.key == a.key && b.index < a.index);
  return make_candidate(second ? b.key : a.key, second ? b.index : a.index);
}

// Both arrays have a place for each thread of the work-group.
INLINE candidate best_of_team(candidate own, uint team, local real *keys, local uint *indices) {
  const uint thread = thread_index();
  const uint lane = thread & (team - 1);
  keys[thread] = own.key;
  indices[thread] = own.index;
  barrier(CLK_LOCAL_MEM_FENCE);
  NO_UNROLL
  for (uint gap = team / 2; gap > 0; gap /= 2) {
    if (lane < gap) {
      const candidate best = better_of(make_candidate(keys[thread], indices[thread]),
                                       make_candidate(keys[thread + gap], indices[thread + gap]));
      keys[thread] = best.key;
      indices[thread] = best.index;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const candidate best = make_candidate(keys[thread - lane], indices[thread - lane]);
  barrier(CLK_LOCAL_MEM_FENCE);
  return best;
}
