// Counters in device memory, with which the work-groups of one launch cooperate: the last to finish
// adds up what all have made, or each waits for results of those that started before it. That saves
// launches, and kernels/common/cooperation.cl tells how.
//
// Every kernel finds the counters at zero and leaves them so. They therefore belong to one in-order
// queue. OpenCL 1.2 promises none of this, and each use has a portable way beside it.
#ifndef HONE_RUNTIME_COUNTERS_H
#define HONE_RUNTIME_COUNTERS_H

#include "device/device.h"

enum { HN_COUNTERS = 4096 };

// NULL if the device has no room.
cl_mem hn_create_counters(cl_context context);

#endif
