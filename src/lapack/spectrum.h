// What the eigenproblem and the SVD share. Their problems have the matrix in a, the values in c,
// and `vectors`. Here an SVD's right vectors are the transpose of VH, and so the conjugate of V.
#ifndef HONE_LAPACK_SPECTRUM_H
#define HONE_LAPACK_SPECTRUM_H

#include "lapack/reflectors.h"

// Whether a square matrix is small enough for hn_jacobi, which solves the whole problem.
bool hn_suits_jacobi(const hn_plan *plan, const hn_problem *problem, bool is_svd);
hone_status hn_jacobi(hn_plan *plan, const hn_problem *problem, bool is_svd);

// A = left B right', where B is real. `diagonals` has its main diagonal, and in a second column,
// from row 1 on, the one above that.
typedef struct hn_reduced {
  hn_operand diagonals;
  hn_reflectors left, right; // the right ones leave the first row alone
} hn_reduced;

// A Hermitian `a` becomes tridiagonal, with the right reflectors on both sides, and a general one
// bidiagonal. It is square, stored by columns, and scaled, and it is left with the reflectors.
hone_status hn_reduce(hn_plan *plan, const hn_problem *problem, hn_operand a, hn_reduced *result);

// Gives the problem the values and the vectors of such a B.
hone_status hn_divide_and_conquer(hn_plan *plan, const hn_problem *problem, hn_operand diagonals,
                                  bool is_svd);

#endif
