// ROTG and ROTMG take a few scalars, and leave nothing for a device to do.
#ifndef HONE_BLAS_ROTATIONS_H
#define HONE_BLAS_ROTATIONS_H

#include "common/call.h"

bool blas_is_rotation_maker(const blas_call *call);
void blas_make_rotation(const blas_call *call);

// Whether the inputs are far enough from overflow and underflow that any BLAS gives finite results.
bool blas_rotation_is_ordinary(const blas_call *call);

#endif
