// B = inverse(A) B, for a lower triangular A, by forward substitution: no block is ever inverted,
// so the solve is backward stable.
//
// A work-group keeps a ROWS x COLUMNS tile of B in registers, and crosses its rows of A, PANEL
// columns at a time, taking their products from the tile. Left of the diagonal the unknowns come
// from the tiles above. On it, one thread for each column solves for them.
//
// The tiles above are solved by the same work-group, or by an earlier launch, or if CHAINED by
// groups of this launch, which hand their results on through a mailbox.
#include "common/division.cl"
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

// The mailbox starts as zeros, and gets each real with its bits inverted. Only one NaN would then
// be zero, and another stands in for it. So every word tells by itself whether it has come.
INLINE real seal(real x) {
  return AS_REAL(max(~AS_WORD(x), (word)1));
}

INLINE global number *letter(const task *t, cursor c, int turn) {
  return t->mailbox + c.first * COLUMNS + turn * GROUP_SIZE;
}

INLINE void send(const task *t, cursor c, int turn, number x) {
  post(letter(t, c, turn), make_number(seal(real_part(x)), seal(imag_part(x))));
}

INLINE number fetch_x(const task *t, cursor c, int turn) {
  return collect(letter(t, c, turn));
}

INLINE number await_x(const task *t, cursor c, int turn, number x) {
  while (AS_WORD(real_part(x)) == 0 || (IS_COMPLEX && AS_WORD(imag_part(x)) == 0))
    x = fetch_x(t, c, turn);
  return make_number(AS_REAL(~AS_WORD(real_part(x))), AS_REAL(~AS_WORD(imag_part(x))));
}

#else

INLINE void send(const task *t, cursor c, int turn, number x) {}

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
    send(t, c, turn, x);
    if (at.x < t->rows - (int)(c.first - t->top) && at.y < t->cols)
      store(C_TYPE, x_address(t, c, turn), x);
  }
}

// A's diagonal, and its reciprocals. Zero stands for one that is too far from 1 to be safe.
typedef struct {
  number elements[ROWS], reciprocals[ROWS];
} diagonal;

INLINE void load_diagonal(const task *t, local diagonal *d) {
  for (int i = thread_index(); i < ROWS && !UNIT; i += GROUP_SIZE) {
    const number element = i < t->rows ? stored_element(&t->a, t->top + i, t->top + i) : ONE;
    const real size = fabs(real_part(element)) + fabs(imag_part(element));
    d->elements[i] = element;
    d->reciprocals[i] = size > 0x1p-40f && size < 0x1p40f ? divide(ONE, element) : ZERO;
  }
}

// A division would hold up every row that follows. One step of refinement makes a product with the
// reciprocal as accurate.
INLINE number quotient(number x, number divisor, number reciprocal) {
  const number estimate = multiply(x, reciprocal);
  const number refined = multiply_add(multiply_add(-estimate, divisor, x), reciprocal, estimate);
  // A complex residual can overflow by itself. A real estimate is known sooner.
  const number tested = IS_COMPLEX ? refined : estimate;
  return isfinite(real_part(tested)) && isfinite(imag_part(tested)) ? refined : estimate;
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

// With a diagonal matrix, nothing passes from row to row: not even a NaN.
INLINE bool has_off_diagonals(const task *t) {
  return t->a.at.first_diagonal < 0;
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

// A thread's WORK_M x WORK_N elements are neighbours. Threads beyond the tile only help to load.
INLINE int first_row(void) {
  return thread_index() / THREADS_N * WORK_M;
}

INLINE int first_col(void) {
  return thread_index() % THREADS_N * WORK_N;
}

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
    hand_over(row, share, x_tile);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (row >= 0 && thread_index() < t->cols)
      solve_column(t, a_tile + row, d, row, x_tile + thread_index());
    barrier(CLK_LOCAL_MEM_FENCE);
    if (row >= 0 && moves_x())
      store_solved(t, c, x_tile);
    if (first_row() >= row + PANEL && first_row() < t->rows && has_off_diagonals(t))
      subtract_products(a_tile, x_tile, share);
    barrier(CLK_LOCAL_MEM_FENCE);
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
  local number x_tile[PANEL * X_PITCH] __attribute__((aligned(16)));
  local diagonal d __attribute__((aligned(16)));
  task t;
#if CHAINED
  // Tiles go to groups in the order that they start, so a group waits only for running ones.
  local uint ticket;
  if (thread_index() == 0)
    ticket = take_ticket(counter, CEIL_DIV(m, ROWS) * strips);
  barrier(CLK_LOCAL_MEM_FENCE);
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
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    cross_panels(&t, t.top < wanted ? t.top + t.rows : given, share, a_tile, x_tile, &d);
    if (!CHAINED && t.top >= wanted)
      move_share(&t, true, share);
  }
}
