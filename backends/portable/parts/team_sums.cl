// Adds up what the threads of a work-group have summed.
#pragma once
#include "common/number.cl"

// `shared` has `count` rows, with a sum from each thread. In each row, this adds those of threads
// that lie a multiple of `least` apart within a team of `team`, and leaves the total with the first
// of them. Both are powers of two.
INLINE void add_within_teams(local number *shared, int count, uint least, uint team) {
  local number *own = shared + thread_index();
  BARRIER(CLK_LOCAL_MEM_FENCE);
  NO_UNROLL
  for (uint gap = team / 2; gap >= least; gap /= 2) {
    if ((thread_index() & (team - 1)) < gap) {
      UNROLL
      for (int i = 0; i < count; i++)
        own[i * GROUP_SIZE] += own[i * GROUP_SIZE + gap];
    }
    BARRIER(CLK_LOCAL_MEM_FENCE);
  }
}
