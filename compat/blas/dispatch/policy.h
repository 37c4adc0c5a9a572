// Chooses between the host and the device at level 3 and in LAPACK, from how long such calls have
// taken.
#ifndef HONE_BLAS_POLICY_H
#define HONE_BLAS_POLICY_H

#include "common/call.h"

// May open the device and measure it, where that has come to pay.
blas_place blas_choose(const blas_call *call);

void blas_record(const blas_call *call, blas_place place, double seconds);

#endif
