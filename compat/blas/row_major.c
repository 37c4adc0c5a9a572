#include "row_major.h"

#include <stdlib.h>

#include "dispatch.h"
#include "log.h"
#include "loops.h"

enum { SHORT_VECTOR = 256 };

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

#define CONJUGATE_VECTOR(Real)                                                                     \
  for (int64_t i = 0; i < n; i++) {                                                                \
    ((Real *)to)[2 * i * to_step] = ((const Real *)from)[2 * i * from_step];                       \
    ((Real *)to)[2 * i * to_step + 1] = -((const Real *)from)[2 * i * from_step + 1];              \
  }

// Both vectors are taken in the order of their addresses. They may be the same.
static void conjugate(hone_type type, int n, const void *from, int incfrom, void *to, int incto) {
  const int64_t from_step = llabs(incfrom), to_step = llabs(incto);
  if (type == HONE_C32)
    CONJUGATE_VECTOR(float)
  else
    CONJUGATE_VECTOR(double)
}

static void conjugate_scalar(hone_type type, const void **scalar, hn_number *room) {
  conjugate(type, 1, *scalar, 1, room, 1);
  *scalar = room;
}

// Replaces an input by a conjugated copy in `room`.
static void conjugate_input(hone_type type, int n, void **vector, int *increment, hn_number *room) {
  conjugate(type, n, *vector, *increment, room, 1);
  *vector = room;
  *increment = *increment < 0 ? -1 : 1;
}

// Fortran's level 2 cannot conjugate a matrix without transposing it. So the whole equation is
// conjugated: y = conj(A) x is conj(y) = A conj(x).
static void dispatch_on_conjugates(hn_call call) {
  if (hn_is_idle(&call))
    return;
  const hone_type type = call.routine->type;
  const hn_operation operation = call.routine->operation;
  const bool writes_x = operation == HN_TRMV || operation == HN_TRSV;
  const bool writes_y = operation == HN_GEMV || operation == HN_SYMV;
  const bool reads_y = operation == HN_GER || operation == HN_SYR2;
  const int x_length = operation == HN_GER ? call.m : call.n;
  const int y_length = operation == HN_GEMV ? call.m : call.n;

  hn_number alpha, beta, on_stack[SHORT_VECTOR];
  const size_t copied = (writes_x ? 0 : (size_t)x_length) + (reads_y ? (size_t)y_length : 0);
  hn_number *copies = copied <= SHORT_VECTOR ? on_stack : calloc(copied, sizeof *copies);
  if (!copies) {
    hn_prepare(call.routine);
    hn_run_loops_on_conjugate(&call);
    hn_log_call(&call, HN_LOOPS);
    return;
  }
  if (!writes_x)
    conjugate_input(type, x_length, &call.x, &call.incx, copies);
  if (reads_y)
    conjugate_input(type, y_length, &call.y, &call.incy, copies + x_length);
  if (writes_y) {
    conjugate_scalar(type, &call.alpha, &alpha);
    conjugate_scalar(type, &call.beta, &beta);
  }

  void *output = writes_x ? call.x : call.y;
  const int step = writes_x ? call.incx : call.incy;
  const int length = writes_x || writes_y ? y_length : 0;
  conjugate(type, length, output, step, output, step);
  hn_dispatch(&call);
  conjugate(type, length, output, step, output, step);
  if (copies != on_stack)
    free(copies);
}

static void dispatch_level_2(hn_call *call) {
  const hn_operation operation = call->routine->operation;
  const bool conjugated =
      hn_has(call, HN_CONJUGATES) || (call->transa == 'C' && hn_is_complex(call->routine->type));
  if (call->transa)
    call->transa = call->transa == 'N' ? 'T' : 'N';
  exchange(&call->kl, &call->ku);
  if (operation == HN_GER || (operation == HN_SYR2 && conjugated))
    exchange_arrays(&call->x, &call->incx, &call->y, &call->incy);
  if (conjugated)
    dispatch_on_conjugates(*call);
  else
    hn_dispatch(call);
}

static void dispatch_with_conjugate_alpha(hn_call call) {
  hn_number alpha;
  conjugate_scalar(call.routine->type, &call.alpha, &alpha);
  hn_dispatch(&call);
}

static void dispatch_level_3(hn_call *call) {
  const hn_operation operation = call->routine->operation;
  if (operation == HN_GEMM) {
    exchange_arrays(&call->a, &call->lda, &call->b, &call->ldb);
    exchange(&call->transa, &call->transb);
  } else if (call->side) {
    call->side = call->side == 'L' ? 'R' : 'L';
  } else {
    call->transa = call->transa == 'N' ? hn_mirror(call) : 'N';
  }
  if (operation == HN_SYR2K && hn_has(call, HN_CONJUGATES))
    dispatch_with_conjugate_alpha(*call);
  else
    hn_dispatch(call);
}

void hn_dispatch_row_major(hn_call *call) {
  if (!call->uplo || call->side) // those with a triangle and no side have no m
    exchange(&call->m, &call->n);
  if (call->uplo)
    call->uplo = call->uplo == 'U' ? 'L' : 'U';
  if (hn_level(call->routine) == 2)
    dispatch_level_2(call);
  else
    dispatch_level_3(call);
}
