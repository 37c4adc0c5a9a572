// Runs a call's tiles on the device. While one is computed, the blocks of the next travel up and
// the one before travels down.
#ifndef HONE_BLAS_STREAM_H
#define HONE_BLAS_STREAM_H

#include "remote/slots.h"
#include "remote/tiling.h"

typedef struct blas_progress {
  int64_t tiles; // these first tiles are in the program's memory, and the others are untouched
  bool exceeded; // the limit, which is what stopped the rest
} blas_progress;

// A tile is written back only when all of it has arrived. The stream fails at the first input, or
// result of a solve, that is not within `limit`. Unless the outcome is HONE_OPENCL_ERROR, the
// device is idle afterwards.
hone_status blas_stream(const blas_tiling *tiling, double limit, blas_progress *progress);

// For a stream of the caller's own. Sending returns once the region has been read.
hone_status blas_send_region(const blas_region *region, const blas_slot *slot);
hone_status blas_send_step(const blas_call *step, int count, blas_slot *const *slots);
hone_status blas_end_stream(hone_status status);

// Sends a region of any size in pieces, and of a triangle little else. It fails, and sets
// `exceeded`, at a number that is not within the limit.
hone_status blas_send_in_pieces(const blas_region *region, const blas_slot *slot, double limit,
                                bool *exceeded);

#endif
