// Linear equations in bounded whole numbers, which tell whether strided arrays share an element.
#ifndef HONE_BASE_DIOPHANTINE_H
#define HONE_BASE_DIOPHANTINE_H

#include "base/integer.h"

// Any of 0, stride, 2 stride, ..., last stride.
typedef struct hn_axis {
  int64_t stride, last;
} hn_axis;

enum { HN_MAX_AXES = 10 };

// stride[0] x[0] + stride[1] x[1] + ... = target, with each x from 0 to its axis's last.
typedef struct hn_equation {
  hn_axis axes[HN_MAX_AXES]; // the strides are positive, and descend
  int count;
  int64_t target;
} hn_equation;

// Adds stride x to the left side, for x from `first` to `last`. The stride may have any sign. The
// terms of one equation must add up to less than 2^62.
void hn_add_term(hn_equation *equation, int64_t stride, int64_t first, int64_t last);

// Each value that it tries takes one from `effort`. The answer is yes if that runs out.
bool hn_is_solvable(const hn_equation *equation, int64_t *effort);

int64_t hn_gcd(int64_t a, int64_t b);

// The remainder that is never negative.
static inline int64_t hn_modulo(int64_t value, int64_t modulus) {
  const int64_t rest = value % modulus;
  return rest < 0 ? rest + modulus : rest;
}

// The x from 0 to modulus - 1 for which divisor x = value, under the modulus. The divisor and the
// modulus are positive, and have no common factor.
int64_t hn_divide_modulo(int64_t value, int64_t divisor, int64_t modulus);

#endif
