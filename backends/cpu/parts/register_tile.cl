// Multiplies a panel of A by one of B, in a tile of vector registers.
//
// Complex numbers stay interleaved. A's vectors are multiplied by the real and by the imaginary
// parts of B apart, as in a real product, and the two sums are joined, and conjugated, at the end.
#pragma once

#include "cpu/parts/tile_writer.cl"

#include "common/forms.cl"
#include "common/long_sums.cl"

// With LONG_SUMS, a tile's partial sums are followed by what they could not take.
#define TILE_SUMS ((LONG_SUMS ? 2 : 1) * TILE_M * TILE_N)

#define HAS_TRIANGLE (A_FORM == TRIANGULAR || B_FORM == TRIANGULAR)

typedef vector register_tile[TILE_N][TILE_VECTORS][PARTS];

// What the panels of one block of K have in common.
typedef struct {
  long depth;
  bool conjugate_a, conjugate_b;
  bool lower; // whether a triangle's lines end at its diagonal, or start there
} block;

// One step of K. If `masked`, only the triangle's lines from `low` to `high` take part.
INLINE void multiply_step(int vectors, const global number *a, const global number *b, bool masked,
                          real low, real high, register_tile tile) {
  UNROLL
  for (int j = 0; j < TILE_N * PARTS; j++) {
    UNROLL
    for (int v = 0; v < vectors; v++) {
      vector *sum = &tile[j / PARTS][v][j % PARTS];
      const vector next = ((const global vector *)a)[v] * ((const global real *)b)[j] + *sum;
#if HAS_TRIANGLE
      const vector line = A_FORM == TRIANGULAR ? lane_numbers() : (vector)(real)(j / PARTS);
      *sum = !masked ? next : (line >= low) & (line <= high) ? next : *sum;
#else
      *sum = next;
#endif
    }
  }
}

#if LONG_SUMS

DEFINE_CARRY(carry, vector)

INLINE void add_block(global vector *place, bool first, vector sum) {
  global vector *rest = place + TILE_N * TILE_VECTORS;
  vector total = first ? (vector)0 : *place;
  sum += first ? (vector)0 : *rest;
  carry(&total, &sum);
  *place = total;
  *rest = sum;
}

#else

INLINE void add_block(global vector *place, bool first, vector sum) {
  *place = first ? sum : sum + *place;
}

#endif

// Adds the product over some steps to `sums`, or sets them if `first`. If it `masks`, a triangle
// meets its diagonal at step `diagonal`. What lies beyond is left out by selection, so it may hold
// anything, and an infinity in the other factor does not spread.
INLINE void multiply_panels(int vectors, bool masks, const block *k, const global number *a,
                            const global number *b, range steps, long diagonal, bool first,
                            global vector *sums) {
  register_tile tile = {{{0}}};
#if HAS_TRIANGLE
  const int side = A_FORM == TRIANGULAR ? PER_VECTOR : TILE_N;
  const range square = within(steps, make_range(diagonal, diagonal + side));
  NO_UNROLL
  for (long k_step = square.first; masks && k_step < square.end; k_step++)
    multiply_step(vectors, a + k_step * TILE_M, b + k_step * TILE_N, true,
                  k->lower ? k_step - diagonal : 0, k->lower ? side : k_step - diagonal, tile);
  if (masks)
    steps = k->lower ? make_range(steps.first, square.first) : make_range(square.end, steps.end);
#endif
  NO_UNROLL
  for (long k_step = steps.first; k_step < steps.end; k_step++)
    multiply_step(vectors, a + k_step * TILE_M, b + k_step * TILE_N, false, 0, 0, tile);

  UNROLL
  for (int i = 0; i < TILE_N * vectors; i++)
    add_block(sums + i / vectors * TILE_VECTORS + i % vectors, first,
              join_parts(tile[i / vectors][i % vectors], k->conjugate_a, k->conjugate_b));
}

// Only the tile's `rows` are wanted. It goes vector by vector where that leaves some out: at an
// edge, on the diagonal of C, and over the steps where a triangular A meets its own.
APART void multiply_tile(const block *k, const global number *a, const global number *b, range rows,
                         long diagonal, bool first, global vector *sums) {
  range steps = {0, k->depth};
  if (TILE_VECTORS > 1 && rows.first < PER_VECTOR && rows.end > TILE_M - PER_VECTOR) {
    const range square = within(steps, make_range(diagonal, diagonal + TILE_M));
    if (A_FORM == TRIANGULAR)
      steps = k->lower ? make_range(0, square.first) : make_range(square.end, k->depth);
    multiply_panels(TILE_VECTORS, B_FORM == TRIANGULAR, k, a, b, steps, diagonal, first, sums);
    if (A_FORM != TRIANGULAR || extent_of(square) == 0)
      return;
    steps = square;
    first = false;
  }
  NO_UNROLL
  for (long row = rows.first & -PER_VECTOR; row < rows.end; row += PER_VECTOR)
    multiply_panels(1, true, k, a + row, b, steps, diagonal + (A_FORM == TRIANGULAR ? row : 0),
                    first, (global vector *)((global number *)sums + row));
}
