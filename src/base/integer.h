// Arithmetic on sizes.
#ifndef HONE_BASE_INTEGER_H
#define HONE_BASE_INTEGER_H

#include <stdbool.h>
#include <stdint.h>

#define HN_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Beyond any buffer, yet small enough that a few such values add up without overflow.
#define HN_HUGE ((int64_t)1 << 60)

static inline int64_t hn_min(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static inline int64_t hn_max(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static inline int64_t hn_clamp(int64_t value, int64_t low, int64_t high) {
  return hn_max(low, hn_min(value, high));
}

static inline int64_t hn_abs(int64_t value) {
  return value < 0 ? -value : value;
}

static inline int64_t hn_ceil_div(int64_t value, int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

static inline int64_t hn_round_up(int64_t value, int64_t multiple) {
  return hn_ceil_div(value, multiple) * multiple;
}

// The least power of two that is at least `value`, which must be at most 2^62.
static inline int64_t hn_power_of_two_from(int64_t value) {
  int64_t power = 1;
  while (power < value)
    power *= 2;
  return power;
}

// a * b, held within +-HN_HUGE, so that an overflow fails the next comparison with a real size.
static inline int64_t hn_product(int64_t a, int64_t b) {
  if (((uint64_t)a | (uint64_t)b) < 1 << 30)
    return a * b;
  const double estimate = (double)a * (double)b;
  if (estimate >= (double)HN_HUGE)
    return HN_HUGE;
  if (estimate <= -(double)HN_HUGE)
    return -HN_HUGE;
  return a * b;
}

#endif
