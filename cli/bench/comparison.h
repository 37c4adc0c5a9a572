// Hone's speed over a peer's. Only results that passed their checks count.
#ifndef HONE_CLI_BENCH_COMPARISON_H
#define HONE_CLI_BENCH_COMPARISON_H

#include "bench/results.h"

// The speed of one entrant over another's at a problem; 0 unless both are right.
double cli_speed_ratio(const cli_row *row, int entrant, int other);

// A speed under this counts as behind.
#define CLI_BEHIND 0.9

typedef struct cli_comparison {
  int count;   // of problems; 0 if the entrant is no peer
  int behind;  // how many of them
  double mean; // geometric
  double lowest;
  const cli_row *lowest_at;
} cli_comparison;

// Some of the problems. A field that is zero leaves none out.
typedef struct cli_group {
  const hn_routine_form *routine;
  hn_precision precision;
  double least_seconds; // that the peer takes
} cli_group;

cli_comparison cli_compare_group(const cli_results *results, int peer, cli_group group);

static inline cli_comparison cli_compare(const cli_results *results, int peer) {
  return cli_compare_group(results, peer, (cli_group){0});
}

#endif
