// One run of hone prepare: it plans the problems, and shares their kernels out among workers.
#ifndef HONE_CLI_PREPARE_SESSION_H
#define HONE_CLI_PREPARE_SESSION_H

#include "json.h"
#include "workload.h"

enum { PREPARE_MAX_JOBS = 256 };

typedef struct prepare_totals {
  int compiled, cached; // kernels
  json_t *failures;     // a list of the problems that could not be prepared, which the caller makes
} prepare_totals;

// The workers use the default device, which must be the handle's. It stops at an interrupt, and
// fails only if it cannot go on.
hone_status prepare_workload(hone_handle handle, const workload *problems, int jobs,
                             prepare_totals *totals);

#endif
