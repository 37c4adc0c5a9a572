#include "check/oracle.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

check_value check_exactly(hone_scalar value) {
  return (check_value){value.real, value.imag, check_magnitude(value), 0, 0};
}

check_value check_times(check_value value, hone_scalar factor) {
  if (hn_is_one(factor))
    return value;
  // A real factor leaves the parts apart, so that an infinite one makes no NaN of the other.
  const bool real = factor.imag == 0;
  return (check_value){value.real * factor.real - (real ? 0 : value.imag * factor.imag),
                       value.imag * factor.real + (real ? 0 : value.real * factor.imag),
                       value.magnitude * check_magnitude(factor), value.roundings + (real ? 1 : 2),
                       value.slack * check_magnitude(factor)};
}

check_value check_plus(check_value a, check_value b) {
  return (check_value){a.real + b.real, a.imag + b.imag, a.magnitude + b.magnitude,
                       a.roundings + b.roundings + (a.magnitude != 0 && b.magnitude != 0),
                       a.slack + b.slack};
}

check_value check_given(const check_operand *operand, int64_t i, int64_t j, int64_t b) {
  return check_exactly(check_element(operand, operand->before, i, j, b));
}

check_value check_scaled(const check_operand *operand, int64_t i, int64_t j, int64_t b,
                         hone_scalar factor) {
  return hn_is_zero(factor) ? check_exactly(HN_ZERO)
                            : check_times(check_given(operand, i, j, b), factor);
}

// OpenCL may flush subnormal floats to zero, but no others.
double check_underflow(hone_type type) {
  return type == HONE_F16 ? 0x1p-25 : hn_is_double(type) ? DBL_TRUE_MIN : FLT_MIN;
}

// Matrix units take narrow weights by floats too.
static bool has_short_floats(const check_trial *trial) {
  return (hn_is_floating(trial->type) && hn_is_narrow(trial->type)) ||
         (trial->weights && hn_is_narrow(trial->weights) && !hn_is_double(trial->compute));
}

// What all terms are multiples of, in a case with whole values.
static double grain_of(const check_trial *trial) {
  const check_operand *const factors[] = {&trial->a, &trial->b, &trial->row_scale,
                                          &trial->col_scale};
  double grain = 1;
  for (int i = 0; i < HN_COUNT(factors); i++)
    grain *= factors[i]->scale == 0 ? 1 : factors[i]->scale;
  return grain;
}

// Matrix units for narrow inputs cut their sums, where other arithmetic rounds them.
static double step_error(const check_trial *trial) {
  const bool may_cut = (has_short_floats(trial) || trial->precision.math) && !trial->c.vector;
  return hn_roundoff(trial->compute) * (may_cut ? 2 : 1);
}

double check_bound(const check_trial *trial, hone_type output, check_value value) {
  const double unit = step_error(trial);
  const double own_unit = hn_is_double(trial->compute) ? (double)LDBL_EPSILON : DBL_EPSILON;
  const double steps = (double)value.roundings * (unit + own_unit);
  const double grain = grain_of(trial);
  const bool exact = value.roundings == 0 ||
                     (trial->whole && value.magnitude * hn_roundoff(trial->compute) <= grain);
  const double usual = steps / (1 - steps) * (value.magnitude + value.slack);
  // Where even small integers lose their last bits, a lost term must still show.
  const bool is_near =
      trial->setting->negates_inexactly && has_short_floats(trial) && !trial->c.vector;
  const double near =
      hn_is_coded(trial->weights) ? usual : fmin(usual, grain / 4); // codes are large
  double bound = value.slack + (!exact ? usual : is_near ? near : 0);
  if (hn_roundoff(output) > hn_roundoff(trial->compute))
    bound +=
        check_underflow(output) +
        hn_roundoff(output) * (bound + fmax(fabs((double)value.real), fabs((double)value.imag)));
  return bound;
}

static long double wrapped(const check_trial *trial, long double value) {
  return trial->compute == HONE_I32 ? (int32_t)(uint32_t)(int64_t)value : value;
}

check_value check_rescaled(const check_trial *trial, check_value value, double factor) {
  if (trial->compute != HONE_I32)
    return check_times(value, hone_real(factor));
  const uint32_t product = (uint32_t)(int64_t)value.real * (uint32_t)(int64_t)factor;
  return check_exactly(hone_real((int32_t)product));
}

// Each curve is x times this.
static long double curve_weight(hone_activation activation, long double x) {
  if (activation == HONE_ACTIVATION_GELU)
    return erfcl(-x / sqrtl(2)) / 2;
  if (activation == HONE_ACTIVATION_SILU)
    return 1 / (1 + expl(-x));
  return (1 + tanhl(sqrtl(2 / acosl(-1)) * (x + 0.044715L * x * x * x))) / 2;
}

check_value check_activated(const check_trial *trial, check_value value) {
  // No curve is steeper. OpenCL allows erf 16 ulp, which is more than the others' steps add up to.
  const double steepest = 1.13, curve_roundings = 24;
  const long double x = wrapped(trial, value.real);
  if (!trial->activation || isnan(x) || x == INFINITY)
    return value;
  if (x == -INFINITY)
    return check_exactly(HN_ZERO);
  const double error = check_bound(trial, trial->compute, value);
  if (trial->activation == HONE_ACTIVATION_RELU)
    return (check_value){.real = fmaxl(x, 0), .slack = error};
  return (check_value){.real = x * curve_weight(trial->activation, x),
                       .slack = steepest * error +
                                curve_roundings * hn_roundoff(trial->compute) * fabs((double)x)};
}

check_value check_gated(const check_trial *trial, check_value value, double gate) {
  const check_value factor = check_activated(trial, check_exactly(hone_real(gate)));
  if (trial->compute == HONE_I32)
    return check_rescaled(trial, value, (double)factor.real);
  const double error = check_bound(trial, trial->compute, value);
  const double size = fabs((double)value.real), factor_size = fabs((double)factor.real);
  const double largest = (size + error) * (factor_size + factor.slack);
  return (check_value){.real = value.real * factor.real,
                       .slack = error * factor_size + (size + error) * factor.slack +
                                hn_roundoff(trial->compute) * largest};
}

double check_rounded(hone_type type, double value) {
  double room = 0;
  hn_store_scalar(type, &room, 0, hone_real(value));
  return hn_load_scalar(type, &room, 0).real;
}

void check_accept(const check_operand *output, int64_t address) {
  const size_t size = hone_type_size(output->type);
  memcpy(output->after + (size_t)address * size, output->before + (size_t)address * size, size);
}

static bool is_within(double got, long double wanted, double bound) {
  return isnan(wanted) ? isnan(got) : isinf(wanted) ? got == wanted : fabsl(got - wanted) <= bound;
}

// Whether a complex product with an infinity has NaN or infinity in a part depends on the formula.
static bool are_both_lost(const check_trial *trial, hone_scalar got, check_value wanted) {
  return trial->special && hn_is_complex(trial->type) && !isfinite(got.real + got.imag) &&
         !isfinite(wanted.real + wanted.imag);
}

void check_expect(check_trial *trial, const check_operand *output, int64_t i, int64_t j, int64_t b,
                  check_value value) {
  const int64_t address = check_address(output, i, j, b);
  const hone_scalar got = hn_load_scalar(output->type, output->after, address);
  check_accept(output, address);
  if (are_both_lost(trial, got, value))
    return;

  value.real = wrapped(trial, value.real);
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

void check_expect_nearest(check_trial *trial, const check_operand *output, int64_t i, int64_t j,
                          int64_t b, double value) {
  const int64_t address = check_address(output, i, j, b);
  const double got = hn_load_scalar(output->type, output->after, address).real;
  const double wanted = check_rounded(output->type, value);
  check_accept(output, address);
  if (!is_within(got, wanted, 0))
    check_fail(trial,
               "%s(%" PRId64 ", %" PRId64 ") of problem %" PRId64
               " is %.17g, and should be %.17g, the nearest to %.17g",
               output->name, i, j, b, got, wanted, value);
}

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
