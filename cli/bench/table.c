#include "bench/table.h"

#include <stdio.h>

#include "report.h"
#include "tuning/shape_text.h"

enum { PROBLEM_WIDTH = 32, FIGURE_WIDTH = 10, PEER_WIDTH = 19, CELL_BYTES = 48 };

// Enough for three significant digits.
static int decimals(double value) {
  return value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3;
}

static void format_time(double seconds, char *text, size_t size) {
  const int unit = seconds >= 1 ? 0 : seconds >= 1e-3 ? 1 : 2;
  const double value = seconds * (const double[]){1, 1e3, 1e6}[unit];
  snprintf(text, size, "%.*f %s", decimals(value), value, (const char *[]){"s", "ms", "us"}[unit]);
}

static void print_rate(double amount, double seconds) {
  const double rate = amount / seconds * 1e-9;
  if (amount > 0)
    printf(" %*.*f", FIGURE_WIDTH, decimals(rate), rate);
  else
    printf(" %*s", FIGURE_WIDTH, "-");
}

static void print_peer(const cli_bench_row *row, int peer) {
  char cell[CELL_BYTES] = "-";
  char time[CELL_BYTES / 2];
  const double seconds = row->peer_seconds[peer];
  format_time(seconds, time, sizeof time);
  if (row->differs[peer])
    snprintf(cell, sizeof cell, "results differ");
  else if (seconds > 0)
    snprintf(cell, sizeof cell, "%.2fx (%7s)", seconds / row->seconds, time);
  printf(" %*s", PEER_WIDTH, cell);
}

void cli_bench_print_head(const hn_device *device, cli_peer *const *peers, int peer_count) {
  printf("device  %s (%s, driver %s)\n", device->name, device->platform, device->driver);
  for (int i = 0; i < peer_count; i++)
    printf("peer    %s%s%s\n", peers[i]->kind->name, peers[i]->details[0] ? ", " : "",
           peers[i]->details);
  printf("\n%-*s %*s %*s %*s", PROBLEM_WIDTH, "problem", FIGURE_WIDTH, "time", FIGURE_WIDTH,
         "GFLOP/s", FIGURE_WIDTH, "GB/s");
  for (int i = 0; i < peer_count; i++) {
    char title[CELL_BYTES];
    snprintf(title, sizeof title, "speed vs %s", peers[i]->kind->name);
    printf(" %*s", PEER_WIDTH, title);
  }
  putchar('\n');
  fflush(stdout);
}

void cli_bench_print_row(const cli_bench_row *row) {
  char problem[HN_SHAPE_TEXT_BYTES];
  char time[CELL_BYTES];
  hn_shape_format(row->shape, problem);
  format_time(row->seconds, time, sizeof time);
  cli_progress_clear();
  printf("%-*s %*s", PROBLEM_WIDTH, row->pin ? "  pinned" : problem, FIGURE_WIDTH, time);
  print_rate(cli_flops(row->shape), row->seconds);
  print_rate(cli_bytes(row->shape), row->seconds);
  for (int i = 0; i < row->peer_count; i++)
    print_peer(row, i);
  if (row->pin)
    printf("  %s", row->pin);
  putchar('\n');
  fflush(stdout);
}
