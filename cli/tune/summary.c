#include "tune/summary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/integer.h"
#include "colour.h"
#include "timing.h"
#include "tune/cases.h"

static bool counts_flops(const hn_case *tuned) {
  return cli_is_compute_bound(tuned->problems);
}

// The champion's operations or bytes a second, as a geometric mean over the problems.
static double speed_of(const contest *match) {
  const hn_case *tuned = &match->tuned;
  double work = 1;
  for (int i = 0; i < tuned->problem_count; i++)
    work *= (counts_flops(tuned) ? cli_flops : cli_bytes)(&tuned->problems[i]);
  return pow(work, 1.0 / tuned->problem_count) / ledger_cost(&match->book, match->champion);
}

static bool is_unfinished(const contest *match) {
  return contest_is_unsettled(match) || match->settling;
}

static void print_row(const contest *match, int name_width) {
  printf("%-*s  %6d", name_width, case_name(&match->tuned).text, match->book.count);
  if (match->champion == LEDGER_NONE) {
    printf("  no result\n");
    return;
  }
  const double after = speed_of(match) / 1e9;
  const int decimals = after < 10 ? 3 : 1;
  const char *unit = counts_flops(&match->tuned) ? "GFLOP/s" : "GB/s";
  if (isfinite(match->speedup))
    cli_paint(stdout, match->speedup > 1 ? CLI_GREEN : CLI_PLAIN, "  %9.*f  %9.*f  %-7s  %6.2fx",
              decimals, after / match->speedup, decimals, after, unit, match->speedup);
  else
    printf("  %9s  %9.*f  %-7s  %7s", "fails", decimals, after, unit, "");
  printf("  %s%s\n", match->book.trials[match->champion].config.space->name,
         is_unfinished(match) ? " (unfinished)" : "");
}

void summary_print(const arena *shared) {
  int name_width = (int)strlen("case");
  int visited = 0;
  int faster = 0;
  double log_speedups = 0;
  for (int i = 0; i < shared->count; i++) {
    const contest *match = &shared->contests[i];
    if (match->book.count == 0)
      continue;
    name_width = (int)hn_max(name_width, (int64_t)strlen(case_name(&match->tuned).text));
    visited++;
    faster += match->verified && match->speedup > 1;
    log_speedups += isfinite(match->speedup) ? log(match->speedup) : 0;
  }
  if (visited == 0) {
    printf("Nothing was measured.\n");
    return;
  }

  printf("%-*s  %6s  %9s  %9s  %-7s  %7s  %s\n", name_width, "case", "trials", "before", "after",
         "unit", "speedup", "solver");
  for (int i = 0; i < shared->count; i++)
    if (shared->contests[i].book.count > 0)
      print_row(&shared->contests[i], name_width);
  printf("\nVisited %d of %d cases; %d became faster, and the geometric mean is %.2fx.\n", visited,
         shared->count, faster, exp(log_speedups / visited));
  printf("The results are in %s; another run goes on from them.\n",
         tune_results_path(shared->results));
}

static json_t *pack_row(const contest *match) {
  const bool has_result = match->champion != LEDGER_NONE;
  const double after = has_result ? speed_of(match) : NAN;
  const double speedup = has_result && isfinite(match->speedup) ? match->speedup : NAN;
  char parameters[HN_CONFIG_TEXT_BYTES];
  if (has_result)
    hn_config_format(&match->book.trials[match->champion].config, parameters);
  return json_pack("{so si ss so so so ss? sb}", "case", cli_json_case(&match->tuned), "trials",
                   match->book.count, "unit",
                   counts_flops(&match->tuned) ? "operations_per_second" : "bytes_per_second",
                   "before", cli_json_number(after / speedup), "after", cli_json_number(after),
                   "speedup", cli_json_number(speedup), "parameters",
                   has_result ? parameters : NULL, "finished", has_result && !is_unfinished(match));
}

json_t *summary_pack(const arena *shared) {
  json_t *rows = json_array();
  for (int i = 0; i < shared->count; i++)
    if (shared->contests[i].book.count > 0)
      json_array_append_new(rows, pack_row(&shared->contests[i]));
  return json_pack("{so si so}", "path", cli_json_text(tune_results_path(shared->results)), "cases",
                   shared->count, "results", rows);
}
