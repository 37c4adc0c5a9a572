// What the benchmark prints below its table, if it has several problems.
#ifndef HONE_CLI_BENCH_SUMMARY_H
#define HONE_CLI_BENCH_SUMMARY_H

#include "bench/results.h"

// The time of the first calls, and how Hone compares with each peer: over all problems and, if
// there are many, for each precision and each routine.
void cli_print_summary(const cli_results *results);

#endif
