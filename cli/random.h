// Seeded numbers that are the same on every host (SplitMix64).
#ifndef HONE_CLI_RANDOM_H
#define HONE_CLI_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct cli_random {
  uint64_t state;
} cli_random;

static inline uint64_t cli_bits(cli_random *random) {
  uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

// Both ends included.
static inline int64_t cli_between(cli_random *random, int64_t low, int64_t high) {
  return low + (int64_t)(cli_bits(random) % (uint64_t)(high - low + 1));
}

static inline bool cli_one_in(cli_random *random, int chances) {
  return cli_between(random, 1, chances) == 1;
}

// Fills `order` with the numbers below `count`, in any order.
static inline void cli_shuffle(cli_random *random, int *order, int count) {
  for (int i = 0; i < count; i++) {
    const int64_t other = cli_between(random, 0, i);
    order[i] = other < i ? order[other] : i;
    order[other] = i;
  }
}

// Between -1 and 1.
static inline double cli_uniform(cli_random *random) {
  return (double)(cli_bits(random) >> 11) * 0x1p-52 - 1;
}

// A multiple of 1/64, which every type holds, with a magnitude from 1 to 2.
static inline double cli_near_one(cli_random *random) {
  const double magnitude = (double)cli_between(random, 64, 128) / 64;
  return cli_one_in(random, 2) ? magnitude : -magnitude;
}

#endif
