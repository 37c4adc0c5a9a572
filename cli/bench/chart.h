// Sorts results into charts, from their problems alone.
#ifndef HONE_CLI_BENCH_CHART_H
#define HONE_CLI_BENCH_CHART_H

#include "bench/results.h"
#include "document.h"

typedef enum cli_chart_kind {
  CLI_SWEEP,   // lines: speed against a size that rises through three or more problems in a row
  CLI_ROUTINE, // bars: the speeds at a routine's problems that are in no sweep
  CLI_RATIOS   // bars: Hone's speed over one peer's, at all problems that are in no sweep
} cli_chart_kind;

typedef struct cli_chart {
  cli_chart_kind kind;
  char title[HN_SPEC_TEXT_BYTES]; // "sgemm 4096 N 4096 tn", "hgemm", "versus cuBLAS"
  const cli_results *results;
  const cli_row **rows; // one at least; a sweep's by rising size
  int row_count;
  unsigned swept; // a bit for each of the problem's sizes, and a last for its batch
  int peer;
} cli_chart;

// The size that a sweep calls N.
int64_t cli_swept_size(const cli_chart *chart, const cli_row *row);

typedef hone_status cli_chart_visitor(void *context, const cli_chart *chart);

// Visits each chart, until a visit fails.
hone_status cli_each_chart(const cli_results *results, cli_chart_visitor *visit, void *context);

// These write an <svg> element that needs nothing outside itself.
void cli_draw_lines(cli_document *out, const cli_chart *chart);
void cli_draw_bars(cli_document *out, const cli_chart *chart);

static inline void cli_draw(cli_document *out, const cli_chart *chart) {
  (chart->kind == CLI_SWEEP ? cli_draw_lines : cli_draw_bars)(out, chart);
}

#endif
