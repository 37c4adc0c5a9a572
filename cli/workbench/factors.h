// The operands of LAPACK's routines on the host: what they mean, and products with them.
#ifndef HONE_CLI_WORKBENCH_FACTORS_H
#define HONE_CLI_WORKBENCH_FACTORS_H

#include "hone.h"

// One matrix of a batch, in dense storage. A triangular view may be a trapezoid.
typedef struct cli_dense {
  hone_view view;       // with a batch of one
  const void *elements; // where its offset counts from
} cli_dense;

cli_dense cli_dense_member(const hone_view *view, const void *elements, int64_t member);

// The part on and beyond the diagonal, with a structure in place of the view's own.
cli_dense cli_dense_part(cli_dense matrix, hone_structure structure, hone_triangle triangle);

// By a flag of BLAS: n, t or c.
cli_dense cli_dense_op(char op, cli_dense matrix);

hone_scalar cli_dense_element(const cli_dense *matrix, int64_t row, int64_t col);

// The row that pivot `i` names, counted from 0.
int64_t cli_pivot(const cli_dense *pivots, int64_t i);

// A vector that one factor after another is applied to. Each takes as many elements as it has
// columns, and leaves zeros after its rows.
typedef struct cli_vector {
  int64_t length;
  hone_scalar *values, *spare;
} cli_vector;

void cli_multiply(cli_vector *x, cli_dense matrix);

// By op(P). A pivot beyond the vector makes it NaN.
void cli_exchange(cli_vector *x, char op, cli_dense pivots);

// By op(Q), for the reflectors below the diagonal of `v`.
void cli_reflect(cli_vector *x, char op, cli_dense v, cli_dense tau);

#endif
