// Tells which calls give on the device what they give on the host, apart from rounding.
#ifndef HONE_BLAS_SAFETY_H
#define HONE_BLAS_SAFETY_H

#include "common/operands.h"

// Whether this thread rounds to nearest, keeps subnormal numbers and traps nothing, as devices do.
bool blas_has_default_arithmetic(void);

// Whether alpha is 0, so that nothing is multiplied. Some hosts read the factors all the same.
bool blas_has_no_product(const blas_call *call);

// Whether an output shares memory with another argument, or with itself through an increment of 0.
// The result then depends on the order of the host's loops.
bool blas_is_aliased(const blas_call *call);

// Hosts differ in which zeros they skip, when they scale by alpha, in what order they add, and
// whether they invert a pivot. None of that can make or hide an infinity or a NaN while all numbers
// of the call, a solve's results included, are below this limit. It is negative if the scalars or
// the pivots already rule that out. No such bound holds for LAPACK, whose inputs and results must
// all be finite instead.
double blas_safe_limit(const blas_call *call);

// Whether all inputs are within the limit.
bool blas_inputs_are_within(const blas_call *call, double limit);

#endif
