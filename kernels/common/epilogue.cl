// The epilogue of every GEMM and GEMV, as hone_gemm_fused states it, rounded once.
// src/plan/epilogue.h is the host's side. For a CPU's vectors, include cpu/parts/simd.cl first.
#pragma once

#include "common/activations.cl"
#include "common/items.cl"

// hn_strides, hn_bias_argument and hn_further_argument, in src/plan/epilogue.h.
typedef struct {
  long offset, row_stride, col_stride, batch_stride;
  outer_axis outer;
} strides;

typedef struct {
  strides bias;
  int has_bias, activation;
} bias_argument;

typedef struct {
  strides row_scale, col_scale, addend, gate;
} further_argument;

// A kernel is either plain, or has a BIAS_TYPE and is fused. A fused one learns from its arguments
// whether there is a bias, and which activation follows. Any other operand has a type if it exists.
#if IS_EXTENDED
#define EPILOGUE_PARAMETERS                                                                        \
  , memory bias_data, const bias_argument fused, memory row_scale_data, memory col_scale_data,     \
      memory addend_data, memory gate_data, const further_argument extended
#define EPILOGUE_ARGUMENTS                                                                         \
  , bias_data, fused, row_scale_data, col_scale_data, addend_data, gate_data, extended
#elif BIAS_TYPE
#define EPILOGUE_PARAMETERS , memory bias_data, const bias_argument fused
#define EPILOGUE_ARGUMENTS , bias_data, fused
#else
#define BIAS_BY_ROW 0
#define BIAS_BY_COL 0
#define EPILOGUE_PARAMETERS
#define EPILOGUE_ARGUMENTS
#endif

// An operand as large as C, whose strides may be zero.
typedef struct {
  memory origin;
  long row_stride, col_stride;
} broadcast;

typedef struct {
  number alpha, beta;
  broadcast bias;
  int has_bias, activation;
#if IS_EXTENDED
  broadcast row_scale, col_scale, addend, gate;
#endif
} epilogue;

INLINE epilogue plain_epilogue(number alpha, number beta) {
  const epilogue plain = {alpha, beta};
  return plain;
}

INLINE broadcast open_broadcast(memory data, int type, strides at, long batch, long first_col) {
  const long offset =
      at.offset + batch_offset(batch, at.batch_stride, at.outer) + first_col * at.col_stride;
  const broadcast opened = {data + offset * size_of_type(type), at.row_stride, at.col_stride};
  return opened;
}

INLINE epilogue open_epilogue_from(number alpha, number beta, long batch,
                                   long col EPILOGUE_PARAMETERS) {
  epilogue e = plain_epilogue(alpha, beta);
#if BIAS_TYPE
  e.bias = open_broadcast(bias_data, BIAS_TYPE, fused.bias, batch, col);
  e.has_bias = fused.has_bias;
  e.activation = fused.activation;
#endif
#if IS_EXTENDED
  e.row_scale = open_broadcast(row_scale_data, ROW_SCALE_TYPE, extended.row_scale, batch, col);
  e.col_scale = open_broadcast(col_scale_data, COL_SCALE_TYPE, extended.col_scale, batch, col);
  e.addend = open_broadcast(addend_data, ADDEND_TYPE, extended.addend, batch, col);
  e.gate = open_broadcast(gate_data, GATE_TYPE, extended.gate, batch, col);
#endif
  return e;
}

INLINE epilogue open_epilogue(number alpha, number beta, long batch EPILOGUE_PARAMETERS) {
  return open_epilogue_from(alpha, beta, batch, 0 EPILOGUE_ARGUMENTS);
}

INLINE epilogue open_item_epilogue(item own, long batch EPILOGUE_PARAMETERS) {
#if GROUPED
  return open_epilogue_from(own.alpha, own.beta, own.matrix, own.first_col EPILOGUE_ARGUMENTS);
#else
  return open_epilogue(own.alpha, own.beta, batch EPILOGUE_ARGUMENTS);
#endif
}

// Macros, so that a plain kernel drops what depends on them while it is parsed.
#define HAS_BIAS(e) (BIAS_TYPE && (e)->has_bias)
#define HAS_OPERANDS(e) (ADDEND_TYPE || GATE_TYPE || HAS_BIAS(e))
#define APPLIES(e, wanted) (BIAS_TYPE && (wanted) && (e)->activation == (wanted))

// Where a kernel is compiled for one direction, elements that share a value share its load.
INLINE memory broadcast_address(const broadcast *s, int type, bool by_row, bool by_col,
                                long2 place) {
  const long row = by_row ? place.x * s->row_stride : 0;
  const long col = by_col ? place.y * s->col_stride : 0;
  return s->origin + (row + col) * size_of_type(type);
}

INLINE number broadcast_at(const broadcast *s, int type, bool by_row, bool by_col, long2 place) {
  return load(type, broadcast_address(s, type, by_row, by_col, place));
}

DEFINE_ACTIVATIONS(, number, SCALAR_EXP2)

INLINE number activated(const epilogue *e, number value) {
  return APPLIES(e, RELU)                ? relu(value)
         : APPLIES(e, SMOOTH_ACTIVATION) ? smooth_activation(value)
                                         : value;
}

// ---- The stages ----
//
// A thread with a run of sums takes them all through each stage before it stores any, so that its
// loads do not wait for each other. A `place` is a row and a column inside C, even for a sum that
// lies past the edge.

INLINE number scaled_sum(const epilogue *e, number sum, long2 place) {
#if ROW_SCALE_TYPE
  sum *= broadcast_at(&e->row_scale, ROW_SCALE_TYPE, true, false, place);
#endif
#if COL_SCALE_TYPE
  sum *= broadcast_at(&e->col_scale, COL_SCALE_TYPE, false, true, place);
#endif
  return scale(e->alpha, sum);
}

// Otherwise C may hold anything, and the second stage is left out.
INLINE bool reads_c(const epilogue *e) {
  return !is_zero(e->beta);
}

INLINE number plus_c(const epilogue *e, number value, number old) {
  return value + scale(e->beta, old);
}

// The bias, the addend and the gate. It is left out unless HAS_OPERANDS.
INLINE number with_operands(const epilogue *e, number value, long2 place) {
  if (!(ADDEND_TYPE || GATE_TYPE) || e->has_bias)
    value += broadcast_at(&e->bias, BIAS_TYPE, BIAS_BY_ROW, BIAS_BY_COL, place);
#if ADDEND_TYPE
  value += broadcast_at(&e->addend, ADDEND_TYPE, true, true, place);
#endif
#if GATE_TYPE
  value *= activated(e, broadcast_at(&e->gate, GATE_TYPE, true, true, place));
#endif
  return value;
}

INLINE void activate(const epilogue *e, int count, number *values) {
  if (!GATE_TYPE && APPLIES(e, RELU)) {
    UNROLL
    for (int i = 0; i < count; i++)
      values[i] = relu(values[i]);
  } else if (!GATE_TYPE && APPLIES(e, SMOOTH_ACTIVATION)) {
    UNROLL
    for (int i = 0; i < count; i++)
      values[i] = smooth_activation(values[i]);
  }
}

// The last two stages, for one value.
INLINE number finished(const epilogue *e, number value, long2 place) {
  if (HAS_OPERANDS(e))
    value = with_operands(e, value, place);
  return GATE_TYPE ? value : activated(e, value);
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

DEFINE_ACTIVATIONS(_vector, vector, VECTOR_EXP2)

INLINE bool suits_vectors(const broadcast *s) {
  return s->row_stride == 0 || s->row_stride == 1;
}

INLINE bool finishes_vectors(const epilogue *e, const matrix *c) {
  bool suits = is_contiguous(c) && (!HAS_BIAS(e) || suits_vectors(&e->bias));
#if IS_EXTENDED
  suits &= suits_vectors(&e->row_scale) && suits_vectors(&e->addend) && suits_vectors(&e->gate);
#endif
  return suits;
}

INLINE vector broadcast_vector(const broadcast *s, int type, long i, long j) {
  memory from = broadcast_address(s, type, true, true, (long2)(i, j));
  return s->row_stride ? load_vector(type, from) : (vector)load_1(type, from);
}

INLINE vector activated_vector(const epilogue *e, vector value) {
  return APPLIES(e, RELU)                ? relu_vector(value)
         : APPLIES(e, SMOOTH_ACTIVATION) ? smooth_activation_vector(value)
                                         : value;
}

INLINE void finish_vector(const epilogue *e, const matrix *c, long i, long j, vector sums) {
  memory to = dense_address(c, i, j);
#if ROW_SCALE_TYPE
  sums *= broadcast_vector(&e->row_scale, ROW_SCALE_TYPE, i, j);
#endif
#if COL_SCALE_TYPE
  sums *= broadcast_vector(&e->col_scale, COL_SCALE_TYPE, i, j);
#endif
  vector value = scale_vector(e->alpha, sums);
  if (reads_c(e))
    value += scale_vector(e->beta, load_vector(C_TYPE, to));
  if (HAS_BIAS(e))
    value += broadcast_vector(&e->bias, BIAS_TYPE, i, j);
#if ADDEND_TYPE
  value += broadcast_vector(&e->addend, ADDEND_TYPE, i, j);
#endif
#if GATE_TYPE
  value *= activated_vector(e, broadcast_vector(&e->gate, GATE_TYPE, i, j));
#else
  value = activated_vector(e, value);
#endif
  store_vector(C_TYPE, to, value);
}

#endif
