// A process that runs cases for hone check. Some drivers compile only one kernel at a time in a
// process, and a driver that crashes must not take the report with it.
#ifndef HONE_CLI_CHECK_WORKER_H
#define HONE_CLI_CHECK_WORKER_H

#include "check/trial.h"
#include "tuning/space.h"

typedef struct check_job {
  check_setting setting; // with null pointers, until it is drawn
  check_sweep sweep;     // if it has a type, the case is one of a solver's
  int routine;           // its place in check_routines
  hn_precision precision;
  int index, variant;
  char pins[HN_FAMILY_COUNT][HN_CONFIG_TEXT_BYTES]; // "" for none
} check_job;

typedef struct check_answer {
  bool solver_ran; // the sweep's pinned solver took the problem, or a part of it
  char failure[CHECK_FAILURE_BYTES];
} check_answer;

// What the family's parameters must suit, to run the cases of a precision. Those of gemm_few draw
// their weights, and share one pin.
hn_precision check_pinned_precision(hn_family family, hn_precision precision);

// Sets the job's pins, or removes them.
hone_status check_pin(hone_handle handle, const check_job *job, bool pinned);

// The trial points into the job.
void check_draw_job(check_trial *trial, check_job *job);

#endif
