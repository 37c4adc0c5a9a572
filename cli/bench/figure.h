// A number with three significant digits, and a time with its unit.
#ifndef HONE_CLI_BENCH_FIGURE_H
#define HONE_CLI_BENCH_FIGURE_H

typedef struct cli_figure {
  char text[32];
} cli_figure;

cli_figure cli_number(double value);
cli_figure cli_duration(double seconds);

#endif
