// Adds up the partial sums of a vector, in a fixed order.
#pragma once

#include "cpu/parts/strips.cl"

INLINE void add_partials(const matrix *first, uint splits, range part, number *sums) {
  const int count = part.end - part.first;
  clear_strip(part, sums);
  NO_UNROLL
  for (uint split = 0; split < splits; split++) {
    const global number *partial =
        (const global number *)first->origin + split * first->at.batch_stride + part.first;
    int i = 0;
    NO_UNROLL
    for (; i + PER_VECTOR <= count; i += PER_VECTOR)
      VECTOR_AT(sums + i) += load_vector(COMPUTE, (memory)(partial + i));
    NO_UNROLL
    for (; i < count; i++)
      sums[i] += partial[i];
  }
}

// Takes the totals of `splits` vectors, from `first` on, through the epilogue into y.
APART void combine_partials(const matrix *first, uint splits, range owned, const epilogue *e,
                            const matrix *y) {
  number sums[STRIP_LENGTH] VECTOR_ALIGNED;
  NO_UNROLL
  for (long top = owned.first; top < owned.end; top += STRIP_LENGTH) {
    add_partials(first, splits, strip_at(top, owned.end), sums);
    write_strip(e, y, strip_at(top, owned.end), sums);
  }
}

// For each of a launch's `groups`, once it has written its share of the `splits` vectors.
INLINE void combine_if_last(SEATS, uint groups, uint splits, long n, number alpha, number beta,
                            OPERAND(partial), OPERAND(y)) {
  if (!is_last_seated(seats, groups))
    return;
  const matrix first = open_matrix(partial_data, C_TYPE, partial_layout, 0);
  const matrix y = open_matrix(y_data, C_TYPE, y_layout, 0);
  const epilogue e = plain_epilogue(alpha, beta);
  combine_partials(&first, splits, make_range(0, n), &e, &y);
}
