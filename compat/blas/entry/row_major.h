// A row-major matrix is the column-major array of its transpose, so a row-major call is the
// column-major call of the transposed equation.
#ifndef HONE_BLAS_ROW_MAJOR_H
#define HONE_BLAS_ROW_MAJOR_H

#include "common/call.h"

// `room` may come to hold the call's alpha.
void blas_to_column_major(blas_call *call, blas_number *room);

#endif
