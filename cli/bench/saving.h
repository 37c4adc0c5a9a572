// Writes the results to the outputs. What a file held before is given up only for the results of a
// run that ended with no failure.
#ifndef HONE_CLI_BENCH_SAVING_H
#define HONE_CLI_BENCH_SAVING_H

#include "bench/outputs.h"
#include "bench/results.h"

typedef enum cli_run_state {
  CLI_UNDER_WAY,
  CLI_STOPPED,
  CLI_ENDED_WITH_FAILURES,
  CLI_ENDED
} cli_run_state;

typedef struct cli_saver {
  const cli_outputs *outputs;
  const cli_results *results;
  cli_run_state state;
  // Where each file has been saved so far: its own path if nothing was there, one beside it, or "".
  char interim[CLI_PLOTS][HN_PATH_BYTES];
} cli_saver;

// Prints each failure, and returns the exit code. Streams wait until the run is over, and so do
// plots, whose names depend on all the problems.
int cli_save(cli_saver *saver);

#endif
