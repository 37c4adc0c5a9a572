// The work between two products with the matrix, as it is reduced to tridiagonal or bidiagonal
// form. src/lapack/condensed_form.c tells the method.
//
// A step makes the reflector I - tau v v' of the vector x, and takes it to the matrix M - Q P', by
// giving P and Q new columns. It then forms the next x, from column `head` of the result. M and P'
// were multiplied by x, not by v = (1, factor x), so that they did not have to wait for its norm.
#pragma once

#define C_TYPE REAL_TYPE // beside COMPUTE, memory holds this

#include "common/matrix.cl"
#include "lapack/parts/householder.cl"

// src/lapack/condensed_form.c declares it too.
typedef struct {
  long panel_stride;
  uint order, top, groups_each;
  uint head, next_head; // where v has its 1, and where the next will
  uint count;           // the columns that P and Q have
  uint x;               // its column, and the next x gets the other one
  uint side, reflects, continues;
} reduction_step;

// A panel's columns after two for x. The elements of `dots` are their products with x.
enum { PRODUCT = 2, FIRST };
enum { TAU, HEAD = 2 }; // columns of `scalars`, for each side

#define STEP_PARAMETERS                                                                            \
  const reduction_step s, OPERAND(m), OPERAND(own), OPERAND(other), OPERAND(scalars),              \
      OPERAND(diagonals)
#define STEP_ARGUMENTS                                                                             \
  s, m_data, m_layout, own_data, own_layout, other_data, other_layout, scalars_data,               \
      scalars_layout, diagonals_data, diagonals_layout

typedef struct {
  reduction_step s;
  matrix m, scalars, diagonals;
  global number *p, *q;
} reduction;

INLINE reduction open_reduction(STEP_PARAMETERS) {
  const uint batch = group_index() / s.groups_each;
  const reduction r = {
      s,
      open_matrix(m_data, COMPUTE, m_layout, batch),
      open_matrix(scalars_data, COMPUTE, scalars_layout, batch),
      open_matrix(diagonals_data, REAL_TYPE, diagonals_layout, batch),
      (global number *)open_matrix(own_data, COMPUTE, own_layout, batch).origin,
      (global number *)open_matrix(other_data, COMPUTE, other_layout, batch).origin};
  return r;
}

INLINE global number *column_of_p(const reduction *r, uint column) {
  return r->p + column * r->s.panel_stride;
}

INLINE global number *column_of_q(const reduction *r, uint column) {
  return r->q + column * r->s.panel_stride;
}

// If IS_HERMITIAN, P is (v w v w ...), and Q is the same memory as (w v w v ...).
INLINE uint partner_of_column(uint k) {
  return FIRST + (k ^ IS_HERMITIAN);
}

INLINE number head_of_x(const reduction *r) {
  return r->s.reflects ? load(COMPUTE, dense_address(&r->scalars, r->s.head, HEAD + r->s.side))
                       : ZERO;
}

// An x so small that its squares may have underflowed is negligible, since the matrix is scaled.
INLINE reflector reflector_of(number head, real squares) {
  const bool is_negligible = squares < SMALLEST / (EPSILON * EPSILON);
  const int exponent = is_negligible ? LEAST_SCALE : scale_of(squares) / 2;
  reflector h =
      make_reflector(head, is_negligible ? 0 : squares * power_of_two(-2 * exponent), exponent);
  h.factor = is_negligible ? ZERO : h.factor * h.power; // now for x as it is
  return h;
}

// A row of (M - Q P') v, and of that matrix's column `head`.
typedef struct {
  number product, next;
} row_sums;

// The row of M x, and of M's column `head`.
INLINE row_sums read_row(const reduction *r, uint i) {
  const uint row = clamp(i, IS_HERMITIAN ? r->s.head : 0, r->s.order - 1);
  const row_sums read = {column_of_q(r, PRODUCT)[row],
                         read_at(&r->m, dense_address(&r->m, row, r->s.head))};
  return read;
}

// What each column of P adds to those sums, with its partner in Q as the factor.
INLINE row_sums weights_of_column(const reflector *h, number at_head, number with_x) {
  const row_sums weights = {-multiply_add(h->factor, with_x, conjugate(at_head)),
                            -conjugate(at_head)};
  return weights;
}

INLINE row_sums plus_column(row_sums sums, number factor, row_sums weights) {
  const row_sums added = {multiply_add(factor, weights.product, sums.product),
                          multiply_add(factor, weights.next, sums.next)};
  return added;
}

// A row's sums before any column's weights.
INLINE row_sums start_row(const reflector *h, row_sums read) {
  const row_sums sums = {multiply_add(h->factor, read.product, read.next), read.next};
  return sums;
}

// If IS_HERMITIAN, every row also needs the product's element `head`, and its dot product with v.
typedef struct {
  number product;
  real form;
} head_sums;

// `x_form` is x' M x.
INLINE head_sums start_head(const reflector *h, row_sums read, real x_form) {
  const number beside = multiply(h->factor, read.product);
  const head_sums sums = {make_number(real_part(read.next), 0) + beside,
                          real_part(read.next) + 2 * real_part(beside) +
                              squared_length(h->factor) * x_form};
  return sums;
}

INLINE head_sums plus_partners(head_sums sums, row_sums own, row_sums partner) {
  sums.product -= multiply(conjugate(partner.next), own.product);
  sums.form -= real_part(multiply(conjugate(partner.product), own.product));
  return sums;
}

// Writes row i of the new columns and of the next x, whose element was `x` before.
INLINE void finish_row(const reduction *r, const reflector *h, head_sums head, uint i, number x,
                       row_sums sums) {
  const reduction_step *s = &r->s;
  if (s->reflects) {
    const real shift = IS_HERMITIAN ? squared_length(h->tau) * head.form / 2 : 0;
    const number v = i > s->head ? multiply(h->factor, x) : i == s->head ? ONE : ZERO;
    const bool is_live = i >= (IS_HERMITIAN ? s->head : s->next_head);
    const number w = is_live ? multiply(h->tau, sums.product) - shift * v : ZERO;
    const number head_w = multiply(h->tau, head.product) - make_number(shift, 0);
    column_of_p(r, FIRST + s->count)[i] = v;
    column_of_q(r, partner_of_column(s->count))[i] = w;
    sums.next -= IS_HERMITIAN ? multiply_add(v, conjugate(head_w), w) : w;
    if (i > s->head)
      store(COMPUTE,
            IS_HERMITIAN ? dense_address(&r->m, i, s->head - 1)
                         : dense_address(&r->m, s->next_head - 1, i),
            v);
    if (i == s->head) {
      store(COMPUTE, dense_address(&r->scalars, i, TAU + s->side), h->tau);
      *(global real *)dense_address(&r->diagonals, i, IS_HERMITIAN || s->side) = real_part(h->beta);
    }
  }
  if (!s->continues)
    return;
  column_of_q(r, !s->x)[i] = i > s->next_head ? sums.next : ZERO;
  if (i == s->next_head)
    store(COMPUTE, dense_address(&r->scalars, i, HEAD + (IS_HERMITIAN ? 0 : !s->side)), sums.next);
  if (IS_HERMITIAN && i == s->head)
    *(global real *)dense_address(&r->diagonals, i, 0) = real_part(sums.next);
}
