// Clears the rows of C from its rank on, and gives them `diagonal` on the diagonal.
#include "lapack/parts/elements.cl"
#include "lapack/parts/integers.cl"

KERNEL truncate_rows(const element_grid g, OPERAND(c), OPERAND(rank), number diagonal) {
  if (is_spare_group())
    return;
  walk w = start_walk(g);
  const matrix c = open_matrix(c_data, COMPUTE, c_layout, w.batch);
  const int rank = *integer_at(rank_data, rank_layout, w.batch, 0);
  FOR_EACH_ELEMENT(g, w) {
    if (row_of(g, w) >= rank)
      store(COMPUTE, dense_address(&c, row_of(g, w), column_of(g, w)),
            w.place == w.line ? diagonal : ZERO);
  }
}
