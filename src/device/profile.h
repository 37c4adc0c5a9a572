// What a device is, to the cost model and to the solvers.
#ifndef HONE_DEVICE_PROFILE_H
#define HONE_DEVICE_PROFILE_H

#include "device/quirks.h"

// What the factors of a multiply-add are.
typedef enum hn_arithmetic {
  HN_FP16,
  HN_BF16,
  HN_FP19, // tf32's 19 bits
  HN_FP32,
  HN_FP64,
  HN_INT8,
  HN_ARITHMETIC_COUNT
} hn_arithmetic;

typedef struct hn_profile {
  int cores; // each runs whole work-groups, with its own local memory: an SM, a CU, an Xe-core
  int lanes; // fp32 multiply-adds that a core starts at once
  // Multiply-adds a second over the whole device, by plain arithmetic and on its matrix units. It
  // is 0 for what the device lacks.
  double rate[HN_ARITHMETIC_COUNT], matrix_rate[HN_ARITHMETIC_COUNT];
  double bandwidth;       // of global memory, in bytes a second
  double cache_bandwidth; // of the cache that all cores share
  double launch_seconds;  // that one more short kernel adds to a call
  hn_quirks quirks;
} hn_profile;

// Fills in the profile of a device that is otherwise described.
void hn_estimate_profile(struct hn_device *device);

#endif
