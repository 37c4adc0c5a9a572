// Threads that share the copying between the program's memory and pinned memory, since one thread
// reaches a fraction of the bus's speed. They start at the first large copy.
#ifndef HONE_BLAS_CREW_H
#define HONE_BLAS_CREW_H

#include "call.h"

typedef void hn_job(void *context, int64_t first, int64_t end);

// Runs the job on [0, count) in pieces of `piece`, and waits for them all. One caller at a time.
void hn_share(hn_job *job, void *context, int64_t count, int64_t piece);

#endif
