// B = alpha A for a batch of tiny matrices, with the operands of backends/portable/copy_matrix.cl.
// A thread takes an element, and threads run on from one matrix to the next.
#include "common/matrix.cl"

KERNEL copy_tiny(long batch, uint m, uint n, uint a_rows, uint a_cols, number alpha, OPERAND(a),
                 OPERAND(b)) {
  const ulong index = (ulong)group_index() * GROUP_SIZE + thread_index();
  const long item = index / (m * n);
  if (is_spare_group() || item >= batch)
    return;
  const uint place = index - item * m * n;
  const uint i = place % m;
  const uint j = place / m;
  const matrix a = open_matrix(a_data, A_TYPE, a_layout, item);
  const matrix b = open_matrix(b_data, C_TYPE, b_layout, item);
  if (is_stored(&b, i, j))
    set_element(&b, i, j, i < a_rows && j < a_cols ? scale(alpha, element(&a, i, j)) : ZERO);
}
