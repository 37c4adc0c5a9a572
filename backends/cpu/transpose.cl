// The work of transpose.cl for CPUs: one thread turns a tile small enough to stay in the cache,
// LINES rows of A at a time.
#include "common/matrix.cl"

KERNEL cpu_transpose(long m, long n, long a_rows, long a_cols, uint tile, number alpha, OPERAND(a),
                     OPERAND(b)) {
  if (is_spare_group())
    return;
  const uint tiles_m = CEIL_DIV(m, tile);
  const uint tiles_n = CEIL_DIV(n, tile);
  const uint batch = group_index() / tiles_m / tiles_n;
  const long top = (long)(group_index() % tiles_m) * tile;
  const long left = (long)(group_index() / tiles_m % tiles_n) * tile;
  const long bottom = min(m, top + tile);
  const long right = min(n, left + tile);
  const matrix a = open_matrix(a_data, A_TYPE, a_layout, batch);
  const matrix b = open_matrix(b_data, C_TYPE, b_layout, batch);

  long row = top;
  NO_UNROLL
  for (; row + LINES <= min(bottom, a_rows) && right <= a_cols; row += LINES) {
    NO_UNROLL
    for (long j = left; j < right; j++) {
      UNROLL
      for (int i = 0; i < LINES; i++)
        store(C_TYPE, dense_address(&b, row + i, j),
              scale(alpha, read_at(&a, dense_address(&a, row + i, j))));
    }
  }
  NO_UNROLL
  for (; row < bottom; row++) {
    NO_UNROLL
    for (long j = left; j < right; j++)
      store(C_TYPE, dense_address(&b, row, j),
            row < a_rows && j < a_cols ? scale(alpha, read_at(&a, dense_address(&a, row, j)))
                                       : ZERO);
  }
}
