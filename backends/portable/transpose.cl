// B = alpha A, for a B stored by columns, padded with zeros. A is general and stored by rows, or is
// MIRRORED, so that one half of it lies that way. Square tiles turn in local memory, so that both
// sides are read and written along their addresses.
#include "common/matrix.cl"

#define LINES (TILE / WORK) // of threads
#define FEW_TILES (1024 / TILE)

// These bring the tile at (row, col) to local memory. A has `rows` and `cols` from there on.
INLINE void load_by_rows(const matrix *a, long row, long col, int rows, int cols, number alpha,
                         local number tile[TILE][TILE + PAD]) {
  const int lane = thread_index() % TILE;
  const int line = thread_index() / TILE;
  memory from = dense_address(a, row + line, col + lane);
  const long stride = LINES * a->at.row_stride * size_of_type(A_TYPE);
  const int readable = lane < cols ? rows - line : 0;
  number values[WORK];
  UNROLL
  for (int w = 0; w < WORK; w++)
    values[w] = w * LINES < readable ? read_at(a, from + w * stride) : ZERO;
  UNROLL
  for (int w = 0; w < WORK; w++)
    tile[line + w * LINES][lane] = w * LINES < readable ? scale(alpha, values[w]) : ZERO;
}

INLINE int2 turn_place(bool by_columns, int turn) {
  const int2 at = (int2)(thread_index() % TILE, thread_index() / TILE + turn * LINES);
  return by_columns ? at : at.yx;
}

INLINE void load_mirrored(const matrix *a, long row, long col, int rows, int cols, number alpha,
                          local number tile[TILE][TILE + PAD]) {
  const bool by_columns = is_stored(a, row, col) == (a->at.row_stride == 1);
  number values[WORK] = {0};
  if (rows > 0 && cols > 0) {
    UNROLL
    for (int w = 0; w < WORK; w++) {
      const int2 at = turn_place(by_columns, w);
      values[w] = mirrored_element(a, row + min(at.x, rows - 1), col + min(at.y, cols - 1));
    }
  }
  UNROLL
  for (int w = 0; w < WORK; w++) {
    const int2 at = turn_place(by_columns, w);
    tile[at.x][at.y] = at.x < rows && at.y < cols ? scale(alpha, values[w]) : ZERO;
  }
}

KERNEL transpose(long m, long n, long a_rows, long a_cols, uint skewed, number alpha, OPERAND(a),
                 OPERAND(b)) {
  local number tile[TILE][TILE + PAD];
  if (is_spare_group())
    return;
  const uint tiles_m = CEIL_DIV(m, TILE);
  const uint tiles_n = CEIL_DIV(n, TILE);
  const uint batch = group_index() / (tiles_m * tiles_n);
  const uint tile_index = group_index() - batch * tiles_m * tiles_n;
  // Unaligned tiles share cache lines with their neighbours, so a short side is gone along first.
  const bool across = tiles_n <= FEW_TILES && tiles_n < tiles_m;
  const uint line_length = across ? tiles_n : tiles_m;
  const uint outer = tile_index / line_length;
  const uint inner = tile_index - outer * line_length;
  const uint tile_row = across ? outer : inner;
  uint tile_col = across ? inner : outer;
  // Going along diagonals spreads the groups that run together over the memory's channels.
  if (skewed)
    tile_col = (tile_col + tile_row) % tiles_n;
  const long row = (long)tile_row * TILE;
  const long col = (long)tile_col * TILE;
  const matrix a = open_matrix(a_data, A_TYPE, a_layout, batch);
  const matrix b = open_matrix(b_data, C_TYPE, b_layout, batch);
  const int rows = clamp(a_rows - row, 0L, (long)TILE);
  const int cols = clamp(a_cols - col, 0L, (long)TILE);
  if (MIRRORED)
    load_mirrored(&a, row, col, rows, cols, alpha, tile);
  else
    load_by_rows(&a, row, col, rows, cols, alpha, tile);
  BARRIER(CLK_LOCAL_MEM_FENCE);

  const int lane = thread_index() % TILE;
  const int line = thread_index() / TILE;
  memory to = dense_address(&b, row + lane, col + line);
  const long to_step = LINES * b.at.col_stride * size_of_type(C_TYPE);
  const int writable = row + lane < m ? clamp(n - col - line, 0L, (long)TILE) : 0;
  UNROLL
  for (int w = 0; w < WORK; w++)
    if (w * LINES < writable)
      store(C_TYPE, to + w * to_step, tile[lane][line + w * LINES]);
}
