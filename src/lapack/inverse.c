// Inverses in place. As in LAPACK, X comes from solving X A = I, so it is X A - I that is small.
#include "lapack/blas.h"
#include "lapack/diagonal.h"
#include "lapack/exchanges.h"
#include "lapack/routines.h"

// A triangle up to this order goes through scratch memory as a whole square.
enum { LEAF = 128 };

static hone_triangle side_of(const hn_operand *triangle) {
  return hn_is_lower(triangle) ? HONE_LOWER : HONE_UPPER;
}

static hone_status at_leaf(hn_plan *plan, const hn_problem *problem, hn_operand triangle,
                           hn_routine leaf) {
  const hn_problem part = {.compute = problem->compute, .batch = problem->batch, .c = triangle};
  return hn_in_batches(plan, &part, triangle.rows * hn_aligned_stride(triangle.rows), leaf);
}

static hone_status invert_leaf(hn_plan *plan, const hn_problem *problem) {
  const hn_operand *t = &problem->c;
  const hn_operand x = hn_scratch_like(plan, problem, t, t->type);
  HN_TRY(hn_set_identity(plan, problem, x));
  HN_TRY(hn_trsm_right(plan, problem, x, *t));
  if (!t->at.unit_diagonal)
    return hn_copy(plan, problem, x, *t);
  return hn_copy(plan, problem, hn_general(hn_strict_triangle(x, side_of(t))),
                 hn_strict_triangle(*t, side_of(t)));
}

// With block 1 as the one whose rows hold the corner, X12 = -X11 T12 inverse(T22).
static hone_status invert_triangle(hn_plan *plan, const hn_problem *problem, hn_operand t) {
  if (t.rows <= LEAF)
    return at_leaf(plan, problem, t, invert_leaf);
  const int64_t half = hn_round_up(t.rows / 2, LEAF);
  const bool is_lower = hn_is_lower(&t);
  const hn_operand top = hn_block(t, 0, 0, half, half);
  const hn_operand bottom = hn_trailing(t, half, half);
  const hn_operand corner = hn_general(is_lower ? hn_block(t, half, 0, bottom.rows, half)
                                                : hn_block(t, 0, half, half, bottom.rows));
  HN_TRY(invert_triangle(plan, problem, is_lower ? bottom : top));
  HN_TRY(hn_trmm(plan, problem, -1, is_lower ? bottom : top, corner));
  HN_TRY(hn_trsm_right(plan, problem, corner, is_lower ? top : bottom));
  return invert_triangle(plan, problem, is_lower ? top : bottom);
}

hone_status hn_plan_trtri(hn_plan *plan, const hn_problem *problem) {
  HN_TRY(hn_find_first_zero(plan, problem, problem->c));
  return hn_is_empty(&problem->c) ? HONE_SUCCESS : invert_triangle(plan, problem, problem->c);
}

static hone_status square_leaf(hn_plan *plan, const hn_problem *problem) {
  const hn_operand x = hn_scratch_like(plan, problem, &problem->c, problem->c.type);
  HN_TRY(hn_copy(plan, problem, problem->c, x));
  return hn_gemm(plan, problem, 1, hn_adjoint(x), x, 0, hn_hermitian(problem->c));
}

// A lower X becomes the triangle of X' X, whose blocks are X11' X11 + X21' X21, X22' X21 and X22'
// X22.
static hone_status square_triangle(hn_plan *plan, const hn_problem *problem, hn_operand x) {
  if (x.rows <= LEAF)
    return at_leaf(plan, problem, x, square_leaf);
  const int64_t half = hn_round_up(x.rows / 2, LEAF);
  const hn_operand x11 = hn_block(x, 0, 0, half, half);
  const hn_operand x22 = hn_trailing(x, half, half);
  const hn_operand x21 = hn_general(hn_block(x, half, 0, x22.rows, half));
  HN_TRY(square_triangle(plan, problem, x11));
  HN_TRY(hn_gemm(plan, problem, 1, hn_adjoint(x21), x21, 1, hn_hermitian(x11)));
  HN_TRY(hn_trmm(plan, problem, 1, hn_adjoint(x22), x21));
  return square_triangle(plan, problem, x22);
}

hone_status hn_plan_potri(hn_plan *plan, const hn_problem *problem) {
  hn_problem factor = *problem;
  factor.c = hn_triangle(problem->c, side_of(&problem->c), false);
  HN_TRY(hn_plan_trtri(plan, &factor));
  if (hn_is_empty(&factor.c))
    return HONE_SUCCESS;
  return square_triangle(plan, problem, hn_is_lower(&factor.c) ? factor.c : hn_transpose(factor.c));
}

enum { WIDEST_BLOCK = 512 };

// c has inverse(U) above L, and gets the X of X L = inverse(U). From the right, each block of L's
// columns makes way for X's.
static hone_status divide_by_l(hn_plan *plan, const hn_problem *problem) {
  const hn_operand a = problem->c;
  const int64_t fitting =
      hn_scratch_room(plan) / 4 * 3 / hn_bytes_of(a.type, a.rows * problem->batch);
  const int64_t size = hn_clamp(fitting, 1, hn_min(a.cols, WIDEST_BLOCK));
  const hn_operand widest = hn_columns(a, 0, size);
  const hn_operand room = hn_scratch_like(plan, problem, &widest, a.type);
  for (int64_t first = hn_round_up(a.cols, size) - size; first >= 0; first -= size) {
    const int64_t count = hn_min(size, a.cols - first);
    const hn_operand stored = hn_block(a, first, first, a.rows - first, count);
    const hn_operand l = hn_block(room, 0, 0, stored.rows, count);
    const hn_operand x = hn_columns(a, first, count);
    HN_TRY(hn_copy(plan, problem, stored, l));
    HN_TRY(hn_set_zero(plan, problem, hn_strict_triangle(hn_rows(stored, 0, count), HONE_LOWER)));
    HN_TRY(hn_set_zero(plan, problem, hn_trailing(stored, count, 0)));
    HN_TRY(hn_gemm(plan, problem, -1, hn_trailing(a, 0, first + count), hn_trailing(l, count, 0), 1,
                   x));
    HN_TRY(hn_trsm_right(plan, problem, x, hn_triangle(hn_rows(l, 0, count), HONE_LOWER, true)));
  }
  return HONE_SUCCESS;
}

// inverse(A) = inverse(U) inverse(L) P
hone_status hn_plan_getri(hn_plan *plan, const hn_problem *problem) {
  const hn_operand *a = &problem->c;
  hn_problem u = *problem;
  u.c = hn_triangle(*a, HONE_UPPER, false);
  HN_TRY(hn_plan_trtri(plan, &u));
  if (hn_is_empty(a))
    return HONE_SUCCESS;
  HN_TRY(hn_in_batches(plan, problem, hn_aligned_stride(a->rows) * hn_min(a->cols, WIDEST_BLOCK),
                       divide_by_l));
  return hn_exchange_rows(plan, problem, 0, a->rows, hn_transpose(*a), HN_BACKWARD);
}
