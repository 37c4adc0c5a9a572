// Tests that all work-groups of a launch run at once, as `meet` needs, with as much local memory as
// a panel takes. It ends on any device, since a wait looks at most PATIENCE times.
#include "common/cooperation.cl"

// Both counts start as zeros: of the groups that have arrived, and of those that have seen all.
KERNEL meeting_test(uint groups, global uint *counts) {
  volatile local uint room[LOCAL_WORDS];
  if (thread_index() > 0)
    return;
  const uint place = atomic_inc(&counts[0]) % LOCAL_WORDS;
  room[place] = 0;
  NO_UNROLL
  for (int looks = PATIENCE; looks > 0 && room[place] < groups; looks--)
    room[place] = arrivals_at(&counts[0]);
  if (room[place] == groups)
    atomic_inc(&counts[1]);
}
