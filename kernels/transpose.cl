// B = alpha A, for a general A stored by rows and a B stored by columns, padded with zeros.
// Square tiles turn in local memory, so that both sides are read and written along their addresses.
#include "common/matrix.cl"

#define LINES (TILE / WORK) // of threads

KERNEL transpose(long m, long n, long a_rows, long a_cols, uint shuffle, number alpha, OPERAND(a),
                 OPERAND(b)) {
  local number tile[TILE][TILE + PAD];
  if (is_spare_group())
    return;
  const uint tiles_m = CEIL_DIV(m, TILE);
  const uint tiles_n = CEIL_DIV(n, TILE);
  const uint batch = group_index() / tiles_m / tiles_n;
  const uint tile_row = group_index() % tiles_m;
  // Going along diagonals spreads the groups that run together over the memory's channels.
  const uint tile_col = (group_index() / tiles_m % tiles_n + (shuffle ? tile_row : 0)) % tiles_n;
  const long row = (long)tile_row * TILE;
  const long col = (long)tile_col * TILE;
  const matrix a = open_matrix(a_data, A_TYPE, a_layout, batch);
  const matrix b = open_matrix(b_data, C_TYPE, b_layout, batch);
  const int lane = thread_index() % TILE;
  const int line = thread_index() / TILE;

  memory from = dense_address(&a, row + line, col + lane);
  const long from_step = LINES * a.at.row_stride * size_of_type(A_TYPE);
  const int readable = col + lane < a_cols ? clamp(a_rows - row - line, 0L, (long)TILE) : 0;
  number values[WORK];
  UNROLL
  for (int w = 0; w < WORK; w++)
    values[w] = w * LINES < readable ? read_at(&a, from + w * from_step) : ZERO;
  UNROLL
  for (int w = 0; w < WORK; w++)
    tile[line + w * LINES][lane] = w * LINES < readable ? scale(alpha, values[w]) : ZERO;
  barrier(CLK_LOCAL_MEM_FENCE);

  memory to = dense_address(&b, row + lane, col + line);
  const long to_step = LINES * b.at.col_stride * size_of_type(C_TYPE);
  const int writable = row + lane < m ? clamp(n - col - line, 0L, (long)TILE) : 0;
  UNROLL
  for (int w = 0; w < WORK; w++)
    if (w * LINES < writable)
      store(C_TYPE, to + w * to_step, tile[lane][line + w * LINES]);
}
