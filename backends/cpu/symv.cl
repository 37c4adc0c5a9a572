// y = alpha A x + beta y for CPUs, where A is symmetric or Hermitian. Its triangle is read once,
// and each element serves its row and its column.
//
// A work-group is one thread, which owns some of the columns. They add to results all over y, so
// with more than one split each group has a y of its own, in a batch of partial sums.
#include "cpu/parts/column_walk.cl"
#include "cpu/parts/partial_sums.cl"

typedef struct {
  number x[STRIP_LENGTH] VECTOR_ALIGNED, sums[STRIP_LENGTH] VECTOR_ALIGNED;
} strips;

INLINE void start_strips(const matrix *x, range part, strips *room) {
  read_strip(x, B_TYPE, part, room->x);
  clear_strip(part, room->sums);
}

APART void add_columns(const matrix *a, const matrix *x, const matrix *y, long n, range owned,
                       number alpha) {
  const epilogue adding = plain_epilogue(alpha, ONE);
  strips for_rows, for_cols;
  NO_UNROLL
  for (long left = owned.first; left < owned.end; left += STRIP_LENGTH) {
    const side cols = {strip_at(left, owned.end), for_cols.x, for_cols.sums};
    start_strips(x, cols.part, &for_cols);
    const range reached = within(make_range(0, n), rows_reached(a, cols.part));
    NO_UNROLL
    for (long top = reached.first; top < reached.end; top += STRIP_LENGTH) {
      const side rows = {strip_at(top, reached.end), for_rows.x, for_rows.sums};
      start_strips(x, rows.part, &for_rows);
      walk(a, rows, cols);
      write_strip(&adding, y, rows.part, rows.sums);
    }
    write_strip(&adding, y, cols.part, cols.sums);
  }
}

APART void scale_all(const matrix *y, long n, number beta) {
  const epilogue scaling = plain_epilogue(ZERO, beta);
  number zeros[STRIP_LENGTH] VECTOR_ALIGNED;
  clear_strip(strip_at(0, n), zeros);
  NO_UNROLL
  for (long top = 0; top < n; top += STRIP_LENGTH)
    write_strip(&scaling, y, strip_at(top, n), zeros);
}

// The arguments are those of gemv.cl.
KERNEL cpu_symv(const sharing columns, uint combines, number alpha, number beta, OPERAND(a),
                OPERAND(x), OPERAND(y), OPERAND(total), SEATS) {
  if (is_spare_group())
    return;
  const uint group = seated_group(seats);
  const uint batch = group / columns.groups;
  const matrix a = open_matrix(a_data, A_TYPE, a_layout, batch);
  const matrix x = open_matrix(x_data, B_TYPE, x_layout, batch);
  const matrix y = open_matrix(y_data, C_TYPE, y_layout, group);
  scale_all(&y, columns.total, combines ? ZERO : beta);
  NO_UNROLL
  for (int turn = 0; turn < 2; turn++)
    add_columns(&a, &x, &y, columns.total, piece_for(columns, group % columns.groups, turn),
                combines ? ONE : alpha);
  if (combines)
    combine_if_last(seats, columns.groups, columns.groups, columns.total, alpha, beta, y_data,
                    y_layout, total_data, total_layout);
}
