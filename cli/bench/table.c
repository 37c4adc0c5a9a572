#include "bench/table.h"

#include <stdio.h>
#include <string.h>

#include "bench/figure.h"
#include "report.h"

// A longer problem pushes its own row's figures to the right, and not those of all.
enum { LEAST_PROBLEM_WIDTH = 24, MOST_PROBLEM_WIDTH = 56 };
enum { FIGURE_WIDTH = 10, PEER_WIDTH = 19, CELL_BYTES = 96 };

static void print_rate(double amount, double seconds) {
  printf(" %*s", FIGURE_WIDTH, amount > 0 ? cli_number(amount / seconds * 1e-9).text : "-");
}

static void print_peer(const cli_timing *ours, const cli_timing *theirs) {
  char cell[CELL_BYTES] = "-";
  if (theirs->outcome == CLI_DIFFERS)
    snprintf(cell, sizeof cell, "results differ");
  else if (theirs->outcome == CLI_ERROR)
    snprintf(cell, sizeof cell, "failed");
  else if (theirs->seconds > 0)
    snprintf(cell, sizeof cell, "%.2fx (%7s)", theirs->seconds / ours->seconds,
             cli_duration(theirs->seconds).text);
  cli_paint(stdout, theirs->outcome == CLI_DIFFERS ? CLI_RED : CLI_PLAIN, " %*s", PEER_WIDTH, cell);
}

void cli_table_make_room(cli_table *table, const hn_spec *spec) {
  char problem[HN_SPEC_TEXT_BYTES];
  hn_spec_format(spec, problem);
  const int64_t width = hn_clamp((int64_t)strlen(problem), LEAST_PROBLEM_WIDTH, MOST_PROBLEM_WIDTH);
  table->problem_width = (int)hn_max(table->problem_width, width);
}

void cli_table_print_head(const cli_table *table) {
  const cli_results *results = table->results;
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
  printf("\n%-*s %*s %*s %*s %*s", table->problem_width, "problem", FIGURE_WIDTH, "first call",
         FIGURE_WIDTH, "time", FIGURE_WIDTH, "GFLOP/s", FIGURE_WIDTH, "GB/s");
  for (const cli_entrant *entrant = results->entrants; entrant < end; entrant++) {
    char title[CELL_BYTES];
    snprintf(title, sizeof title, "speed vs %.64s", entrant->library.text);
    if (cli_is_peer(entrant))
      printf(" %*s", PEER_WIDTH, title);
  }
  putchar('\n');
  fflush(stdout);
}

static void print_line(const cli_table *table, const cli_row *row, int entrant) {
  const cli_results *results = table->results;
  const cli_timing *ours = &row->timings[entrant];
  const char *pin = results->entrants[entrant].pin.text;
  const cli_problem_text problem = cli_problem_of(row);
  printf("%-*s %*s %*s", table->problem_width, pin[0] ? "  pinned" : problem.text, FIGURE_WIDTH,
         ours->first_seconds > 0 ? cli_duration(ours->first_seconds).text : "-", FIGURE_WIDTH,
         cli_duration(ours->seconds).text);
  print_rate(row->work.flops, ours->seconds);
  print_rate(row->work.bytes, ours->seconds);
  for (int i = 0; i < results->entrant_count; i++)
    if (cli_is_peer(&results->entrants[i]))
      print_peer(ours, &row->timings[i]);
  if (ours->outcome != CLI_RIGHT)
    cli_paint(stdout, CLI_RED, "  WRONG RESULT");
  printf("%s%s\n", pin[0] ? "  " : "", pin);
}

void cli_table_print_row(const cli_table *table, const cli_row *row) {
  const cli_results *results = table->results;
  cli_progress_clear();
  for (int i = 0; i < results->entrant_count; i++)
    if (!cli_is_peer(&results->entrants[i]) && row->timings[i].seconds > 0)
      print_line(table, row, i);
  fflush(stdout);
}
