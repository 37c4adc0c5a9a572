// The reflector H = I - tau v v' whose adjoint turns (alpha, x) into (beta, 0), with v = (1, ...)
// and a real beta, as LAPACK's LARFG has it. x comes as the squares of x 2^-exponent, which are
// clear of overflow and underflow.
#pragma once

#include "common/scaling.cl"

typedef struct {
  number tau, beta;
  number factor; // turns the scaled x into the rest of v
  real power;    // scales
#if COMPUTE == C32
  real padding; // Mesa 22 mislays a struct whose padding is left to it
#endif
} reflector;

INLINE reflector make_reflector(number alpha, real squares, int exponent) {
  reflector h = {ZERO, alpha, ZERO, power_of_two(-exponent)};
  if (squares == 0 && imag_part(alpha) == 0)
    return h;
  const int common = max(exponent, scale_of(largest_part(alpha)));
  const real shrink = power_of_two(exponent - common);
  const number scaled = alpha * power_of_two(-common);
  const real beta =
      -copysign(sqrt(squared_length(scaled) + squares * shrink * shrink), real_part(alpha));
  const number gap = scaled - make_number(beta, 0);
  h.tau = -gap / beta;
  h.beta = make_number(beta * power_of_two(common), 0);
  h.factor = conjugate(gap) / squared_length(gap) * shrink;
  return h;
}

INLINE number element_of_v(const reflector *h, number x) {
  return multiply(x * h->power, h->factor);
}
