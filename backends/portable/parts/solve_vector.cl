// How a panel on the diagonal is solved if there is one column, and a thread for each row. Each of
// those threads solves for the next few unknowns by itself, and takes their products from its row.
// So they pass from thread to thread only once, and not there and back.
#pragma once
#include "portable/parts/solve_diagonal.cl"

#define FEW MIN(PANEL, sizeof(number) > 4 ? 4 : 8)
#define X_ROOM (2 * PANEL) // the unknowns, and then their right-hand sides
#define SUBTRACTS_ITSELF true

// All that a thread needs of A for those unknowns. It is read before the barrier that brings their
// right-hand sides, so that no step of the substitution waits for a load.
typedef struct {
  number triangle[FEW][FEW], own_row[FEW], divisors[FEW], reciprocals[FEW];
} factors;

INLINE void read_few(const local number *from, number *few) {
  UNROLL
  for (int i = 0; i < FEW; i += WIDEST_RUN)
    load_local_run(WIDEST_RUN, from + i, &few[i]);
}

// `columns` is the panel from the first of the few on, and `row` that one's row in the tile.
INLINE void read_factors(const local number *columns, const local diagonal *d, int row,
                         factors *f) {
  UNROLL
  for (int j = 0; j < FEW; j++) {
    read_few(columns + j * A_PITCH + row, f->triangle[j]);
    f->own_row[j] = columns[j * A_PITCH + thread_index() % ROWS];
  }
  if (!UNIT) {
    read_few(d->elements + row, f->divisors);
    read_few(d->reciprocals + row, f->reciprocals);
  }
}

INLINE bool are_ordinary(const task *t, const factors *f) {
  bool ordinary = has_off_diagonals(t);
  UNROLL
  for (int j = 0; j < FEW; j++)
    ordinary &= UNIT || !is_zero(f->reciprocals[j]);
  return ordinary;
}

INLINE void substitute(const factors *f, number x[FEW], number *own) {
  UNROLL
  for (int j = 0; j < FEW; j++) {
    if (!UNIT)
      x[j] = quotient(x[j], f->divisors[j], f->reciprocals[j]);
    UNROLL
    for (int i = j + 1; i < FEW; i++)
      x[i] = multiply_add(-f->triangle[j][i], x[j], x[i]);
    *own = multiply_add(-f->own_row[j], x[j], *own);
  }
}

// The same with true divisions. The unknowns move up by one in each turn, so that no index varies.
INLINE void substitute_slowly(const task *t, const local number *columns, const local diagonal *d,
                              int row, number x[FEW], number *own) {
  NO_UNROLL
  for (int j = 0; j < FEW && !UNIT; j++, columns += A_PITCH) {
    const number solved = divide(x[0], d->elements[row + j]);
    const number passed = has_off_diagonals(t) ? -solved : ZERO;
    *own = multiply_add(columns[thread_index() % ROWS], passed, *own);
    UNROLL
    for (int i = 1; i < FEW; i++)
      x[i - 1] = j + i < FEW ? multiply_add(columns[row + j + i], passed, x[i]) : x[i];
    x[FEW - 1] = solved;
  }
}

// As in solve_columns.cl. What a thread holds of a row that is solved has no meaning.
INLINE void solve_panel(const task *t, int row, number share[1][1], const local number *a_tile,
                        local number *x_tile, const local diagonal *d) {
  const uint place = thread_index() - row;
  // A branch delays the threads with rows, and pays only if it keeps many others out of their way.
  const bool has_row = GROUP_SIZE <= 2 * ROWS || thread_index() < ROWS;
  local number *sides = x_tile + PANEL;
  BARRIER(CLK_LOCAL_MEM_FENCE);
  NO_UNROLL
  for (int first = row >= 0 ? 0 : PANEL; first < PANEL; first += FEW) {
    if (place - first < FEW)
      sides[place] = share[0][0];
    factors f;
    bool ordinary = false;
    if (has_row) {
      read_factors(a_tile + first * A_PITCH, d, row + first, &f);
      ordinary = are_ordinary(t, &f);
    }
    BARRIER(CLK_LOCAL_MEM_FENCE);
    if (!has_row)
      continue;
    number x[FEW];
    read_few(sides + first, x);
    if (ordinary)
      substitute(&f, x, &share[0][0]);
    else
      substitute_slowly(t, a_tile + first * A_PITCH, d, row + first, x, &share[0][0]);
    if (thread_index() == 0) {
      UNROLL
      for (int j = 0; j < FEW; j += WIDEST_RUN)
        store_local_run(WIDEST_RUN, x_tile + first + j, &x[j]);
    }
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);
}
