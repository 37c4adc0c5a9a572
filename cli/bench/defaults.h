// The problems that the benchmark runs when it is given none.
#ifndef HONE_CLI_BENCH_DEFAULTS_H
#define HONE_CLI_BENCH_DEFAULTS_H

#include "selection.h"
#include "workload.h"

// Adds a few large problems, or sweeps from small to large, leaving out what the device cannot run.
// They are of every kernel family or, unless `routines` is NULL, of those: each in the precision
// that it was named with, or else in single.
hone_status cli_default_problems(const hn_device *device, bool as_sweeps,
                                 const cli_selection *routines, workload *problems);

#endif
