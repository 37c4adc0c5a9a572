// Runs a call's tiles on the device. While one is computed, the blocks of the next travel up and
// the one before travels down.
#ifndef HONE_BLAS_STREAM_H
#define HONE_BLAS_STREAM_H

#include "tiling.h"

typedef struct hn_progress {
  int64_t tiles; // these first tiles are in the program's memory, and the others are untouched
  bool met_nan;
} hn_progress;

// A tile is written back only when all of it has arrived; with `stop_at_nan`, only if it holds no
// NaN. Unless the outcome is HONE_OPENCL_ERROR, the device is idle afterwards.
hone_status hn_stream(const hn_tiling *tiling, bool stop_at_nan, hn_progress *progress);

// Loses an open device, and gives its memory back.
void hn_abandon_device(void);

#endif
