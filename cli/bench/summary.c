#include "bench/summary.h"

#include <stdio.h>

#include "bench/comparison.h"
#include "bench/figure.h"

enum { MANY_PROBLEMS = 10, NAME_WIDTH = 26, CELL_WIDTH = 8, GROUP_WIDTH = 4 * (CELL_WIDTH + 1) };

// In a shorter call, a ratio tells mostly of the cost of a launch.
static const double long_enough = 20e-6;

static void print_first_calls(const cli_results *results) {
  double total = 0;
  const cli_row *longest = results->rows;
  for (const cli_row *row = results->rows; row < results->rows + results->row_count; row++) {
    total += row->timings[0].first_seconds;
    if (row->timings[0].first_seconds > longest->timings[0].first_seconds)
      longest = row;
  }
  if (total > 0)
    printf("\nfirst calls: %s in all; longest %s, at %s\n", cli_duration(total).text,
           cli_duration(longest->timings[0].first_seconds).text, cli_problem_of(longest).text);
}

static void print_mean(cli_comparison comparison) {
  printf("geometric mean %.2fx over %d problem%s; lowest %.2fx, at %s\n", comparison.mean,
         comparison.count, comparison.count == 1 ? "" : "s", comparison.lowest,
         cli_problem_of(comparison.lowest_at).text);
}

static void print_cells(cli_comparison comparison) {
  printf(" %*d", CELL_WIDTH, comparison.count);
  if (comparison.count > 0)
    printf(" %*.2f %*.2f %*d", CELL_WIDTH, comparison.mean, CELL_WIDTH, comparison.lowest,
           CELL_WIDTH, comparison.behind);
}

// Leaves out a group that has no problems, or that is all of them again.
static void print_group(const cli_results *results, int peer, const char *name, cli_group group,
                        int total) {
  const cli_comparison comparison = cli_compare_group(results, peer, group);
  if (comparison.count == 0 || comparison.count == total)
    return;
  printf("  %-*s", NAME_WIDTH, name);
  print_cells(comparison);
  group.least_seconds = long_enough;
  print_cells(cli_compare_group(results, peer, group));
  putchar('\n');
}

static void print_groups(const cli_results *results, int peer, int total) {
  printf("\n  %-*s %-*s the peer takes %.0f us or more\n  %*s", NAME_WIDTH, "", GROUP_WIDTH - 1,
         "all problems", long_enough * 1e6, NAME_WIDTH, "");
  for (int i = 0; i < 2; i++)
    printf(" %*s %*s %*s %*s%.1f", CELL_WIDTH, "problems", CELL_WIDTH, "mean", CELL_WIDTH, "lowest",
           CELL_WIDTH - 3, "< ", CLI_BEHIND);
  putchar('\n');
  print_group(results, peer, "all", (cli_group){0}, 0);
  hn_precisions precisions = {0};
  for (int i = 0; i < results->row_count; i++)
    hn_add_precision(&precisions, results->rows[i].spec.precision);
  for (int i = 0; i < precisions.count; i++)
    print_group(results, peer, hn_precision_name(precisions.items[i]).text,
                (cli_group){.precision = precisions.items[i]}, total);
  for (int i = 0; i < hn_routine_form_count; i++)
    print_group(results, peer, hn_routine_forms[i].name,
                (cli_group){.routine = &hn_routine_forms[i]}, total);
}

void cli_print_summary(const cli_results *results) {
  if (results->row_count > 1)
    print_first_calls(results);
  for (int peer = 0; peer < results->entrant_count; peer++) {
    const cli_comparison all = cli_compare(results, peer);
    if (all.count < 2)
      continue;
    printf("\nvs %s: ", results->entrants[peer].library.text);
    print_mean(all);
    const cli_comparison longer =
        cli_compare_group(results, peer, (cli_group){.least_seconds = long_enough});
    if (longer.count > 0 && longer.count < all.count) {
      printf("  where it takes %.0f us or more: ", long_enough * 1e6);
      print_mean(longer);
    }
    if (all.count >= MANY_PROBLEMS)
      print_groups(results, peer, all.count);
  }
}
