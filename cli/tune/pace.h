// How long the tuner's own work takes on this device and host, as learnt during the run.
#ifndef HONE_CLI_TUNE_PACE_H
#define HONE_CLI_TUNE_PACE_H

#include "tune/task.h"

typedef struct pace_mean {
  double sum;
  int count;
} pace_mean;

// Start from {0}.
typedef struct pace {
  pace_mean compiles[HN_FAMILY_COUNT], timings[HN_FAMILY_COUNT]; // on one problem
  pace_mean builds[HN_FAMILY_COUNT];                             // of a candidate, compiled or not
  pace_mean finals[HN_FAMILY_COUNT], verifications[HN_FAMILY_COUNT];
} pace;

void pace_note(pace *learnt, const task *done);

// Seconds of a worker that compiles, and of the one that times.
typedef struct pace_cost {
  double building, timing;
} pace_cost;

pace_cost pace_of_opening(const pace *learnt, const hn_case *tuned);
pace_cost pace_of_candidate(const pace *learnt, const hn_case *tuned);
double pace_of_final(const pace *learnt, const hn_case *tuned);
double pace_of_verification(const pace *learnt, const hn_case *tuned, bool is_compiled);

#endif
