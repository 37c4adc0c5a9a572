// Finds the BLAS that a caller would have without Hone.
//
// In the place of libblas.so.3, that is the next one on the loader's path. Preloaded, the library
// takes the calls of every module, and those that a program opens later may each bring their own
// BLAS, with its own width of integers.
#ifndef HONE_BLAS_SEARCH_H
#define HONE_BLAS_SEARCH_H

#include <stdatomic.h>

#include "host/host.h"

// Set once it is known that all callers have the same.
extern const blas_host *_Atomic blas_sole_host;

// As the library loads.
void blas_begin_search(void);

// While this thread probes a host, that one; otherwise NULL.
const blas_host *blas_host_being_probed(void);

// The host of the code at this address, if it has been found before; otherwise NULL.
const blas_host *blas_known_host(const void *caller);

// With no BLAS at all, it gives a host that lacks every routine.
const blas_host *blas_find_host(const void *caller);

#endif
