// x = inverse(A) x, for a dense lower triangle of up to BLOCK rows, in one work-group. It goes down
// the triangle ROWS rows at a time. All threads take those rows' dot products with the unknowns so
// far, and then the first ROWS threads substitute.
//
// The next rows travel to registers meanwhile, all at once. So the group waits for memory once for
// each ROWS unknowns at most, however many columns they depend on.
#define PANEL ROWS
#define COLUMNS 1
#define WORK_M 1
#define WORK_N 1
#define B_BY_ROWS 0
#define PACKED 0
#define CHAINED 0
#include "portable/parts/solve_vector.cl"

#define PANELS (BLOCK / PANEL)

// A thread's share of the panels of ROWS rows: those left of the diagonal, and the one on it.
typedef struct {
  number left[PANELS - 1][A_LOADS], triangle[A_LOADS];
} held_rows;

INLINE void go_to_rows(task *t, uint top, uint m) {
  t->top = top;
  t->rows = min(m - top, (uint)ROWS);
}

// Past the last row it reads that one again, so that the loads need no guard.
INLINE void fetch_rows(const task *t, held_rows *held) {
  fetch_a(t, panel_at(t, t->top), held->triangle);
  memory from[A_LOADS];
  UNROLL
  for (int turn = 0; turn < A_LOADS; turn++) {
    const int2 at = a_place(thread_index()) + a_place(turn * GROUP_SIZE);
    from[turn] = dense_address(&t->a, t->top + min(at.x, t->rows - 1), at.y);
  }
  UNROLL
  for (int panel = 0; panel < PANELS - 1; panel++) {
    if (panel * PANEL >= (int)t->top)
      continue; // with a `break`, Clang leaves the loop rolled and the rows in memory
    UNROLL
    for (int turn = 0; turn < A_LOADS; turn++) {
      held->left[panel][turn] = load(A_TYPE, from[turn]);
      from[turn] += PANEL * t->a.at.col_stride * size_of_type(A_TYPE);
    }
  }
}

// Each row gets PANEL partial sums, laid out as a panel of A is.
INLINE void multiply_rows(const task *t, const held_rows *held, const local number *x,
                          local number *partial_sums) {
  number sums[A_LOADS];
  UNROLL
  for (int turn = 0; turn < A_LOADS; turn++)
    sums[turn] = ZERO;
  UNROLL
  for (int panel = 0; panel < PANELS - 1; panel++) {
    if (panel * PANEL >= (int)t->top)
      break;
    UNROLL
    for (int turn = 0; turn < A_LOADS; turn++) {
      const int column = panel * PANEL + a_place(thread_index()).y + a_place(turn * GROUP_SIZE).y;
      sums[turn] = multiply_add(held->left[panel][turn], conjugate_if(t->a.at.conjugate, x[column]),
                                sums[turn]);
    }
  }
  store_a(t, sums, partial_sums);
}

INLINE number sum_of_own_row(const local number *partial_sums) {
  number sums[4] = {ZERO, ZERO, ZERO, ZERO};
  UNROLL
  for (int j = 0; j < PANEL; j++)
    sums[j % 4] += partial_sums[j * A_PITCH + thread_index()];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// A work-group takes one of the n columns of a matrix of the batch. It has several threads, so none
// is a spare one.
KERNEL solve_left_looking(uint m, uint n, OPERAND(a), OPERAND(b)) {
  local number triangle[PANEL * A_PITCH] __attribute__((aligned(16)));
  local number partial_sums[PANEL * A_PITCH];
  local number sides[BLOCK];
  local number x[BLOCK - PANEL + X_ROOM] __attribute__((aligned(16)));
  local diagonal diagonals[PANELS] __attribute__((aligned(16)));
  task t;
  t.a = open_matrix(a_data, A_TYPE, a_layout, group_index() / n);
  t.b = open_matrix(b_data, C_TYPE, b_layout, group_index() / n);
  t.left = group_index() % n;
  t.cols = 1;

  held_rows held;
  go_to_rows(&t, 0, m);
  fetch_a(&t, panel_at(&t, 0), held.triangle);
  UNROLL
  for (int turn = 0; turn < CEIL_DIV(BLOCK, GROUP_SIZE); turn++) {
    const uint i = turn * GROUP_SIZE + thread_index();
    const number side = i < m ? load(C_TYPE, dense_address(&t.b, i, t.left)) : ZERO;
    const number element = i < m && !UNIT ? read_at(&t.a, dense_address(&t.a, i, i)) : ONE;
    if (i < BLOCK) {
      sides[i] = side;
      set_diagonal(&diagonals[i / ROWS], i % ROWS, element);
    }
  }

  NO_UNROLL
  for (uint top = 0; top < m; top += ROWS) {
    store_a(&t, held.triangle, triangle);
    multiply_rows(&t, &held, x, partial_sums);
    BARRIER(CLK_LOCAL_MEM_FENCE);
    number share[1][1] = {{ZERO}};
    if (thread_index() < ROWS)
      share[0][0] = sides[top + thread_index()] - sum_of_own_row(partial_sums);
    if (top + ROWS < m) {
      go_to_rows(&t, top + ROWS, m);
      fetch_rows(&t, &held);
    }
    solve_panel(&t, 0, share, triangle, x + top, &diagonals[top / ROWS]);
  }

  NO_UNROLL
  for (uint i = thread_index(); i < m; i += GROUP_SIZE)
    store(C_TYPE, dense_address(&t.b, i, t.left), x[i]);
}
