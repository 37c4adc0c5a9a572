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
  const bool second = (b.key > a.key) | ((b.key == a.key) & (b.index < a.index));
  return make_candidate(second ? b.key : a.key, second ? b.index : a.index);
}

// A team has so many threads at least, and each step of the search narrows it by that factor.
#define RADIX MIN(GROUP_SIZE, 8)

typedef struct {
  real keys[GROUP_SIZE];
  uint indices[GROUP_SIZE];
} candidates;

// After a step, threads that lie a multiple of `count` apart have the same candidate.
INLINE candidate best_of_team(candidate own, uint team, local candidates *room) {
  const uint thread = thread_index();
  NO_UNROLL
  for (uint count = team; count > 1; count /= MAX(RADIX, 2)) {
    room->keys[thread] = own.key;
    room->indices[thread] = own.index;
    BARRIER(CLK_LOCAL_MEM_FENCE);
    const uint first = ((thread & -team) + (thread * RADIX & (count - 1))) / RADIX * RADIX;
    candidate found[RADIX];
    UNROLL
    for (int k = 0; k < RADIX; k++)
      found[k] = make_candidate(room->keys[first + k], room->indices[first + k]);
    BARRIER(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (int gap = RADIX / 2; gap > 0; gap /= 2) {
      UNROLL
      for (int k = 0; k < RADIX / 2; k++)
        if (k < gap)
          found[k] = better_of(found[k], found[k + gap]);
    }
    own = found[0];
  }
  return own;
}
