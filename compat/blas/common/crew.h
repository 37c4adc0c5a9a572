// Threads that share a large copy, since one thread reaches a fraction of the bus's speed.
#ifndef HONE_BLAS_CREW_H
#define HONE_BLAS_CREW_H

#include "common/call.h"

typedef void blas_job(void *context, int64_t first, int64_t end);

// Runs the job on [0, count) in pieces of `piece`, and waits for them all. One caller at a time.
void blas_share(blas_job *job, void *context, int64_t count, int64_t piece);

// Ends the threads. One that outlived the program's own would keep the process alive.
void blas_dismiss_crew(void);

#endif
