// The exponent of what C stores, into an integer that starts as 0. Unless it `needs_finite`
// elements, NaN is passed over, and an infinity counts as the largest number.
#include "lapack/parts/elements.cl"
#include "lapack/parts/exponents.cl"
#include "lapack/parts/integers.cl"

KERNEL largest_exponent(const element_grid g, OPERAND(c), OPERAND(exponent), uint needs_finite) {
  local int highest;
  if (is_spare_group())
    return;
  walk w = start_walk(g);
  const matrix c = open_matrix(c_data, COMPUTE, c_layout, w.batch);
  real largest = 0;
  bool are_finite = true;
  FOR_EACH_ELEMENT(g, w) {
    if (!is_stored(&c, row_of(g, w), column_of(g, w)))
      continue;
    const number x = load(COMPUTE, dense_address(&c, row_of(g, w), column_of(g, w)));
    const real size = largest_part(x);
    are_finite &= is_finite(x);
    largest = size > largest ? size : largest;
  }
  if (thread_index() == 0)
    highest = 0;
  BARRIER(CLK_LOCAL_MEM_FENCE);
  atomic_max(&highest,
             needs_finite && !are_finite ? NO_EXPONENT : exponent_of(largest) - LOWEST_EXPONENT);
  BARRIER(CLK_LOCAL_MEM_FENCE);
  if (thread_index() == 0)
    atomic_max(integer_at(exponent_data, exponent_layout, w.batch, 0), highest);
}
