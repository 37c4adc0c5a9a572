// Decides where a call runs, and runs it there.
#ifndef HONE_BLAS_DISPATCH_H
#define HONE_BLAS_DISPATCH_H

#include "host/host.h"

// The call is valid and column-major. If the caller `can_pass` its arguments to the host as they
// came, false means that it must now do so, and then call blas_end_passing.
bool blas_dispatch(const blas_call *call, bool can_pass);
void blas_end_passing(void);

#endif
