// Row exchanges, one after the other. A thread owns some columns.
#include "lapack/parts/exchanges.cl"

KERNEL exchange_rows(const exchange_grid g, OPERAND(a), OPERAND(pivots)) {
  const long owner = (long)group_index() * GROUP_SIZE + thread_index();
  if (is_spare_group() || owner >= g.owners)
    return;
  const long batch = owner / g.owners_each;
  const matrix a = open_matrix(a_data, COMPUTE, a_layout, batch);
  const long left = owner % g.owners_each * g.share;
  const long right = min(left + g.share, g.cols);
  NO_UNROLL
  for (long strip = left; strip < right; strip += g.strip) {
    const int count = min(right - strip, (long)g.strip);
    NO_UNROLL
    for (uint turn = 0; turn < g.count; turn++) {
      const uint2 rows = exchange_at(g, pivots_data, pivots_layout, batch, turn);
      memory one = dense_address(&a, rows.x, column_of(g, strip));
      memory other = dense_address(&a, rows.y, column_of(g, strip));
      NO_UNROLL
      for (int j = rows.x == rows.y ? count : 0; j < count; j++) {
        const long along = j * a.at.col_stride * (long)sizeof(number);
        exchange(one + along, other + along);
      }
    }
  }
}
