// The problems that the benchmark runs when it is given none.
#ifndef HONE_CLI_BENCH_DEFAULTS_H
#define HONE_CLI_BENCH_DEFAULTS_H

#include "workload.h"

// Adds problems of every kernel family, leaving out what the device cannot run: a few large ones,
// or sweeps from small to large.
hone_status cli_default_problems(const hn_device *device, bool as_sweeps, workload *problems);

#endif
