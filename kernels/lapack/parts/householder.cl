// The reflector H = I - tau v v' whose adjoint turns (alpha, x) into (beta, 0), with v = (1, ...)
// and a real beta, as LAPACK's LARFG has it. The column is first scaled by 2^-exponent, which keeps
// its squares clear of overflow and underflow.
#pragma once

#include "common/scaling.cl"

// The square of an element of x that is so scaled. It is 0 only if the element is.
INLINE real scaled_square(number x, real2 power) {
  return squared_length(TIMES_POWER(x, power)) + (is_zero(x) ? 0 : SMALLEST);
}

typedef struct {
  number tau, beta;
  number factor; // turns the scaled x into the rest of v
  real2 power;   // scales
} reflector;

INLINE reflector make_reflector(number alpha, real squares, int exponent) {
  reflector h = {ZERO, alpha, ZERO, power_of_two(-exponent)};
  if (squares == 0 && imag_part(alpha) == 0)
    return h;
  const number scaled = TIMES_POWER(alpha, h.power);
  const real beta = -copysign(sqrt(squared_length(scaled) + squares), real_part(alpha));
  const number gap = scaled - make_number(beta, 0);
  h.tau = -gap / beta;
  h.beta = shifted(make_number(beta, 0), exponent);
  h.factor = conjugate_if(true, gap) / squared_length(gap);
  return h;
}

INLINE number element_of_v(const reflector *h, number x) {
  return multiply(TIMES_POWER(x, h->power), h->factor);
}
