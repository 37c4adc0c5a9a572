// The table of before and after.
#ifndef HONE_CLI_TUNE_SUMMARY_H
#define HONE_CLI_TUNE_SUMMARY_H

#include "json.h"
#include "tune/contest.h"

// Prints a row for each contest that was opened, and says what is left for another run.
void summary_print(const arena *shared);

// The same as the body of --json, less the run's statistics.
json_t *summary_pack(const arena *shared);

#endif
