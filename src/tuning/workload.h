// The text of a workload: a problem a line, as HONE_RECORD writes it and as people type it.
#ifndef HONE_TUNING_WORKLOAD_H
#define HONE_TUNING_WORKLOAD_H

#include "base/lines.h"
#include "tuning/size_range.h"

// A workload may name its format on a line, as in "hone-workload 1".
#define HN_WORKLOAD_MARK "hone-workload"
enum { HN_WORKLOAD_VERSION = 1, HN_WORKLOAD_PROBLEMS = 1 << 16, HN_WORKLOAD_BYTES = 16 << 20 };
enum { HN_WORKLOAD_LINE_BYTES = 2 * HN_SPEC_TEXT_BYTES };

// Leaves out its comment, and the quotes of a spreadsheet. Returns whether the rest fits.
bool hn_copy_workload_line(hn_line line, char *copy, size_t size);

// Visits the problems in their order, with any repeats. A failure's message starts with `name` and
// the line. A workload without a problem is a failure.
hone_status hn_each_problem(const char *text, const char *name, const hn_spec_reader *reader);

#endif
