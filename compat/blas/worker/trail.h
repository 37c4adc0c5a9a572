// The commands that a result rests on. A driver may run a command although one that it waited for
// has failed, so each must be asked.
#ifndef HONE_BLAS_WORKER_TRAIL_H
#define HONE_BLAS_WORKER_TRAIL_H

#include "worker/device.h"

typedef struct blas_trail {
  cl_event *events;
  int count, capacity;
} blas_trail;

// Takes the event over, and lets its command start.
hone_status blas_extend_trail(blas_trail *trail, cl_command_queue queue, cl_event event);

// Waits for all the commands, and fails if any did.
hone_status blas_await_trail(const blas_trail *trail);
void blas_clear_trail(blas_trail *trail);

// Retain an event in place of the one in *kept, and release that one. It may be NULL.
hone_status blas_keep_event(cl_event *kept, cl_event event);
void blas_drop_event(cl_event *kept);

#endif
