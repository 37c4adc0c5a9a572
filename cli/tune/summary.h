// The table of before and after.
#ifndef HONE_CLI_TUNE_SUMMARY_H
#define HONE_CLI_TUNE_SUMMARY_H

#include "tune/contest.h"
#include "tuning/shape_text.h"

typedef struct summary_text {
  char text[HN_SHAPE_TEXT_BYTES];
} summary_text;

// "sgemm large", or an exact case's problem.
summary_text summary_name(const hn_case *tuned);

// Prints a row for each contest that was opened, and says what is left for another run.
void summary_print(const arena *shared);

#endif
