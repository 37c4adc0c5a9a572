// Divides the time: every case is visited, then trials go where most is to be gained, and the
// contests are settled before the end. It knows no clock and no worker.
#ifndef HONE_CLI_TUNE_SCHEDULE_H
#define HONE_CLI_TUNE_SCHEDULE_H

#include "tune/contest.h"
#include "tune/pace.h"
#include "tune/queue.h"

// Start from {shared, waiting, budget}.
typedef struct schedule {
  const arena *shared;
  queue *waiting;
  double budget;
  pace learnt;
  double opening_seconds, searching_seconds; // of all workers so far
  int settlements[HN_FAMILY_COUNT];

  // As of the last review, and the time that was left then.
  double reviewed;
  double visiting_seconds; // what the visits that are not over would take
  bool closing;            // the time that is left is needed for settling
} schedule;

// Queues the settlements that are due, and one more trial if there is room. *more tells if it is
// worth asking again at once.
hone_status schedule_work(schedule *times, double left, bool *more);

// Takes a finished task in, and queues what comes of it. The caller frees the task.
hone_status schedule_take(schedule *times, const task *done);

#endif
