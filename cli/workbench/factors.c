#include "workbench/factors.h"

#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "base/types.h"
#include "workbench/elements.h"
#include "workbench/scalars.h"

cli_dense cli_dense_member(const hone_view *view, const void *elements, int64_t member) {
  cli_dense matrix = {hone_batched(*view, 1, 0), elements};
  matrix.view.offset = (uint64_t)cli_address(view, 0, 0, member);
  return matrix;
}

cli_dense cli_dense_part(cli_dense matrix, hone_structure structure, hone_triangle triangle) {
  matrix.view = hone_structured(matrix.view, structure, triangle);
  return matrix;
}

cli_dense cli_dense_op(char op, cli_dense matrix) {
  if (op != 'n')
    matrix.view = hone_transposed(op == 'c' ? hone_conjugated(matrix.view) : matrix.view);
  return matrix;
}

// A check reads whole matrices, and the tuner makes one at each trial. So this is inlined.
static inline hone_scalar load(const cli_dense *matrix, int64_t row, int64_t col) {
  const hone_view *view = &matrix->view;
  const int64_t at = (int64_t)view->offset + row * view->row_stride + col * view->col_stride;
  const float *narrow = matrix->elements;
  const double *wide = matrix->elements;
  const double sign = view->conjugate ? -1 : 1;
  switch (view->type) {
  case HONE_F32:
    return (hone_scalar){narrow[at], 0};
  case HONE_F64:
    return (hone_scalar){wide[at], 0};
  case HONE_C32:
    return (hone_scalar){narrow[2 * at], sign * narrow[2 * at + 1]};
  case HONE_C64:
    return (hone_scalar){wide[2 * at], sign * wide[2 * at + 1]};
  default:
    return (hone_scalar){((const int32_t *)matrix->elements)[at], 0};
  }
}

hone_scalar cli_dense_element(const cli_dense *matrix, int64_t row, int64_t col) {
  return load(matrix, row, col);
}

int64_t cli_pivot(const cli_dense *pivots, int64_t i) {
  return (int64_t)load(pivots, i, 0).real - (pivots->view.type == HONE_I32);
}

// y += the stored elements off the diagonal times x. They are read in the order of their memory.
static void add_off_diagonal(const cli_dense *matrix, const hone_scalar *x, hone_scalar *y) {
  const bool by_columns = hn_abs(matrix->view.row_stride) <= hn_abs(matrix->view.col_stride);
  const cli_dense lines = cli_dense_op(by_columns ? 'n' : 't', *matrix);
  const cli_diagonals stored = cli_stored_diagonals(&lines.view);
  for (int64_t j = 0; j < lines.view.cols; j++) {
    const int64_t end = hn_min(lines.view.rows, j + stored.below + 1);
    for (int64_t i = hn_max(0, j - stored.above); i < end; i++)
      if (i != j)
        cli_add_product(&y[by_columns ? i : j], load(&lines, i, j), x[by_columns ? j : i]);
  }
}

void cli_multiply(cli_vector *x, cli_dense matrix) {
  const hone_view *view = &matrix.view;
  hone_scalar *y = x->spare;
  memset(y, 0, (size_t)x->length * sizeof *y);
  for (int64_t i = 0; i < hn_min(view->rows, view->cols); i++) {
    const hone_scalar stored =
        view->structure == HONE_UNIT_TRIANGULAR ? HN_ONE : load(&matrix, i, i);
    y[i] =
        cli_times(hn_is_mirrored(view->structure) ? hone_real(stored.real) : stored, x->values[i]);
  }
  add_off_diagonal(&matrix, x->values, y);
  if (hn_is_mirrored(view->structure)) {
    const cli_dense reflection = cli_dense_op('c', matrix);
    add_off_diagonal(&reflection, x->values, y);
  }
  x->spare = x->values;
  x->values = y;
}

void cli_exchange(cli_vector *x, char op, cli_dense pivots) {
  const int64_t count = pivots.view.rows;
  for (int64_t step = 0; step < count; step++) {
    const int64_t i = op == 'n' ? step : count - 1 - step;
    const int64_t other = cli_pivot(&pivots, i);
    const hone_scalar kept = x->values[i];
    const bool is_inside = other >= 0 && other < x->length;
    x->values[i] = is_inside ? x->values[other] : hone_real(NAN);
    if (is_inside)
      x->values[other] = kept;
  }
}

// Q is H_0 H_1 ..., and H' has the conjugate of tau. The transpose of H is H' for a conjugated H.
void cli_reflect(cli_vector *x, char op, cli_dense v, cli_dense tau) {
  const int64_t count = tau.view.rows;
  v.view.conjugate ^= op == 't';
  tau.view.conjugate ^= op == 'c';
  for (int64_t step = 0; step < count; step++) {
    const int64_t j = op == 'n' ? count - 1 - step : step;
    hone_scalar dot = x->values[j];
    for (int64_t i = j + 1; i < v.view.rows; i++)
      cli_add_product(&dot, hn_conjugate(load(&v, i, j)), x->values[i]);
    const hone_scalar factor = cli_scaled(-1, cli_times(load(&tau, j, 0), dot));
    cli_add_product(&x->values[j], HN_ONE, factor);
    for (int64_t i = j + 1; i < v.view.rows; i++)
      cli_add_product(&x->values[i], load(&v, i, j), factor);
  }
}
