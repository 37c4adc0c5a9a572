// The epilogue of every GEMM and GEMV: C = activation(alpha sum + beta C + bias), rounded once.
// src/plan/epilogue.h is the host's side. For a CPU's vectors, include cpu/parts/simd.cl first.
#pragma once

#include "common/matrix.cl"

// hone_activation
#define RELU 1
#define GELU 2

// The host defines only what the problem has.
#ifndef ACTIVATION
#define ACTIVATION 0
#endif

#ifdef BIAS_TYPE
#define EPILOGUE_PARAMETERS , OPERAND(bias)
#define EPILOGUE_ARGUMENTS , bias_data, bias_layout
#else
#define BIAS_TYPE 0
#define BIAS_BY_ROW 0
#define EPILOGUE_PARAMETERS
#define EPILOGUE_ARGUMENTS
#endif

typedef struct {
  number alpha, beta;
  memory bias; // a value for each row with BIAS_BY_ROW, and otherwise for each column
  long bias_stride;
} epilogue;

// For a kernel that is compiled with neither a bias nor an activation.
INLINE epilogue plain_epilogue(number alpha, number beta) {
  const epilogue plain = {alpha, beta, 0, 0};
  return plain;
}

INLINE epilogue open_epilogue(number alpha, number beta, long batch EPILOGUE_PARAMETERS) {
  epilogue e = plain_epilogue(alpha, beta);
#if BIAS_TYPE
  e.bias = open_matrix(bias_data, BIAS_TYPE, bias_layout, batch).origin;
  e.bias_stride = BIAS_BY_ROW ? bias_layout.row_stride : bias_layout.col_stride;
#endif
  return e;
}

// The direction is a constant, so that elements which share a bias share its load.
INLINE memory bias_address(const epilogue *e, long2 place) {
  return e->bias + (BIAS_BY_ROW ? place.x : place.y) * e->bias_stride * size_of_type(BIAS_TYPE);
}

// ---- Activations, each for a number or for a vector of them ----

#if IS_DOUBLE
#define SQRT_HALF 0.70710678118654752440
#else
#define SQRT_HALF 0.70710678f
#endif

#if IS_INTEGER
#define IS_NEGATIVE(x) ((x) > (uint)INT_MAX)
#else
#define IS_NEGATIVE(x) ((x) < 0)
#endif

#if ACTIVATION == GELU
// Minus infinity gives zero, as its neighbours do.
#define DEFINE_ACTIVATION(name, type)                                                              \
  INLINE type name(type x) {                                                                       \
    const type weight = (1 + erf(x * SQRT_HALF)) * (real)0.5f;                                     \
    return weight == 0 ? (type)0 : x * weight;                                                     \
  }
#elif ACTIVATION == RELU
#define DEFINE_ACTIVATION(name, type)                                                              \
  INLINE type name(type x) {                                                                       \
    return IS_NEGATIVE(x) ? (type)0 : x;                                                           \
  }
#elif ACTIVATION == 0
#define DEFINE_ACTIVATION(name, type)                                                              \
  INLINE type name(type x) {                                                                       \
    return x;                                                                                      \
  }
#else
#error "this activation has no formula"
#endif

DEFINE_ACTIVATION(activated, number)

// ---- The three stages ----
//
// A thread with a run of sums takes them all through each stage before it stores any, so that its
// loads do not wait for each other. A `place` is a row and a column inside C, even for a sum that
// lies past the edge.

INLINE number scaled_sum(const epilogue *e, number sum, long2 place) {
  return scale(e->alpha, sum);
}

// Otherwise C may hold anything, and the second stage is left out.
INLINE bool reads_c(const epilogue *e) {
  return !is_zero(e->beta);
}

INLINE number plus_c(const epilogue *e, number value, number old) {
  return value + scale(e->beta, old);
}

INLINE number finished(const epilogue *e, number value, long2 place) {
  if (BIAS_TYPE)
    value += load(BIAS_TYPE, bias_address(e, place));
  return activated(value);
}

// ---- All the stages and the store, for one element ----

// For a C of any structure.
INLINE void finish_element(const epilogue *e, const matrix *c, long i, long j, number sum) {
  number value = scaled_sum(e, sum, (long2)(i, j));
  if (reads_c(e))
    value = plus_c(e, value, stored_element(c, i, j));
  set_element(c, i, j, finished(e, value, (long2)(i, j)));
}

// For a general C.
INLINE void finish_dense_element(const epilogue *e, const matrix *c, long i, long j, number sum) {
  memory to = dense_address(c, i, j);
  number value = scaled_sum(e, sum, (long2)(i, j));
  if (reads_c(e))
    value = plus_c(e, value, load(C_TYPE, to));
  store(C_TYPE, to, finished(e, value, (long2)(i, j)));
}

// ---- The same for a CPU's vector of neighbouring rows ----

#ifdef PER_VECTOR

DEFINE_ACTIVATION(activated_vector, vector)

INLINE bool finishes_vectors(const epilogue *e, const matrix *c) {
  return is_contiguous(c) && (!BIAS_BY_ROW || e->bias_stride == 1);
}

INLINE void finish_vector(const epilogue *e, const matrix *c, long i, long j, vector sums) {
  memory to = dense_address(c, i, j);
  vector value = scale_vector(e->alpha, sums);
  if (reads_c(e))
    value += scale_vector(e->beta, load_vector(C_TYPE, to));
  if (BIAS_TYPE) {
    memory bias = bias_address(e, (long2)(i, j));
    value += BIAS_BY_ROW ? load_vector(BIAS_TYPE, bias) : (vector)load_1(BIAS_TYPE, bias);
  }
  store_vector(C_TYPE, to, activated_vector(value));
}

#endif
