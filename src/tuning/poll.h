// What the database's devices say of one case, and the default that a group of them elects.
#ifndef HONE_TUNING_POLL_H
#define HONE_TUNING_POLL_H

#include "tuning/database.h"

typedef struct hn_vote {
  hn_config config;
  double slowdown; // against the device's winner, and at least 1; 0 for a failure
  bool winner;
  bool old_solver; // timed with another version of the solver
} hn_vote;

// One file's say: its freshest section with a winner, or else its starting points.
typedef struct hn_ballot {
  const hn_entry *entry;
  const hn_section *section; // NULL unless the file is held whole
  bool measured;
  bool old_solver, old_driver; // of the winner; the driver is known only for the polled device
  char driver[HN_NAME_BYTES];
  int count;
  hn_vote *votes;
} hn_ballot;

typedef struct hn_poll {
  const hn_database *database;
  hn_case subject;
  hn_identity identity;
  char driver[HN_NAME_BYTES]; // "" if any will do
  hn_ballot *ballots;         // one an entry, each read when it is first asked for
  bool out_of_memory;
} hn_poll;

hone_status hn_poll_open(hn_poll *poll, const hn_database *database, const hn_case *subject,
                         const hn_identity *identity, const char *driver);

// Fails if memory ran out while the poll was open, since its answers were then incomplete.
hone_status hn_poll_close(hn_poll *poll);

const hn_ballot *hn_poll_ballot(hn_poll *poll, int entry);

// 0 for a fresh ballot, and more the less it can be trusted.
static inline int hn_staleness(const hn_ballot *ballot) {
  return 2 * ballot->old_solver + ballot->old_driver;
}

typedef struct hn_standing {
  hn_config config;
  int devices;     // how many ran it
  int wins;        // on how many it is the winner
  double slowdown; // the geometric mean over those that ran it
  bool old_solver;
} hn_standing;

// Configurations that ran and failed nowhere, best first: those that the most devices ran, and
// among them the least slowdown. The first is the group's default. The caller frees `standings`.
typedef struct hn_ranking {
  int voters;
  const hn_ballot *first_voter;
  int count;
  hn_standing *standings;
} hn_ranking;

hn_ranking hn_rank_ballot(hn_poll *poll, const hn_ballot *ballot);

typedef enum hn_group {
  HN_SAME_ARCHITECTURE,
  HN_SAME_INSTRUCTIONS, // CPUs of one architecture, under any runtime
  HN_SAME_VENDOR,
  HN_SAME_KIND,
  HN_GROUP_COUNT
} hn_group;

bool hn_in_group(hn_group group, const hn_identity *member, const hn_identity *other);

// "nvidia sm_90 gpus", "all cpus".
void hn_group_name(hn_group group, const hn_identity *member, char name[HN_NAME_BYTES]);

// Each measured device of the member's group votes once, with its freshest ballot.
hn_ranking hn_rank_group(hn_poll *poll, hn_group group, const hn_identity *member);

#endif
