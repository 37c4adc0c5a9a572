// Says what memory a call reads and writes.
#ifndef HONE_BLAS_OPERANDS_H
#define HONE_BLAS_OPERANDS_H

#include "common/region.h"

enum { BLAS_MOST_OPERANDS = 3 };
typedef enum blas_access {
  BLAS_UNUSED = 0,
  BLAS_READ = 1,
  BLAS_WRITTEN = 2,
  BLAS_UPDATED = 3
} blas_access;

typedef struct blas_operand {
  blas_region region;
  blas_access access;
} blas_operand;

typedef struct blas_operands {
  int count;
  blas_operand list[BLAS_MOST_OPERANDS];
} blas_operands;

void blas_describe(const blas_call *call, blas_operands *operands);

#endif
