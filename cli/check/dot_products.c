#include "check/dot_products.h"

#include <stdlib.h>

check_rows check_make_rows(check_trial *trial, int64_t count, int64_t length) {
  const size_t size = (size_t)(count * length);
  const bool is_complex = hn_is_complex(trial->type);
  double *parts = calloc((trial->weights ? 3 : is_complex ? 2 : 1) * size + 1, sizeof *parts);
  if (!parts)
    check_fail(trial, "the host is out of memory");
  return (check_rows){.count = count,
                      .length = length,
                      .real = parts,
                      .imag = parts && is_complex ? parts + size : NULL,
                      .bulk = parts && trial->weights ? parts + size : NULL,
                      .shift = parts && trial->weights ? parts + 2 * size : NULL};
}

void check_put(const check_rows *rows, int64_t row, int64_t place, hone_scalar value) {
  rows->real[row * rows->length + place] = value.real;
  if (rows->imag)
    rows->imag[row * rows->length + place] = value.imag;
}

// The type that a factor beside weights may be rounded to.
static hone_type coarsest_type(const check_trial *trial, const check_operand *factor) {
  if (trial->math == HONE_MATH_NARROW)
    return trial->weights == HONE_BF16 ? HONE_BF16 : HONE_F16;
  const hone_type other = (factor == &trial->a ? &trial->b : &trial->a)->type;
  return hn_is_quantised(factor->type) && hn_is_floating(other) ? other : HONE_F64;
}

// A kernel may multiply by a block's offset and by its scaled codes apart.
static void add_leeway(const check_trial *trial, check_factor factor, int64_t b,
                       const check_rows *rows) {
  const hone_type coarsest = coarsest_type(trial, factor.operand);
  for (int64_t at = 0; at < rows->count * rows->length; at++) {
    const int64_t row = at / rows->length, place = at % rows->length;
    const double value = rows->real[at];
    const double offset = check_block_offset(factor.operand, factor.transposed ? place : row,
                                             factor.transposed ? row : place, b);
    rows->bulk[at] = fabs(value - offset) + fabs(offset);
    rows->shift[at] = fabs(check_rounded(coarsest, value) - value);
  }
}

check_rows check_expand(check_trial *trial, check_factor factor, const void *contents, int64_t b) {
  const check_operand *operand = factor.operand;
  check_rows rows = factor.transposed ? check_make_rows(trial, operand->cols, operand->rows)
                                      : check_make_rows(trial, operand->rows, operand->cols);
  for (int64_t j = 0; j < operand->cols && rows.real; j++)
    for (int64_t i = 0; i < operand->rows; i++) {
      const hone_scalar value = check_element(operand, contents, i, j, b);
      check_put(&rows, factor.transposed ? j : i, factor.transposed ? i : j,
                factor.conjugated ? hn_conjugate(value) : value);
    }
  if (operand->structure == HONE_TRIANGULAR || operand->structure == HONE_UNIT_TRIANGULAR)
    rows.triangle = (operand->uplo == HONE_LOWER) != factor.transposed ? HONE_LOWER : HONE_UPPER;
  if (rows.bulk)
    add_leeway(trial, factor, b, &rows);
  return rows;
}

// Long double is slow, so it is kept for the sums that need it.
static long double sum_wide_products(const double *x, const double *y, int64_t count,
                                     double *magnitude) {
  long double sum = 0;
  double magnitudes = 0;
  for (int64_t i = 0; i < count; i++) {
    sum += (long double)x[i] * y[i];
    magnitudes += fabs(x[i] * y[i]);
  }
  *magnitude += magnitudes;
  return sum;
}

// In several lanes, since one sum would wait for each of its own steps.
static long double sum_products(const double *x, const double *y, int64_t count,
                                double *magnitude) {
  enum { LANES = 4 };
  double sums[LANES] = {0}, magnitudes[LANES] = {0};
  int64_t i = 0;
  for (; i + LANES <= count; i += LANES)
    for (int lane = 0; lane < LANES; lane++) {
      sums[lane] += x[i + lane] * y[i + lane];
      magnitudes[lane] += fabs(x[i + lane] * y[i + lane]);
    }
  for (; i < count; i++) {
    sums[0] += x[i] * y[i];
    magnitudes[0] += fabs(x[i] * y[i]);
  }
  *magnitude += magnitudes[0] + magnitudes[1] + magnitudes[2] + magnitudes[3];
  return sums[0] + sums[1] + sums[2] + sums[3];
}

// A term is cut once as a product, and once for each later term of its run. Each product and each
// sum may also be flushed to zero, and so may a subnormal factor.
static double half_run_error(double cut, const double *x, const double *y, int64_t count,
                             double magnitude) {
  double flushed = 2 * (double)count * CHECK_LEAST_NORMAL_HALF;
  for (int64_t i = 0; i < count; i++)
    if (fabs(x[i]) < CHECK_LEAST_NORMAL_HALF || fabs(y[i]) < CHECK_LEAST_NORMAL_HALF)
      flushed += fabs(x[i] * y[i]);
  const double steps = (double)hn_min(count, HN_HALF_RUN) * cut;
  return (steps * magnitude + flushed) / (1 - steps);
}

// What a mode may add to the error of a real sum of products: tf32 cuts both factors, and the split
// mode may drop the products of their lowest parts. Small integers are exact in every mode.
static double mode_error(const check_trial *trial, const double *x, const double *y, int64_t count,
                         double magnitude) {
  const double cut = hn_precision_traits(trial->precision)->roundoff;
  if (trial->whole || !trial->precision.math)
    return 0;
  if (trial->precision.math == HONE_MATH_HALF)
    return half_run_error(cut, x, y, count, magnitude);
  return (trial->precision.math == HONE_MATH_TF32 ? 2 * cut + cut * cut : 16 * cut) * magnitude;
}

// Matrix units keep 14 bits within a run of fp8's products, and each term may lose a unit of those.
static double fp8_run_error(const check_trial *trial, int64_t count, double magnitude) {
  enum { RUN = 128 };
  if (trial->whole || !hn_is_fp8(trial->a.type) || trial->a.type != trial->b.type ||
      !hn_is_narrow(trial->c.type))
    return 0;
  const double steps = (double)hn_min(count, RUN) * 0x1p-13;
  return steps / (1 - steps) * magnitude;
}

// Widens the bound of a sum with weights, whose terms start at x and y.
static void allow_for_weights(const check_trial *trial, const check_rows *left, int64_t x,
                              const check_rows *right, int64_t y, check_value *value) {
  // A weight is rounded to single precision, a float may be cut to 23 bits, and the sums of parts
  // are scaled and added.
  enum { FURTHER_ROUNDINGS = 4 };
  value->magnitude = 0;
  for (int64_t l = 0; l < left->length; l++) {
    const double shift = left->shift[x + l];
    value->magnitude += left->bulk[x + l] * right->bulk[y + l];
    value->slack +=
        shift * fabs(right->real[y + l]) + (fabs(left->real[x + l]) + shift) * right->shift[y + l];
  }
  value->slack += fp8_run_error(trial, left->length, value->magnitude);
  value->roundings += hn_is_narrow(trial->weights) ? FURTHER_ROUNDINGS : 0;
}

static void narrow_to_triangle(const check_rows *rows, int64_t row, int64_t *begin, int64_t *end) {
  if (rows->triangle == HONE_UPPER)
    *begin = row;
  else if (rows->triangle == HONE_LOWER)
    *end = row + 1;
}

check_value check_dot(const check_trial *trial, const check_rows *left, int64_t i,
                      const check_rows *right, int64_t j) {
  int64_t begin = 0;
  int64_t end = left->length;
  narrow_to_triangle(left, i, &begin, &end);
  narrow_to_triangle(right, j, &begin, &end);
  const int64_t count = end - begin;
  const int64_t x = i * left->length + begin;
  const int64_t y = j * left->length + begin;
  long double (*const sum)(const double *, const double *, int64_t, double *) =
      hn_is_double(trial->compute) && !trial->whole ? sum_wide_products : sum_products;

  check_value value = {.roundings = left->length};
  value.real = sum(left->real + x, right->real + y, count, &value.magnitude);
  if (left->imag && right->imag) {
    value.real -= sum(left->imag + x, right->imag + y, count, &value.magnitude);
    value.imag = sum(left->real + x, right->imag + y, count, &value.magnitude);
    value.imag += sum(left->imag + x, right->real + y, count, &value.magnitude);
    value.roundings *= 2;
  }
  value.slack = mode_error(trial, left->real + x, right->real + y, count, value.magnitude);
  if (left->bulk && right->bulk)
    allow_for_weights(trial, left, x, right, y, &value);
  return value;
}
