// The norms of the columns from `stage` on, with a thread for each: see parts/column_norm.cl.
#include "lapack/parts/column_norm.cl"

KERNEL column_norms(uint rows, uint cols, uint stage, uint groups_each, OPERAND(a),
                    OPERAND(norms)) {
  const long j = stage + (long)(group_index() % groups_each) * GROUP_SIZE + thread_index();
  if (is_spare_group() || j >= cols)
    return;
  const matrix a = open_matrix(a_data, COMPUTE, a_layout, group_index() / groups_each);
  const matrix norms = open_matrix(norms_data, COMPUTE, norms_layout, group_index() / groups_each);
  update_norm(&a, &norms, rows, stage, j);
}
