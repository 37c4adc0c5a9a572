// The determinant, its sign or the logarithm of its magnitude, from LU factors. A thread takes a
// matrix, and keeps the product's exponent apart.
#include "common/operations.cl"
#include "common/scaling.cl"
#include "lapack/parts/integers.cl"

// Leaves the largest part between 1 and 2, unless it is 0, infinite or NaN.
INLINE number take_exponent(number x, long *exponent) {
  const real size = largest_part(x);
  const int own = size > 0 && size <= LARGEST ? exponent_of(size) : 0;
  *exponent += own;
  return shifted(x, -own);
}

KERNEL determinant(long batch, uint order, OPERAND(a), OPERAND(pivots), uint first_index,
                   uint operation, OPERAND(result)) {
  const long item = (long)group_index() * GROUP_SIZE + thread_index();
  if (is_spare_group() || item >= batch)
    return;
  const matrix a = open_matrix(a_data, COMPUTE, a_layout, item);
  number product = ONE;
  long exponent = 0;
  NO_UNROLL
  for (uint i = 0; i < order; i++) {
    const int pivot = *integer_at(pivots_data, pivots_layout, item, i);
    const number factor = take_exponent(read_at(&a, dense_address(&a, i, i)), &exponent);
    product = multiply(product, partner_of(i, pivot, first_index, order) == i ? factor : -factor);
    product = take_exponent(product, &exponent);
  }

  const real size = length_of(product);
  const long place = result_layout.offset + item * result_layout.batch_stride;
  if (operation == LOG_ABS) {
    ((global real *)result_data)[place] = log(size) + exponent * log((real)2);
    return;
  }
  const number direction =
      IS_COMPLEX ? product / size
                 : make_number(isnan(size) ? size : copysign((real)1, real_part(product)), 0);
  const number value = shifted(product, (int)clamp(exponent, -4096L, 4096L));
  store(COMPUTE, result_data + place * sizeof(number),
        size == 0           ? ZERO
        : operation == SIGN ? direction
                            : value);
}
