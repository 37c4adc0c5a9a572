// Ranks the configurations of one case by their times, on one device or on a group of devices.
#ifndef HONE_TUNING_RANKING_H
#define HONE_TUNING_RANKING_H

#include "tuning/database.h"

typedef struct hn_timing {
  hn_config config;
  double slowdown; // against the device's winner, and at least 1; 0 for a failure
  bool winner;
  bool old_solver; // timed with another version of the solver
} hn_timing;

// What one file has for the case: its freshest section with a winner, or else its starting points.
typedef struct hn_timings {
  const hn_entry *entry;
  const hn_section *section; // NULL unless the file is held whole
  bool measured;
  bool old_solver, old_driver; // of the winner; the driver is known only for the queried device
  char driver[HN_NAME_BYTES];
  int count;
  hn_timing *rows;
} hn_timings;

typedef struct hn_query {
  const hn_database *database;
  hn_case subject;
  hn_identity identity;
  char driver[HN_NAME_BYTES]; // "" if any will do
  hn_timings *files;          // one an entry, each read when it is first asked for
  bool out_of_memory;
} hn_query;

hone_status hn_query_open(hn_query *query, const hn_database *database, const hn_case *subject,
                          const hn_identity *identity, const char *driver);

// Fails if memory ran out while the query was open, since its answers were then incomplete.
hone_status hn_query_close(hn_query *query);

const hn_timings *hn_query_timings(hn_query *query, int entry);

// 0 for fresh timings, and more the less they can be trusted.
static inline int hn_staleness(const hn_timings *timings) {
  return 2 * timings->old_solver + timings->old_driver;
}

typedef struct hn_score {
  hn_config config;
  int devices;     // how many ran it
  int wins;        // on how many it is the winner
  double slowdown; // the geometric mean over those that ran it
  bool old_solver;
} hn_score;

// Configurations that ran and failed nowhere, best first: those that the most devices ran, and
// among them the least slowdown. The first is the group's default. The caller frees `scores`.
typedef struct hn_ranking {
  int devices;
  const hn_timings *first_device;
  int count;
  hn_score *scores;
} hn_ranking;

hn_ranking hn_rank_timings(hn_query *query, const hn_timings *timings);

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

// Each measured device of the member's group counts once, with its freshest timings.
hn_ranking hn_rank_group(hn_query *query, hn_group group, const hn_identity *member);

#endif
