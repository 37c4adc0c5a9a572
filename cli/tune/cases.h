// Which cases a run tunes, and what it calls them.
#ifndef HONE_CLI_TUNE_CASES_H
#define HONE_CLI_TUNE_CASES_H

#include "selection.h"
#include "tuning/case.h"
#include "tuning/shape_text.h"
#include "workload.h"

typedef struct case_text {
  char text[HN_SHAPE_TEXT_BYTES];
} case_text;

// "sgemm large", or an exact case's problem.
case_text case_name(const hn_case *tuned);

// Returns how many it has listed. `cases` has room for CLI_MAX_CLASS_CASES.
int cases_of_classes(const cli_selection *chosen, const hn_device *device, hn_case *cases);

// The shapes that the problems' calls reach, then the classes of what solvers cut from those. The
// handle only plans. The caller frees *cases.
hone_status cases_of_workload(const cli_selection *chosen, hone_handle handle,
                              const workload *problems, hn_case **cases, int *count);

#endif
