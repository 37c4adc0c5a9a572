// PoCL gives a work-group to whichever thread comes first, so data would move between the cores'
// caches from one launch to the next. Instead, a launch's groups are dealt to seats, in stretches.
// Each thread keeps one seat, and does the next group of that one, or else of another.
//
// Each group is done once, and nothing waits. So no result depends on who sits where.
#pragma once

#include "cpu/parts/simd.cl"

#define MOST_SEATS 256

// Made by src/runtime/seats.c.
typedef struct {
  uint count, arrivals, departures;
  uint threads[MOST_SEATS], tickets[MOST_SEATS];
} seating;

// The last of a kernel's parameters. It may be null.
#define SEATS volatile global seating *seats

#if FIXED_WIDTH

// A thread is known by the place of its stack, in KiB. The frames of kernels differ by less than
// this.
#define STACK_REACH 256

SELDOM uint take_group(SEATS, uint groups) {
  const uint count = seats->count;
  const uint thread = (size_t)&count >> 10;
  uint seat = 0;
  NO_UNROLL
  while (seat + 1 < count && seats->threads[seat] &&
         seats->threads[seat] - thread + STACK_REACH > 2 * STACK_REACH)
    seat++;
  if (!seats->threads[seat])
    seats->threads[seat] = thread;

  uint group;
  NO_UNROLL
  for (;; seat = (seat + 1) % count) {
    group = seat * groups / count + atomic_inc(&seats->tickets[seat]);
    if (group < (seat + 1) * groups / count)
      break;
  }
  if (atomic_inc(&seats->arrivals) == groups - 1) {
    NO_UNROLL
    for (seat = 0; seat < count; seat++)
      seats->tickets[seat] = 0;
    seats->arrivals = 0;
  }
  return group;
}

// Stands for group_index, and is called once. Many groups are short, and would queue for tickets.
INLINE uint seated_group(SEATS) {
  const uint groups = get_global_offset(1);
  const bool takes = seats && groups > 1 && groups <= FIXED_WIDTH && get_global_offset(2) == 0;
  return takes ? take_group(seats, groups) : group_index();
}

// Whether the launch has just so many groups, and the others have called this. Then what they wrote
// before can be read.
INLINE bool is_last_seated(SEATS, uint groups) {
  if (!seats || groups != get_global_offset(1) || groups > FIXED_WIDTH ||
      __atomic_add_fetch(&seats->departures, 1, __ATOMIC_ACQ_REL) < groups)
    return false;
  seats->departures = 0;
  return true;
}

#else

INLINE bool is_last_seated(SEATS, uint groups) {
  return false;
}

INLINE uint seated_group(SEATS) {
  return group_index();
}

#endif
