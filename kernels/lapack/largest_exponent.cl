// The exponent of the largest part in C, counted from the lowest, into an integer that starts as 0.
#include "common/scaling.cl"
#include "lapack/parts/elements.cl"
#include "lapack/parts/integers.cl"

KERNEL largest_exponent(const element_grid g, OPERAND(c), OPERAND(exponent)) {
  local int highest;
  if (is_spare_group())
    return;
  walk w = start_walk(g);
  const matrix c = open_matrix(c_data, COMPUTE, c_layout, w.batch);
  real largest = 0;
  FOR_EACH_ELEMENT(g, w) {
    const real size = largest_part(load(COMPUTE, dense_address(&c, row_of(g, w), column_of(g, w))));
    largest = size > largest ? size : largest;
  }
  if (thread_index() == 0)
    highest = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_max(&highest, exponent_of(largest) - LOWEST_EXPONENT);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (thread_index() == 0)
    atomic_max(integer_at(exponent_data, exponent_layout, w.batch, 0), highest);
}
