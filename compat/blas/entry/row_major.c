#include "entry/row_major.h"

static void exchange(int *left, int *right) {
  const int kept = *left;
  *left = *right;
  *right = kept;
}

static void exchange_arrays(void **left, int *left_step, void **right, int *right_step) {
  void *kept = *left;
  *left = *right;
  *right = kept;
  exchange(left_step, right_step);
}

static void transpose_level_2(blas_call *call) {
  const blas_operation operation = call->routine->operation;
  call->conjugated = blas_has(call, BLAS_CONJUGATES) ||
                     (call->transa == 'C' && blas_is_complex(call->routine->type));
  if (call->transa)
    call->transa = call->transa == 'N' ? 'T' : 'N';
  exchange(&call->kl, &call->ku);
  if (operation == BLAS_GER || (operation == BLAS_SYR2 && call->conjugated))
    exchange_arrays(&call->x, &call->incx, &call->y, &call->incy);
}

static void transpose_level_3(blas_call *call, blas_number *room) {
  if (call->transb) {
    exchange_arrays(&call->a, &call->lda, &call->b, &call->ldb);
    exchange(&call->transa, &call->transb);
  } else if (call->side) {
    call->side = call->side == 'L' ? 'R' : 'L';
  } else {
    call->transa = call->transa == 'N' ? blas_mirror(call) : 'N';
  }
  if (call->routine->operation == BLAS_SYR2K && blas_has(call, BLAS_CONJUGATES)) {
    blas_store(call->routine->type, blas_conjugate(blas_alpha(call)), room);
    call->alpha = room;
  }
}

void blas_to_column_major(blas_call *call, blas_number *room) {
  if (!call->uplo || call->side) // those with a triangle and no side have no m
    exchange(&call->m, &call->n);
  if (call->uplo)
    call->uplo = call->uplo == 'U' ? 'L' : 'U';
  if (blas_level(call->routine) == 2)
    transpose_level_2(call);
  else
    transpose_level_3(call, room);
}
