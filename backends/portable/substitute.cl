// B = inverse(A) B, for a lower triangular A, by forward substitution: nothing is ever inverted,
// so the solve is backward stable.
//
// A work-group owns COLUMNS columns of B and goes down them PANEL rows at a time. One thread for
// each column solves the panel, then all threads take its products from the rows below.
#include "common/division.cl"
#include "common/matrix.cl"

#define WORK MIN(COLUMNS, 4) // columns that a thread updates together

typedef struct {
  matrix a, b;
  long m, left;
  int cols;
  int reach; // how far below the diagonal a panel's elements are stored
} system;

// Rows past the end are those of the identity.
INLINE void load_panel(const system *s, long top, local number triangle[PANEL][PANEL + 1],
                       local number solved[COLUMNS][PANEL + 1]) {
  for (int index = thread_index(); index < PANEL * PANEL; index += GROUP_SIZE) {
    const int i = index % PANEL;
    const int j = index / PANEL;
    if (j <= i && i - j <= s->reach && top + i < s->m)
      triangle[j][i] = stored_element(&s->a, top + i, top + j);
    else
      triangle[j][i] = i == j ? ONE : ZERO;
  }
  for (int index = thread_index(); index < PANEL * COLUMNS; index += GROUP_SIZE) {
    const int i = index % PANEL;
    const int c = index / PANEL;
    const bool inside = top + i < s->m && c < s->cols;
    solved[c][i] = inside ? load(C_TYPE, dense_address(&s->b, top + i, s->left + c)) : ZERO;
  }
}

INLINE void solve_column(const system *s, local number triangle[PANEL][PANEL + 1],
                         local number *column) {
  number x[PANEL];
  UNROLL
  for (int i = 0; i < PANEL; i++)
    x[i] = column[i];
  UNROLL
  for (int j = 0; j < PANEL; j++) {
    if (!s->a.at.unit_diagonal)
      x[j] = divide(x[j], triangle[j][j]);
    column[j] = x[j];
    // With a diagonal matrix, nothing passes from row to row: not even a NaN.
    const number passed = s->reach > 0 ? -x[j] : ZERO;
    UNROLL
    for (int i = j + 1; i < PANEL; i++)
      x[i] = multiply_add(triangle[j][i], passed, x[i]);
  }
}

// Takes the panel's products from WORK columns of row i.
INLINE void update_row(const system *s, long top, long i, int first_col,
                       local number solved[COLUMNS][PANEL + 1]) {
  number factors[PANEL], values[WORK];
  const int first_stored = max(0L, i + s->a.at.first_diagonal - top);
  memory from = address(&s->a, i, top);
  long stride = s->a.at.col_stride + top * s->a.at.col_growth;
  UNROLL
  for (int j = 0; j < PANEL; j++) {
    factors[j] = j >= first_stored ? -read_at(&s->a, from) : ZERO;
    from += stride * size_of_type(A_TYPE);
    stride += s->a.at.col_growth;
  }
  UNROLL
  for (int c = 0; c < WORK; c++)
    values[c] = first_col + c < s->cols
                    ? load(C_TYPE, dense_address(&s->b, i, s->left + first_col + c))
                    : ZERO;
  UNROLL
  for (int j = 0; j < PANEL; j++) {
    UNROLL
    for (int c = 0; c < WORK; c++)
      values[c] = multiply_add(factors[j], solved[first_col + c][j], values[c]);
  }
  UNROLL
  for (int c = 0; c < WORK; c++)
    if (first_col + c < s->cols)
      store(C_TYPE, dense_address(&s->b, i, s->left + first_col + c), values[c]);
}

KERNEL substitute(long m, long n, OPERAND(a), OPERAND(b)) {
  local number triangle[PANEL][PANEL + 1];
  local number solved[COLUMNS][PANEL + 1];
  const uint tiles = CEIL_DIV(n, COLUMNS);
  system s;
  s.a = open_matrix(a_data, A_TYPE, a_layout, group_index() / tiles);
  s.b = open_matrix(b_data, C_TYPE, b_layout, group_index() / tiles);
  s.m = m;
  s.left = (long)(group_index() % tiles) * COLUMNS;
  s.cols = min(n - s.left, (long)COLUMNS);
  s.reach = min(-s.a.at.first_diagonal, (long)PANEL);

  // PoCL cannot compile an early return before this loop.
  const long end = is_spare_group() ? 0 : m;
  NO_UNROLL
  for (long top = 0; top < end; top += PANEL) {
    load_panel(&s, top, triangle, solved);
    BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    // Every thread takes as many turns: PoCL 3.1 miscompiles this loop if some take none.
    NO_UNROLL
    for (int first = 0; first < COLUMNS; first += GROUP_SIZE)
      if (first + thread_index() < s.cols)
        solve_column(&s, triangle, solved[first + thread_index()]);
    BARRIER(CLK_LOCAL_MEM_FENCE);

    for (int index = thread_index(); index < PANEL * s.cols; index += GROUP_SIZE)
      if (top + index % PANEL < m)
        store(C_TYPE, dense_address(&s.b, top + index % PANEL, s.left + index / PANEL),
              solved[index / PANEL][index % PANEL]);
    const int below = clamp(m - top - PANEL, 0L, -s.a.at.first_diagonal);
    NO_UNROLL
    for (int index = thread_index(); index < below * CEIL_DIV(s.cols, WORK); index += GROUP_SIZE)
      update_row(&s, top, top + PANEL + index % below, index / below * WORK, solved);
    BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
