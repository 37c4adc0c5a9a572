// A step of a reduction, after a GEMV has made `dots`. A thread has WORK neighbouring rows, and
// needs no other's sums.
#include "lapack/parts/reduction_step.cl"

KERNEL reduce_step(STEP_PARAMETERS, OPERAND(dots)) {
  if (is_spare_group())
    return;
  const reduction r = open_reduction(STEP_ARGUMENTS);
  const uint first = s.top + (group_index() % s.groups_each * GROUP_SIZE + thread_index()) * WORK;
  if (first >= s.order)
    return;
  global number *dots =
      (global number *)open_matrix(dots_data, COMPUTE, dots_layout, group_index() / s.groups_each)
          .origin;
  const reflector h = reflector_of(head_of_x(&r), s.reflects ? real_part(dots[s.x]) : 0);
  head_sums head = {ZERO, 0};
  if (IS_HERMITIAN && s.reflects)
    head = start_head(&h, read_row(&r, s.head), real_part(dots[PRODUCT]));
  number products[WORK] = {ZERO}, nexts[WORK] = {ZERO}; // apart, so that a CPU has them in vectors
  NO_UNROLL
  for (uint k = 0; k < s.count; k++) {
    const uint own = FIRST + k, partner = partner_of_column(k);
    const row_sums weights = weights_of_column(&h, column_of_p(&r, own)[s.head], dots[own]);
    const global number *factors = column_of_q(&r, partner) + first;
    UNROLL
    for (int w = 0; w < WORK; w++) {
      products[w] = multiply_add(factors[w], weights.product, products[w]);
      nexts[w] = multiply_add(factors[w], weights.next, nexts[w]);
    }
    if (IS_HERMITIAN)
      head = plus_partners(head, weights,
                           weights_of_column(&h, column_of_p(&r, partner)[s.head], dots[partner]));
  }
  NO_UNROLL
  for (uint i = first; i < min(first + WORK, s.order); i++) {
    row_sums sums = start_row(&h, read_row(&r, i));
    sums.product += products[i - first];
    sums.next += nexts[i - first];
    finish_row(&r, &h, head, i, column_of_p(&r, s.x)[i], sums);
  }
}
