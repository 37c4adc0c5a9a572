#include "host/calls.h"

#include <stdlib.h>

#include "host/loops.h"

enum { SHORT_VECTOR = 256 };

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

static void conjugate_scalar(hone_type type, const void **scalar, blas_number *room) {
  conjugate(type, 1, *scalar, 1, room, 1);
  *scalar = room;
}

// Replaces an input by a conjugated copy in `room`.
static void conjugate_input(hone_type type, int n, void **vector, int *increment,
                            blas_number *room) {
  conjugate(type, n, *vector, *increment, room, 1);
  *vector = room;
  *increment = *increment < 0 ? -1 : 1;
}

// Fortran's level 2 cannot conjugate a matrix without transposing it. So the whole equation is
// conjugated: y = conj(A) x is conj(y) = A conj(x).
static void run_on_conjugates(blas_call call) {
  if (blas_is_idle(&call))
    return;
  const hone_type type = call.routine->type;
  const blas_operation operation = call.routine->operation;
  const bool writes_x = operation == BLAS_TRMV || operation == BLAS_TRSV;
  const bool writes_y = operation == BLAS_GEMV || operation == BLAS_SYMV;
  const bool reads_y = operation == BLAS_GER || operation == BLAS_SYR2;
  const int x_length = operation == BLAS_GER ? call.m : call.n;
  const int y_length = operation == BLAS_GEMV ? call.m : call.n;

  blas_number alpha, beta, on_stack[SHORT_VECTOR];
  const size_t copied = (writes_x ? 0 : (size_t)x_length) + (reads_y ? (size_t)y_length : 0);
  blas_number *copies = copied <= SHORT_VECTOR ? on_stack : calloc(copied, sizeof *copies);
  if (!copies) {
    blas_run_loops(&call);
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
  blas_call_host(&call);
  conjugate(type, length, output, step, output, step);
  if (copies != on_stack)
    free(copies);
}

static void multiply_block(blas_call call, int row, int rows, int col, int cols) {
  call.routine = blas_gemm_routine(call.routine->type);
  call.m = rows;
  call.n = cols;
  call.a = blas_matrix_element(&call, call.a, call.lda, call.transa, row, 0);
  call.b = blas_matrix_element(&call, call.b, call.ldb, call.transb, 0, col);
  call.c = blas_matrix_element(&call, call.c, call.ldc, 'N', row, col);
  blas_call_host(&call);
}

// GEMMT by GEMM: a triangle is a rectangle between two triangles of half its order.
static void multiply_triangle(const blas_call *call, int first, int order) {
  const int half = order / 2, second = first + half;
  if (half == 0) {
    multiply_block(*call, first, order, first, order);
    return;
  }
  multiply_triangle(call, first, half);
  if (call->uplo == 'U')
    multiply_block(*call, first, half, second, order - half);
  else
    multiply_block(*call, second, order - half, first, half);
  multiply_triangle(call, second, order - half);
}

bool blas_host_serves(const blas_call *call) {
  const blas_routine *routine = call->routine;
  return call->host->fortran[routine->id].function ||
         (routine->operation == BLAS_GEMMT &&
          call->host->fortran[blas_gemm_routine(routine->type)->id].function);
}

void blas_run_on_host(const blas_call *call) {
  if (call->conjugated)
    run_on_conjugates(*call);
  else if (call->host->fortran[call->routine->id].function)
    blas_call_host(call);
  else
    multiply_triangle(call, 0, call->n);
}
