// Multiplies what C stores by 2^(a_weight a + b_weight b), where a and b tell how far two results
// of largest_exponent.cl lie beyond the safe range. Scaling by more would lose a matrix's small
// entries.
#include "common/scaling.cl"
#include "lapack/parts/elements.cl"
#include "lapack/parts/integers.cl"

// As in LAPACK, it stops short of both ends by a precision's digits.
#define SAFE_EXPONENT (IS_DOUBLE ? 969 : 102)

INLINE int excess_of(int counted) {
  const int exponent = counted + LOWEST_EXPONENT;
  return counted > 0 ? exponent - clamp(exponent, -SAFE_EXPONENT, SAFE_EXPONENT) : 0;
}

KERNEL rescale(const element_grid g, OPERAND(c), OPERAND(exponents), long a_weight, long b_weight) {
  if (is_spare_group())
    return;
  walk w = start_walk(g);
  const matrix c = open_matrix(c_data, COMPUTE, c_layout, w.batch);
  const int exponent =
      a_weight * excess_of(*integer_at(exponents_data, exponents_layout, w.batch, 0)) +
      b_weight * excess_of(*integer_at(exponents_data, exponents_layout, w.batch, 1));
  if (exponent == 0)
    return;
  FOR_EACH_ELEMENT(g, w) {
    memory place = dense_address(&c, row_of(g, w), column_of(g, w));
    if (is_stored(&c, row_of(g, w), column_of(g, w)))
      store(COMPUTE, place, shifted(load(COMPUTE, place), exponent));
  }
}
