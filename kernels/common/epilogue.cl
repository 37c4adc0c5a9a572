// The epilogue of every GEMM and GEMV: C = activation(alpha sum + beta C + bias), rounded once.
// src/plan/epilogue.h is the host's side. For a CPU's vectors, include cpu/parts/simd.cl first.
#pragma once

#include "common/activations.cl"
#include "common/matrix.cl"

// A kernel is either plain, or has a BIAS_TYPE and is fused. A fused one learns from its arguments
// whether there is a bias, and which activation follows.
#if BIAS_TYPE
// hn_fusion, in src/plan/epilogue.h.
typedef struct {
  long offset, row_stride, col_stride, batch_stride;
  int has_bias, activation;
} fusion;

#define EPILOGUE_PARAMETERS , memory bias_data, const fusion fused
#define EPILOGUE_ARGUMENTS , bias_data, fused
#else
#define BIAS_BY_ROW 0
#define BIAS_BY_COL 0
#define HAS_GELU 0
#define EPILOGUE_PARAMETERS
#define EPILOGUE_ARGUMENTS
#endif

typedef struct {
  number alpha, beta;
  memory bias;
  long bias_row_stride, bias_col_stride; // one is zero
  int has_bias, activation;
} epilogue;

INLINE epilogue plain_epilogue(number alpha, number beta) {
  const epilogue plain = {alpha, beta, 0, 0, 0, false, 0};
  return plain;
}

INLINE epilogue open_epilogue(number alpha, number beta, long batch EPILOGUE_PARAMETERS) {
  epilogue e = plain_epilogue(alpha, beta);
#if BIAS_TYPE
  e.bias = bias_data + (fused.offset + batch * fused.batch_stride) * size_of_type(BIAS_TYPE);
  e.bias_row_stride = fused.row_stride;
  e.bias_col_stride = fused.col_stride;
  e.has_bias = fused.has_bias;
  e.activation = fused.activation;
#endif
  return e;
}

// Macros, so that a plain kernel drops what depends on them while it is parsed.
#define HAS_BIAS(e) (BIAS_TYPE && (e)->has_bias)
#define APPLIES(e, wanted) (BIAS_TYPE && (wanted != GELU || HAS_GELU) && (e)->activation == wanted)

// Where a kernel is compiled for one direction, elements that share a bias share its load.
INLINE memory bias_address(const epilogue *e, long2 place) {
  const long row = BIAS_BY_ROW ? place.x * e->bias_row_stride : 0;
  const long col = BIAS_BY_COL ? place.y * e->bias_col_stride : 0;
  return e->bias + (row + col) * size_of_type(BIAS_TYPE);
}

DEFINE_ACTIVATIONS(, number)

// ---- The stages ----
//
// A thread with a run of sums takes them all through each stage before it stores any, so that its
// loads do not wait for each other. A `place` is a row and a column inside C, even for a sum that
// lies past the edge.

INLINE number scaled_sum(const epilogue *e, number sum) {
  return scale(e->alpha, sum);
}

// Otherwise C may hold anything, and the second stage is left out.
INLINE bool reads_c(const epilogue *e) {
  return !is_zero(e->beta);
}

INLINE number plus_c(const epilogue *e, number value, number old) {
  return value + scale(e->beta, old);
}

// To be added if HAS_BIAS.
INLINE number bias_at(const epilogue *e, long2 place) {
  return load(BIAS_TYPE, bias_address(e, place));
}

INLINE void activate(const epilogue *e, int count, number *values) {
  if (APPLIES(e, RELU)) {
    UNROLL
    for (int i = 0; i < count; i++)
      values[i] = relu(values[i]);
  } else if (APPLIES(e, GELU)) {
    UNROLL
    for (int i = 0; i < count; i++)
      values[i] = gelu(values[i]);
  }
}

// The last two stages, for one value.
INLINE number finished(const epilogue *e, number value, long2 place) {
  if (HAS_BIAS(e))
    value += bias_at(e, place);
  return APPLIES(e, RELU) ? relu(value) : APPLIES(e, GELU) ? gelu(value) : value;
}

// ---- All the stages and the store, for one element ----

// For a C of any structure.
INLINE void finish_element(const epilogue *e, const matrix *c, long i, long j, number sum) {
  number value = scaled_sum(e, sum);
  if (reads_c(e))
    value = plus_c(e, value, stored_element(c, i, j));
  set_element(c, i, j, finished(e, value, (long2)(i, j)));
}

// For a general C.
INLINE void finish_dense_element(const epilogue *e, const matrix *c, long i, long j, number sum) {
  memory to = dense_address(c, i, j);
  number value = scaled_sum(e, sum);
  if (reads_c(e))
    value = plus_c(e, value, load(C_TYPE, to));
  store(C_TYPE, to, finished(e, value, (long2)(i, j)));
}

// ---- The same for a CPU's vector of neighbouring rows ----

#ifdef PER_VECTOR

DEFINE_ACTIVATIONS(_vector, vector)

INLINE bool finishes_vectors(const epilogue *e, const matrix *c) {
  return is_contiguous(c) && (!HAS_BIAS(e) || e->bias_row_stride == 0 || e->bias_row_stride == 1);
}

INLINE void finish_vector(const epilogue *e, const matrix *c, long i, long j, vector sums) {
  memory to = dense_address(c, i, j);
  vector value = scale_vector(e->alpha, sums);
  if (reads_c(e))
    value += scale_vector(e->beta, load_vector(C_TYPE, to));
  if (HAS_BIAS(e)) {
    memory bias = bias_address(e, (long2)(i, j));
    value += e->bias_row_stride ? load_vector(BIAS_TYPE, bias) : (vector)load_1(BIAS_TYPE, bias);
  }
  if (APPLIES(e, RELU))
    value = relu_vector(value);
  else if (APPLIES(e, GELU))
    value = gelu_vector(value);
  store_vector(C_TYPE, to, value);
}

#endif
