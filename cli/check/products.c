#include "check/products.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/integer.h"
#include "check/dot_products.h"
#include "check/epilogues.h"

check_operand check_op_matrix(const check_trial *trial, const char *name, hone_transpose transpose,
                              int64_t rows, int64_t cols) {
  const bool plain = transpose == HONE_NO_TRANS;
  return check_matrix(trial, name, plain ? rows : cols, plain ? cols : rows);
}

check_operand check_square(const check_trial *trial, const char *name, int64_t order) {
  const check_routine *routine = trial->routine;
  check_operand square = check_matrix(trial, name, order, order);
  square.structure = trial->diag == HONE_UNIT ? HONE_UNIT_TRIANGULAR : routine->structure;
  square.storage = routine->storage;
  square.kl = trial->uplo == HONE_LOWER ? trial->k : 0;
  square.ku = trial->uplo == HONE_UPPER ? trial->k : 0;
  if (check_has(routine, CHECK_INEXACT)) // keeps a solution near its right-hand side
    square.scale = 1 / sqrt((double)(routine->storage == HONE_BAND ? trial->k : order) + 2);
  return square;
}

void check_multiply(check_trial *trial, check_factor left, check_factor right) {
  const int64_t terms = left.transposed ? left.operand->rows : left.operand->cols;
  trial->left = left;
  trial->right = right;
  trial->work += trial->c.rows * trial->c.cols * terms * trial->batch;
  if (!trial->c.listed && hn_is_one(trial->beta[0]) && (terms == 0 || hn_is_zero(trial->alpha[0])))
    trial->idle = true;
}

void check_add_general_factors(check_trial *trial, check_operand c) {
  trial->transa = check_draw_transpose(trial, check_transposes(trial, 0));
  trial->transb = check_draw_transpose(trial, check_transposes(trial, 1));
  check_note(trial, " m=%" PRId64 " n=%" PRId64 " k=%" PRId64, c.rows, c.cols, trial->k);
  check_draw_scalars(trial, 0);
  check_input(trial, &trial->a, check_op_matrix(trial, "A", trial->transa, c.rows, trial->k),
              trial->alpha);
  check_input(trial, &trial->b, check_op_matrix(trial, "B", trial->transb, trial->k, c.cols),
              trial->alpha);
  check_output(trial, &trial->c, c, trial->beta);
  check_multiply(trial, check_op(&trial->a, trial->transa), check_op(&trial->b, trial->transb));
}

static void flush_subnormal_halves(check_operand *operand) {
  const int64_t count = (int64_t)(check_bytes(operand) / hone_type_size(HONE_F16));
  for (int64_t i = 0; i < count; i++)
    if (fabs(hn_load_scalar(HONE_F16, operand->before, i).real) < CHECK_LEAST_NORMAL_HALF)
      hn_store_scalar(HONE_F16, operand->before, i, HN_ZERO);
}

void check_plant_special_values(check_trial *trial) {
  static const double values[] = {INFINITY, -INFINITY, NAN, INFINITY};
  cli_random *random = &trial->random;
  for (int o = 0; o < CHECK_OPERANDS && trial->special && hn_is_floating(trial->type); o++) {
    check_operand *operand = &trial->operands[o];
    if ((operand != trial->left.operand && operand != trial->right.operand) ||
        operand->rows * operand->cols * operand->batch == 0 || operand->type == HONE_I8)
      continue;
    // In this mode, an infinity times one of them may be either infinite or NaN.
    if (trial->precision.math == HONE_MATH_HALF && operand->type == HONE_F16)
      flush_subnormal_halves(operand);
    // The last row and column are those that a kernel may read again, past the edge.
    for (int i = 0; i < HN_COUNT(values); i++) {
      const int64_t row = i == 0 ? operand->rows - 1 : cli_between(random, 0, operand->rows - 1);
      const int64_t col = i == 1 ? operand->cols - 1 : cli_between(random, 0, operand->cols - 1);
      const int64_t b = cli_between(random, 0, operand->batch - 1);
      if (check_address(operand, row, col, b) != CHECK_NOWHERE)
        check_set(operand, row, col, b, hone_real(values[i]));
    }
  }
  check_plant_mask(trial);
}

// Both factors with their sums along the rows.
typedef struct factor_rows {
  check_rows left, right;
} factor_rows;

static factor_rows expand(check_trial *trial, check_factor left, check_factor right, int64_t b,
                          const check_operand *solution) {
  right.transposed = !right.transposed;
  const check_factor factors[] = {left, right};
  check_rows rows[2];
  for (int i = 0; i < 2; i++) {
    const check_operand *operand = factors[i].operand;
    rows[i] = check_expand(trial, factors[i],
                           solution && operand == solution ? operand->after : operand->before, b);
  }
  return (factor_rows){rows[0], rows[1]};
}

static void release(factor_rows *rows) {
  free(rows->left.real);
  free(rows->right.real);
}

static void judge_one_product(check_trial *trial, int64_t b) {
  const check_operand *c = &trial->c;
  const hone_scalar alpha = trial->alpha[c->listed ? b : 0];
  const hone_scalar beta = trial->beta[c->listed ? b : 0];
  const hone_scalar alphas[] = {alpha,
                                c->structure == HONE_HERMITIAN ? hn_conjugate(alpha) : alpha};
  const int terms = hn_is_zero(alpha) ? 0 : check_has(trial->routine, CHECK_TWO_TERMS) ? 2 : 1;

  factor_rows rows[2] = {0};
  check_factor left = trial->left;
  check_factor right = trial->right;
  for (int term = 0; term < terms; term++) {
    rows[term] = expand(trial, left, right, b, NULL);
    left.operand = trial->right.operand;
    right.operand = trial->left.operand;
  }
  for (int64_t j = 0; j < c->cols && !trial->failure[0]; j++)
    for (int64_t i = 0; i < c->rows; i++) {
      if (check_address(c, i, j, b) == CHECK_NOWHERE)
        continue;
      check_value value = check_scaled(c, i, j, b, beta);
      for (int term = 0; term < terms; term++) {
        const check_value sum = check_dot(trial, &rows[term].left, i, &rows[term].right, j);
        value =
            check_plus(value, check_times(check_with_scales(trial, sum, i, j, b), alphas[term]));
      }
      check_expect(trial, c, i, j, b, check_finished(trial, value, i, j, b));
    }
  release(&rows[0]);
  release(&rows[1]);
}

void check_judge_product(check_trial *trial) {
  for (int64_t b = 0; b < trial->batch; b++)
    judge_one_product(trial, b);
}

void check_plant_diagonal(check_trial *trial) {
  for (int64_t b = 0; b < trial->batch && !hn_is_zero(trial->alpha[0]); b++)
    for (int64_t i = 0; i < trial->a.rows; i++) {
      const double real = cli_near_one(&trial->random);
      check_set(&trial->a, i, i, b, hone_complex(real, cli_uniform(&trial->random)));
    }
}

static void judge_residual(check_trial *trial, const factor_rows *rows, int64_t i, int64_t j,
                           int64_t b) {
  const check_operand *c = &trial->c;
  const hone_scalar minus_alpha = {-trial->alpha[0].real, -trial->alpha[0].imag};
  const check_value product = check_dot(trial, &rows->left, i, &rows->right, j);
  check_value residual = check_plus(product, check_scaled(c, i, j, b, minus_alpha));
  residual.roundings += CHECK_DIVISION_ROUNDINGS;

  // A solution in a narrower type has been rounded, and the triangle multiplies that error.
  double bound = check_bound(trial, trial->compute, residual);
  if (c->type != trial->compute)
    bound += hn_roundoff(c->type) * product.magnitude +
             check_underflow(c->type) * 2 * (double)rows->left.length;
  const double size = (double)fmaxl(fabsl(residual.real), fabsl(residual.imag));
  if (!isfinite(residual.magnitude) || size > bound)
    check_fail(trial,
               "equation (%" PRId64 ", %" PRId64 ") of problem %" PRId64
               " has a residual of %.2g, and may have %.2g",
               i, j, b, size, bound);
  check_accept(c, check_address(c, i, j, b));
}

void check_judge_solution(check_trial *trial) {
  if (hn_is_zero(trial->alpha[0])) {
    check_judge_product(trial);
    return;
  }
  for (int64_t b = 0; b < trial->batch; b++) {
    factor_rows rows = expand(trial, trial->left, trial->right, b, &trial->c);
    for (int64_t j = 0; j < trial->c.cols && !trial->failure[0]; j++)
      for (int64_t i = 0; i < trial->c.rows; i++)
        judge_residual(trial, &rows, i, j, b);
    release(&rows);
  }
}
