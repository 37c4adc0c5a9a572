// The plans of a handle's last few calls. Programs repeat themselves, and planning takes about as
// long as all the rest that the host does for a call. An idle device waits for all of it.
#ifndef HONE_PLAN_RECENT_H
#define HONE_PLAN_RECENT_H

#include "plan/plan.h"

// The steps are those of all plans together, at about 1.4 KB each.
enum { HN_RECENT_PLANS = 8, HN_MOST_KEPT_STEPS = 1 << 15 };

typedef struct hn_recent_plan {
  hn_routine routine; // NULL unless there is a complete plan
  hn_problem problem;
  const void *a, *c; // the memories that it was first made for; only ever compared
  hn_plan plan;
} hn_recent_plan;

// All zeros is empty.
typedef struct hn_recent {
  atomic_bool taken;
  int oldest;
  uint64_t tags[HN_RECENT_PLANS];
  hn_recent_plan entries[HN_RECENT_PLANS];
} hn_recent;

// Lends the entry of this call. If its routine is NULL, the borrower makes the plan. Returns NULL,
// rather than wait, while another thread has an entry. The plan must follow from the problem's own
// bytes, and not from what they point to. It serves any memories: they only choose what it
// replaces.
hn_recent_plan *hn_recent_take(hn_recent *recent, hn_routine routine, const hn_problem *problem,
                               const hn_memory *memories);

// The entry has a plan by now, which is destroyed unless `routine` is given and the plan is short
// enough to keep. A long one may push others out.
void hn_recent_give_back(hn_recent *recent, hn_recent_plan *entry, hn_routine routine);

void hn_recent_destroy(hn_recent *recent);

#endif
