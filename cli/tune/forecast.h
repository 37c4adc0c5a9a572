// What can be told of a case without running it.
#ifndef HONE_CLI_TUNE_FORECAST_H
#define HONE_CLI_TUNE_FORECAST_H

#include "tuning/case.h"

typedef struct forecast {
  double seconds; // the cost model's, as a geometric mean over the problems; 0 if it has none
  uint64_t runs;  // the same for configurations that are fitted to the same on every problem
} forecast;

forecast forecast_of(const hn_device *device, const hn_case *tuned, const hn_config *config);

// What the library would make of a configuration on one problem, if it won for the class.
hn_config forecast_fitted(const hn_device *device, const hn_shape *shape, const hn_config *config);

// The time at the device's limit of arithmetic or of bandwidth, as a geometric mean too.
double forecast_limit(const hn_device *device, const hn_case *tuned);

#endif
