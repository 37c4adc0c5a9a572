#include "check/dense.h"

#include <stdlib.h>

#include "base/integer.h"
#include "check/oracle.h"

struct check_block {
  check_block *next;
  check_cell cells[];
};

check_dense check_zeros(check_trial *trial, int64_t rows, int64_t cols) {
  check_block *block = calloc(1, sizeof *block + (size_t)(rows * cols) * sizeof(check_cell));
  if (!block) {
    check_fail(trial, "the host is out of memory");
    return (check_dense){rows, cols, NULL};
  }
  block->next = trial->matrices;
  trial->matrices = block;
  return (check_dense){rows, cols, block->cells};
}

check_dense check_identity(check_trial *trial, int64_t rows, int64_t cols) {
  const check_dense x = check_zeros(trial, rows, cols);
  for (int64_t i = 0; i < hn_min(rows, cols); i++)
    check_assign(x, i, i, HN_ONE);
  return x;
}

void check_free_matrices(check_trial *trial) {
  while (trial->matrices) {
    check_block *block = trial->matrices;
    trial->matrices = block->next;
    free(block);
  }
}

static check_cell *column_of(check_dense x, int64_t j) {
  return x.cells + j * x.rows;
}

hone_scalar check_get(check_dense x, int64_t i, int64_t j) {
  return x.cells ? (hone_scalar){column_of(x, j)[i].real, column_of(x, j)[i].imag} : HN_ZERO;
}

void check_assign(check_dense x, int64_t i, int64_t j, hone_scalar value) {
  if (x.cells)
    column_of(x, j)[i] = (check_cell){value.real, value.imag, check_magnitude(value)};
}

check_dense check_load(check_trial *trial, const check_operand *operand, const void *contents,
                       int64_t b) {
  const check_dense x = check_zeros(trial, operand->rows, operand->cols);
  for (int64_t j = 0; j < x.cols; j++)
    for (int64_t i = 0; i < x.rows; i++)
      check_assign(x, i, j, check_element(operand, contents, i, j, b));
  return x;
}

void check_store(check_operand *operand, int64_t b, check_dense x) {
  for (int64_t j = 0; j < x.cols; j++)
    for (int64_t i = 0; i < x.rows; i++)
      check_set(operand, i, j, b, check_get(x, i, j));
}

check_dense check_leading(check_trial *trial, check_dense x, int64_t rows, int64_t cols) {
  const check_dense part = check_zeros(trial, rows, cols);
  for (int64_t j = 0; j < cols; j++)
    for (int64_t i = 0; i < rows; i++)
      check_assign(part, i, j, check_get(x, i, j));
  return part;
}

check_dense check_upper(check_trial *trial, check_dense x, int64_t rows, int64_t cols) {
  const check_dense part = check_zeros(trial, rows, cols);
  for (int64_t j = 0; j < cols; j++)
    for (int64_t i = 0; i < hn_min(j + 1, rows); i++)
      check_assign(part, i, j, check_get(x, i, j));
  return part;
}

check_dense check_unit_lower(check_trial *trial, check_dense x, int64_t rows, int64_t cols) {
  const check_dense part = check_identity(trial, rows, cols);
  for (int64_t j = 0; j < cols; j++)
    for (int64_t i = j + 1; i < rows; i++)
      check_assign(part, i, j, check_get(x, i, j));
  return part;
}

check_dense check_transposed(check_trial *trial, check_dense x, hone_transpose op) {
  if (op == HONE_NO_TRANS)
    return check_leading(trial, x, x.rows, x.cols);
  const check_dense turned = check_zeros(trial, x.cols, x.rows);
  for (int64_t j = 0; j < x.cols; j++)
    for (int64_t i = 0; i < x.rows; i++) {
      const hone_scalar value = check_get(x, i, j);
      check_assign(turned, j, i, op == HONE_CONJ_TRANS ? hn_conjugate(value) : value);
    }
  return turned;
}

static void add_multiple(check_cell *sum, const check_cell *x, int64_t count, check_cell factor) {
  for (int64_t i = 0; i < count; i++) {
    const check_cell term = x[i];
    sum[i].real += term.real * factor.real - term.imag * factor.imag;
    sum[i].imag += term.imag * factor.real + term.real * factor.imag;
    sum[i].magnitude += term.magnitude * factor.magnitude;
  }
}

// It passes over the zeros of triangles.
check_dense check_product(check_trial *trial, check_dense left, check_dense right) {
  const check_dense product = check_zeros(trial, left.rows, right.cols);
  if (!product.cells || !left.cells || !right.cells)
    return product;
  for (int64_t l = 0; l < left.cols; l++) {
    const check_cell *column = column_of(left, l);
    int64_t first = 0;
    int64_t end = left.rows;
    while (first < end && column[first].magnitude == 0)
      first++;
    while (first < end && column[end - 1].magnitude == 0)
      end--;
    for (int64_t j = 0; j < right.cols; j++)
      if (column_of(right, j)[l].magnitude != 0)
        add_multiple(column_of(product, j) + first, column + first, end - first,
                     column_of(right, j)[l]);
  }
  return product;
}

check_dense check_difference(check_trial *trial, check_dense x, check_dense y) {
  const check_dense difference = check_leading(trial, x, x.rows, x.cols);
  if (difference.cells && y.cells)
    add_multiple(difference.cells, y.cells, x.rows * x.cols, (check_cell){-1, 0, 1});
  return difference;
}

check_dense check_rescale(check_dense x, double factor) {
  for (int64_t i = 0; x.cells && i < x.rows * x.cols; i++)
    x.cells[i] = (check_cell){x.cells[i].real * factor, x.cells[i].imag * factor,
                              x.cells[i].magnitude * factor};
  return x;
}

check_dense check_exchange_rows(check_dense x, int64_t i, int64_t other) {
  for (int64_t j = 0; x.cells && j < x.cols; j++) {
    const check_cell kept = column_of(x, j)[i];
    column_of(x, j)[i] = column_of(x, j)[other];
    column_of(x, j)[other] = kept;
  }
  return x;
}

// x loses tau v (v' x), where the first element of v counts as 1.
static void reflect_column(check_cell *x, const check_cell *v, int64_t count, hone_scalar tau) {
  hone_scalar sum = {x[0].real, x[0].imag};
  for (int64_t i = 1; i < count; i++) {
    sum.real += v[i].real * x[i].real + v[i].imag * x[i].imag;
    sum.imag += v[i].real * x[i].imag - v[i].imag * x[i].real;
  }
  if (hn_is_zero(sum))
    return;
  const hone_scalar lost = check_scalar_product(tau, sum);
  const check_cell factor = {-lost.real, -lost.imag, check_magnitude(lost)};
  add_multiple(x, &(check_cell){1, 0, 1}, 1, factor);
  add_multiple(x + 1, v + 1, count - 1, factor);
}

check_dense check_reflect(check_dense x, check_dense v, check_dense tau, bool is_adjoint) {
  for (int64_t j = 0; x.cells && v.cells && j < x.cols; j++)
    for (int64_t turn = 0; turn < tau.rows; turn++) {
      const int64_t l = is_adjoint ? turn : tau.rows - 1 - turn;
      const hone_scalar own = check_get(tau, l, 0);
      reflect_column(column_of(x, j) + l, column_of(v, l) + l, x.rows - l,
                     is_adjoint ? hn_conjugate(own) : own);
    }
  return x;
}

double check_column_norm(check_dense x, int64_t first, int64_t j) {
  double squares = 0;
  for (int64_t i = first; i < x.rows; i++) {
    const hone_scalar value = check_get(x, i, j);
    squares += value.real * value.real + value.imag * value.imag;
  }
  return sqrt(squares);
}

double check_norm(check_dense x) {
  return check_column_norm((check_dense){x.rows * x.cols, 1, x.cells}, 0, 0);
}
