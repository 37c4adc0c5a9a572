#include "bench/table.h"

#include <stdio.h>

#include "bench/comparison.h"
#include "bench/figure.h"
#include "report.h"
#include "timing.h"
#include "tuning/shape_text.h"

enum { PROBLEM_WIDTH = 32, FIGURE_WIDTH = 10, PEER_WIDTH = 19, CELL_BYTES = 96 };

static void print_rate(double amount, double seconds) {
  printf(" %*s", FIGURE_WIDTH, amount > 0 ? cli_number(amount / seconds * 1e-9).text : "-");
}

static void print_peer(const cli_timing *ours, const cli_timing *theirs) {
  char cell[CELL_BYTES] = "-";
  if (theirs->outcome == CLI_DIFFERS)
    snprintf(cell, sizeof cell, "results differ");
  else if (theirs->seconds > 0)
    snprintf(cell, sizeof cell, "%.2fx (%7s)", theirs->seconds / ours->seconds,
             cli_duration(theirs->seconds).text);
  cli_paint(stdout, theirs->outcome == CLI_DIFFERS ? CLI_RED : CLI_PLAIN, " %*s", PEER_WIDTH, cell);
}

void cli_table_print_head(const cli_results *results) {
  const cli_entrant *end = results->entrants + results->entrant_count;
  cli_progress_clear();
  printf("device  %s (%s, driver %s)\n", results->device.text, results->platform.text,
         results->driver.text);
  if (results->bandwidth > 0)
    printf("memory  %s GB/s, measured\n", cli_number(results->bandwidth * 1e-9).text);
  for (const cli_entrant *entrant = results->entrants; entrant < end; entrant++)
    if (cli_is_peer(entrant))
      printf("peer    %s%s%s\n", entrant->library.text, entrant->details.text[0] ? ", " : "",
             entrant->details.text);
  printf("\n%-*s %*s %*s %*s", PROBLEM_WIDTH, "problem", FIGURE_WIDTH, "time", FIGURE_WIDTH,
         "GFLOP/s", FIGURE_WIDTH, "GB/s");
  for (const cli_entrant *entrant = results->entrants; entrant < end; entrant++) {
    char title[CELL_BYTES];
    snprintf(title, sizeof title, "speed vs %.64s", entrant->library.text);
    if (cli_is_peer(entrant))
      printf(" %*s", PEER_WIDTH, title);
  }
  putchar('\n');
  fflush(stdout);
}

static void print_line(const cli_results *results, const cli_row *row, int entrant) {
  const cli_timing *ours = &row->timings[entrant];
  const char *pin = results->entrants[entrant].pin.text;
  char problem[HN_SHAPE_TEXT_BYTES];
  hn_shape_format(&row->shape, problem);
  printf("%-*s %*s", PROBLEM_WIDTH, pin[0] ? "  pinned" : problem, FIGURE_WIDTH,
         cli_duration(ours->seconds).text);
  print_rate(cli_flops(&row->shape), ours->seconds);
  print_rate(cli_bytes(&row->shape), ours->seconds);
  for (int i = 0; i < results->entrant_count; i++)
    if (cli_is_peer(&results->entrants[i]))
      print_peer(ours, &row->timings[i]);
  if (ours->outcome != CLI_RIGHT)
    cli_paint(stdout, CLI_RED, "  WRONG RESULT");
  printf("%s%s\n", pin[0] ? "  " : "", pin);
}

void cli_table_print_row(const cli_results *results, const cli_row *row) {
  cli_progress_clear();
  for (int i = 0; i < results->entrant_count; i++)
    if (!cli_is_peer(&results->entrants[i]) && row->timings[i].seconds > 0)
      print_line(results, row, i);
  fflush(stdout);
}

void cli_table_print_summary(const cli_results *results) {
  const char *gap = "\n";
  for (int i = 0; i < results->entrant_count; i++) {
    const cli_comparison comparison = cli_compare(results, i);
    if (comparison.count < 2)
      continue;
    printf("%svs %s: geometric mean %.2fx over %d problems; lowest %.2fx, at %s\n", gap,
           results->entrants[i].library.text, comparison.mean, comparison.count, comparison.lowest,
           comparison.lowest_at);
    gap = "";
  }
}
