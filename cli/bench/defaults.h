// The problems that the benchmark runs when it is given none.
#ifndef HONE_CLI_BENCH_DEFAULTS_H
#define HONE_CLI_BENCH_DEFAULTS_H

#include "workload.h"

// Adds a few large problems, or sweeps from small to large, leaving out what the device cannot run.
// They are of every kernel family.
hone_status cli_default_problems(const hn_device *device, bool as_sweeps, workload *problems);

// The same sizes for the routines or families that the words name, each in the precision that it
// was named with, or else in single.
hone_status cli_routine_problems(const hn_device *device, bool as_sweeps, int count,
                                 char *const *words, workload *problems);
hone_status cli_check_routine_names(int count, char *const *words);

#endif
