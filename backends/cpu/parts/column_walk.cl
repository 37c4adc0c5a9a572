// The heart of level 2 on a CPU: a walk down the columns of a block of A, COLUMNS at a time, in the
// order of their addresses. The host defines what it does on the way, and may ask for both:
//   ADDS  adds each column, times its element of x, to the sums of the rows
//   DOTS  adds each column's dot product with x to that column's sum
// With both, A is one triangle of a symmetric matrix, whose diagonal counts once.
#pragma once

#include "cpu/parts/strips.cl"

// Some rows or some columns, with strips of x and of sums that start at the first of them.
typedef struct {
  range part;
  const number *x;
  number *sums;
} side;

INLINE side part_of_side(side whole, range part) {
  const long skipped = part.first - whole.part.first;
  const side result = {part, whole.x + skipped, whole.sums + skipped};
  return result;
}

INLINE bool conjugates_dots(const matrix *a) {
  return a->at.conjugate != (ADDS && a->at.hermitian);
}

// The columns that are walked together, and what they have gathered so far.
typedef struct {
  memory starts[COLUMNS]; // of row 0
  number factors[COLUMNS];
  vector dots[COLUMNS][PARTS];
} team;

// A vector of rows from i on. If `masked`, column c counts in the lanes where low >= c >= high.
INLINE void walk_vector(const matrix *a, side rows, team *t, int count, long i, bool masked,
                        vector low, vector high) {
  const vector x = DOTS ? VECTOR_AT(rows.x + (i - rows.part.first)) : (vector)0;
  vector sums[PARTS] = {0};
  UNROLL
  for (int c = 0; c < count; c++) {
    memory place = t->starts[c] + i * size_of_type(A_TYPE);
    fetch_ahead(place + AHEAD_BYTES);
    const vector value = load_vector(A_TYPE, place);
    UNROLL
    for (int p = 0; p < PARTS; p++) {
      const vector sum = value * part_of_number(t->factors[c], p) + sums[p];
      const vector dot_sum = value * part_of_vector(x, p) + t->dots[c][p];
      sums[p] = !masked ? sum : (low >= (real)c) & (high <= (real)c) ? sum : sums[p];
      t->dots[c][p] = !masked                                ? dot_sum
                      : (low >= (real)c) & (high <= (real)c) ? dot_sum
                                                             : t->dots[c][p];
    }
  }
  if (ADDS)
    VECTOR_AT(rows.sums + (i - rows.part.first)) += join_parts(sums, a->at.conjugate, false);
}

// How far each lane's row lies past `edge`, if the first lane has row i. Far is all the same.
INLINE vector rows_past(long edge, long i) {
  return lane_numbers() + (real)(int)clamp(i - edge, -64L, 64L);
}

// The rows of `span`, at least a vector of them, leaving out a triangle's diagonal. At the edges
// this also reads what lies between the stored parts of the columns, and selects it away. The last
// vector is moved back to end with the span.
INLINE void walk_vectors(const matrix *a, side rows, side cols, int count, range span) {
  const long j = cols.part.first;
  const range plain = within(span, plain_rows(a, j, count));
  team t = {{0}};
  UNROLL
  for (int c = 0; c < count; c++) {
    t.starts[c] = address(a, 0, j + c);
    t.factors[c] = ADDS ? cols.x[c] : ZERO;
  }
  NO_UNROLL
  for (long i = span.first; i < span.end; i += PER_VECTOR) {
    NO_UNROLL
    for (const long end = i < plain.first ? i : plain.end; i + PER_VECTOR <= end; i += PER_VECTOR)
      walk_vector(a, rows, &t, count, i, false, 0, 0);
    if (i == span.end)
      break;
    const long first = min(i, span.end - PER_VECTOR);
    const vector low = rows_past(j - last_plain_diagonal(a), first);
    walk_vector(a, rows, &t, count, first, true, rows_past(i, first) < 0 ? (vector)-1 : low,
                rows_past(j - first_plain_diagonal(a), first));
  }
  UNROLL
  for (int c = 0; DOTS && c < count; c++)
    cols.sums[c] += sum_of_vector(join_parts(t.dots[c], conjugates_dots(a), false));
}

// The same, one element at a time.
INLINE void walk_elements(const matrix *a, side rows, side cols) {
  NO_UNROLL
  for (int c = 0; c < cols.part.end - cols.part.first; c++) {
    const range plain = within(rows.part, plain_rows(a, cols.part.first + c, 1));
    memory start = address(a, 0, cols.part.first + c);
    number dot_sum = ZERO;
    NO_UNROLL
    for (long i = plain.first; i < plain.end; i++) {
      const number value = read_at(a, start + i * a->at.row_stride * size_of_type(A_TYPE));
      const long place = i - rows.part.first;
      if (ADDS)
        rows.sums[place] = multiply_add(value, cols.x[c], rows.sums[place]);
      if (DOTS)
        dot_sum =
            multiply_add(conjugate_if(ADDS && a->at.hermitian, value), rows.x[place], dot_sum);
    }
    if (DOTS)
      cols.sums[c] += dot_sum;
  }
}

INLINE void walk_diagonal(const matrix *a, side rows, side cols) {
  const long shift = a->at.main_diagonal;
  const range met = within(cols.part, make_range(rows.part.first + shift, rows.part.end + shift));
  NO_UNROLL
  for (long j = met.first; j < met.end; j++) {
    const number value = stored_element(a, j - shift, j);
    const long row = j - shift - rows.part.first;
    const long col = j - cols.part.first;
    if (ADDS)
      rows.sums[row] = multiply_add(value, cols.x[col], rows.sums[row]);
    else
      cols.sums[col] = multiply_add(value, rows.x[row], cols.sums[col]);
  }
}

APART void walk(const matrix *operand, side rows, side cols) {
  matrix a = typed(operand, A_TYPE);
  a.at.row_growth = 0;
  const range reached = within(cols.part, columns_reached(&a, rows.part));
  // If addresses rise with the columns, whatever lies between stored elements is in the buffer.
  const bool in_vectors = is_contiguous(&a) && a.at.col_stride >= 0;
  NO_UNROLL
  for (long j = reached.first, count; j < reached.end; j += count) {
    count = j + COLUMNS <= reached.end ? COLUMNS : 1;
    const side few = part_of_side(cols, make_range(j, j + count));
    const range span = within(
        rows.part, make_range(j - last_plain_diagonal(&a), j + count - first_plain_diagonal(&a)));
    if (!in_vectors || span.end - span.first < PER_VECTOR)
      walk_elements(&a, rows, few);
    else if (count == COLUMNS)
      walk_vectors(&a, rows, few, COLUMNS, span);
    else
      walk_vectors(&a, rows, few, 1, span);
  }
  if (a.at.first_diagonal == a.at.main_diagonal || a.at.last_diagonal == a.at.main_diagonal)
    walk_diagonal(&a, rows, cols);
}

// The product is with A if it ADDS, and otherwise with its transpose. Its results are then the rows
// and its terms the columns, or the other way round.
INLINE void add_terms(const matrix *a, side results, side terms) {
  walk(a, ADDS ? results : terms, ADDS ? terms : results);
}

// Those of the terms that some of the results have.
INLINE range terms_reached(const matrix *a, side results, range terms) {
  return within(terms, ADDS ? columns_reached(a, results.part) : rows_reached(a, results.part));
}

// Adds to the results the terms in a range of any length.
INLINE void add_range(const matrix *a, const matrix *x, side results, range wanted) {
  number strip[STRIP_LENGTH] VECTOR_ALIGNED;
  const range reached = terms_reached(a, results, wanted);
  NO_UNROLL
  for (long first = reached.first; first < reached.end; first += STRIP_LENGTH) {
    const side terms = {strip_at(first, reached.end), strip, strip};
    read_strip(x, x->type, terms.part, strip);
    add_terms(a, results, terms);
  }
}
