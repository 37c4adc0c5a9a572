#include "bench/comparison.h"

#include <math.h>

double cli_speed_ratio(const cli_row *row, int entrant, int other) {
  const cli_timing *ours = &row->timings[entrant];
  const cli_timing *theirs = &row->timings[other];
  return ours->outcome == CLI_RIGHT && theirs->outcome == CLI_RIGHT
             ? theirs->seconds / ours->seconds
             : 0;
}

static bool belongs(const cli_row *row, int peer, cli_group group) {
  return (!group.routine || group.routine == row->spec.routine) &&
         (!group.precision.a || hn_same_precision(group.precision, row->spec.precision)) &&
         row->timings[peer].seconds >= group.least_seconds;
}

cli_comparison cli_compare_group(const cli_results *results, int peer, cli_group group) {
  cli_comparison comparison = {.lowest = INFINITY};
  double logarithms = 0;
  for (int i = 0; cli_is_peer(&results->entrants[peer]) && i < results->row_count; i++) {
    const double ratio = cli_speed_ratio(&results->rows[i], 0, peer);
    if (ratio == 0 || !belongs(&results->rows[i], peer, group))
      continue;
    logarithms += log(ratio);
    comparison.mean = exp(logarithms / ++comparison.count);
    comparison.behind += ratio < CLI_BEHIND;
    if (ratio < comparison.lowest) {
      comparison.lowest = ratio;
      comparison.lowest_at = &results->rows[i];
    }
  }
  return comparison;
}
