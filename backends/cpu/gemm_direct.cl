// GEMM for CPUs, where packing would cost more than it saves: the matrices are small, or A has so
// few rows that each element of B is used once or twice.
//
// A work-group is one thread, which takes register tiles strip by strip of A's rows. B is always
// read where it lies. So is a strip of A, if its columns are whole vectors; others are packed.
#include "cpu/parts/tile_writer.cl"

#include "cpu/parts/panels.cl"

// direct_grid, in backends/cpu/gemm_direct.c.
typedef struct {
  long m, n, k, tiles, groups;
  long scratch_offset, scratch_stride;
  long packs_all;
} grid;

typedef struct {
  matrix a, b;
  output out;
  long depth;
  global number *sums, *packed;
  // The present strip, and the bytes from one of its columns to the next.
  memory strip;
  long stride;
} task;

// Columns past the edge repeat the last one, and are never stored.
INLINE void multiply_tile(const task *t, long col, int cols, int vectors) {
  const matrix b = dense_as_stored(&t->b, B_TYPE);
  memory columns[TILE_N];
  UNROLL
  for (int j = 0; j < TILE_N; j++)
    columns[j] = dense_address(&b, 0, col + min(j, cols - 1));

  vector tile[TILE_N][TILE_VECTORS][PARTS] = {{{0}}};
  NO_UNROLL
  for (long k_step = 0; k_step < t->depth; k_step++) {
    UNROLL
    for (int j = 0; j < TILE_N * PARTS; j++) {
      // Part by part, since a real is spread over a vector as it is loaded.
      const long place = k_step * b.at.row_stride * PARTS + j % PARTS;
      const real factor =
          load_1(B_TYPE, columns[j / PARTS] + place * (size_of_type(B_TYPE) / PARTS));
      UNROLL
      for (int v = 0; v < vectors; v++)
        tile[j / PARTS][v][j % PARTS] +=
            load_vector(COMPUTE, t->strip + k_step * t->stride + v * sizeof(vector)) * factor;
    }
  }
  UNROLL
  for (int i = 0; i < TILE_N * vectors; i++)
    ((global vector *)t->sums)[i / vectors * TILE_VECTORS + i % vectors] =
        join_parts(tile[i / vectors][i % vectors], t->a.at.conjugate, t->b.at.conjugate);
}

APART void multiply_strip(const task *t, long row, int rows, long col, long end) {
  NO_UNROLL
  for (; col < end; col += TILE_N) {
    const int cols = min(end - col, (long)TILE_N);
    if (is_empty_block(&t->out.c, row, col, rows, cols))
      continue;
    if (TILE_VECTORS > 1 && rows <= PER_VECTOR)
      multiply_tile(t, col, cols, 1);
    else
      multiply_tile(t, col, cols, TILE_VECTORS);
    write_tile(&t->out, make_range(row, row + rows), make_range(col, col + cols), t->sums);
  }
}

APART void pack_strip(const task *t, long row, int rows, int width) {
  const panels to = {t->packed, PER_VECTOR, width, 0};
  pack(false, &t->a, make_range(row, row + rows), make_range(0, t->depth), width, to);
}

INLINE void take_strip(task *t, const grid *g, long row, int rows) {
  const int width = rows <= PER_VECTOR ? PER_VECTOR : TILE_M;
  if (A_TYPE == COMPUTE && t->a.at.row_stride == 1 && rows == width && !g->packs_all) {
    t->strip = dense_address(&t->a, row, 0);
    t->stride = t->a.at.col_stride * sizeof(number);
  } else {
    pack_strip(t, row, rows, width);
    t->strip = (memory)t->packed;
    t->stride = width * sizeof(number);
  }
}

INLINE memory origin_of(memory data, int type, layout at, long batch, long offset) {
  return moved(open_matrix(data, type, at, batch), offset).origin;
}

// Tiles count along a strip, then down the matrix, then through the batch.
APART void run_tiles(uint group, const grid g, global number *scratch, number alpha, number beta,
                     OPERAND(a), OPERAND(b), OPERAND(c) EPILOGUE_PARAMETERS ITEMS_PARAMETER) {
  task t = {open_matrix(a_data, A_TYPE, a_layout, 0), open_matrix(b_data, B_TYPE, b_layout, 0)};
  t.out.c = open_matrix(c_data, C_TYPE, c_layout, 0);
  t.sums = scratch + g.scratch_offset + group * g.scratch_stride;
  t.packed = t.sums + TILE_M * TILE_N;

  const long across = CEIL_DIV(g.n, TILE_N);
  const long down = CEIL_DIV(g.m, TILE_M);
  const long first = group * g.tiles / g.groups;
  long left = (group + 1) * g.tiles / g.groups - first;
  long tile = first % across;
  long row = first / across % down * TILE_M;
  NO_UNROLL
  for (long batch = first / across / down; left > 0; batch++, row = 0) {
    const item own = ITEM_OF(batch);
    t.a.origin = origin_of(a_data, A_TYPE, a_layout, batch, own.a_offset);
    t.b.origin = origin_of(b_data, B_TYPE, b_layout, batch, own.b_offset);
    t.out.c.origin = origin_of(c_data, C_TYPE, c_layout, batch, own.c_offset);
    t.out.epilogue = open_epilogue(own.alpha, own.beta, batch EPILOGUE_ARGUMENTS);
    t.depth = LISTED && is_zero(own.alpha) ? 0 : g.k;
    NO_UNROLL
    for (; row < g.m && left > 0; row += TILE_M, tile = 0) {
      const int rows = min(g.m - row, (long)TILE_M);
      const long count = min(across - tile, left);
      take_strip(&t, &g, row, rows);
      multiply_strip(&t, row, rows, tile * TILE_N, min(g.n, (tile + count) * TILE_N));
      left -= count;
    }
  }
}

KERNEL cpu_gemm_direct(const grid g, global number *scratch, number alpha, number beta, OPERAND(a),
                       OPERAND(b), OPERAND(c) EPILOGUE_PARAMETERS ITEMS_PARAMETER, SEATS) {
  if (is_spare_group())
    return;
  run_tiles(seated_group(seats), g, scratch, alpha, beta, a_data, a_layout, b_data, b_layout,
            c_data, c_layout EPILOGUE_ARGUMENTS ITEMS_ARGUMENT);
}
