// The eigenproblem and the SVD of a 2 x 2 matrix, for Jacobi's method.
#pragma once

#include "common/scaling.cl"

typedef struct {
  number a, b, c, d; // by rows
} block;

INLINE block make_block(number a, number b, number c, number d) {
  const block made = {a, b, c, d};
  return made;
}

#define IDENTITY make_block(ONE, ZERO, ZERO, ONE)

INLINE block adjoint(block x) {
  return make_block(conjugate(x.a), conjugate(x.c), conjugate(x.b), conjugate(x.d));
}

INLINE block product(block x, block y) {
  return make_block(
      multiply_add(x.a, y.a, multiply(x.b, y.c)), multiply_add(x.a, y.b, multiply(x.b, y.d)),
      multiply_add(x.c, y.a, multiply(x.d, y.c)), multiply_add(x.c, y.b, multiply(x.d, y.d)));
}

INLINE block scaled_block(block x, real factor) {
  return make_block(x.a * factor, x.b * factor, x.c * factor, x.d * factor);
}

// A GPU's root may err to one side, which would add up over hundreds of rotations. A step of
// Newton's method removes that.
INLINE real reciprocal_root(real x) {
  const real root = rsqrt(x);
  return root + root / 2 * (1 - x * root * root);
}

// x over its length, or 1 for zero.
INLINE number phase_of(number x) {
  if (!IS_COMPLEX || is_zero(x))
    return make_number(real_part(x) < 0 ? -1 : 1, 0);
  const number scaled = x * power_of_two(-scale_of(largest_part(x)));
  return scaled * reciprocal_root(squared_length(scaled));
}

// The matrix is left diag(values) right'.
typedef struct {
  block left, right;
  real2 values;
} diagonalised;

// Of the two rotations it takes the smaller, without which Jacobi's method need not converge.
INLINE diagonalised diagonalise_hermitian(block x) {
  const real half_gap = (real_part(x.d) - real_part(x.a)) / 2;
  const real power = power_of_two(-scale_of(fmax(fabs(half_gap), largest_part(x.b))));
  const real gap = half_gap * power;
  const number beside = x.b * power;
  const real divisor = gap + copysign(sqrt(gap * gap + squared_length(beside)), gap);
  const number tangent = divisor == 0 ? ZERO : beside / divisor;
  const real cosine = reciprocal_root(1 + squared_length(tangent));
  const real move = real_part(multiply(conjugate(tangent), x.b));
  const block rotation = scaled_block(make_block(ONE, tangent, -conjugate(tangent), ONE), cosine);
  const diagonalised result = {rotation, rotation,
                               (real2)(real_part(x.a) - move, real_part(x.d) + move)};
  return result;
}

// The unitary factor of its polar decomposition is a multiple of x + phase(det x) adjugate(x)'. The
// other factor is Hermitian.
INLINE diagonalised diagonalise_general(block x) {
  const real largest =
      fmax(fmax(largest_part(x.a), largest_part(x.b)), fmax(largest_part(x.c), largest_part(x.d)));
  const block y = scaled_block(x, power_of_two(-scale_of(largest)));
  const number phase = phase_of(multiply(y.a, y.d) - multiply(y.b, y.c));
  const number top = multiply_add(phase, conjugate(y.d), y.a);
  const number bottom = multiply_add(-phase, conjugate(y.b), y.c);
  const block unitary = scaled_block(
      make_block(top, -multiply(phase, conjugate(bottom)), bottom, multiply(phase, conjugate(top))),
      reciprocal_root(squared_length(top) + squared_length(bottom)));
  diagonalised result = diagonalise_hermitian(product(adjoint(unitary), x));
  result.left = product(unitary, result.right);
  return result;
}
