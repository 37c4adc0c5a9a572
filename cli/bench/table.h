// The table that the benchmark prints, a row at a time.
#ifndef HONE_CLI_BENCH_TABLE_H
#define HONE_CLI_BENCH_TABLE_H

#include "bench/results.h"

// Start from {.results = results}.
typedef struct cli_table {
  const cli_results *results;
  int problem_width;
} cli_table;

// Widens the first column for a problem to come.
void cli_table_make_room(cli_table *table, const hn_spec *spec);

// Names the device, the peers and the columns.
void cli_table_print_head(const cli_table *table);

// A line for Hone, and one for each pin that was timed.
void cli_table_print_row(const cli_table *table, const cli_row *row);

#endif
