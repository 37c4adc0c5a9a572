// The work of copy_matrix.cl for CPUs. A work-group is one thread, which owns a tile of B.
#include "cpu/parts/ranges.cl"

#include "common/window.cl"

// The reflection of a triangle is read across its columns, so few enough rows are copied at a time
// for a line of the cache to stay until the next column needs it.
#define MIRRORED_ROWS 64

typedef struct {
  matrix a, b;
  long a_rows, a_cols;
  number alpha;
  window patches;
} copying;

APART void copy_elements(const copying *c, range rows, long j) {
  const matrix a = typed(&c->a, A_TYPE);
  const matrix b = typed(&c->b, C_TYPE);
  NO_UNROLL
  for (long i = rows.first; i < rows.end; i++) {
    number value = ZERO;
    if (i < c->a_rows && j < c->a_cols)
      value =
          scale(c->alpha, FROM_PATCHES ? patch_element(&a, &c->patches, i, j) : element(&a, i, j));
    set_element(&b, i, j, value);
  }
}

// Copies those of the rows that need no thought of structure, and returns which they are.
INLINE range copy_vectors(const copying *c, const matrix *a, const matrix *b, range rows, long j) {
  if (FROM_PATCHES || j >= c->a_cols)
    return make_range(rows.first, rows.first);
  const range inside = within(within(rows, make_range(0, c->a_rows)), plain_rows(a, j, 1));
  const range vectors = vector_rows(b, is_contiguous(a) ? inside : make_range(rows.first, 0), j, 1);
  memory from = address(a, 0, j);
  memory to = address(b, 0, j);
  const number alpha = c->alpha;
  NO_UNROLL
  for (long i = vectors.first; i < vectors.end; i += PER_VECTOR) {
    const vector value = load_vector(A_TYPE, from + i * size_of_type(A_TYPE));
    store_vector(C_TYPE, to + i * size_of_type(C_TYPE),
                 scale_vector(alpha, conjugate_vector_if(a->at.conjugate, value)));
  }
  return vectors;
}

APART void copy_tile(const copying *c, range tile_rows, range tile_cols) {
  const matrix a = typed(&c->a, A_TYPE);
  const matrix b = typed(&c->b, C_TYPE);
  const long height = a.at.mirrored ? MIRRORED_ROWS : tile_rows.end - tile_rows.first;
  NO_UNROLL
  for (long top = tile_rows.first; top < tile_rows.end; top += height) {
    const range rows = within(tile_rows, make_range(top, top + height));
    const range cols = within(tile_cols, columns_reached(&b, rows));
    NO_UNROLL
    for (long j = cols.first; j < cols.end; j++) {
      const range stored = within(rows, rows_reached(&b, make_range(j, j + 1)));
      const range vectors = copy_vectors(c, &a, &b, stored, j);
      if (stored.first < vectors.first)
        copy_elements(c, make_range(stored.first, vectors.first), j);
      if (vectors.end < stored.end)
        copy_elements(c, make_range(vectors.end, stored.end), j);
    }
  }
}

KERNEL cpu_copy(const tiling tiles, long a_rows, long a_cols, number alpha, OPERAND(a), OPERAND(b),
                const window patches, SEATS) {
  if (is_spare_group())
    return;
  const tile own = own_tile(tiles, seated_group(seats));
  const copying c = {open_matrix(a_data, A_TYPE, a_layout, own.batch),
                     open_matrix(b_data, C_TYPE, b_layout, own.batch),
                     a_rows,
                     a_cols,
                     alpha,
                     patches};
  copy_tile(&c, own.rows, own.cols);
}
