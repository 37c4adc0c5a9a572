// Multiplies each row of C by its element of x.
#include "lapack/parts/elements.cl"

KERNEL scale_rows(const element_grid g, OPERAND(c), OPERAND(x)) {
  if (is_spare_group())
    return;
  walk w = start_walk(g);
  const matrix c = open_matrix(c_data, COMPUTE, c_layout, w.batch);
  const matrix x = open_matrix(x_data, COMPUTE, x_layout, w.batch);
  FOR_EACH_ELEMENT(g, w) {
    memory place = dense_address(&c, row_of(g, w), column_of(g, w));
    store(COMPUTE, place, multiply(vector_element(&x, row_of(g, w)), load(COMPUTE, place)));
  }
}
