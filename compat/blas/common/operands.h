// Says what memory a call reads and writes.
#ifndef HONE_BLAS_OPERANDS_H
#define HONE_BLAS_OPERANDS_H

#include "common/region.h"

enum { BLAS_MOST_OPERANDS = 5 };
typedef enum blas_access {
  BLAS_UNUSED = 0,
  BLAS_READ = 1,
  BLAS_WRITTEN = 2,
  BLAS_UPDATED = 3
} blas_access;

typedef struct blas_operand {
  blas_region region;
  blas_access access;
  bool replaces_a; // in the program's memory, though not on the device
} blas_operand;

typedef struct blas_operands {
  int count;
  blas_operand list[BLAS_MOST_OPERANDS];
} blas_operands;

// LAPACK's are A, then those that the call has of the pivots or tau, of B or C, and of a matrix's
// `info`. An eigenproblem or an SVD has A, the values, the left and the right vectors if they are
// wanted, and `info`. Their integers have 32 bits.
void blas_describe(const blas_call *call, blas_operands *operands);

// The part of an operand of LAPACK that is read. It has the operand's pitch.
blas_region blas_input_part(const blas_call *call, const blas_region *operand);

#endif
