// All of BLAS in plain loops, for what the device must not compute and no host BLAS can. They are
// slow, need no memory, and skip an exact zero where the reference's loops do.
#ifndef HONE_BLAS_LOOPS_H
#define HONE_BLAS_LOOPS_H

#include "common/call.h"

// The call is not idle.
void blas_run_loops(const blas_call *call);

// A kernel multiplies such a zero, and so gives NaN where it meets an infinity, a NaN or a zero
// divisor.
bool blas_reference_skips_zeros(const blas_call *call);

// Of a triangular A: the smallest diagonal element, each measured by its larger part.
double blas_least_pivot(const blas_call *call);

#endif
