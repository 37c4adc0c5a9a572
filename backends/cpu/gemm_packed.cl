// GEMM for CPUs, after Goto: a work-group is one thread, which packs panels of A and B into its own
// scratch memory, and multiplies them a register tile at a time.
//
// Complex numbers stay interleaved. A's vectors are multiplied by the real and by the imaginary
// parts of B apart, as in a real product, and the two sums are joined, and conjugated, at the end.
#include "cpu/parts/tile_writer.cl"

#include "common/long_sums.cl"
#include "cpu/parts/panels.cl"

// With LONG_SUMS, a tile's partial sums are followed by what they could not take.
#define SUMS_EACH (LONG_SUMS ? 2 : 1)

// A block of C, and where its thread keeps panels and, while K has further blocks, partial sums.
typedef struct {
  matrix a, b; // B transposed
  output out;
  window patches;
  long row, col;
  int rows, cols;
  global number *packed_a, *packed_b, *sums;
} task;

typedef vector register_tile[TILE_N][TILE_VECTORS][PARTS];

// One step of K. If `masked`, only the rows from `low` to `high` take part.
INLINE void multiply_step(const global number *a, const global number *b, bool masked, real low,
                          real high, register_tile tile) {
  UNROLL
  for (int j = 0; j < TILE_N * PARTS; j++) {
    UNROLL
    for (int v = 0; v < TILE_VECTORS; v++) {
      vector *sum = &tile[j / PARTS][v][j % PARTS];
      const vector next = ((const global vector *)a)[v] * ((const global real *)b)[j] + *sum;
      const vector row = lane_numbers() + (real)(v * PER_VECTOR);
      *sum = !masked ? next : (row >= low) & (row <= high) ? next : *sum;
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

// Adds the product of two panels to `sums`, or sets them if `first`. A triangular A meets its
// diagonal at step `diagonal`; its zeros are skipped, so that an infinity in B does not spread.
APART void multiply_panels(const task *t, const global number *a, const global number *b,
                           long depth, long diagonal, bool first, global vector *sums) {
  register_tile tile = {{{0}}};
  long begin = 0;
  long end = depth;
  if (A_FORM == TRIANGULAR) {
    const bool lower = is_lower(&t->a);
    const long square_begin = clamp(diagonal, 0L, depth);
    const long square_end = clamp(diagonal + TILE_M, 0L, depth);
    NO_UNROLL
    for (long k_step = square_begin; k_step < square_end; k_step++)
      multiply_step(a + k_step * TILE_M, b + k_step * TILE_N, true, lower ? k_step - diagonal : 0,
                    lower ? TILE_M : k_step - diagonal, tile);
    begin = lower ? 0 : square_end;
    end = lower ? square_begin : depth;
  }
  UNROLL_BY_4
  for (long k_step = begin; k_step < end; k_step++)
    multiply_step(a + k_step * TILE_M, b + k_step * TILE_N, false, 0, 0, tile);

  UNROLL
  for (int i = 0; i < TILE_N * TILE_VECTORS; i++) {
    const vector sum =
        join_parts(tile[i / TILE_VECTORS][i % TILE_VECTORS], t->a.at.conjugate, t->b.at.conjugate);
    add_block(sums + i, first, sum);
  }
}

// How the work is cut: packed_grid, in backends/cpu/gemm_packed.c.
typedef struct {
  long m, n, k, tasks, groups;
  long scratch_offset, scratch_stride;
  int task_m, task_n, block_m, block_k;
} grid;

APART void pack_a(const task *t, long row, int rows, long k_step, int depth) {
  const matrix a = dense_as_stored(&t->a, A_TYPE);
  pack(&a, A_FORM, &t->patches, TILE_M, row, rows, k_step, depth, t->packed_a);
}

APART void pack_b(const task *t, long k_step, int depth) {
  const matrix b = dense_as_stored(&t->b, B_TYPE);
  pack(&b, GENERAL, &t->patches, TILE_N, t->col, t->cols, k_step, depth, t->packed_b);
}

// The steps of K where some of these rows of A are not zero.
INLINE long2 steps_of(const matrix *a, long row, int rows, long k) {
  if (A_FORM != TRIANGULAR)
    return (long2)(0, k);
  return is_lower(a) ? (long2)(0, row + rows) : (long2)(row, k);
}

// Multiplies the task's rows from `top` on by the packed block of B.
INLINE void multiply_block(const task *t, const grid *g, int top, long k_step, int depth) {
  const long row = t->row + top;
  const int rows = min(g->block_m, t->rows - top);
  const long2 steps = steps_of(&t->a, row, rows, g->k);
  if (k_step + depth <= steps.x || k_step >= steps.y ||
      is_empty_block(&t->out.c, row, t->col, rows, t->cols))
    return;
  pack_a(t, row, rows, k_step, depth);

  // With one block of K, no sums outlive their tile, and all share one place.
  const bool one_block = g->k <= g->block_k;
  const int sums_step = one_block ? 0 : SUMS_EACH * TILE_M * TILE_N;
  global number *sums = t->sums + (one_block ? 0 : SUMS_EACH * top * g->task_n);
  NO_UNROLL
  for (int j = 0; j < t->cols; j += TILE_N) {
    NO_UNROLL
    for (int i = 0; i < rows; i += TILE_M, sums += sums_step) {
      if (is_empty_block(&t->out.c, row + i, t->col + j, TILE_M, TILE_N))
        continue;
      multiply_panels(t, t->packed_a + i * depth, t->packed_b + j * depth, depth, row + i - k_step,
                      k_step <= steps.x, (global vector *)sums);
      if (k_step + depth >= steps.y)
        write_tile(&t->out, row + i, t->col + j, min(TILE_M, rows - i), min(TILE_N, t->cols - j),
                   sums);
    }
  }
}

INLINE void run_task(const task *t, const grid *g) {
  if (is_empty_block(&t->out.c, t->row, t->col, t->rows, t->cols))
    return;
  if (LISTED && is_zero(t->out.epilogue.alpha)) {
    const matrix c = dense_as_stored(&t->out.c, C_TYPE);
    NO_UNROLL
    for (int i = 0; i < t->rows * t->cols; i++)
      finish_element(&t->out.epilogue, &c, t->row + i % t->rows, t->col + i / t->rows, ZERO);
    return;
  }
  const long2 steps = steps_of(&t->a, t->row, t->rows, g->k);
  NO_UNROLL
  for (long k_step = steps.x; k_step < steps.y; k_step += g->block_k) {
    const int depth = min(steps.y - k_step, (long)g->block_k);
    pack_b(t, k_step, depth);
    NO_UNROLL
    for (int top = 0; top < t->rows; top += g->block_m)
      multiply_block(t, g, top, k_step, depth);
  }
}

APART void run_tasks(uint group, const grid g, global number *scratch, number alpha, number beta,
                     OPERAND(a), OPERAND(b), OPERAND(c),
                     const window patches EPILOGUE_PARAMETERS ITEMS_PARAMETER) {
  task t;
  t.patches = patches;
  t.packed_a = scratch + g.scratch_offset + group * g.scratch_stride;
  t.sums = t.packed_a + g.block_m * g.block_k;
  t.packed_b = t.sums + (g.k > g.block_k ? SUMS_EACH * g.task_m * g.task_n : TILE_M * TILE_N);

  const long tasks_m = CEIL_DIV(g.m, g.task_m);
  const long tasks_n = CEIL_DIV(g.n, g.task_n);
  const long end = (group + 1) * g.tasks / g.groups;
  NO_UNROLL
  for (long index = group * g.tasks / g.groups; index < end; index++) {
    const long batch = index / (tasks_m * tasks_n);
    const item own = ITEM_OF(batch);
    t.a = moved(open_matrix(a_data, A_TYPE, a_layout, batch), own.a_offset);
    t.b = moved(open_matrix(b_data, B_TYPE, b_layout, batch), own.b_offset);
    t.out.c = moved(open_matrix(c_data, C_TYPE, c_layout, batch), own.c_offset);
    t.out.epilogue = open_epilogue(own.alpha, own.beta, batch EPILOGUE_ARGUMENTS);
    t.row = index % tasks_m * g.task_m;
    t.col = index / tasks_m % tasks_n * g.task_n;
    t.rows = min(g.m - t.row, (long)g.task_m);
    t.cols = min(g.n - t.col, (long)g.task_n);
    run_task(&t, &g);
  }
}

KERNEL cpu_gemm_packed(const grid g, global number *scratch, number alpha, number beta, OPERAND(a),
                       OPERAND(b), OPERAND(c),
                       const window patches EPILOGUE_PARAMETERS ITEMS_PARAMETER) {
  if (is_spare_group())
    return;
  run_tasks(group_index(), g, scratch, alpha, beta, a_data, a_layout, b_data, b_layout, c_data,
            c_layout, patches EPILOGUE_ARGUMENTS ITEMS_ARGUMENT);
}
