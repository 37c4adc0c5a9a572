// Arithmetic in higher precision that keeps track of how far rounding may take a device's result.
// docs/checking.md derives the bounds.
#ifndef HONE_CLI_CHECK_ORACLE_H
#define HONE_CLI_CHECK_ORACLE_H

#include <math.h>

#define CHECK_LEAST_NORMAL_HALF 0x1p-14

#include "check/trial.h"

// OpenCL allows a division 2.5 ulp, and a complex one is several steps.
enum { CHECK_DIVISION_ROUNDINGS = 16 };

static inline double check_magnitude(hone_scalar value) {
  return fabs(value.real) + fabs(value.imag);
}

typedef struct check_value {
  long double real, imag;
  double magnitude;  // the value again, with |real| + |imag| in place of every number in it
  int64_t roundings; // the most that a term can meet, in any order of evaluation
  double slack;      // further error, from other causes than those roundings
} check_value;

check_value check_exactly(hone_scalar value);
check_value check_times(check_value value, hone_scalar factor);
check_value check_plus(check_value a, check_value b);

// These three are for real numbers, and for integers, which wrap. The last multiplies the value by
// the activation of the gate.
check_value check_rescaled(const check_trial *trial, check_value value, double factor);
check_value check_activated(const check_trial *trial, check_value value);
check_value check_gated(const check_trial *trial, check_value value, double gate);

// The nearest value of a real type.
double check_rounded(hone_type type, double value);

// Element (i, j) of an input, or of an output before the call.
check_value check_given(const check_operand *operand, int64_t i, int64_t j, int64_t b);

// The same times a factor, and exactly 0 if the factor is.
check_value check_scaled(const check_operand *operand, int64_t i, int64_t j, int64_t b,
                         hone_scalar factor);

// How far a result of type `output` may lie from the value, in each of its parts.
double check_bound(const check_trial *trial, hone_type output, check_value value);

// The largest absolute error of one rounding near zero.
double check_underflow(hone_type type);

// Fails the trial unless the output's element (i, j) is within the bound of the value.
void check_expect(check_trial *trial, const check_operand *output, int64_t i, int64_t j, int64_t b,
                  check_value value);

// The same for a real value that must be rounded once, to the nearest.
void check_expect_nearest(check_trial *trial, const check_operand *output, int64_t i, int64_t j,
                          int64_t b, double value);

// Allows an element to have been written, by giving it its old contents again.
void check_accept(const check_operand *output, int64_t address);

#endif
