#include "plan/recent.h"

#include <string.h>

// Equal problems have equal tags, and most others do not.
static uint64_t tag_of(const hn_problem *problem) {
  const hn_operand *a = &problem->a;
  const hn_operand *c = &problem->c;
  const uint64_t sizes = (uint64_t)c->rows ^ (uint64_t)c->cols << 20 ^ (uint64_t)a->cols << 40;
  const uint64_t starts = (uint64_t)a->at.offset ^ (uint64_t)c->at.offset << 32;
  return sizes ^ (starts + (uint64_t)a->rows) * UINT64_C(0x9e3779b97f4a7c15);
}

static const void *address_of(const hn_operand *operand, const hn_memory *memories) {
  const int slot = operand->place.slot;
  return slot == HN_SCRATCH_SLOT ? NULL : memories[slot - HN_FIRST_SLOT].address;
}

// Equal problems whose padding differs are only planned again.
static bool serves(const hn_recent_plan *entry, hn_routine routine, const hn_problem *problem) {
  const void *known = &entry->problem;
  return entry->routine == routine && memcmp(known, (const void *)problem, sizeof *problem) == 0;
}

static void forget(hn_recent_plan *entry) {
  if (entry->routine)
    hn_plan_destroy(&entry->plan);
  entry->routine = NULL;
}

// Calls of one tag on the same memory take turns in one entry, so that one whose scalars keep
// changing does not push all others out.
static hn_recent_plan *replace(hn_recent *recent, unsigned alike, uint64_t tag,
                               const hn_problem *problem, const hn_memory *memories) {
  const void *a = address_of(&problem->a, memories);
  const void *c = address_of(&problem->c, memories);
  hn_recent_plan *entry = recent->entries;
  for (; alike && !((alike & 1) && entry->a == a && entry->c == c); alike >>= 1)
    entry++;
  if (!alike) {
    entry = &recent->entries[recent->oldest];
    recent->tags[recent->oldest] = tag;
    recent->oldest = (recent->oldest + 1) % HN_RECENT_PLANS;
  }
  forget(entry);
  entry->a = a;
  entry->c = c;
  memcpy(&entry->problem, problem, sizeof *problem);
  return entry;
}

hn_recent_plan *hn_recent_take(hn_recent *recent, hn_routine routine, const hn_problem *problem,
                               const hn_memory *memories) {
  if (atomic_exchange_explicit(&recent->taken, true, memory_order_acquire))
    return NULL;
  const uint64_t tag = tag_of(problem);
  unsigned alike = 0; // a bit for each entry with that tag
  for (int i = 0; i < HN_RECENT_PLANS; i++) {
    if (recent->tags[i] != tag)
      continue;
    if (serves(&recent->entries[i], routine, problem))
      return &recent->entries[i];
    alike |= 1U << i;
  }
  return replace(recent, alike, tag, problem, memories);
}

// Forgets those of the other plans that do not fit beside so many new steps, the oldest first.
static void make_room(hn_recent *recent, int64_t steps) {
  for (int age = 1; age <= HN_RECENT_PLANS; age++) {
    hn_recent_plan *entry =
        &recent->entries[(recent->oldest + HN_RECENT_PLANS - age) % HN_RECENT_PLANS];
    steps += entry->routine ? entry->plan.steps.count : 0;
    if (steps > HN_MOST_KEPT_STEPS)
      forget(entry);
  }
}

void hn_recent_give_back(hn_recent *recent, hn_recent_plan *entry, hn_routine routine) {
  const int64_t steps = entry->plan.steps.count;
  const bool keeps = routine && steps <= HN_MOST_KEPT_STEPS;
  if (keeps && !entry->routine && steps > HN_INLINE_STEPS)
    make_room(recent, steps);
  entry->routine = keeps ? routine : NULL;
  if (!entry->routine)
    hn_plan_destroy(&entry->plan);
  atomic_store_explicit(&recent->taken, false, memory_order_release);
}

void hn_recent_destroy(hn_recent *recent) {
  for (int i = 0; i < HN_RECENT_PLANS; i++)
    forget(&recent->entries[i]);
}
