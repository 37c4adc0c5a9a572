// The split-K reduction of a CPU's GEMV: adds `splits` partial sums in a fixed order, and applies
// the epilogue.
//
// A work-group is one thread, which owns `share` elements.
#include "cpu/parts/strips.cl"

APART void add_partials(const matrix *first, uint splits, range part, number *sums) {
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

KERNEL cpu_combine(long n, long share, uint splits, number alpha, number beta, OPERAND(partial),
                   OPERAND(y) EPILOGUE_PARAMETERS, SEATS) {
  if (is_spare_group())
    return;
  const uint group = seated_group(seats);
  const uint shares = CEIL_DIV(n, share);
  const long batch = group / shares;
  const matrix first = open_matrix(partial_data, COMPUTE, partial_layout, batch * splits);
  const matrix y = open_matrix(y_data, C_TYPE, y_layout, batch);
  const epilogue e = open_epilogue(alpha, beta, batch EPILOGUE_ARGUMENTS);
  const range owned = piece_of(n, share, group % shares);
  number sums[STRIP_LENGTH] VECTOR_ALIGNED;
  NO_UNROLL
  for (long top = owned.first; top < owned.end; top += STRIP_LENGTH) {
    add_partials(&first, splits, strip_at(top, owned.end), sums);
    write_strip(&e, &y, strip_at(top, owned.end), sums);
  }
}
