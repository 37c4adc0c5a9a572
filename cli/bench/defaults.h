// The problems that the benchmark runs when it is given none.
#ifndef HONE_CLI_BENCH_DEFAULTS_H
#define HONE_CLI_BENCH_DEFAULTS_H

#include "tuning/shape.h"

enum { CLI_MAX_DEFAULT_PROBLEMS = 24 };

// Covers every kernel family, leaving out what the device cannot run. Returns how many.
int cli_default_problems(const hn_device *device, hn_shape shapes[CLI_MAX_DEFAULT_PROBLEMS]);

#endif
