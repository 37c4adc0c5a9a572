// What makes an argument of level 2 or 3, or of LAPACK, bad.
#ifndef HONE_BLAS_RULES_H
#define HONE_BLAS_RULES_H

#include "common/call.h"

// The position of the first bad argument in the Fortran signature, counted from 1; or 0.
int blas_first_bad_argument(const blas_call *call, bool by_rows);

#endif
