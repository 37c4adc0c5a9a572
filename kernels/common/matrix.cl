// Accessors, which supply an operand's layout, structure and storage. Whatever is not stored may
// hold NaN, so it is left out by selection and never by multiplying with zero.
#pragma once

#include "common/memory.cl"

// hn_outer_axis and hn_layout, in src/plan/operand.h, explain the fields.
typedef struct {
  long stride;
  uint inner_count, first;
} outer_axis;

typedef struct {
  long offset, row_stride, col_stride, batch_stride;
  outer_axis outer;
  long first_diagonal, last_diagonal, main_diagonal;
  int row_growth, col_growth;
  int conjugate, unit_diagonal, hermitian, mirrored;
} layout;

typedef struct {
  memory origin; // element (0, 0)
  int type;
  layout at;
} matrix;

// An operand in a kernel's parameter list.
#define OPERAND(name) memory name##_data, const layout name##_layout

// The host defines TWO_AXES if any operand has a second one.
INLINE long batch_offset(long batch, long stride, outer_axis outer) {
#ifdef TWO_AXES
  const uint place = outer.first + (uint)batch;
  if (outer.inner_count)
    return place % outer.inner_count * stride + place / outer.inner_count * outer.stride;
#endif
  return batch * stride;
}

INLINE matrix open_matrix(memory data, int type, layout at, long batch) {
  const long offset = at.offset + batch_offset(batch, at.batch_stride, at.outer);
  const matrix opened = {data + offset * size_of_type(type), type, at};
  return opened;
}

// The address of (i, j) in a matrix that is not packed.
INLINE memory dense_address(const matrix *a, long i, long j) {
  return a->origin + (i * a->at.row_stride + j * a->at.col_stride) * size_of_type(a->type);
}

INLINE memory address(const matrix *a, long i, long j) {
  const long growth = a->at.row_growth * (i * (i - 1) / 2) + a->at.col_growth * (j * (j - 1) / 2);
  return dense_address(a, i, j) + growth * size_of_type(a->type);
}

INLINE bool is_stored(const matrix *a, long i, long j) {
  return j - i >= a->at.first_diagonal && j - i <= a->at.last_diagonal;
}

INLINE bool is_diagonal(const matrix *a, long i, long j) {
  return j - i == a->at.main_diagonal;
}

// The diagonals that can be read with no thought of structure. A triangle's own is not among them.
INLINE long first_plain_diagonal(const matrix *a) {
  return a->at.first_diagonal + (a->at.first_diagonal == a->at.main_diagonal);
}

INLINE long last_plain_diagonal(const matrix *a) {
  return a->at.last_diagonal - (a->at.last_diagonal == a->at.main_diagonal);
}

INLINE bool is_plain_block(const matrix *a, long i, long j, long rows, long cols) {
  return j - (i + rows - 1) >= first_plain_diagonal(a) &&
         j + cols - 1 - i <= last_plain_diagonal(a);
}

INLINE bool is_empty_block(const matrix *a, long i, long j, long rows, long cols) {
  return j + cols - 1 - i < a->at.first_diagonal || j - (i + rows - 1) > a->at.last_diagonal;
}

INLINE number read_at(const matrix *a, memory from) {
  return conjugate_if(a->at.conjugate, load(a->type, from));
}

INLINE void read_run_at(const matrix *a, int count, memory from, number *run) {
  load_run(a->type, count, from, run);
  UNROLL
  for (int i = 0; i < count; i++)
    run[i] = conjugate_if(a->at.conjugate, run[i]);
}

INLINE number vector_element(const matrix *x, long i) {
  return read_at(x, dense_address(x, i, 0));
}

// The address of element first + ahead of a vector. One that is read in runs has a stride of 1.
INLINE memory run_address(const matrix *x, int run, long first, int ahead) {
  const long stride = (run > 1 ? 1 : x->at.row_stride) * size_of_type(x->type);
  return x->origin + first * stride + ahead * stride;
}

INLINE number real_on_hermitian_diagonal(const matrix *a, long i, long j, number value) {
  return a->at.hermitian && is_diagonal(a, i, j) ? make_number(real_part(value), 0) : value;
}

// The value at a place that is stored, or on a unit diagonal.
INLINE number stored_element(const matrix *a, long i, long j) {
  if (a->at.unit_diagonal && is_diagonal(a, i, j))
    return ONE;
  return real_on_hermitian_diagonal(a, i, j, read_at(a, address(a, i, j)));
}

// The value at any place.
INLINE number element(const matrix *a, long i, long j) {
  if (is_stored(a, i, j))
    return stored_element(a, i, j);
  const long mirror_i = j - a->at.main_diagonal;
  const long mirror_j = i + a->at.main_diagonal;
  if (!a->at.mirrored || !is_stored(a, mirror_i, mirror_j))
    return ZERO;
  return conjugate_if(a->at.hermitian, read_at(a, address(a, mirror_i, mirror_j)));
}

// The same for a mirrored matrix with dense storage and no band.
INLINE number mirrored_element(const matrix *a, long i, long j) {
  const bool stored = is_stored(a, i, j);
  const number value = read_at(a, dense_address(a, stored ? i : j - a->at.main_diagonal,
                                                stored ? j : i + a->at.main_diagonal));
  return real_on_hermitian_diagonal(a, i, j, conjugate_if(a->at.hermitian && !stored, value));
}

INLINE void set_element(const matrix *c, long i, long j, number value) {
  store(c->type, address(c, i, j), real_on_hermitian_diagonal(c, i, j, value));
}
