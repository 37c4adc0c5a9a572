// B = inverse(A) B for a batch of tiny lower triangles, of order ORDER at most. A thread takes a
// column of B, and substitutes in its registers.
#include "common/division.cl"
#include "common/matrix.cl"

KERNEL solve_tiny(long batch, uint m, uint n, OPERAND(a), OPERAND(b)) {
  const ulong index = (ulong)group_index() * GROUP_SIZE + thread_index();
  const long item = index / n;
  if (is_spare_group() || item >= batch)
    return;
  const uint column = index - item * n;
  const matrix a = open_matrix(a_data, A_TYPE, a_layout, item);
  const matrix b = open_matrix(b_data, C_TYPE, b_layout, item);
  number x[ORDER];
  UNROLL
  for (int i = 0; i < ORDER; i++) {
    if (i >= m)
      break;
    x[i] = load(C_TYPE, dense_address(&b, i, column));
    UNROLL
    for (int j = 0; j < ORDER; j++)
      if (j < i)
        x[i] = multiply_add(-read_at(&a, dense_address(&a, i, j)), x[j], x[i]);
    if (!a.at.unit_diagonal)
      x[i] = divide(x[i], read_at(&a, dense_address(&a, i, i)));
  }
  UNROLL
  for (int i = 0; i < ORDER; i++)
    if (i < m)
      store(C_TYPE, dense_address(&b, i, column), x[i]);
}
