// Turns a tile of sums into elements of C, for both of the CPU's GEMM kernels. The tile is stored
// by columns of TILE_M.
#pragma once

#include "cpu/parts/simd.cl"

#include "common/epilogue.cl"

#define TILE_M (PER_VECTOR * TILE_VECTORS)

DEFINE_ACTIVATION(activated_vector, vector)

typedef struct {
  matrix c, bias;
  number alpha, beta;
} output;

// Restates what is constant about an operand, which a function apart cannot see. It is read as it
// is stored, since conjugation comes last.
INLINE matrix dense_as_stored(const matrix *from, int type) {
  matrix known = typed(from, type);
  known.at.conjugate = known.at.row_growth = known.at.col_growth = 0;
  return known;
}

// The bias of a vector's rows, which is one value or lies side by side.
INLINE vector bias_vector(const matrix *bias, long row, long col) {
  memory from = dense_address(bias, row, col);
  return bias->at.row_stride ? load_vector(BIAS_TYPE, from) : (vector)load_1(BIAS_TYPE, from);
}

INLINE void write_vector(const output *o, long row, long col, vector sums) {
  memory to = dense_address(&o->c, row, col);
  vector value = scale_vector(o->alpha, sums);
  if (!is_zero(o->beta))
    value += scale_vector(o->beta, load_vector(C_TYPE, to));
  if (BIAS_TYPE)
    value += bias_vector(&o->bias, row, col);
  store_vector(C_TYPE, to, activated_vector(value));
}

APART void write_tile(const output *shared, long row, long col, int rows, int cols,
                      const global number *sums) {
  output o = {dense_as_stored(&shared->c, C_TYPE), dense_as_stored(&shared->bias, BIAS_TYPE),
              shared->alpha, shared->beta};
  o.c.at.unit_diagonal = false; // as in every output
  if (!is_plain_block(&o.c, row, col, rows, cols)) {
    NO_UNROLL
    for (int index = 0; index < cols * TILE_M; index++) {
      const long i = row + index % TILE_M;
      const long j = col + index / TILE_M;
      if (i < row + rows && is_stored(&o.c, i, j))
        finish_element(&o.c, &o.bias, i, j, scale(o.alpha, sums[index]), o.beta);
    }
    return;
  }

  // Said outright, so that the tests for them leave the loops below.
  o.c.at.hermitian = o.c.at.unit_diagonal = false;
  const bool in_vectors = o.c.at.row_stride == 1 &&
                          (!BIAS_TYPE || o.bias.at.row_stride == 0 || o.bias.at.row_stride == 1);
  const int vector_rows = in_vectors ? rows / PER_VECTOR * PER_VECTOR : 0;
  NO_UNROLL
  for (int i = 0; i < vector_rows; i += PER_VECTOR) {
    NO_UNROLL
    for (int j = 0; j < cols; j++)
      write_vector(&o, row + i, col + j, *(const global vector *)(sums + j * TILE_M + i));
  }
  NO_UNROLL
  for (int i = vector_rows; i < rows; i++) {
    NO_UNROLL
    for (int j = 0; j < cols; j++)
      finish_element(&o.c, &o.bias, row + i, col + j, scale(o.alpha, sums[j * TILE_M + i]), o.beta);
  }
}
