// The place of the first zero among `order` elements of A's diagonal, counted from 1, or 0. A
// thread takes a matrix.
#include "lapack/parts/integers.cl"

KERNEL first_zero(long batch, uint order, OPERAND(a), OPERAND(info)) {
  const long item = (long)group_index() * GROUP_SIZE + thread_index();
  if (is_spare_group() || item >= batch)
    return;
  const matrix a = open_matrix(a_data, COMPUTE, a_layout, item);
  uint first = 0;
  UNROLL_BY_4
  for (uint i = order; i > 0; i--)
    first = is_zero(load(COMPUTE, dense_address(&a, i - 1, i - 1))) ? i : first;
  *integer_at(info_data, info_layout, item, 0) = first;
}
