// The BLAS as the factorisations call it. Each function takes the batch and the type from
// `problem`, and does nothing if its output is empty.
#ifndef HONE_LAPACK_BLAS_H
#define HONE_LAPACK_BLAS_H

#include "plan/routines.h"

// The whole rectangle, whatever its structure was.
hn_operand hn_general(hn_operand operand);

// What lies on one side of the diagonal from its top left corner, with zeros on the other.
hn_operand hn_triangle(hn_operand operand, hone_triangle triangle, bool is_unit);

// A square matrix's triangle without the diagonal, as a triangle of one order less.
hn_operand hn_strict_triangle(hn_operand operand, hone_triangle triangle);

// A Hermitian matrix, by its lower triangle.
hn_operand hn_hermitian(hn_operand operand);

static inline hn_operand hn_adjoint(hn_operand operand) {
  return hn_transpose(hn_conjugated(operand));
}

static inline hn_operand hn_rows(hn_operand operand, int64_t first, int64_t count) {
  return hn_block(operand, first, 0, count, operand.cols);
}

static inline hn_operand hn_columns(hn_operand operand, int64_t first, int64_t count) {
  return hn_block(operand, 0, first, operand.rows, count);
}

// From element (row, col) to the bottom right corner.
static inline hn_operand hn_trailing(hn_operand operand, int64_t row, int64_t col) {
  return hn_block(operand, row, col, operand.rows - row, operand.cols - col);
}

// c = alpha a b + beta c
hone_status hn_gemm(hn_plan *plan, const hn_problem *problem, double alpha, hn_operand a,
                    hn_operand b, double beta, hn_operand c);

// c = a b + beta c, with a long sum cut into short pieces. Equal terms all round the same way, and
// in single precision a whole sum of them would lose enough to hide that columns are dependent.
hone_status hn_gemm_in_pieces(hn_plan *plan, const hn_problem *problem, hn_operand a, hn_operand b,
                              double beta, hn_operand c);

// c -= x transpose(y)
hone_status hn_subtract_rank_1(hn_plan *plan, const hn_problem *problem, hn_operand x, hn_operand y,
                               hn_operand c);

// c -= a b' + b a', for a Hermitian c
hone_status hn_subtract_rank_2k(hn_plan *plan, const hn_problem *problem, hn_operand a,
                                hn_operand b, hn_operand c);

// c = alpha a c and c = inverse(a) c, for a triangular a. Then the same from the right.
hone_status hn_trmm(hn_plan *plan, const hn_problem *problem, double alpha, hn_operand a,
                    hn_operand c);
hone_status hn_trsm(hn_plan *plan, const hn_problem *problem, hn_operand a, hn_operand c);
hone_status hn_trmm_right(hn_plan *plan, const hn_problem *problem, double alpha, hn_operand c,
                          hn_operand a);
hone_status hn_trsm_right(hn_plan *plan, const hn_problem *problem, hn_operand c, hn_operand a);

hone_status hn_copy(hn_plan *plan, const hn_problem *problem, hn_operand from, hn_operand to);

// c may hold integers.
hone_status hn_set_zero(hn_plan *plan, const hn_problem *problem, hn_operand c);
hone_status hn_set_identity(hn_plan *plan, const hn_problem *problem, hn_operand c);

// Aligned scratch memory that no method can do without, and that may therefore exceed the cap.
hn_operand hn_workspace(hn_plan *plan, hone_type type, int64_t rows, int64_t cols, int64_t batch);

// Runs a routine on as many matrices at a time as have room for `elements` of scratch memory each.
hone_status hn_in_batches(hn_plan *plan, const hn_problem *problem, int64_t elements,
                          hn_routine routine);

#endif
