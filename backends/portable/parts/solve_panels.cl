// How a solve brings panels of A, and the unknowns that they multiply, to local memory.
#pragma once
#include "common/matrix.cl"
#include "portable/parts/local_runs.cl"
#if CHAINED
#include "common/cooperation.cl"
#endif

#define WIDEST_RUN (16 / (int)sizeof(number))
#define RUN_M MIN(WORK_M, WIDEST_RUN)
#define RUN_N MIN(WORK_N, WIDEST_RUN)
#define THREADS_N (COLUMNS / WORK_N)
#define A_PITCH (ROWS + WIDEST_RUN)
#define X_PITCH (COLUMNS + (COLUMNS > 1 ? RUN_N : 0))
#define A_LOADS (ROWS * PANEL / GROUP_SIZE)
#define X_LOADS CEIL_DIV(PANEL *COLUMNS, GROUP_SIZE)

typedef struct {
  matrix a, b;
  long top, left;
  int rows, cols;
  global number *mailbox; // this thread's place in the first panel of these columns
} task;

// A panel: its first column, and the addresses of this thread's first elements of A and of B.
typedef struct {
  long first;
  memory a, x;
} cursor;

// The row and column of the `index`th element of a panel. Neighbours have neighbouring addresses,
// 16 at most along a row, which limits the conflicts in local memory. Every size is a power of two,
// so the place of a thread's element is that of its first one plus that of the first thread's.
INLINE int2 place_of(uint index, uint rows, uint cols, bool by_rows) {
  const uint width = by_rows ? MIN(cols, 16) : 1;
  return (int2)(index / width % rows, index % width + index / (width * rows) * width);
}

INLINE int2 a_place(uint index) {
  return place_of(index, ROWS, PANEL, A_BY_ROWS);
}

INLINE int2 x_place(uint index) {
  return place_of(index, PANEL, COLUMNS, B_BY_ROWS);
}

INLINE bool moves_x(void) {
  return thread_index() < PANEL * COLUMNS;
}

// The host sees to it that 32 bits can count the elements between the corners of a tile.
INLINE memory step_from(memory start, const matrix *a, int2 move) {
  const int skipped = move.x * (uint)a->at.row_stride + move.y * (uint)a->at.col_stride;
  return start + (long)skipped * size_of_type(a->type);
}

INLINE cursor panel_at(const task *t, long first) {
  const cursor c = {
      first, step_from(dense_address(&t->a, t->top, first), &t->a, a_place(thread_index())),
      step_from(dense_address(&t->b, first, t->left), &t->b, x_place(thread_index()))};
  return c;
}

INLINE cursor next_panel(const task *t, cursor c) {
  const cursor next = {c.first + PANEL, c.a + PANEL * t->a.at.col_stride * size_of_type(A_TYPE),
                       c.x + PANEL * t->b.at.row_stride * size_of_type(C_TYPE)};
  return next;
}

// With zeros on and above the diagonal.
INLINE void fetch_a(const task *t, cursor c, number *held) {
  const int2 own = a_place(thread_index());
  const int lowest = max(t->a.at.first_diagonal + t->top - c.first, (long)-ROWS);
  const uint diagonals = (int)min(t->top - c.first, (long)PANEL) - lowest;
  UNROLL
  for (int turn = 0; turn < A_LOADS; turn++) {
    const int2 move = a_place(turn * GROUP_SIZE);
    const int2 at = own + move;
    memory from =
        PACKED ? address(&t->a, t->top + at.x, c.first + at.y) : step_from(c.a, &t->a, move);
    const bool read = (at.x < t->rows) & ((uint)(at.y - at.x - lowest) < diagonals);
    held[turn] = read ? load(A_TYPE, from) : ZERO;
  }
}

INLINE int2 own_x_place(int turn) {
  return x_place(thread_index()) + x_place(turn * GROUP_SIZE);
}

INLINE memory x_address(const task *t, cursor c, int turn) {
  return step_from(c.x, &t->b, x_place(turn * GROUP_SIZE));
}

INLINE int x_index(int turn) {
  return own_x_place(turn).x * X_PITCH + own_x_place(turn).y;
}

#if CHAINED

INLINE global number *letter(const task *t, cursor c, int turn) {
  return t->mailbox + c.first * COLUMNS + turn * GROUP_SIZE;
}

INLINE void send_x(const task *t, cursor c, int turn, number x) {
  send(letter(t, c, turn), x);
}

INLINE number fetch_x(const task *t, cursor c, int turn) {
  return collect(letter(t, c, turn));
}

INLINE number await_x(const task *t, cursor c, int turn, number x) {
  return await(letter(t, c, turn), x);
}

#else

INLINE void send_x(const task *t, cursor c, int turn, number x) {}

INLINE number fetch_x(const task *t, cursor c, int turn) {
  return own_x_place(turn).y < t->cols ? load(C_TYPE, x_address(t, c, turn)) : ZERO;
}

INLINE number await_x(const task *t, cursor c, int turn, number x) {
  return x;
}

#endif

INLINE void fetch_unknowns(const task *t, cursor c, number *held) {
  if (c.first >= t->top || !moves_x())
    return;
  UNROLL
  for (int turn = 0; turn < X_LOADS; turn++)
    held[turn] = fetch_x(t, c, turn);
}

INLINE void store_unknowns(const task *t, cursor c, const number *held, local number *x_tile) {
  if (c.first >= t->top || !moves_x())
    return;
  UNROLL
  for (int turn = 0; turn < X_LOADS; turn++)
    x_tile[x_index(turn)] = await_x(t, c, turn, held[turn]);
}

INLINE void store_a(const task *t, const number *held, local number *a_tile) {
  UNROLL
  for (int turn = 0; turn < A_LOADS; turn++) {
    const int2 at = a_place(thread_index()) + a_place(turn * GROUP_SIZE);
    a_tile[at.y * A_PITCH + at.x] = conjugate_if(t->a.at.conjugate, held[turn]);
  }
}

INLINE void store_solved(const task *t, cursor c, const local number *x_tile) {
  UNROLL
  for (int turn = 0; turn < X_LOADS; turn++) {
    const int2 at = own_x_place(turn);
    const number x = x_tile[x_index(turn)];
    send_x(t, c, turn, x);
    if (at.x < t->rows - (int)(c.first - t->top) && at.y < t->cols)
      store(C_TYPE, x_address(t, c, turn), x);
  }
}

// With a diagonal matrix, nothing passes from row to row: not even a NaN.
INLINE bool has_off_diagonals(const task *t) {
  return t->a.at.first_diagonal < 0;
}

// A thread's WORK_M x WORK_N elements are neighbours. Threads beyond the tile only help to load.
INLINE int first_row(void) {
  return thread_index() / THREADS_N * WORK_M;
}

INLINE int first_col(void) {
  return thread_index() % THREADS_N * WORK_N;
}
