// Enough of one library's result to compare it with another's.
#ifndef HONE_CLI_BENCH_SAMPLE_H
#define HONE_CLI_BENCH_SAMPLE_H

#include "workbench.h"

// Start from {0}. It may be taken again and again.
typedef struct cli_sample {
  bool sums_in_half;
  int64_t count;
  void *elements; // a small result whole; of a large one, stretches from its start to its end
} cli_sample;

void cli_sample_destroy(cli_sample *sample);

hone_status cli_sample_take(cli_sample *sample, const cli_operand *output, cli_reader *read_output,
                            void *self);

// The largest difference between two results of the workbench's problem, over the most that
// rounding explains. Above 1, and infinite where a value is not finite or integers differ, one of
// them is wrong.
double cli_disagreement(const cli_workbench *bench, const cli_sample *a, const cli_sample *b);

#endif
