#include "device/device.h"

void hn_estimate_profile(hn_device *device) {
  hn_profile *profile = &device->profile;
  profile->cores = device->compute_units;
  profile->lanes = device->kind == HN_CPU ? 2 * device->vector_floats : 128;
  const double single = 1.98e9 * profile->cores * profile->lanes;
  profile->rate[HN_FP32] = single;
  profile->rate[HN_FP64] = single / 2;
  if (device->compute_capability >= 80) {
    profile->matrix_rate[HN_FP16] = profile->matrix_rate[HN_BF16] = 16 * single;
    profile->matrix_rate[HN_FP19] = 8 * single;
    profile->matrix_rate[HN_INT8] = 32 * single;
    profile->matrix_rate[HN_FP64] = single;
  }
  profile->bandwidth = single / 11.5;
  profile->cache_bandwidth = single / 6.7;
  profile->launch_seconds = 4.3e-6;
}
