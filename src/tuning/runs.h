// Shortens a workload. Lines that differ only in one number, which rises in even steps, are a run,
// and become one line with a range: "sgemm 768 1..512+1 768 nn".
#ifndef HONE_TUNING_RUNS_H
#define HONE_TUNING_RUNS_H

#include <stdint.h>

#include "base/lines.h"
#include "tuning/workload.h"

typedef struct hn_size_run {
  int64_t first, last, step;
} hn_size_run;

// Whether the line is such a run, in the form that hn_merge_runs writes.
bool hn_find_run(hn_line line, hn_size_run *run);

// Writes that line with one size in the place of its range.
void hn_line_of_run(hn_line line, int64_t size, char text[HN_WORKLOAD_LINE_BYTES]);

// Lists the same problems in fewer lines, if it can; otherwise *merged is NULL. Whatever a person
// may have written stays as it is, with all that precedes it: a comment, a blank line, another
// spelling. The caller frees *merged.
hone_status hn_merge_runs(const char *text, char **merged);

#endif
