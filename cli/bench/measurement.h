// One library's time for a problem, with a sample of its result to compare with another's.
#ifndef HONE_CLI_BENCH_MEASUREMENT_H
#define HONE_CLI_BENCH_MEASUREMENT_H

#include "bench/peer.h"

// Start from {0}. It may be measured into again and again.
typedef struct cli_measurement {
  double seconds; // of one call; 0 if the last attempt failed
  bool sums_in_half;
  int64_t count;
  void *sample; // a small result whole; of a large one, stretches from its start to its end
} cli_measurement;

void cli_measurement_destroy(cli_measurement *measurement);

// These measure the workbench's present shape.
hone_status cli_measure_hone(cli_workbench *bench, cli_measurement *measurement);
hone_status cli_measure_peer(cli_peer *peer, cli_measurement *measurement);

// The largest difference between two results, over the most that rounding explains. Above 1, and
// infinite where a value is not finite, one of them is wrong.
double cli_disagreement(const hn_shape *shape, const cli_measurement *a, const cli_measurement *b);

#endif
