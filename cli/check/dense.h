// Whole matrices on the host, for the oracles of the factorisations. Like LAPACK's tests, these
// work in double precision even on results that have it, and their bounds allow for that.
#ifndef HONE_CLI_CHECK_DENSE_H
#define HONE_CLI_CHECK_DENSE_H

#include "check/trial.h"

typedef struct check_cell {
  double real, imag;
  double magnitude; // as in a check_value; in a product, the sum of its terms' magnitudes
} check_cell;

// It lasts until check_free_matrices. If memory is short the trial fails, and `cells` is NULL.
// Such a matrix reads as zeros, so no caller needs to ask.
typedef struct check_dense {
  int64_t rows, cols;
  check_cell *cells; // by columns
} check_dense;

check_dense check_zeros(check_trial *trial, int64_t rows, int64_t cols);
check_dense check_identity(check_trial *trial, int64_t rows, int64_t cols);
void check_free_matrices(check_trial *trial);

hone_scalar check_get(check_dense x, int64_t i, int64_t j);
void check_assign(check_dense x, int64_t i, int64_t j, hone_scalar value);

// Member b of an operand. `contents` is its before or its after.
check_dense check_load(check_trial *trial, const check_operand *operand, const void *contents,
                       int64_t b);

// Sets the leading elements of `before`.
void check_store(check_operand *operand, int64_t b, check_dense x);

// Copies of a leading block: all of it, or a triangle with zeros beside it.
check_dense check_leading(check_trial *trial, check_dense x, int64_t rows, int64_t cols);
check_dense check_upper(check_trial *trial, check_dense x, int64_t rows, int64_t cols);
check_dense check_unit_lower(check_trial *trial, check_dense x, int64_t rows, int64_t cols);

// A copy of op(x).
check_dense check_transposed(check_trial *trial, check_dense x, hone_transpose op);

static inline check_dense check_adjoint(check_trial *trial, check_dense x) {
  return check_transposed(trial, x, HONE_CONJ_TRANS);
}

check_dense check_product(check_trial *trial, check_dense left, check_dense right);
check_dense check_difference(check_trial *trial, check_dense x, check_dense y);

// These change x, and return it.
check_dense check_rescale(check_dense x, double factor);
check_dense check_exchange_rows(check_dense x, int64_t i, int64_t other);

// x becomes Q x, or Q' x, for the reflectors below the diagonal of v and in the column tau.
check_dense check_reflect(check_dense x, check_dense v, check_dense tau, bool is_adjoint);

// Euclidean norms: of column j from row `first` on, and of all elements.
double check_column_norm(check_dense x, int64_t first, int64_t j);
double check_norm(check_dense x);

static inline hone_scalar check_scalar_product(hone_scalar x, hone_scalar y) {
  return (hone_scalar){x.real * y.real - x.imag * y.imag, x.real * y.imag + x.imag * y.real};
}

#endif
