// Decides where a call runs, and runs it there.
#ifndef HONE_BLAS_DISPATCH_H
#define HONE_BLAS_DISPATCH_H

#include "call.h"

void hn_dispatch_with_thought(const hn_call *call);

// Most calls are small, and cost this one comparison.
static inline bool hn_goes_straight_to_host(const hn_routine *routine, double work) {
  return work < atomic_load_explicit(&routine->host_below, memory_order_acquire);
}

// The call is valid and column-major.
static inline void hn_dispatch(const hn_call *call) {
  if (hn_goes_straight_to_host(call->routine, hn_work(call)))
    call->routine->call_host(call);
  else
    hn_dispatch_with_thought(call);
}

// Looks the routine up in the host BLAS, once.
void hn_prepare(hn_routine *routine);

#endif
