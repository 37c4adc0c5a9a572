// x = inverse(A) x for CPUs, by substitution. A is stored by columns; if the kernel DOTS, the
// triangle is its transpose. A work-group is one thread, which solves one column of x.
#include "cpu/parts/column_walk.cl"

#include "common/division.cl"

// Of `whole`, the part that a solve meets after `done` others, of at most `extent`.
INLINE range next_part(range whole, bool forward, long done, long extent) {
  const long near = forward ? whole.first + done : whole.end - done;
  return within(whole, forward ? make_range(near, near + extent) : make_range(near - extent, near));
}

INLINE range before(range whole, range part, bool forward) {
  return forward ? make_range(whole.first, part.first) : make_range(part.end, whole.end);
}

// A band with no more diagonals than this beside the main one is solved element by element.
#define NARROW_BAND 6

// A few unknowns, or those of a narrow band. `sums` has their products with all that were solved
// before them.
INLINE void solve_panel(const matrix *a, range part, bool forward, number *x, const number *sums) {
  const int count = part.end - part.first;
  const long bands = a->at.last_diagonal - a->at.first_diagonal;
  NO_UNROLL
  for (int turn = 0; turn < count; turn++) {
    const int i = forward ? turn : count - 1 - turn;
    const long own = part.first + i;
    number rest = x[i] - sums[i];
    NO_UNROLL
    for (int apart = min((long)turn, bands); apart > 0; apart--) {
      const int j = forward ? i - apart : i + apart;
      memory place = ADDS ? address(a, own, part.first + j) : address(a, part.first + j, own);
      rest = multiply_add(-read_at(a, place), x[j], rest);
    }
    x[i] = a->at.unit_diagonal ? rest : divide(rest, read_at(a, address(a, own, own)));
  }
}

// A panel takes its terms from the unknowns before it, or hands them to those after it: whichever
// walks down long columns.
INLINE void solve_strip(const matrix *a, side strip, bool forward, number *x) {
  const bool is_narrow = a->at.last_diagonal - a->at.first_diagonal <= NARROW_BAND;
  const int extent = is_narrow ? STRIP_LENGTH : COLUMNS;
  NO_UNROLL
  for (int done = 0; done < strip.part.end - strip.part.first; done += extent) {
    const side panel = part_of_side(strip, next_part(strip.part, forward, done, extent));
    if (DOTS)
      add_terms(a, panel, part_of_side(strip, before(strip.part, panel.part, forward)));
    solve_panel(a, panel.part, forward, x + (panel.part.first - strip.part.first), panel.sums);
    if (ADDS)
      add_terms(a, part_of_side(strip, before(strip.part, panel.part, !forward)), panel);
  }
}

APART void solve(const matrix *operand_a, const matrix *operand_x, long n) {
  matrix a = typed(operand_a, A_TYPE);
  a.at.row_growth = 0;
  const matrix x = typed(operand_x, C_TYPE);
  const bool forward = ADDS ? a.at.last_diagonal == 0 : a.at.first_diagonal == 0;
  const range every_row = {0, n};
  const epilogue storing = plain_epilogue(ONE, ZERO);
  number unknowns[STRIP_LENGTH] VECTOR_ALIGNED, sums[STRIP_LENGTH] VECTOR_ALIGNED;
  NO_UNROLL
  for (long done = 0; done < n; done += STRIP_LENGTH) {
    const side strip = {next_part(every_row, forward, done, STRIP_LENGTH), unknowns, sums};
    clear_strip(strip.part, sums);
    add_range(&a, &x, strip, before(every_row, strip.part, forward));
    read_strip(&x, C_TYPE, strip.part, unknowns);
    solve_strip(&a, strip, forward, unknowns);
    write_strip(&storing, &x, strip.part, unknowns);
  }
}

KERNEL cpu_trsv(long n, long columns, OPERAND(a), OPERAND(x), SEATS) {
  if (is_spare_group())
    return;
  const uint group = seated_group(seats);
  const matrix a = open_matrix(a_data, A_TYPE, a_layout, group / columns);
  matrix x = open_matrix(x_data, C_TYPE, x_layout, group / columns);
  x.origin = dense_address(&x, 0, group % columns);
  solve(&a, &x, n);
}
