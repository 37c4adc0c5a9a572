// Turns a tile of sums into elements of C, for both of the CPU's GEMM kernels. The tile is stored
// by columns of TILE_M.
#pragma once

#include "cpu/parts/simd.cl"

#include "common/epilogue.cl"

#define TILE_M (PER_VECTOR * TILE_VECTORS)

typedef struct {
  matrix c;
  epilogue epilogue;
} output;

// Restates what is constant about an operand, which a function apart cannot see. It is read as it
// is stored, since conjugation comes last.
INLINE matrix dense_as_stored(const matrix *from, int type) {
  matrix known = typed(from, type);
  known.at.conjugate = known.at.row_growth = known.at.col_growth = 0;
  return known;
}

APART void write_tile(const output *shared, long row, long col, int rows, int cols,
                      const global number *sums) {
  output o = {dense_as_stored(&shared->c, C_TYPE), shared->epilogue};
  o.c.at.unit_diagonal = false; // as in every output
  if (!is_plain_block(&o.c, row, col, rows, cols)) {
    NO_UNROLL
    for (int index = 0; index < cols * TILE_M; index++) {
      const long i = row + index % TILE_M;
      const long j = col + index / TILE_M;
      if (i < row + rows && is_stored(&o.c, i, j))
        finish_element(&o.epilogue, &o.c, i, j, sums[index]);
    }
    return;
  }

  const int vector_rows = finishes_vectors(&o.epilogue, &o.c) ? rows / PER_VECTOR * PER_VECTOR : 0;
  NO_UNROLL
  for (int i = 0; i < vector_rows; i += PER_VECTOR) {
    NO_UNROLL
    for (int j = 0; j < cols; j++)
      finish_vector(&o.epilogue, &o.c, row + i, col + j,
                    *(const global vector *)(sums + j * TILE_M + i));
  }
  NO_UNROLL
  for (int i = vector_rows; i < rows; i++) {
    NO_UNROLL
    for (int j = 0; j < cols; j++)
      finish_dense_element(&o.epilogue, &o.c, row + i, col + j, sums[j * TILE_M + i]);
  }
}
