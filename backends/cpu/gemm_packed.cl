// GEMM for CPUs, after Goto: a work-group is one thread, which packs panels of A and B into its own
// scratch memory, and multiplies them a register tile at a time.
//
// C is cut into shares of equal cost, and a thread goes through its share in tasks. A triangle
// multiplies in place if no other share has part of its lines: a tile is written only once the
// steps of K that it overwrites have been packed, and tasks go towards the triangle's short lines.
#include "cpu/parts/register_tile.cl"

#include "cpu/parts/formed_panels.cl"

// How the work is cut: packed_grid, in backends/cpu/gemm_packed.c.
typedef struct {
  long m, n, k, shares, groups;
  long scratch_offset, scratch_stride;
  int down, across, task_m, task_n, block_m, block_k;
  int passes, sums;
} grid;

// A block of C, and where its thread keeps panels and, while K has further blocks, partial sums.
typedef struct {
  matrix a, b; // B transposed
  output out;
  window patches;
  range rows, cols;
  global number *packed_a, *packed_b, *sums;
} task;

// A rank-2k update's second product follows its first in the same panels.
INLINE void pack_block(factor f, const task *t, const grid *g, range lines, range steps) {
  const int depth = extent_of(steps);
  const panels to = panels_at(f, f.is_b ? t->packed_b : t->packed_a, g->passes * depth);
  NO_UNROLL
  for (int pass = 0; pass < g->passes; pass++) {
    const matrix from = f.is_b ? factor_for(pass, t->b, t->a) : factor_for(pass, t->a, t->b);
    pack_formed(f, &from, &t->patches, lines, steps, panels_from(to, 0, pass * depth));
  }
}

INLINE range steps_of_block(const task *t, const grid *g, range rows, range cols) {
  return steps_of(FACTOR_A, &t->a, rows, steps_of(FACTOR_B, &t->b, cols, make_range(0, g->k)));
}

INLINE bool has_lower_triangle(const task *t) {
  return HAS_TRIANGLE && is_lower(A_FORM == TRIANGULAR ? &t->a : &t->b);
}

// The lines arrive while the tile is multiplied.
INLINE void fetch_tile(const matrix *operand, range rows, range cols) {
  const matrix c = typed(operand, C_TYPE);
  NO_UNROLL
  for (long j = cols.first; j < cols.end; j++) {
    UNROLL
    for (int byte = 0; byte <= TILE_M * size_of_type(C_TYPE); byte += LINE_BYTES)
      fetch_ahead(dense_address(&c, rows.first, j) + byte);
  }
}

// Multiplies some of the task's rows by the packed block of B.
APART void multiply_block(const task *t, const grid *g, range rows, range steps) {
  if (extent_of(within(steps, steps_of_block(t, g, rows, t->cols))) == 0)
    return;
  pack_block(FACTOR_A, t, g, rows, steps);

  const block k = {g->passes * extent_of(steps), t->a.at.conjugate, t->b.at.conjugate,
                   has_lower_triangle(t)};
  // With one block of K, no sums outlive their tile, and all share one place.
  const int sums_step = g->k > g->block_k ? TILE_SUMS : 0;
  global number *sums =
      t->sums + (rows.first - t->rows.first) / TILE_M * (g->task_n / TILE_N) * sums_step;
  NO_UNROLL
  for (long j = t->cols.first; j < t->cols.end; j += TILE_N) {
    const range cols = {j, min(j + TILE_N, t->cols.end)};
    const range reached = within(rows, rows_reached(&t->out.c, cols));
    NO_UNROLL
    for (long i = rows.first; i < rows.end; i += TILE_M, sums += sums_step) {
      const range tile = {i, min(i + TILE_M, rows.end)};
      const range wanted = {max(reached.first - i, 0L), min(reached.end, tile.end) - i};
      const range own = steps_of_block(t, g, tile, cols);
      if (wanted.first >= wanted.end || own.first >= steps.end || own.end <= steps.first)
        continue;
      if (own.end <= steps.end)
        fetch_tile(&t->out.c, tile, cols);
      multiply_tile(&k, t->packed_a + (i - rows.first) * k.depth,
                    t->packed_b + (j - t->cols.first) * k.depth, wanted,
                    (A_FORM == TRIANGULAR ? i : j) - steps.first, own.first >= steps.first,
                    (global vector *)sums);
      if (own.end <= steps.end)
        write_tile(&t->out, tile, cols, sums);
    }
  }
}

// The extent of the fewest equal pieces of at most `longest`, which is a multiple of `multiple`.
INLINE long even_extent(range whole, long longest, int multiple) {
  const long pieces = max(CEIL_DIV(extent_of(whole), longest), 1L);
  return CEIL_DIV(extent_of(whole), pieces * multiple) * multiple;
}

// The piece of `whole` that follows `done` lines, from its start or from its end.
INLINE range next_piece(range whole, long done, long extent, bool backwards) {
  const long first =
      whole.first + (backwards ? (extent_of(whole) - 1) / extent * extent - done : done);
  return make_range(first, min(first + extent, whole.end));
}

INLINE void run_task(const task *t, const grid *g) {
#if LISTED
  if (is_zero(t->out.epilogue.alpha)) {
    const matrix c = dense_as_stored(&t->out.c, C_TYPE);
    const long rows = extent_of(t->rows);
    NO_UNROLL
    for (long i = 0; i < rows * extent_of(t->cols); i++)
      finish_element(&t->out.epilogue, &c, t->rows.first + i % rows, t->cols.first + i / rows,
                     ZERO);
    return;
  }
#endif
  const range all_steps = steps_of_block(t, g, t->rows, t->cols);
  const long block_m = even_extent(t->rows, g->block_m, TILE_M);
  NO_UNROLL
  for (long k_step = 0; k_step < extent_of(all_steps); k_step += g->block_k) {
    const range steps = next_piece(all_steps, k_step, g->block_k, false);
    pack_block(FACTOR_B, t, g, t->cols, steps);
    NO_UNROLL
    for (long top = 0; top < extent_of(t->rows); top += block_m)
      multiply_block(t, g, next_piece(t->rows, top, block_m, false), steps);
  }
}

// Share `index` of `count`, of some lines that are cut at multiples of `multiple`. Line i costs as
// much as `others` has from i + first to i + last.
APART range share_of(range lines, int multiple, range others, long first, long last, int index,
                     int count) {
  range share = lines;
  long total = 0;
  NO_UNROLL
  for (int turn = 0; count > 1 && turn < 2; turn++) {
    long before = 0;
    NO_UNROLL
    for (long i = lines.first; i < lines.end; i += multiple) {
      const long cost = 1 + extent_of(within(others, make_range(i + first, i + multiple + last)));
      const long middle = (2 * before + cost) * count;
      if (turn == 1 && middle < 2 * total * index)
        share.first = min(i + multiple, lines.end);
      if (turn == 1 && middle >= 2 * total * (index + 1))
        share.end = min(share.end, i);
      before += cost;
    }
    total = before;
  }
  return share;
}

INLINE range share_of_columns(const task *t, const grid *g, int index) {
  const bool by_b = B_FORM == TRIANGULAR;
  const layout *c = &t->out.c.at;
  return share_of(make_range(0, g->n), TILE_N, make_range(0, by_b ? g->k : g->m),
                  by_b ? t->b.at.first_diagonal : -c->last_diagonal,
                  by_b ? t->b.at.last_diagonal : -c->first_diagonal, index, g->across);
}

// Those of `rows` that C stores in these columns, from the start of a vector on.
APART range stored_rows(const task *t, range rows, range cols) {
  const range reached = rows_reached(&t->out.c, cols);
  return within(rows, make_range(reached.first & -PER_VECTOR, reached.end));
}

INLINE range share_of_rows(const task *t, const grid *g, range cols, int index) {
  const bool by_a = A_FORM == TRIANGULAR;
  const layout *at = by_a ? &t->a.at : &t->out.c.at;
  return share_of(stored_rows(t, make_range(0, g->m), cols), PER_VECTOR,
                  by_a ? make_range(0, g->k) : cols, at->first_diagonal, at->last_diagonal, index,
                  g->down);
}

INLINE void run_share(task *t, const grid *g, uint index) {
  const range cols = share_of_columns(t, g, index / g->down);
  const range all_rows = share_of_rows(t, g, cols, index % g->down);
  const long task_n = even_extent(cols, g->task_n, TILE_N);
  NO_UNROLL
  for (long left = 0; left < extent_of(cols); left += task_n) {
    t->cols = next_piece(cols, left, task_n, has_lower_triangle(t));
    const range rows = stored_rows(t, all_rows, t->cols);
    const long task_m = even_extent(rows, g->task_m, TILE_M);
    NO_UNROLL
    for (long top = 0; top < extent_of(rows); top += task_m) {
      t->rows = next_piece(rows, top, task_m, has_lower_triangle(t));
      run_task(t, g);
    }
  }
}

SELDOM void run_shares(uint group, const grid g, global number *scratch, number alpha, number beta,
                       OPERAND(a), OPERAND(b), OPERAND(c),
                       const window patches EPILOGUE_PARAMETERS ITEMS_PARAMETER) {
  task t;
  t.patches = patches;
  t.packed_a = scratch + g.scratch_offset + group * g.scratch_stride;
  t.sums = t.packed_a + g.block_m * g.block_k * g.passes;
  t.packed_b = t.sums + g.sums;

  const long end = (group + 1) * g.shares / g.groups;
  NO_UNROLL
  for (long index = group * g.shares / g.groups; index < end; index++) {
    const long batch = index / (g.down * g.across);
    const item own = ITEM_OF(batch);
    t.a = moved(open_matrix(a_data, A_TYPE, a_layout, batch), own.a_offset);
    t.b = moved(open_matrix(b_data, B_TYPE, b_layout, batch), own.b_offset);
    t.out.c = moved(open_matrix(c_data, C_TYPE, c_layout, batch), own.c_offset);
    t.out.epilogue = open_item_epilogue(own, batch EPILOGUE_ARGUMENTS);
    grid own_grid = g;
    own_grid.n = COLUMNS_OF(own, g.n);
    run_share(&t, &own_grid, index % (g.down * g.across));
  }
}

KERNEL cpu_gemm_packed(const grid g, global number *scratch, number alpha, number beta, OPERAND(a),
                       OPERAND(b), OPERAND(c),
                       const window patches EPILOGUE_PARAMETERS ITEMS_PARAMETER, SEATS) {
  if (is_spare_group())
    return;
  run_shares(seated_group(seats), g, scratch, alpha, beta, a_data, a_layout, b_data, b_layout,
             c_data, c_layout, patches EPILOGUE_ARGUMENTS ITEMS_ARGUMENT);
}
