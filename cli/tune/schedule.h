// Divides the time: which contest goes next, and how long settling them all would take.
#ifndef HONE_CLI_TUNE_SCHEDULE_H
#define HONE_CLI_TUNE_SCHEDULE_H

#include "tune/contest.h"

typedef struct schedule_mean {
  double sum;
  int count;
} schedule_mean;

typedef struct schedule {
  const arena *shared;
  int jobs;
  double budget;
  // The workers' seconds for a candidate's builds and timings, a final, and a verification.
  schedule_mean builds[HN_FAMILY_COUNT], timings[HN_FAMILY_COUNT];
  schedule_mean finals[HN_FAMILY_COUNT], verifications[HN_FAMILY_COUNT];
} schedule;

// Learns the device's pace from a finished task.
void schedule_note(schedule *times, const task *done);

// The seconds to keep for settling every contest, and the part of them that goes on verification.
typedef struct schedule_reserve {
  double total, verification;
} schedule_reserve;

schedule_reserve schedule_reserve_now(const schedule *times);

// The contest whose next trial promises most, or NULL. `spare` is the time left beyond the reserve.
contest *schedule_next_search(const schedule *times, double left, double spare);

// The weightiest contest that is ripe for settling, or NULL. When `closing`, any that is unsettled.
contest *schedule_next_settlement(const schedule *times, bool closing);

int schedule_count_ripe(const schedule *times);

#endif
