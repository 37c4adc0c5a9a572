// Turns a tile of sums into elements of C, for both of the CPU's GEMM kernels. The tile is stored
// by columns of TILE_M.
#pragma once

#include "cpu/parts/ranges.cl"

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

// The whole vectors of a column's `rows`. `sums` starts at the first of them.
INLINE void write_vectors(const output *o, range rows, long j, const global number *sums) {
  NO_UNROLL
  for (long i = rows.first; i < rows.end; i += PER_VECTOR, sums += PER_VECTOR)
    finish_vector(&o->epilogue, &o->c, i, j, load_vector(COMPUTE, (memory)sums));
}

APART void write_tile(const output *shared, range rows, range cols, const global number *sums) {
  output o = {dense_as_stored(&shared->c, C_TYPE), shared->epilogue};
  o.c.at.unit_diagonal = false; // as in every output
  const bool plain = is_plain_block(&o.c, rows.first, cols.first, extent_of(rows), extent_of(cols));
  const long whole_vectors = finishes_vectors(&o.epilogue, &o.c) ? -PER_VECTOR : 0; // a mask
  range stored = rows;
  range vectors = {rows.first, rows.first + (extent_of(rows) & whole_vectors)};
  NO_UNROLL
  for (long j = cols.first; j < cols.end; j++, sums += TILE_M) {
    if (!plain) {
      stored = within(rows, rows_reached(&o.c, make_range(j, j + 1)));
      vectors = within(stored, plain_rows(&o.c, j, 1));
      vectors.end = vectors.first + (extent_of(vectors) & whole_vectors);
    }
    write_vectors(&o, vectors, j, sums + (vectors.first - rows.first));
    NO_UNROLL
    for (long left = stored.first; left < stored.end - extent_of(vectors); left++) {
      const long i = left < vectors.first ? left : left + extent_of(vectors);
      finish_element(&o.epilogue, &o.c, i, j, sums[i - rows.first]);
    }
  }
}
