// The work between two products with the matrix, as it is reduced to tridiagonal or bidiagonal
// form. src/lapack/reduction.c tells the method.
//
// A step makes the reflector I - tau v v' of the vector x, and takes it to the matrix
//   M - Q P',
// by giving P and Q new columns. It then forms the next x, from column `head` of the result. The
// products came with x, not v, so no thread needs another's sum, and each has WORK rows.
#define C_TYPE REAL_TYPE // beside COMPUTE, memory holds this

#include "common/matrix.cl"
#include "lapack/parts/householder.cl"

// src/lapack/reduction.c declares it too.
typedef struct {
  long panel_stride;
  uint order, top, groups_each;
  uint head, next_head; // where v has its 1, and where the next will
  uint count;           // the columns that P and Q have
  uint side, reflects, continues;
} reduction_step;

// A panel's columns, and the elements of `dots`, which are their products with x.
enum { X, PRODUCT, FIRST };
enum { TAU, HEAD = 2 }; // columns of `scalars`, for each side

// If IS_HERMITIAN, P is (v w v w ...), and Q is (w v w v ...).
INLINE uint column_in_q(uint k) {
  return FIRST + (k ^ IS_HERMITIAN);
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

KERNEL reduce_step(const reduction_step s, OPERAND(m), OPERAND(own), OPERAND(other), OPERAND(dots),
                   OPERAND(scalars), OPERAND(diagonals)) {
  if (is_spare_group())
    return;
  const uint batch = group_index() / s.groups_each;
  const uint first = s.top + group_index() % s.groups_each * GROUP_SIZE * WORK + thread_index();
  const matrix m = open_matrix(m_data, COMPUTE, m_layout, batch);
  const matrix scalars = open_matrix(scalars_data, COMPUTE, scalars_layout, batch);
  const matrix diagonals = open_matrix(diagonals_data, REAL_TYPE, diagonals_layout, batch);
  global number *p = (global number *)open_matrix(own_data, COMPUTE, own_layout, batch).origin;
  global number *q = (global number *)open_matrix(other_data, COMPUTE, other_layout, batch).origin;
  global number *dots = (global number *)open_matrix(dots_data, COMPUTE, dots_layout, batch).origin;
  const long stride = s.panel_stride;

  const reflector h = reflector_of(
      s.reflects ? load(COMPUTE, dense_address(&scalars, s.head, HEAD + s.side)) : ZERO,
      s.reflects ? real_part(dots[X]) : 0);
  // (M - Q P') v and column `head` of M - Q P', with v = (1, factor x).
  number products[WORK], nexts[WORK];
  UNROLL
  for (int w = 0; w < WORK; w++) {
    const uint i = first + w * GROUP_SIZE;
    const uint row = clamp(i, IS_HERMITIAN ? s.head : 0, s.order - 1);
    nexts[w] = read_at(&m, dense_address(&m, row, s.head));
    products[w] = multiply_add(h.factor, q[i + PRODUCT * stride], nexts[w]);
  }
  // If IS_HERMITIAN, every thread also needs that product's element `head`, and its dot with v.
  number head_product = ZERO;
  real form = 0;
  if (IS_HERMITIAN && s.reflects) {
    const real corner = real_part(load(COMPUTE, dense_address(&m, s.head, s.head)));
    const number beside = multiply(h.factor, p[s.head + PRODUCT * stride]);
    head_product = make_number(corner, 0) + beside;
    form = corner + 2 * real_part(beside) + squared_length(h.factor) * real_part(dots[PRODUCT]);
  }
  UNROLL_BY_4
  for (uint k = 0; k < s.count; k++) {
    const number at_head = conjugate(p[s.head + (FIRST + k) * stride]);
    const number with_v = multiply_add(h.factor, dots[FIRST + k], at_head);
    UNROLL
    for (int w = 0; w < WORK; w++) {
      const number own = -q[first + column_in_q(k) * stride + w * GROUP_SIZE];
      products[w] = multiply_add(own, with_v, products[w]);
      nexts[w] = multiply_add(own, at_head, nexts[w]);
    }
    if (IS_HERMITIAN) {
      const number partner = p[s.head + column_in_q(k) * stride];
      head_product -= multiply(partner, with_v);
      form -= real_part(
          multiply(partner + conjugate(multiply(h.factor, dots[column_in_q(k)])), with_v));
    }
  }

  const real shift = squared_length(h.tau) * form / 2;
  const number head_w = multiply(h.tau, head_product) - make_number(shift, 0);
  const uint first_live = IS_HERMITIAN ? s.head : s.next_head;
  NO_UNROLL
  for (int w = 0; w < WORK; w++) {
    const uint i = first + w * GROUP_SIZE;
    if (i >= s.order)
      break;
    number next = nexts[w];
    if (s.reflects) {
      const number v = i > s.head ? multiply(h.factor, p[i]) : i == s.head ? ONE : ZERO;
      const number new_q = i >= first_live ? multiply(h.tau, products[w]) - shift * v : ZERO;
      p[i + (FIRST + s.count) * stride] = v;
      q[i + column_in_q(s.count) * stride] = new_q;
      next -= IS_HERMITIAN ? multiply_add(v, conjugate(head_w), new_q) : new_q;
      if (i > s.head)
        store(COMPUTE,
              IS_HERMITIAN ? dense_address(&m, i, s.head - 1)
                           : dense_address(&m, s.next_head - 1, i),
              v);
      if (i == s.head) {
        store(COMPUTE, dense_address(&scalars, i, TAU + s.side), h.tau);
        *(global real *)dense_address(&diagonals, i, IS_HERMITIAN || s.side) = real_part(h.beta);
      }
    }
    if (!s.continues)
      continue;
    q[i] = i > s.next_head ? next : ZERO;
    if (i == s.next_head)
      store(COMPUTE, dense_address(&scalars, i, HEAD + (IS_HERMITIAN ? 0 : !s.side)), next);
    if (IS_HERMITIAN && i == s.head)
      *(global real *)dense_address(&diagonals, i, 0) = real_part(next);
  }
}
