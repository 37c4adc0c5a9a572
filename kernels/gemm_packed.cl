// C = alpha A B + beta C for CPUs, after Goto: a work-group is one thread, which packs panels of A
// and B into its own scratch memory, and multiplies them a register tile at a time.
//
// A panel has `width` lines (rows of A, or columns of B). For each step of K it holds their real
// parts side by side, then their imaginary parts.
#define UNALIGNED_RUNS 1
#include "common/forms.cl"

#define TILE_M (VECTOR * TILE_VECTORS)
#define TILE_REALS (TILE_M * TILE_N * PARTS)

typedef JOIN(real, VECTOR) vector;

INLINE void put_packed(global real *panel, int width, int line, int step, number value) {
  panel[step * PARTS * width + line] = real_part(value);
  if (IS_COMPLEX)
    panel[(step * PARTS + 1) * width + line] = imag_part(value);
}

// Whole panels whose lines lie side by side, read in the order of their addresses.
INLINE void pack_across(const matrix *from, memory corner, int width, int panels, int depth,
                        global real *restrict packed) {
  const int size = size_of_type(from->type);
  const int run = MIN(width & -width, 16 / PARTS);
  for (int step = 0; step < depth; step++) {
    for (int panel = 0; panel < panels; panel++) {
      memory source = corner + (step * from->at.col_stride + panel * width) * size;
      number values[TILE_M > TILE_N ? TILE_M : TILE_N];
      UNROLL
      for (int line = 0; line < width; line += run)
        read_run_at(from, run, source + line * size, &values[line]);
      UNROLL
      for (int line = 0; line < width; line++)
        put_packed(packed + panel * width * depth * PARTS, width, line, step, values[line]);
    }
  }
}

// A whole panel whose steps lie side by side: blocks of four steps are turned in registers.
INLINE int pack_along(const matrix *from, memory corner, int width, int depth,
                      global real *restrict panel) {
  const int size = size_of_type(from->type);
  const int lines = MIN(width & -width, 4);
  for (int step = 0; step + 4 <= depth; step += 4) {
    for (int line = 0; line < width; line += lines) {
      number values[4][4];
      UNROLL
      for (int i = 0; i < lines; i++)
        read_run_at(from, 4, corner + ((line + i) * from->at.row_stride + step) * size, values[i]);
      UNROLL
      for (int s = 0; s < 4; s++) {
        UNROLL
        for (int i = 0; i < lines; i++)
          put_packed(panel, width, line + i, step + s, values[i][s]);
      }
    }
  }
  return depth / 4 * 4;
}

// Packs `lines` x `depth` from (first_line, first_step), and fills the last panel with zeros.
INLINE void pack(const matrix *from, int form, const window *w, int width, long first_line,
                 int lines, long first_step, int depth, global real *packed) {
  const bool plain =
      form == GENERAL ||
      (form == TRIANGULAR && is_plain_block(from, first_line, first_step, lines, depth));
  int line = 0;
  if (plain && from->at.row_stride == 1) {
    pack_across(from, dense_address(from, first_line, first_step), width, lines / width, depth,
                packed);
    line = lines / width * width;
  }
  for (; line < lines; line += width) {
    global real *panel = packed + line * depth * PARTS;
    const int count = min(width, lines - line);
    int step = 0;
    if (plain && from->at.col_stride == 1 && count == width)
      step =
          pack_along(from, dense_address(from, first_line + line, first_step), width, depth, panel);
    for (; step < depth; step++) {
      UNROLL
      for (int i = 0; i < width; i++)
        put_packed(panel, width, i, step, ZERO);
      NO_UNROLL
      for (int i = 0; i < count; i++)
        put_packed(panel, width, i, step,
                   formed_element(from, form, w, first_line + line + i, first_step + step));
    }
  }
}

typedef struct {
  vector sums[TILE_N][PARTS][TILE_VECTORS];
} register_tile;

// One step of K. If `masked`, only rows from `low` to `high` take part.
INLINE void multiply_step(const global vector *a, const global real *b, bool masked, int low,
                          int high, register_tile *tile) {
  const lanes indices = {.as_16 = (real16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)};
  UNROLL
  for (int j = 0; j < TILE_N; j++) {
    UNROLL
    for (int v = 0; v < TILE_VECTORS; v++) {
      vector next[PARTS];
      next[0] = a[v] * b[j] + tile->sums[j][0][v];
#if IS_COMPLEX
      next[1] = a[TILE_VECTORS + v] * b[j] + tile->sums[j][1][v];
      next[0] -= a[TILE_VECTORS + v] * b[TILE_N + j];
      next[1] += a[v] * b[TILE_N + j];
#endif
      const vector rows = indices.JOIN(as_, VECTOR) + (real)(v * VECTOR);
      UNROLL
      for (int part = 0; part < PARTS; part++) {
        if (masked)
          next[part] =
              rows >= (real)low && rows <= (real)high ? next[part] : tile->sums[j][part][v];
        tile->sums[j][part][v] = next[part];
      }
    }
  }
}

// Adds the product of two panels to `sums`, or sets them if `first`. A triangular A meets its
// diagonal at step `diagonal`; its zeros are skipped, so that an infinity in B does not spread.
INLINE void multiply_panels(const global vector *a, const global real *b, int depth, bool lower,
                            long diagonal, bool first, global vector *sums) {
  register_tile tile;
  vector *flat = &tile.sums[0][0][0];
  UNROLL
  for (int i = 0; i < TILE_REALS / VECTOR; i++)
    flat[i] = 0;
  int begin = 0;
  int end = depth;
  if (A_FORM == TRIANGULAR) {
    const int square_begin = clamp(diagonal, 0L, (long)depth);
    const int square_end = clamp(diagonal + TILE_M, 0L, (long)depth);
    for (int step = square_begin; step < square_end; step++)
      multiply_step(a + step * PARTS * TILE_VECTORS, b + step * PARTS * TILE_N, true,
                    lower ? step - diagonal : 0, lower ? TILE_M : step - diagonal, &tile);
    begin = lower ? 0 : square_end;
    end = lower ? square_begin : depth;
  }
  UNROLL_BY_4
  for (long step = begin; step < end; step++)
    multiply_step(a + step * PARTS * TILE_VECTORS, b + step * PARTS * TILE_N, false, 0, 0, &tile);
  if (!first) {
    UNROLL
    for (int i = 0; i < TILE_REALS / VECTOR; i++)
      flat[i] += sums[i];
  }
  UNROLL
  for (int i = 0; i < TILE_REALS / VECTOR; i++)
    sums[i] = flat[i];
}

INLINE void write_tile(const matrix *c, long row, long col, int rows, int cols, number alpha,
                       number beta, const global real *sums) {
  const bool plain = c->at.row_stride == 1 && is_plain_block(c, row, col, rows, cols);
  const int run = MIN(VECTOR, 16 / PARTS);
  NO_UNROLL
  for (int j = 0; j < cols; j++, sums += PARTS * TILE_M) {
    int i = 0;
    for (; plain && i + run <= rows; i += run) {
      memory to = dense_address(c, row + i, col + j);
      number values[VECTOR], old[VECTOR];
      UNROLL
      for (int r = 0; r < run; r++)
        values[r] = scale(alpha, make_number(sums[i + r], sums[(PARTS - 1) * TILE_M + i + r]));
      if (!is_zero(beta)) {
        load_run(C_TYPE, run, to, old);
        UNROLL
        for (int r = 0; r < run; r++)
          values[r] += scale(beta, old[r]);
      }
      store_run(C_TYPE, run, to, values);
    }
    NO_UNROLL
    for (; i < rows; i++)
      if (is_stored(c, row + i, col + j))
        update_element(c, row + i, col + j,
                       scale(alpha, make_number(sums[i], sums[(PARTS - 1) * TILE_M + i])), beta);
  }
}

// How the work is cut: packed_grid, in src/plan/solvers/gemm_packed.c.
typedef struct {
  long m, n, k, tasks, groups;
  long scratch_offset, scratch_stride; // in reals
  int task_m, task_n, block_m, block_k;
} grid;

// A block of C, and where its thread keeps panels and, while K has further blocks, partial sums.
typedef struct {
  matrix a, b, c; // B transposed
  window patches;
  number alpha, beta;
  long row, col;
  int rows, cols;
  global real *packed_a, *packed_b, *sums;
} task;

// The steps of K where some of these rows of A are not zero.
INLINE long2 steps_of(const matrix *a, long row, int rows, long k) {
  if (A_FORM != TRIANGULAR)
    return (long2)(0, k);
  return is_lower(a) ? (long2)(0, row + rows) : (long2)(row, k);
}

// Multiplies the task's rows from `top` on by the packed block of B.
INLINE void multiply_block(const task *t, const grid *g, int top, long step, int depth) {
  const long row = t->row + top;
  const int rows = min(g->block_m, t->rows - top);
  const long2 steps = steps_of(&t->a, row, rows, g->k);
  if (step + depth <= steps.x || step >= steps.y ||
      is_empty_block(&t->c, row, t->col, rows, t->cols))
    return;
  pack(&t->a, A_FORM, &t->patches, TILE_M, row, rows, step, depth, t->packed_a);

  global real *sums = t->sums + (g->k > g->block_k ? top * g->task_n * PARTS : 0);
  for (int j = 0; j < t->cols; j += TILE_N) {
    for (int i = 0; i<rows; i += TILE_M, sums += g->k> g->block_k ? TILE_REALS : 0) {
      if (is_empty_block(&t->c, row + i, t->col + j, TILE_M, TILE_N))
        continue;
      multiply_panels((global vector *)(t->packed_a + i * depth * PARTS),
                      t->packed_b + j * depth * PARTS, depth, is_lower(&t->a), row + i - step,
                      step <= steps.x, (global vector *)sums);
      if (step + depth >= steps.y)
        write_tile(&t->c, row + i, t->col + j, min(TILE_M, rows - i), min(TILE_N, t->cols - j),
                   t->alpha, t->beta, sums);
    }
  }
}

INLINE void run_task(const task *t, const grid *g) {
  if (is_empty_block(&t->c, t->row, t->col, t->rows, t->cols))
    return;
  if (LISTED && is_zero(t->alpha)) {
    for (int j = 0; j < t->cols; j++)
      for (int i = 0; i < t->rows; i++)
        update_element(&t->c, t->row + i, t->col + j, ZERO, t->beta);
    return;
  }
  const long2 steps = steps_of(&t->a, t->row, t->rows, g->k);
  for (long step = steps.x; step < steps.y; step += g->block_k) {
    const int depth = min(steps.y - step, (long)g->block_k);
    pack(&t->b, GENERAL, &t->patches, TILE_N, t->col, t->cols, step, depth, t->packed_b);
    for (int top = 0; top < t->rows; top += g->block_m)
      multiply_block(t, g, top, step, depth);
  }
}

KERNEL gemm_packed(const grid g, global real *scratch, number alpha, number beta, OPERAND(a),
                   OPERAND(b), OPERAND(c), const window patches ITEMS_PARAMETER) {
  task t;
  t.patches = patches;
  t.packed_a = scratch + g.scratch_offset + group_index() * g.scratch_stride;
  t.sums = t.packed_a + g.block_m * g.block_k * PARTS;
  t.packed_b = t.sums + (g.k > g.block_k ? g.task_m * g.task_n * PARTS : TILE_REALS);

  const long tasks_m = CEIL_DIV(g.m, g.task_m);
  const long tasks_n = CEIL_DIV(g.n, g.task_n);
  const long end = (group_index() + 1) * g.tasks / g.groups;
  for (long index = group_index() * g.tasks / g.groups; index < end; index++) {
    const long batch = index / (tasks_m * tasks_n);
    const item own = ITEM_OF(batch);
    t.a = moved(open_matrix(a_data, A_TYPE, a_layout, batch), own.a_offset);
    t.b = moved(open_matrix(b_data, B_TYPE, b_layout, batch), own.b_offset);
    t.c = moved(open_matrix(c_data, C_TYPE, c_layout, batch), own.c_offset);
    t.alpha = own.alpha;
    t.beta = own.beta;
    t.row = index % tasks_m * g.task_m;
    t.col = index / tasks_m % tasks_n * g.task_n;
    t.rows = min(g.m - t.row, (long)g.task_m);
    t.cols = min(g.n - t.col, (long)g.task_n);
    run_task(&t, &g);
  }
}
