// Some of the reference's loops skip an element that is exactly zero, where a kernel multiplies it.
// The two differ only where that zero meets an infinity or a NaN, or a zero divisor, and there the
// kernel gives NaN. So a result with a NaN is computed again, by plain loops that skip alike.
#ifndef HONE_BLAS_LOOPS_H
#define HONE_BLAS_LOOPS_H

#include "call.h"

// Whether the reference skips zeros in this call, and the loops would not take too long.
bool hn_loops_may_avoid_nan(const hn_call *call);

void hn_run_loops(const hn_call *call);

// Makes a complex level-2 call, with no triangular matrix and no transposition, on conjugates: of A
// in a product, and of the vectors in an update. It needs no memory.
void hn_run_loops_on_conjugate(const hn_call *call);

#endif
