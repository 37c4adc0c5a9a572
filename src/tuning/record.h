// HONE_RECORD=FILE lists the problems that a program runs, as a workload for `hone tune`.
#ifndef HONE_TUNING_RECORD_H
#define HONE_TUNING_RECORD_H

#include "base/lines.h"
#include "tuning/shape.h"

// A workload may name its format on a line, as in "hone-workload 1".
#define HN_WORKLOAD_MARK "hone-workload"
enum { HN_WORKLOAD_VERSION = 1, HN_WORKLOAD_PROBLEMS = 1 << 16, HN_WORKLOAD_BYTES = 16 << 20 };

// Leaves out its comment, and the quotes of a spreadsheet. Returns whether the rest fits.
bool hn_copy_workload_line(hn_line line, char *copy, size_t size);

// Appends the shape to the file unless it is there. Never fails the caller; costs one load if the
// variable was unset at the first call.
void hn_record(const hn_shape *shape);

#endif
