// HONE_RECORD=FILE lists a program's calls, as a workload for `hone prepare` and `hone tune`.
#ifndef HONE_TUNING_RECORD_H
#define HONE_TUNING_RECORD_H

#include "tuning/spec.h"

// Costs one load, once it has found the variable unset or the record has stopped.
bool hn_is_recording(void);

// Adds the problem to the file unless it is there, and now and then merges the file's runs of
// sizes. Never fails the caller.
void hn_record(const hn_spec *spec);

#endif
