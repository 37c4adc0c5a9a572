// How solve_tiled.cl solves a panel on the diagonal: one thread takes each column.
#pragma once
#include "portable/parts/solve_diagonal.cl"

#define X_ROOM (PANEL * X_PITCH)
#define SUBTRACTS_ITSELF false

// The threads that hold the panel's rows, from `row` on, give them up to be solved.
INLINE void hand_over(int row, number share[WORK_M][WORK_N], local number *x_tile) {
  if (first_row() < row || first_row() >= row + PANEL)
    return;
  UNROLL
  for (int i = 0; i < WORK_M; i++) {
    UNROLL
    for (int j = 0; j < WORK_N; j += RUN_N)
      store_local_run(RUN_N, x_tile + (first_row() - row + i) * X_PITCH + first_col() + j,
                      &share[i][j]);
  }
}

// `triangle` is the panel from row `row` of the tile on, where the diagonal enters it.
INLINE void solve_in_registers(const local number *triangle, const local diagonal *d, int row,
                               local number *column) {
  number x[PANEL];
  UNROLL
  for (int i = 0; i < PANEL; i++)
    x[i] = column[i * X_PITCH];
  UNROLL
  for (int j = 0; j < PANEL; j++) {
    if (!UNIT)
      x[j] = quotient(x[j], d->elements[row + j], d->reciprocals[row + j]);
    UNROLL
    for (int start = 0; start < PANEL; start += WIDEST_RUN) {
      number factors[WIDEST_RUN];
      load_local_run(WIDEST_RUN, triangle + j * A_PITCH + start, factors);
      UNROLL
      for (int i = 0; i < WIDEST_RUN; i++)
        if (start + i > j)
          x[start + i] = multiply_add(-factors[i], x[j], x[start + i]);
    }
  }
  UNROLL
  for (int i = 0; i < PANEL; i++)
    column[i * X_PITCH] = x[i];
}

INLINE void solve_column(const task *t, const local number *triangle, const local diagonal *d,
                         int row, local number *column) {
  bool is_ordinary = has_off_diagonals(t);
  UNROLL
  for (int j = 0; j < PANEL; j++)
    is_ordinary &= UNIT || !is_zero(d->reciprocals[row + j]);
  if (is_ordinary) {
    solve_in_registers(triangle, d, row, column);
    return;
  }
  NO_UNROLL
  for (int i = 0; i < PANEL && !UNIT; i++) {
    number x = column[i * X_PITCH];
    NO_UNROLL
    for (int j = 0; j < i && has_off_diagonals(t); j++)
      x = multiply_add(-triangle[j * A_PITCH + i], column[j * X_PITCH], x);
    column[i * X_PITCH] = divide(x, d->elements[row + i]);
  }
}

// Leaves the panel's unknowns in x_tile, if it meets the diagonal, at row `row` of the tile. In any
// case it has a barrier after the panel's stores.
INLINE void solve_panel(const task *t, int row, number share[WORK_M][WORK_N],
                        const local number *a_tile, local number *x_tile, const local diagonal *d) {
  hand_over(row, share, x_tile);
  BARRIER(CLK_LOCAL_MEM_FENCE);
  if (row >= 0 && thread_index() < t->cols)
    solve_column(t, a_tile + row, d, row, x_tile + thread_index());
  BARRIER(CLK_LOCAL_MEM_FENCE);
}
