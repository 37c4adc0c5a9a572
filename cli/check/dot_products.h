// The oracle's sums of products, with what each mode and each type of weights adds to their bounds.
#ifndef HONE_CLI_CHECK_DOT_PRODUCTS_H
#define HONE_CLI_CHECK_DOT_PRODUCTS_H

#include "check/oracle.h"

// A matrix written out by rows, so that the oracle's sums run through memory.
typedef struct check_rows {
  int64_t count, length;
  double *real, *imag;    // imag is NULL for real types
  hone_triangle triangle; // if set, the other is no part of any sum, even beside an infinity
  // Beside weights, and otherwise NULL: the magnitudes of an element's parts, added up, and how far
  // a rounding that is allowed would move it.
  double *bulk, *shift;
} check_rows;

// These two fail the trial, and leave `real` NULL, if memory is short. The caller frees `real`.
check_rows check_make_rows(check_trial *trial, int64_t count, int64_t length);
check_rows check_expand(check_trial *trial, check_factor factor, const void *contents, int64_t b);

void check_put(const check_rows *rows, int64_t row, int64_t place, hone_scalar value);

// The sum of the products of row i of `left` and row j of `right`.
check_value check_dot(const check_trial *trial, const check_rows *left, int64_t i,
                      const check_rows *right, int64_t j);

#endif
