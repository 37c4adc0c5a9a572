// Cholesky's factorisation of a small lower triangle, for CPUs. Column j is made from those before
// it.
#include "cpu/parts/packed_columns.cl"

APART void factorise(columns p, uint first, global int *info) {
  number factors[WIDEST];
  NO_UNROLL
  for (uint j = 0; j < p.cols; j++) {
    NO_UNROLL
    for (uint k = 0; k < j; k++)
      factors[k] = conjugate(column_at(p, k)[j]);
    subtract_columns(p, j, factors);
    const real square = real_part(column_at(p, j)[j]);
    const real diagonal = sqrt(square);
    report(info, first + j, !(square > 0));
    column_at(p, j)[j] = make_number(square > 0 ? diagonal : square, 0);
    scale_below(p, j, make_number(1 / diagonal, 0));
  }
}

KERNEL cpu_potrf(const panel_grid g, global number *scratch, OPERAND(a), OPERAND(info), SEATS) {
  if (is_spare_group())
    return;
  const uint group = seated_group(seats);
  const columns p = own_columns(g, scratch, group);
  const range items = piece_of(g.batch, g.share, group);
  NO_UNROLL
  for (long item = items.first; item < items.end; item++) {
    const matrix a = open_matrix(a_data, COMPUTE, a_layout, item);
    move_columns(&a, p, false);
    factorise(p, g.first, integer_at(info_data, info_layout, item, 0));
    move_columns(&a, p, true);
  }
}
