// Fails each call of a scenario in turn.
#ifndef HONE_TESTS_FAULTS_SWEEP_H
#define HONE_TESTS_FAULTS_SWEEP_H

#include "faults/layer.h"

// Arms the fault, acts, judges what came of it, and returns what disarming gave. Without a fault it
// must make the same calls each time.
typedef const fault_log *(*fault_scenario)(fault planned, void *context);

// Fails every OpenCL call, and the first `repeats` + 1 allocations of each line of code: once, and
// for good. A build also fails as if the kernel did not compile. Returns how many calls it failed.
int sweep_faults(fault_scenario scenario, void *context, int repeats);

// Whether the fault came from building a kernel, so that another may have taken its place.
bool struck_while_compiling(const char *failed);

// Whether the fault came when part of the call may already have been enqueued.
bool struck_while_enqueuing(const fault_log *log);

#endif
