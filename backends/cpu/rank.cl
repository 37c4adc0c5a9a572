// The work of rank_update.cl for CPUs. A work-group is one thread, which owns a tile of A and goes
// through it by strips of rows.
#include "cpu/parts/strips.cl"

#include "common/operations.cl"

#define TERMS (OPERATION == RANK_2 ? 2 : 1)

// Each term is a strip of a vector, times a factor for the column.
typedef struct {
  number strips[TERMS][STRIP_LENGTH] VECTOR_ALIGNED;
  long top;
} terms;

INLINE vector updated_vector(memory column, const terms *t, const number *factors, long i) {
  vector value = load_vector(C_TYPE, column + i * size_of_type(C_TYPE));
  UNROLL
  for (int term = 0; term < TERMS; term++)
    value = multiply_add_vector(VECTOR_AT(t->strips[term] + (i - t->top)), factors[term], value);
  return value;
}

// At least a vector of rows. The first and the last vector overlap the others, so that those can be
// aligned; they are read first and written last.
INLINE void update_vectors(const matrix *a, const terms *t, const number *factors, range rows,
                           long j) {
  const int size = size_of_type(C_TYPE);
  memory column = address(a, 0, j);
  memory next_column = address(a, 0, j + 1);
  const long last = rows.end - PER_VECTOR;
  const vector head = updated_vector(column, t, factors, rows.first);
  const vector tail = updated_vector(column, t, factors, last);
  const long past = (size_t)(column + rows.first * size) / size % PER_VECTOR;
  NO_UNROLL
  for (long i = rows.first + PER_VECTOR - past; i < last; i += PER_VECTOR) {
    fetch_ahead(next_column + i * size);
    store_vector(C_TYPE, column + i * size, updated_vector(column, t, factors, i));
  }
  store_vector(C_TYPE, column + rows.first * size, head);
  store_vector(C_TYPE, column + last * size, tail);
}

INLINE void update_elements(const matrix *a, const terms *t, const number *factors, range rows,
                            long j) {
  NO_UNROLL
  for (long i = rows.first; i < rows.end; i++) {
    number value = stored_element(a, i, j);
    UNROLL
    for (int term = 0; term < TERMS; term++)
      value = multiply_add(t->strips[term][i - t->top], factors[term], value);
    set_element(a, i, j, value);
  }
}

APART void update_tile(const matrix *operand_a, const matrix *operand_x, const matrix *operand_y,
                       number alpha, range tile_rows, range tile_cols) {
  matrix a = typed(operand_a, C_TYPE);
  a.at.row_growth = 0;
  const matrix x = typed(operand_x, A_TYPE);
  const matrix y = typed(operand_y, B_TYPE);
  matrix second = y;
  second.at.conjugate = y.at.conjugate != a.at.hermitian;

  terms t;
  const range reached = within(tile_rows, rows_reached(&a, tile_cols));
  NO_UNROLL
  for (t.top = reached.first; t.top < reached.end; t.top += STRIP_LENGTH) {
    const range rows = strip_at(t.top, reached.end);
    const range cols = within(tile_cols, columns_reached(&a, rows));
    read_strip(&x, A_TYPE, rows, t.strips[0]);
    if (OPERATION == RANK_2)
      read_strip(&second, B_TYPE, rows, t.strips[TERMS - 1]);
    NO_UNROLL
    for (long j = cols.first; j < cols.end; j++) {
      number factors[TERMS] = {scale(alpha, vector_element(&y, j))};
      if (OPERATION == RANK_2)
        factors[TERMS - 1] = conjugate_if(a.at.hermitian, scale(alpha, vector_element(&x, j)));
      const range stored = within(rows, rows_reached(&a, make_range(j, j + 1)));
      range vectors = within(stored, plain_rows(&a, j, 1));
      if (is_contiguous(&a) && extent_of(vectors) >= PER_VECTOR)
        update_vectors(&a, &t, factors, vectors, j);
      else
        vectors.end = vectors.first;
      update_elements(&a, &t, factors, make_range(stored.first, vectors.first), j);
      update_elements(&a, &t, factors, make_range(vectors.end, stored.end), j);
    }
  }
}

KERNEL cpu_rank(const tiling tiles, number alpha, OPERAND(x), OPERAND(y), OPERAND(a), SEATS) {
  if (is_spare_group())
    return;
  const tile own = own_tile(tiles, seated_group(seats));
  const matrix x = open_matrix(x_data, A_TYPE, x_layout, own.batch);
  const matrix y = open_matrix(y_data, B_TYPE, y_layout, own.batch);
  const matrix a = open_matrix(a_data, C_TYPE, a_layout, own.batch);
  update_tile(&a, &x, &y, alpha, own.rows, own.cols);
}
