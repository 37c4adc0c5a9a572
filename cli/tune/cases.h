// Which cases a run tunes. Both functions return how many they have listed.
#ifndef HONE_CLI_TUNE_CASES_H
#define HONE_CLI_TUNE_CASES_H

#include "selection.h"
#include "tune/workload.h"
#include "tuning/case.h"

// `cases` has room for HN_MAX_CLASS_CASES.
int cases_of_classes(const cli_selection *chosen, const hn_device *device, hn_case *cases);

// The problems, then the classes of GEMM and GEMV that the solves among them spend their time in.
// `cases` has room for the problems and HN_MAX_CLASS_CASES more.
int cases_of_workload(const cli_selection *chosen, const hn_device *device,
                      const workload *problems, hn_case *cases);

#endif
