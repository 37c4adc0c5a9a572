// The split-K reduction of a CPU's GEMV: adds `splits` partial sums in a fixed order, and applies
// the epilogue.
//
// A work-group is one thread, which owns `share` elements.
#include "cpu/parts/partial_sums.cl"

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
  combine_partials(&first, splits, piece_of(n, share, group % shares), &e, &y);
}
