// Each reduction as a `state`: how it starts, absorbs an element, merges with another, and ends.
#pragma once

#include "common/matrix.cl"
#include "common/operations.cl"

INLINE void store_index(memory results, long place, long index) {
  if (C_TYPE == U32)
    ((global uint *)results)[place] = (uint)index;
  else
    ((global ulong *)results)[place] = index;
}

#if OPERATION == NRM2

// Blue's method: squares are summed in three ranges, the outer two scaled by powers of two. The
// bounds leave room for 2^47 terms, and keep what matters clear of subnormal numbers.
#if IS_DOUBLE
#define SMALL 0x1p-480
#define SMALL_SCALE 0x1p600
#define BIG 0x1p480
#define BIG_SCALE 0x1p-544
#else
#define SMALL 0x1p-48f
#define SMALL_SCALE 0x1p88f
#define BIG 0x1p40f
#define BIG_SCALE 0x1p-88f
#endif

typedef struct {
  real small, medium, big;
} state;

INLINE state start(void) {
  const state empty = {0, 0, 0};
  return empty;
}

// A NaN fails both comparisons, and lands in the middle range.
INLINE void add_square(state *s, real x) {
  const bool small = fabs(x) < SMALL;
  const bool big = fabs(x) > BIG;
  const real scaled = x * (small ? SMALL_SCALE : big ? BIG_SCALE : 1);
  const real square = scaled * scaled;
  s->small += small ? square : 0;
  s->big += big ? square : 0;
  s->medium += small || big ? 0 : square;
}

INLINE void absorb(state *s, number x, number y, long index) {
  add_square(s, real_part(x));
  if (IS_COMPLEX)
    add_square(s, imag_part(x));
}

INLINE state merge(state a, state b) {
  const state sum = {a.small + b.small, a.medium + b.medium, a.big + b.big};
  return sum;
}

INLINE void finish(state s, const matrix *x, number addend, memory results, long place) {
  real norm = sqrt(s.small) * (1 / SMALL_SCALE);
  if (s.big > 0)
    norm = sqrt(s.big + s.medium * BIG_SCALE * BIG_SCALE) * (1 / BIG_SCALE);
  else if (s.medium != 0)
    norm = sqrt(s.medium + s.small * (1 / SMALL_SCALE) * (1 / SMALL_SCALE));
  store(C_TYPE, results + place * size_of_type(C_TYPE), make_number(norm, 0));
}

#elif OPERATION == ARGMAX

// The key is the real part, or NaN if either part is. The imaginary part breaks ties.
typedef struct {
  long index;
  real key, imag;
} state;

INLINE state start(void) {
  const state empty = {0, -INFINITY, -INFINITY};
  return empty;
}

INLINE bool beats(state a, state b) {
  const bool is_larger = !(a.key <= b.key) || (IS_COMPLEX && a.key == b.key && a.imag > b.imag);
  return is_larger && !isnan(b.key);
}

INLINE state choose(bool second, state a, state b) {
  const state chosen = {second ? b.index : a.index, second ? b.key : a.key,
                        second ? b.imag : a.imag};
  return chosen;
}

// Indices rise, so the first of equals stays.
INLINE void absorb(state *s, number x, number y, long index) {
  const state next = {index, isnan(imag_part(x)) ? NAN : real_part(x), imag_part(x)};
  *s = choose(beats(next, *s), *s, next);
}

INLINE state merge(state a, state b) {
  return choose(b.index < a.index ? !beats(a, b) : beats(b, a), a, b);
}

INLINE void finish(state s, const matrix *x, number addend, memory results, long place) {
  store_index(results, place, s.index);
}

#elif OPERATION >= IAMAX

// The search is for the largest key. Neither a NaN nor the lowest key ever replaces the start.
typedef struct {
  long index;
  real key;
#if !IS_DOUBLE
  real padding; // Mesa 22 mislays a struct whose padding is left to it
#endif
} state;

INLINE state start(void) {
  const state empty = {0, -INFINITY};
  return empty;
}

// Indices rise, so the first of equals stays.
INLINE void absorb(state *s, number x, number y, long index) {
  const bool by_magnitude = IS_COMPLEX || OPERATION == IAMAX || OPERATION == IAMIN;
  const real size = by_magnitude ? magnitude(x) : real_part(x);
  const real key = OPERATION == IAMIN || OPERATION == IMIN ? -size : size;
  s->index = key > s->key ? index : s->index;
  s->key = key > s->key ? key : s->key;
}

INLINE state merge(state a, state b) {
  const bool second = b.key > a.key || (b.key == a.key && b.index < a.index);
  const state best = {second ? b.index : a.index, second ? b.key : a.key};
  return best;
}

// The reference BLAS starts from the first element, and nothing compares greater than a NaN.
INLINE void finish(state s, const matrix *x, number addend, memory results, long place) {
  const long index = s.index > 0 && isnan(magnitude(vector_element(x, 0))) ? 0 : s.index;
  store_index(results, place, index);
}

#else

typedef number state;

INLINE state start(void) {
  return ZERO;
}

INLINE void absorb(state *s, number x, number y, long index) {
  if (OPERATION == DOT)
    *s = multiply_add(x, y, *s);
  else
    *s += OPERATION == ASUM ? make_number(magnitude(x), 0) : x;
}

INLINE state merge(state a, state b) {
  return a + b;
}

INLINE void finish(state s, const matrix *x, number addend, memory results, long place) {
  if (!IS_COMPLEX_TYPE(C_TYPE))
    s = make_number(real_part(s) + imag_part(s), 0);
  store(C_TYPE, results + place * size_of_type(C_TYPE), s + addend);
}

#endif
