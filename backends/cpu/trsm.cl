// B = inverse(A) B for CPUs, for a dense lower triangle A, by forward substitution.
//
// A work-group is one thread. It packs A, and then solves PANEL columns of B at a time. They are
// turned so that a row lies in vectors, and each lane substitutes for a column of its own. So all
// but the division is the inner loop of a GEMM, on a tile of TILE_ROWS x PANEL.
#include "cpu/parts/simd.cl"

#include "cpu/parts/division.cl"
#include "cpu/parts/seats.cl"
#include "cpu/parts/turn.cl"

#define PANEL (TILE_VECTORS * PER_VECTOR)

// A is packed by strips of TILE_ROWS rows, each as far as its diagonal, column after column.
INLINE long strip_offset(long top) {
  return top * (top + TILE_ROWS) / 2;
}

// Rows past the end repeat the last one, up to a diagonal of ones. They are solved, and dropped.
APART void pack_triangle(const matrix *operand, int m, global number *packed) {
  const matrix a = typed(operand, A_TYPE);
  NO_UNROLL
  for (int top = 0; top < m; top += TILE_ROWS) {
    global number *strip = packed + strip_offset(top);
    NO_UNROLL
    for (int j = 0; j < top; j++) {
      UNROLL
      for (int i = 0; i < TILE_ROWS; i++)
        strip[j * TILE_ROWS + i] = -read_at(&a, dense_address(&a, min(top + i, m - 1), j));
    }
    NO_UNROLL
    for (int j = top; j < top + TILE_ROWS; j++) {
      NO_UNROLL
      for (int i = j; i < top + TILE_ROWS; i++) {
        const number value = i < m ? stored_element(&a, i, j) : ONE;
        strip[j * TILE_ROWS + i - top] = i == j ? value : -value;
      }
    }
  }
}

INLINE void move_number(bool inward, memory place, global number *packed) {
  if (inward)
    *packed = load(C_TYPE, place);
  else
    store(C_TYPE, place, *packed);
}

// Rows i to i + 3 of columns j to j + 3, where the rows lie side by side, forwards or backwards.
INLINE void move_turned(bool inward, const matrix *b, int i, int j, global number *panel) {
  const int lowest = b->at.row_stride > 0 ? i : i + 3;
  memory place = dense_address(b, lowest, j);
  memory packed = (memory)(panel + lowest * PANEL + j);
  if (inward)
    turn_block(C_TYPE, place, b->at.col_stride, COMPUTE, packed, b->at.row_stride * PANEL);
  else
    turn_block(COMPUTE, packed, b->at.row_stride * PANEL, C_TYPE, place, b->at.col_stride);
}

INLINE void move_panel(bool inward, const matrix *b, int m, int cols, global number *panel) {
  const int vector_cols = b->at.col_stride == 1 ? cols / PER_VECTOR * PER_VECTOR : 0;
  NO_UNROLL
  for (int i = 0; i < m && vector_cols > 0; i++) {
    NO_UNROLL
    for (int j = 0; j < vector_cols; j += PER_VECTOR) {
      global vector *packed = (global vector *)(panel + i * PANEL + j);
      if (inward)
        *packed = load_vector(C_TYPE, dense_address(b, i, j));
      else
        store_vector(C_TYPE, dense_address(b, i, j), *packed);
    }
  }
  const bool turns = abs(b->at.row_stride) == 1 && vector_cols == 0;
  const int turned_cols = turns ? cols / 4 * 4 : 0;
  NO_UNROLL
  for (int j = 0; j < turned_cols; j += 4) {
    NO_UNROLL
    for (int i = 0; i + 4 <= m; i += 4)
      move_turned(inward, b, i, j, panel);
  }
  NO_UNROLL
  for (int j = vector_cols; j < cols; j++) {
    NO_UNROLL
    for (int i = j < turned_cols ? m / 4 * 4 : 0; i < m; i++)
      move_number(inward, dense_address(b, i, j), panel + i * PANEL + j);
  }
}

// What lies past B's edges is zero, since a stray subnormal number would be slow.
APART void read_panel(const matrix *operand, int m, int cols, global number *panel) {
  const matrix b = typed(operand, C_TYPE);
  const int end = CEIL_DIV(m, TILE_ROWS) * TILE_ROWS * TILE_VECTORS;
  NO_UNROLL
  for (int i = cols < PANEL ? 0 : m * TILE_VECTORS; i < end; i++)
    ((global vector *)panel)[i] = 0;
  move_panel(true, &b, m, cols, panel);
}

APART void write_panel(const matrix *operand, int m, int cols, global number *panel) {
  const matrix b = typed(operand, C_TYPE);
  move_panel(false, &b, m, cols, panel);
}

// Solves the rows of the panel from `top` on, given those above.
APART void solve_tile(const global number *strip, global vector *panel, long top, bool unit) {
  vector sums[TILE_ROWS][TILE_VECTORS][PARTS] = {{{0}}};
  _Pragma("unroll 2") for (long j = 0; j < top; j++) {
    UNROLL
    for (int i = 0; i < TILE_ROWS * PARTS; i++) {
      const real factor = ((const global real *)(strip + j * TILE_ROWS))[i];
      UNROLL
      for (int v = 0; v < TILE_VECTORS; v++)
        sums[i / PARTS][v][i % PARTS] += panel[j * TILE_VECTORS + v] * factor;
    }
  }

  const global number *corner = strip + top * TILE_ROWS;
  global vector *rows = panel + top * TILE_VECTORS;
  UNROLL
  for (int j = 0; j < TILE_ROWS; j++) {
    UNROLL
    for (int v = 0; v < TILE_VECTORS; v++) {
      vector x = rows[j * TILE_VECTORS + v] + join_parts(sums[j][v], false, false);
      if (!unit)
        x = divide_vector(x, corner[j * TILE_ROWS + j]);
      rows[j * TILE_VECTORS + v] = x;
      UNROLL
      for (int i = j + 1; i < TILE_ROWS; i++)
        add_parts(sums[i][v], x, corner[j * TILE_ROWS + i]);
    }
  }
}

// The panels of the whole batch are shared out among `groups`, each with scratch of its own.
KERNEL cpu_trsm(uint m, long n, long panels, uint groups, global number *scratch,
                long scratch_offset, long scratch_stride, OPERAND(a), OPERAND(b), SEATS) {
  if (is_spare_group())
    return;
  const uint group = seated_group(seats);
  global number *panel = scratch + scratch_offset + group * scratch_stride;
  global number *packed = panel + CEIL_DIV(m, TILE_ROWS) * TILE_ROWS * PANEL;
  const long panels_each = CEIL_DIV(n, PANEL);
  const long first = group * panels / groups;
  NO_UNROLL
  for (long index = first; index < (group + 1) * panels / groups; index++) {
    const long left = index % panels_each * PANEL;
    const int cols = min(n - left, (long)PANEL);
    const matrix a = open_matrix(a_data, A_TYPE, a_layout, index / panels_each);
    matrix b = open_matrix(b_data, C_TYPE, b_layout, index / panels_each);
    b.origin = dense_address(&b, 0, left);
    if (index == first || left == 0)
      pack_triangle(&a, m, packed);
    read_panel(&b, m, cols, panel);
    NO_UNROLL
    for (long top = 0; top < m; top += TILE_ROWS)
      solve_tile(packed + strip_offset(top), (global vector *)panel, top, a.at.unit_diagonal);
    write_panel(&b, m, cols, panel);
  }
}
