// B = inverse(A) B, for a lower triangular A, by forward substitution: no block is ever inverted,
// so the solve is backward stable.
//
// A work-group keeps a ROWS x COLUMNS tile of B in registers, and crosses its rows of A, PANEL
// columns at a time, taking their products from the tile. Left of the diagonal the unknowns come
// from the tiles above. On it, they are solved for.
//
// The tiles above are solved by the same work-group, or by an earlier launch, or if CHAINED by
// groups of this launch, which hand their results on through a mailbox.
#include "portable/parts/solve_diagonal.cl"

#if COLUMNS == 1 && WORK_M == 1
#include "portable/parts/solve_vector.cl"
#else
#include "portable/parts/solve_columns.cl"
#endif

INLINE void move_share(const task *t, bool to_memory, number share[WORK_M][WORK_N]) {
  memory start = dense_address(&t->b, t->top + first_row(), t->left + first_col());
  UNROLL
  for (int i = 0; i < WORK_M; i++) {
    UNROLL
    for (int j = 0; j < WORK_N; j++) {
      memory at = step_from(start, &t->b, (int2)(i, j));
      const bool inside = first_row() + i < t->rows && first_col() + j < t->cols;
      if (!to_memory)
        share[i][j] = inside ? load(C_TYPE, at) : ZERO;
      else if (inside)
        store(C_TYPE, at, share[i][j]);
    }
  }
}

INLINE void subtract_products(const local number *a_tile, const local number *x_tile,
                              number share[WORK_M][WORK_N]) {
#ifdef UNROLLS_PANELS
  UNROLL
#else
  UNROLL_BY_4 // with more, AMD's compiler loads a whole panel ahead, and doubles the registers
#endif
  for (int k_step = 0; k_step < PANEL; k_step++) {
    number a[WORK_M], x[WORK_N];
    UNROLL
    for (int i = 0; i < WORK_M; i += RUN_M)
      load_local_run(RUN_M, a_tile + k_step * A_PITCH + first_row() + i, &a[i]);
    UNROLL
    for (int j = 0; j < WORK_N; j += RUN_N)
      load_local_run(RUN_N, x_tile + k_step * X_PITCH + first_col() + j, &x[j]);
    UNROLL
    for (int i = 0; i < WORK_M; i++) {
      UNROLL
      for (int j = 0; j < WORK_N; j++)
        share[i][j] = multiply_add(-a[i], x[j], share[i][j]);
    }
  }
}

// Takes from the tile the products with A's columns up to `end`, and solves the rows that they
// reach.
INLINE void cross_panels(const task *t, long end, number share[WORK_M][WORK_N],
                         local number *a_tile, local number *x_tile, const local diagonal *d) {
  number a_held[A_LOADS], x_held[X_LOADS];
  cursor c = panel_at(t, max(0L, t->top + t->a.at.first_diagonal) / PANEL * PANEL);
  fetch_a(t, c, a_held);
  fetch_unknowns(t, c, x_held);
  NO_UNROLL
  for (; c.first < end; c = next_panel(t, c)) {
    const int row = max(c.first - t->top, (long)-PANEL);
    const bool has_next = c.first + PANEL < end;
    store_a(t, a_held, a_tile);
    if (has_next)
      fetch_a(t, next_panel(t, c), a_held);
    store_unknowns(t, c, x_held, x_tile);
    if (has_next)
      fetch_unknowns(t, next_panel(t, c), x_held);
    solve_panel(t, row, share, a_tile, x_tile, d);
    if (row >= 0 && moves_x())
      store_solved(t, c, x_tile);
    if ((row < 0 || !SUBTRACTS_ITSELF) && first_row() >= row + PANEL && first_row() < t->rows &&
        has_off_diagonals(t))
      subtract_products(a_tile, x_tile, share);
    BARRIER(CLK_LOCAL_MEM_FENCE);
  }
}

// The rows before `given` are solved already, and those before `wanted` are to be. The others only
// lose their products with the given ones. A work-group takes `height` rows of one of the `strips`
// of columns that the batch has. It has several threads, so none is a spare one.
KERNEL solve_tiled(long m, long n, long given, long wanted, long height, uint strips, OPERAND(a),
                   OPERAND(b)
#if CHAINED
                       ,
                   memory scratch, long mailbox_offset, global uint *counter
#endif
) {
  local number a_tile[PANEL * A_PITCH] __attribute__((aligned(16)));
  local number x_tile[X_ROOM] __attribute__((aligned(16)));
  local diagonal d __attribute__((aligned(16)));
  task t;
#if CHAINED
  // Tiles go to groups in the order that they start, so a group waits only for running ones.
  local uint ticket;
  if (thread_index() == 0)
    ticket = take_ticket(counter, CEIL_DIV(m, ROWS) * strips);
  BARRIER(CLK_LOCAL_MEM_FENCE);
  const uint group = ticket;
  t.mailbox = (global number *)scratch + mailbox_offset +
              group % strips * CEIL_DIV(m, PANEL) * PANEL * COLUMNS + thread_index();
#else
  const uint group = group_index();
#endif
  const uint strips_each = CEIL_DIV(n, COLUMNS);
  t.a = open_matrix(a_data, A_TYPE, a_layout, group % strips / strips_each);
  t.b = open_matrix(b_data, C_TYPE, b_layout, group % strips / strips_each);
  t.left = (long)(group % strips_each) * COLUMNS;
  t.cols = min(n - t.left, (long)COLUMNS);

  const long begin = given + group / strips * height;
  NO_UNROLL
  for (t.top = begin; t.top < min(m, begin + height); t.top += ROWS) {
    number share[WORK_M][WORK_N];
    t.rows = min(m - t.top, (long)ROWS);
    move_share(&t, false, share);
    load_diagonal(&t, &d);
    BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    cross_panels(&t, t.top < wanted ? t.top + t.rows : given, share, a_tile, x_tile, &d);
    if (!CHAINED && t.top >= wanted)
      move_share(&t, true, share);
  }
}
