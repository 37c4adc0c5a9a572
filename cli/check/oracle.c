#include "check/oracle.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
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

// Each smooth activation is x times this.
static long double weight_of_x(hone_activation activation, long double x) {
  if (activation == HONE_ACTIVATION_GELU)
    return erfcl(-x / sqrtl(2)) / 2;
  if (activation == HONE_ACTIVATION_SILU)
    return 1 / (1 + expl(-x));
  return (1 + tanhl(sqrtl(2 / acosl(-1)) * (x + 0.044715L * x * x * x))) / 2;
}

check_value check_activated(const check_trial *trial, check_value value) {
  // No activation is steeper. OpenCL allows erf 16 ulp, which is more than the others' steps add up
  // to.
  const double steepest = 1.13, own_roundings = 24;
  const long double x = wrapped(trial, value.real);
  if (!trial->activation || isnan(x) || x == INFINITY)
    return value;
  if (x == -INFINITY)
    return check_exactly(HN_ZERO);
  const double error = check_bound(trial, trial->compute, value);
  if (trial->activation == HONE_ACTIVATION_RELU)
    return (check_value){.real = fmaxl(x, 0), .slack = error};
  return (check_value){.real = x * weight_of_x(trial->activation, x),
                       .slack = steepest * error +
                                own_roundings * hn_roundoff(trial->compute) * fabs((double)x)};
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
