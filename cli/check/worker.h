// A process that runs cases for hone check. Some drivers compile only one kernel at a time in a
// process, and a driver that crashes must not take the report with it.
#ifndef HONE_CLI_CHECK_WORKER_H
#define HONE_CLI_CHECK_WORKER_H

#include "check/trial.h"
#include "tuning/space.h"

#define CHECK_WORKER_FLAG "--internal-worker"

// The answer is the case's failure, in CHECK_FAILURE_BYTES.
typedef struct check_job {
  check_setting setting; // with null pointers
  int routine;           // its place in check_routines
  hone_type type;
  int index;
  char pins[HN_FAMILY_COUNT][HN_CONFIG_TEXT_BYTES]; // "" for none
} check_job;

hone_status check_pin(hone_handle handle, const check_job *job);

// Answers jobs on the default device until the parent hangs up. Returns an exit code.
int check_serve(void);

#endif
