// Seeded numbers that are the same on every host (SplitMix64).
#ifndef HONE_CLI_CHECK_RANDOM_H
#define HONE_CLI_CHECK_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct check_random {
  uint64_t state;
} check_random;

static inline uint64_t check_bits(check_random *random) {
  uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

// Both ends included.
static inline int64_t check_between(check_random *random, int64_t low, int64_t high) {
  return low + (int64_t)(check_bits(random) % (uint64_t)(high - low + 1));
}

static inline bool check_one_in(check_random *random, int chances) {
  return check_between(random, 1, chances) == 1;
}

// Between -1 and 1.
static inline double check_uniform(check_random *random) {
  return (double)(check_bits(random) >> 11) * 0x1p-52 - 1;
}

// A multiple of 1/64, which every type holds, with a magnitude from 1 to 2.
static inline double check_near_one(check_random *random) {
  const double magnitude = (double)check_between(random, 64, 128) / 64;
  return check_one_in(random, 2) ? magnitude : -magnitude;
}

#endif
