// Passes values between the work-groups of one launch. OpenCL 1.2 does not promise that this works,
// so the host asks for it only where cooperation_test.cl has passed: see src/runtime/counters.h.
#pragma once

#include "common/word.cl"

// post_word and collect_word move a whole word, past any cache that belongs to one compute unit.
#ifdef DEVICE_FENCE

INLINE void device_fence(void) {
  DEVICE_FENCE();
}

INLINE void post_word(global word *to, word bits) {
  *(volatile global word *)to = bits;
}

INLINE word collect_word(global word *from) {
  return *(volatile global word *)from;
}

INLINE uint arrivals_at(global uint *counter) {
  return *(volatile global uint *)counter;
}

#else

#if IS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define ATOMIC(name) atom_##name
#else
#define ATOMIC(name) atomic_##name
#endif

INLINE void device_fence(void) {
  mem_fence(CLK_GLOBAL_MEM_FENCE);
}

INLINE void post_word(global word *to, word bits) {
  ATOMIC(xchg)(to, bits);
}

INLINE word collect_word(global word *from) {
  return ATOMIC(add)(from, (word)0);
}

INLINE uint arrivals_at(global uint *counter) {
  return atomic_add(counter, 0);
}

#endif

INLINE void post(global number *to, number value) {
  post_word((global word *)to, AS_WORD(real_part(value)));
  if (IS_COMPLEX)
    post_word((global word *)to + 1, AS_WORD(imag_part(value)));
}

INLINE number collect(global number *from) {
  const real re = AS_REAL(collect_word((global word *)from));
  return make_number(re, IS_COMPLEX ? AS_REAL(collect_word((global word *)from + 1)) : 0);
}

// Numbers the `total` callers from 0, in the order that they come, and leaves the counter at zero.
INLINE uint take_ticket(global uint *counter, uint total) {
  const uint ticket = atomic_inc(counter);
  if (ticket == total - 1)
    atomic_xchg(counter, 0);
  return ticket;
}

// For one thread of each of `total` groups, between two barriers. The last group can collect all
// that the others posted before.
INLINE bool is_last_to_arrive(global uint *counter, uint total) {
  device_fence();
  const bool last = take_ticket(counter, total) == total - 1;
  device_fence();
  return last;
}

// For one thread of each of `groups` groups, which must all be running, between two barriers. It
// waits until all have come for this turn, and can then collect what they posted before. They come
// `turns` times, and wait in all but the last.
INLINE void meet(global uint *counter, uint groups, uint turn, uint turns) {
  device_fence();
  take_ticket(counter, turns * groups);
  NO_UNROLL
  while (turn + 1 < turns && arrivals_at(counter) < (turn + 1) * groups) {
  }
  device_fence();
}
