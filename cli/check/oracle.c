#include "check/oracle.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double magnitude_of(hone_scalar value) {
  return fabs(value.real) + fabs(value.imag);
}

check_value check_exactly(hone_scalar value) {
  return (check_value){value.real, value.imag, magnitude_of(value), 0};
}

check_value check_times(check_value value, hone_scalar factor) {
  if (hn_is_one(factor))
    return value;
  return (check_value){value.real * factor.real - value.imag * factor.imag,
                       value.real * factor.imag + value.imag * factor.real,
                       value.magnitude * magnitude_of(factor),
                       value.roundings + (factor.imag == 0 ? 1 : 2)};
}

check_value check_plus(check_value a, check_value b) {
  return (check_value){a.real + b.real, a.imag + b.imag, a.magnitude + b.magnitude,
                       a.roundings + b.roundings + (a.magnitude != 0 && b.magnitude != 0)};
}

check_value check_given(const check_operand *operand, int64_t i, int64_t j, int64_t b) {
  return check_exactly(check_element(operand, operand->before, i, j, b));
}

check_value check_scaled(const check_operand *operand, int64_t i, int64_t j, int64_t b,
                         hone_scalar factor) {
  return hn_is_zero(factor) ? check_exactly(HN_ZERO)
                            : check_times(check_given(operand, i, j, b), factor);
}

double check_roundoff(hone_type type) {
  return type == HONE_F16 ? 0x1p-11 : hn_is_double(type) ? 0x1p-53 : 0x1p-24;
}

// OpenCL may flush subnormal floats to zero, but no others.
double check_underflow(hone_type type) {
  return type == HONE_F16 ? 0x1p-25 : hn_is_double(type) ? DBL_TRUE_MIN : FLT_MIN;
}

double check_bound(const check_trial *trial, hone_type output, check_value value) {
  const double unit = check_roundoff(trial->compute);
  const double own_unit = hn_is_double(trial->compute) ? (double)LDBL_EPSILON : DBL_EPSILON;
  const double steps = (double)value.roundings * (unit + own_unit);
  const double grain = trial->a.scale == 0 ? 1 : trial->a.scale;
  const bool exact = value.roundings == 0 || (trial->whole && value.magnitude * unit <= grain);
  double bound = exact ? 0 : steps / (1 - steps) * value.magnitude;
  if (check_roundoff(output) > unit)
    bound +=
        check_underflow(output) +
        check_roundoff(output) * (bound + fmax(fabs((double)value.real), fabs((double)value.imag)));
  return bound;
}

void check_accept(const check_operand *output, int64_t address) {
  const size_t size = hone_type_size(output->type);
  memcpy(output->after + (size_t)address * size, output->before + (size_t)address * size, size);
}

static bool is_within(double got, long double wanted, double bound) {
  return isnan(wanted) ? isnan(got) : fabsl(got - wanted) <= bound;
}

void check_expect(check_trial *trial, const check_operand *output, int64_t i, int64_t j, int64_t b,
                  check_value value) {
  const int64_t address = check_address(output, i, j, b);
  const hone_scalar got = hn_load_scalar(output->type, output->after, address);
  check_accept(output, address);

  const double bound = check_bound(trial, output->type, value);
  const bool real_only = output->structure == HONE_HERMITIAN && i == j;
  const long double imag = real_only ? 0 : value.imag;
  const bool real_right = is_within(got.real, value.real, bound);
  if (real_right &&
      (!hn_is_complex(output->type) || is_within(got.imag, imag, real_only ? 0 : bound)))
    return;
  check_fail(trial,
             "%s%s(%" PRId64 ", %" PRId64 ") of problem %" PRId64
             " is %.17g, and should be within %.2g of %.17g",
             real_right ? "the imaginary part of " : "", output->name, i, j, b,
             real_right ? got.imag : got.real, real_right && real_only ? 0 : bound,
             (double)(real_right ? imag : value.real));
}

check_rows check_make_rows(check_trial *trial, int64_t count, int64_t length) {
  const size_t size = (size_t)(count * length);
  const bool is_complex = hn_is_complex(trial->type);
  double *parts = calloc((is_complex ? 2 : 1) * size + 1, sizeof *parts);
  if (!parts)
    check_fail(trial, "the host is out of memory");
  return (check_rows){count, length, parts, parts && is_complex ? parts + size : NULL};
}

void check_put(const check_rows *rows, int64_t row, int64_t place, hone_scalar value) {
  rows->real[row * rows->length + place] = value.real;
  if (rows->imag)
    rows->imag[row * rows->length + place] = value.imag;
}

check_rows check_expand(check_trial *trial, check_factor factor, const void *contents, int64_t b) {
  const check_operand *operand = factor.operand;
  const check_rows rows = factor.transposed ? check_make_rows(trial, operand->cols, operand->rows)
                                            : check_make_rows(trial, operand->rows, operand->cols);
  for (int64_t j = 0; j < operand->cols && rows.real; j++)
    for (int64_t i = 0; i < operand->rows; i++) {
      const hone_scalar value = check_element(operand, contents, i, j, b);
      check_put(&rows, factor.transposed ? j : i, factor.transposed ? i : j,
                factor.conjugated ? hn_conjugate(value) : value);
    }
  return rows;
}

// Long double is slow on some hosts, so it is kept for the types that need it.
static long double sum_products(const double *x, const double *y, int64_t count, bool wide,
                                double *magnitude) {
  long double wide_sum = 0;
  double sum = 0;
  double magnitudes = 0;
  for (int64_t i = 0; i < count; i++) {
    const double product = x[i] * y[i];
    magnitudes += fabs(product);
    if (wide)
      wide_sum += (long double)x[i] * y[i];
    else
      sum += product;
  }
  *magnitude += magnitudes;
  return wide ? wide_sum : sum;
}

check_value check_dot(const check_trial *trial, const check_rows *left, int64_t i,
                      const check_rows *right, int64_t j) {
  const int64_t count = left->length;
  const bool wide = hn_is_double(trial->compute);
  const double *x = left->real + i * count;
  const double *y = right->real + j * count;
  check_value value = {.roundings = count};
  value.real = sum_products(x, y, count, wide, &value.magnitude);
  if (left->imag && right->imag) {
    const double *x_imag = left->imag + i * count;
    const double *y_imag = right->imag + j * count;
    value.real -= sum_products(x_imag, y_imag, count, wide, &value.magnitude);
    value.imag = sum_products(x, y_imag, count, wide, &value.magnitude);
    value.imag += sum_products(x_imag, y, count, wide, &value.magnitude);
    value.roundings *= 2;
  }
  return value;
}
