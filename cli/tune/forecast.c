#include "tune/forecast.h"

#include <math.h>

#include "base/hash.h"
#include "matrix_units/job.h"
#include "plan/cost_model.h"
#include "timing.h"

static hn_fitted fit(const hn_device *device, const hn_shape *shape, const hn_config *config) {
  const hn_problem problem = hn_problem_from_shape(shape, (const cl_mem[3]){NULL});
  return hn_fit(device, &problem, config);
}

forecast forecast_of(const hn_device *device, const hn_case *tuned, const hn_config *config) {
  forecast expected = {1, hn_hash_string(HN_HASH_START, config->space->name)};
  for (int i = 0; i < tuned->problem_count; i++) {
    const hn_fitted fitted = fit(device, &tuned->problems[i], config);
    const hn_config *running = tuned->exact ? config : &fitted.config;
    expected.seconds *= pow(fitted.seconds, 1.0 / tuned->problem_count);
    expected.runs = hn_hash_bytes(expected.runs, running->values, sizeof running->values);
  }
  return expected;
}

hn_config forecast_fitted(const hn_device *device, const hn_shape *shape, const hn_config *config) {
  return fit(device, shape, config).config;
}

double forecast_limit(const hn_device *device, const hn_case *tuned) {
  const hn_profile *profile = &device->profile;
  const double rate = fmax(profile->rate[hn_is_double(tuned->precision.sum) ? HN_FP64 : HN_FP32],
                           hn_matrix_rate(device, tuned->precision));
  double limit = 1;
  for (int i = 0; i < tuned->problem_count; i++) {
    const double bytes = cli_bytes(&tuned->problems[i]);
    const double bandwidth =
        2 * bytes < (double)profile->cache_bytes ? profile->cache_bandwidth : profile->bandwidth;
    const double working = fmax(cli_flops(&tuned->problems[i]) / 2 / rate, bytes / bandwidth);
    limit *= pow(profile->launch_seconds + working, 1.0 / tuned->problem_count);
  }
  return limit;
}
