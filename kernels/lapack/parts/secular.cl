// The secular equation
//   f(x) = 1 + the sum of z_k^2 / (d_k - x) = 0,
// whose poles d_k are distinct and ascending. For an SVD they are the squares of `poles`. Root i
// lies above pole i and below the next. It is kept as a shift from the nearer of those, its origin,
// so that its distance from every pole is accurate.
#pragma once

#include "common/scaling.cl"

typedef struct {
  const global real *poles, *z;
  int count;
} secular;

typedef struct {
  real origin, shift;
  bool has_converged;
} root;

INLINE real pole_gap(real pole, real origin) {
  return IS_SVD ? (pole - origin) * (pole + origin) : pole - origin;
}

INLINE real distance_from_root(real pole, real origin, real shift) {
  return pole_gap(pole, origin) - shift;
}

// The terms on one side of a point: the size of their sum, and the weight with which the nearest
// pole alone would have their slope.
typedef struct {
  real sum, weight, away;
} side_terms;

// From the farthest pole on, so that the small terms come first.
INLINE side_terms terms_of_side(const secular *f, int nearest, int count, int outwards, root x) {
  side_terms terms = {0, 0, 1};
  if (count > 0)
    terms.away = distance_from_root(f->poles[nearest], x.origin, x.shift);
  UNROLL_BY_4
  for (int left = count - 1; left >= 0; left--) {
    const int k = nearest + left * outwards;
    const real ratio = terms.away / distance_from_root(f->poles[k], x.origin, x.shift);
    const real term = f->z[k] * f->z[k] * ratio;
    terms.sum += term;
    terms.weight += term * ratio;
  }
  terms.away = fabs(terms.away);
  terms.sum /= terms.away;
  return terms;
}

// The distance from the origin at which two poles with those weights, and a constant, have a root.
// This is Li's "middle way".
INLINE real root_of_model(real value, side_terms own, side_terms other) {
  const real rest = value + own.weight / own.away - other.weight / other.away;
  if (other.weight == 0)
    return own.weight / rest;
  const real gap = own.away + other.away, c = rest * gap;
  const real b = c + own.weight + other.weight, odd = c + other.weight - own.weight;
  const real radical = sqrt(odd * odd + 4 * own.weight * other.weight);
  return gap * (b > 0 ? 2 * own.weight / (b + radical) : (b - radical) / (2 * c));
}

// Where the model gains too little, the bracket is halved, in its exponent if it is wide.
INLINE root find_root(const secular *f, int i) {
  enum { MOST_STEPS = 4 * FRACTION_BITS };
  const bool is_last = i == f->count - 1;
  real high = is_last ? 0 : pole_gap(f->poles[i + 1], f->poles[i]) / 2, low = 0;
  NO_UNROLL
  for (int k = 0; is_last && k < f->count; k++)
    high += f->z[k] * f->z[k];
  high *= is_last ? 2 : 1;
  const real noise = EPSILON * (2 + sqrt((real)f->count) / 8);
  root x = {f->poles[i], high, false};
  real way = 1, previous = LARGEST;
  NO_UNROLL
  for (int turn = 0; turn < MOST_STEPS && !x.has_converged; turn++) {
    const side_terms below = terms_of_side(f, i, i + 1, -1, x);
    const side_terms above = terms_of_side(f, i + 1, f->count - i - 1, 1, x);
    const real size = 1 + below.sum + above.sum;
    if (turn == 0) {
      const bool is_upper = !is_last && 1 + above.sum < below.sum;
      way = is_upper ? -1 : 1;
      x.origin = f->poles[i + is_upper];
      x.shift = way * high;
      low = f->z[i + is_upper] * f->z[i + is_upper] / size / 2;
    }
    // It grows with the distance from the origin.
    const real value = way * (1 + above.sum - below.sum), away = fabs(x.shift);
    low = value < 0 ? away : low;
    high = value < 0 ? high : away;
    const real next =
        way > 0 ? root_of_model(value, below, above) : root_of_model(value, above, below);
    const bool is_inside = next >= low && next <= high;
    x.has_converged = fabs(value) <= noise * size || high - low <= 2 * EPSILON * high;
    if (is_inside && (x.has_converged || fabs(value) / size < previous / 2))
      x.shift = way * next;
    else if (!x.has_converged)
      x.shift = way * (high > 4 * low ? sqrt(low) * sqrt(high) : (low + high) / 2);
    previous = fabs(x.shift) == next ? fabs(value) / size : LARGEST;
  }
  return x;
}

// The z_k for which the roots that were found are exact. With those the vectors are orthogonal,
// as Gu and Eisenstat have shown. Every ratio lies between 0 and 1.
INLINE real exact_z(const secular *f, int k, const global real *origins,
                    const global real *shifts) {
  const real pole = f->poles[k];
  real product = -distance_from_root(pole, origins[f->count - 1], shifts[f->count - 1]);
  UNROLL_BY_4
  for (int i = 0; i < f->count - 1; i++)
    product *=
        distance_from_root(pole, origins[i], shifts[i]) / pole_gap(pole, f->poles[i + (i >= k)]);
  return copysign(sqrt(product), f->z[k]);
}
