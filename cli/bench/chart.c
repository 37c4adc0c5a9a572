#include "bench/chart.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "bench/comparison.h"
#include "printable.h"

enum { SIZES = HN_MAX_SIZES + 1, SHORTEST_SWEEP = 3, LONGEST_PEER = 64 };

static int64_t *size_at(hn_spec *spec, int index) {
  return index < HN_MAX_SIZES ? &spec->sizes[index] : &spec->options[HN_BATCH];
}

static hn_spec resized(hn_spec spec, unsigned swept, int64_t size) {
  for (int i = 0; i < SIZES; i++)
    if (swept >> i & 1)
      *size_at(&spec, i) = size;
  return spec;
}

int64_t cli_swept_size(const cli_chart *chart, const cli_row *row) {
  hn_spec spec = row->spec;
  for (int i = 0; i < SIZES; i++)
    if (chart->swept >> i & 1)
      return *size_at(&spec, i);
  return 0;
}

static bool is_in_sweep(const cli_chart *chart, const cli_row *first, const cli_row *row) {
  const hn_spec expected = resized(first->spec, chart->swept, cli_swept_size(chart, row));
  return hn_spec_equal(&expected, &row->spec);
}

// Also sets which sizes are swept. A band may have a size of 0, which no logarithmic axis holds.
static bool starts_sweep(cli_chart *chart, int first) {
  if (first + SHORTEST_SWEEP > chart->results->row_count)
    return false;
  const cli_row *rows = chart->results->rows + first;
  hn_spec pair[] = {rows[0].spec, rows[1].spec};
  chart->swept = 0;
  for (int i = 0; i < SIZES; i++)
    chart->swept |= (unsigned)(*size_at(&pair[0], i) != *size_at(&pair[1], i)) << i;
  for (int i = 0; i < SHORTEST_SWEEP; i++)
    if (cli_swept_size(chart, &rows[i]) == 0 || !is_in_sweep(chart, rows, &rows[i]) ||
        (i > 0 && cli_swept_size(chart, &rows[i]) <= cli_swept_size(chart, &rows[i - 1])))
      return false;
  return true;
}

// Writes the problem at sizes 2 and 3, and puts an N where the two differ.
static void name_sweep(cli_chart *chart) {
  char texts[2][HN_SPEC_TEXT_BYTES];
  for (int i = 0; i < 2; i++) {
    const hn_spec spec = resized(chart->rows[0]->spec, chart->swept, 2 + i);
    hn_spec_format(&spec, texts[i]);
  }
  for (int i = 0; texts[0][i]; i++)
    hn_append(chart->title, sizeof chart->title, "%c",
              texts[0][i] == texts[1][i] ? texts[0][i] : 'N');
}

// A row as a point of a sweep. Those of one sweep share their hash.
typedef struct point {
  uint64_t hash;
  int64_t size;
  const cli_row *row;
} point;

static point point_of(const cli_chart *chart, const cli_row *row) {
  const hn_spec fixed = resized(row->spec, chart->swept, 0);
  return (point){hn_spec_hash(&fixed), cli_swept_size(chart, row), row};
}

static int point_order(const void *a, const void *b) {
  const point *first = a;
  const point *second = b;
  if (first->hash != second->hash)
    return first->hash < second->hash ? -1 : 1;
  return (first->size > second->size) - (first->size < second->size);
}

static int hash_order(const void *a, const void *b) {
  return point_order(&(point){.hash = ((const point *)a)->hash},
                     &(point){.hash = ((const point *)b)->hash});
}

// All the rows, so that each sweep of the chart's sizes is one stretch. NULL if memory runs out.
static point *sort_points(const cli_chart *chart) {
  const size_t count = (size_t)chart->results->row_count;
  point *points = calloc(count, sizeof *points);
  if (!points)
    return NULL;
  for (size_t i = 0; i < count; i++)
    points[i] = point_of(chart, &chart->results->rows[i]);
  qsort(points, count, sizeof *points, point_order);
  return points;
}

// A sweep also takes the problems that were measured as part of another.
static void gather_sweep(cli_chart *chart, int first, const point *points, bool *taken) {
  const cli_row *rows = chart->results->rows;
  const size_t count = (size_t)chart->results->row_count;
  const point start = point_of(chart, &rows[first]);
  const point *at = bsearch(&start, points, count, sizeof *points, hash_order);
  while (at > points && at[-1].hash == start.hash)
    at--;
  for (; at < points + count && at->hash == start.hash; at++) {
    if (at->size > 0 && is_in_sweep(chart, &rows[first], at->row)) {
      chart->rows[chart->row_count++] = at->row;
      taken[at->row - rows] = true;
    }
  }
  name_sweep(chart);
}

static void gather_ratios(cli_chart *chart, const bool *taken) {
  const cli_results *results = chart->results;
  char peer[LONGEST_PEER + 1];
  cli_copy_printable(peer, sizeof peer, results->entrants[chart->peer].library.text);
  hn_append(chart->title, sizeof chart->title, "versus %s", peer);
  for (int i = 0; i < results->row_count; i++)
    if (!taken[i] && cli_speed_ratio(&results->rows[i], 0, chart->peer) > 0)
      chart->rows[chart->row_count++] = &results->rows[i];
}

static void name_routine(const cli_row *row, char name[HN_SPEC_TEXT_BYTES]) {
  hn_spec_format(&row->spec, name);
  name[strcspn(name, " ")] = '\0';
}

static void gather_routine(cli_chart *chart, int first, bool *taken) {
  const cli_row *rows = chart->results->rows;
  name_routine(&rows[first], chart->title);
  for (int i = first; i < chart->results->row_count; i++) {
    if (taken[i] || !hn_same_precision(rows[i].spec.precision, rows[first].spec.precision))
      continue;
    char name[HN_SPEC_TEXT_BYTES];
    name_routine(&rows[i], name);
    if (strcmp(name, chart->title) == 0) {
      chart->rows[chart->row_count++] = &rows[i];
      taken[i] = true;
    }
  }
}

static hone_status visit_sweeps(const cli_results *results, const cli_row **rows, bool *taken,
                                cli_chart_visitor *visit, void *context) {
  point *sorted[1 << SIZES] = {0}; // by what is swept
  hone_status status = HONE_SUCCESS;
  for (int i = 0; i < results->row_count && status == HONE_SUCCESS; i++) {
    cli_chart chart = {.kind = CLI_SWEEP, .results = results, .rows = rows};
    if (taken[i] || !starts_sweep(&chart, i))
      continue;
    if (!sorted[chart.swept] && !(sorted[chart.swept] = sort_points(&chart))) {
      status = hn_fail_memory();
      break;
    }
    gather_sweep(&chart, i, sorted[chart.swept], taken);
    status = visit(context, &chart);
  }
  for (int i = 0; i < HN_COUNT(sorted); i++)
    free(sorted[i]);
  return status;
}

static hone_status visit_charts(const cli_results *results, const cli_row **rows, bool *taken,
                                cli_chart_visitor *visit, void *context) {
  HN_TRY(visit_sweeps(results, rows, taken, visit, context));
  for (int i = 0; i < results->entrant_count; i++) {
    cli_chart chart = {.kind = CLI_RATIOS, .results = results, .rows = rows, .peer = i};
    if (cli_is_peer(&results->entrants[i]))
      gather_ratios(&chart, taken);
    if (chart.row_count > 1)
      HN_TRY(visit(context, &chart));
  }
  for (int i = 0; i < results->row_count; i++) {
    cli_chart chart = {.kind = CLI_ROUTINE, .results = results, .rows = rows};
    if (!taken[i]) {
      gather_routine(&chart, i, taken);
      HN_TRY(visit(context, &chart));
    }
  }
  return HONE_SUCCESS;
}

hone_status cli_each_chart(const cli_results *results, cli_chart_visitor *visit, void *context) {
  const cli_row **rows = calloc((size_t)results->row_count + 1, sizeof *rows);
  bool *taken = calloc((size_t)results->row_count + 1, sizeof *taken);
  const hone_status status =
      rows && taken ? visit_charts(results, rows, taken, visit, context) : hn_fail_memory();
  free(rows);
  free(taken);
  return status;
}
