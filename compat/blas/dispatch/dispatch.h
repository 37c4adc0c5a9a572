// Decides where a call runs, and runs it there.
#ifndef HONE_BLAS_DISPATCH_H
#define HONE_BLAS_DISPATCH_H

#include "host/search.h"

const blas_host *blas_look_for_host(const void *caller);

// The host BLAS of the code at this address.
static inline const blas_host *blas_host_of(const void *caller) {
  const blas_host *host = atomic_load_explicit(&blas_sole_host, memory_order_acquire);
  return __builtin_expect(host != NULL, true) ? host : blas_look_for_host(caller);
}

// The call is valid and column-major. If the caller `can_pass` its arguments to the host as they
// came, false means that it must now do so.
bool blas_dispatch(const blas_call *call, bool can_pass);

#endif
