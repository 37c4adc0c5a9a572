// The table of routines as data.
#ifndef HONE_BLAS_ROUTINES_H
#define HONE_BLAS_ROUTINES_H

#include "common/call.h"

#define BLAS_ID(name) JOIN(BLAS_ID_, name)
enum {
#define ROW(form, name, operation, traits, SIGNATURE) BLAS_ID(name),
#include "common/table.h"
  BLAS_ROUTINES
};

extern const blas_routine blas_routines[BLAS_ROUTINES];

const blas_routine *blas_gemm_routine(hone_type type);

#endif
