// Runs as much of a call on the device as it can and may.
#ifndef HONE_BLAS_OFFLOAD_H
#define HONE_BLAS_OFFLOAD_H

#include "remote/stream.h"

typedef struct blas_attempt {
  bool done, is_too_large;
  blas_progress progress; // if not done: the tiles that are, which the host must not repeat
  blas_tiling tiling;
} blas_attempt;

// With `has_host`, the device leaves to the host whatever is beyond the safe limit. Without, it
// leaves to the loops what the reference's skipped zeros or its division could change. The call is
// not idle.
void blas_offload(const blas_call *call, bool has_host, blas_attempt *attempt);

// False once the device is known to lack the routine, or is lost.
bool blas_device_may_run(const blas_routine *routine);

#endif
