// The self-test of common/cooperation.cl, in both of its uses. Work-groups form chains of LINKS in
// the order that they start, and each posts one more than it gets from the one before it. The last
// to finish adds up all that was posted.
//
// It ends on any device: a wait looks at most PATIENCE times, and once one has failed no other
// begins.
#include "common/cooperation.cl"

typedef struct {
  uint tickets, arrivals, stalls, sum;
} tally;

// Zero if nothing comes.
INLINE word await_word(global word *from, global uint *stalls) {
  word bits = 0;
  NO_UNROLL
  for (int looks = atomic_add(stalls, 0) ? 0 : PATIENCE; looks > 0 && bits == 0; looks--)
    bits = collect_word(from);
  if (bits == 0)
    atomic_inc(stalls);
  return bits;
}

// A word for each thread follows the tally, and all start as zeros.
KERNEL cooperation_test(uint groups, global tally *counts) {
  global word *mailbox = (global word *)(counts + 1) + thread_index();
  local uint ticket, is_last;
  if (thread_index() == 0)
    ticket = take_ticket(&counts->tickets, groups);
  BARRIER(CLK_LOCAL_MEM_FENCE);
  global word *own = mailbox + ticket * GROUP_SIZE;
  post_word(own, 1 + (ticket % LINKS ? await_word(own - GROUP_SIZE, &counts->stalls) : 0));

  BARRIER(CLK_GLOBAL_MEM_FENCE);
  if (thread_index() == 0)
    is_last = is_last_to_arrive(&counts->arrivals, groups);
  BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (!is_last)
    return;
  uint sum = 0;
  for (uint group = 0; group < groups; group++)
    sum += collect_word(mailbox + group * GROUP_SIZE);
  atomic_add(&counts->sum, sum);
}
