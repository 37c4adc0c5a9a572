// Runs a LAPACK call on the device, which holds all of its operands at once. Each crosses the bus
// at most once each way.
#ifndef HONE_BLAS_WHOLE_H
#define HONE_BLAS_WHOLE_H

#include "common/call.h"

// The call's pivots and `info` have 32 bits. Nothing is written unless all results have arrived.
// With a `limit`, it fails and sets `differs` if a number that goes either way is not within that,
// or if `info` tells of results that are not LAPACK's. Unless the outcome is HONE_OPENCL_ERROR, the
// device is idle afterwards.
hone_status blas_run_whole(const blas_call *call, double limit, bool *differs);

#endif
