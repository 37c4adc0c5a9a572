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

// A place that starts as zeros gets each real with its bits inverted. Only one NaN would then be
// zero, and another stands in for it. So every word tells by itself whether it has come.
INLINE real seal(real x) {
  return AS_REAL(max(~AS_WORD(x), (word)1));
}

INLINE void send(global number *to, number value) {
  post(to, make_number(seal(real_part(value)), seal(imag_part(value))));
}

// Waits for what is sent to a place, of which the caller has `collected` a first look.
INLINE number await(global number *from, number collected) {
  while (AS_WORD(real_part(collected)) == 0 || (IS_COMPLEX && AS_WORD(imag_part(collected)) == 0))
    collected = collect(from);
  return make_number(AS_REAL(~AS_WORD(real_part(collected))),
                     AS_REAL(~AS_WORD(imag_part(collected))));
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
// waits until all have come, and can then collect what they posted before.
INLINE void meet(global uint *counter, uint groups) {
  device_fence();
  atomic_inc(counter);
  NO_UNROLL
  while (arrivals_at(counter) < groups) {
  }
  take_ticket(counter, 2 * groups); // the last to leave clears the counter
  device_fence();
}
