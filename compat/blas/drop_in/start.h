// Starts libblas.so.3, and tells each caller's host BLAS.
#ifndef HONE_BLAS_START_H
#define HONE_BLAS_START_H

#include "host/search.h"

const blas_host *blas_look_for_host(const void *caller);

// The host BLAS of the code at this address.
static inline const blas_host *blas_host_of(const void *caller) {
  const blas_host *host = atomic_load_explicit(&blas_sole_host, memory_order_acquire);
  return __builtin_expect(host != NULL, true) ? host : blas_look_for_host(caller);
}

#endif
