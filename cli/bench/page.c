// The report: one HTML page with no script, and no reference to anything outside it.
#include "bench/chart.h"
#include "bench/comparison.h"
#include "bench/figure.h"
#include "bench/formats.h"

static const char style[] =
    "body{margin:0 auto;max-width:1180px;padding:24px 16px;background:#f3f5f7;color:#1f2933;"
    "font:15px/1.5 Helvetica,Arial,sans-serif}\n"
    "h1{margin:0;font-size:26px;line-height:1.25;overflow-wrap:anywhere}\n"
    "h2{margin:28px 0 4px;font-size:19px}\n"
    "p{margin:4px 0 12px;color:#5f6b78;overflow-wrap:anywhere}\n"
    ".cards{display:grid;gap:16px;grid-template-columns:repeat(auto-fit,minmax(220px,1fr))}\n"
    ".charts{columns:460px;column-gap:16px}\n"
    ".cards>div,.charts>svg,.table{background:#fff;border-radius:8px;box-shadow:0 1px 3px #0002}\n"
    ".cards>div{padding:12px 18px;overflow-wrap:anywhere}\n"
    ".cards b{display:block;font-size:28px;line-height:1.3}\n"
    ".cards small{display:block;color:#5f6b78;font-size:13px}\n"
    ".charts>svg{display:block;width:100%;height:auto;margin-bottom:16px;break-inside:avoid}\n"
    ".table{overflow-x:auto}\n"
    "table{width:100%;border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:4px 14px;text-align:right;white-space:nowrap;border-bottom:1px solid #e4e8ec}\n"
    "th{padding-top:10px}\n"
    "th:first-child,td:first-child{text-align:left}\n"
    ".pinned{padding-left:32px;white-space:normal}\n"
    ".behind{color:#a34700}\n"
    ".bad{color:#b3122d;font-weight:bold}\n";

// Names come from drivers, libraries and files, so every one goes through here.
static void write_name(cli_document *out, const char *before, const char *name, const char *after) {
  cli_write(out, "%s", before);
  cli_write_escaped(out, name);
  cli_write(out, "%s", after);
}

static void write_head(cli_document *out, const cli_results *results) {
  cli_write(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
  write_name(out, "<title>Hone on ", results->device.text, "</title>\n");
  cli_write(out, "<style>\n%s</style>\n</head>\n<body>\n", style);
  write_name(out, "<h1>Hone on ", results->device.text, "</h1>\n");
  write_name(out, "<p>", results->platform.text, "");
  write_name(out, ", driver ", results->driver.text, "");
  write_name(out, " &middot; Hone ", results->entrants[0].details.text, "");
  write_name(out, " &middot; ", results->date.text, "</p>\n");
}

static void write_checks(cli_document *out, const cli_results *results) {
  int passed = 0;
  for (int i = 0; i < results->row_count; i++)
    passed += cli_row_passes(results, &results->rows[i]);
  cli_write(out,
            "<div>Problems that passed<b%s>%d of %d</b><small>Sampled against double precision, "
            "and compared between libraries. Other results are not plotted.</small></div>\n",
            passed < results->row_count ? " class=\"bad\"" : "", passed, results->row_count);
}

static void write_summary(cli_document *out, const cli_results *results) {
  cli_write(out, "<div class=\"cards\">\n");
  for (int i = 0; i < results->entrant_count; i++) {
    const cli_comparison comparison = cli_compare(results, i);
    if (comparison.count == 0)
      continue;
    write_name(out, "<div>Speed beside ", results->entrants[i].library.text, "");
    cli_write(out,
              "<b>%.2f&times;</b><small>Geometric mean of %d. Lowest: %.2f&times;, at %s.</small>",
              comparison.mean, comparison.count, comparison.lowest,
              cli_problem_of(comparison.lowest_at).text);
    write_name(out, "<small>", results->entrants[i].details.text, "</small></div>\n");
  }
  if (results->bandwidth > 0)
    cli_write(out,
              "<div>Memory bandwidth<b>%s GB/s</b><small>The most that the driver or any library "
              "reached on large vectors. Data that fits a cache can pass it.</small></div>\n",
              cli_number(results->bandwidth * 1e-9).text);
  write_checks(out, results);
  cli_write(out, "</div>\n");
}

static hone_status write_chart(void *out, const cli_chart *chart) {
  cli_draw(out, chart);
  return HONE_SUCCESS;
}

static void write_peer_cells(cli_document *out, const cli_timing *ours, const cli_timing *theirs) {
  cli_write(out, "<td>%s</td>",
            theirs->seconds > 0 ? cli_duration(theirs->seconds).text : "&ndash;");
  if (theirs->outcome == CLI_DIFFERS)
    cli_write(out, "<td class=\"bad\">results differ</td>");
  else if (theirs->seconds > 0 && ours->seconds > 0)
    cli_write(out, "<td%s>%.2f&times;</td>",
              theirs->seconds < 0.995 * ours->seconds ? " class=\"behind\"" : "",
              theirs->seconds / ours->seconds);
  else
    cli_write(out, "<td>&ndash;</td>");
}

static void write_line(cli_document *out, const cli_results *results, const cli_row *row,
                       int entrant) {
  const cli_timing *ours = &row->timings[entrant];
  const cli_problem_text problem = cli_problem_of(row);
  write_name(out, "<tr title=\"", ours->parameters ? ours->parameters : "", "\">");
  if (entrant == 0)
    cli_write(out, "<td>%s</td>", problem.text);
  else
    write_name(out, "<td class=\"pinned\">pinned: ", results->entrants[entrant].pin.text, "</td>");
  const double flops = row->work.flops;
  if (ours->outcome == CLI_RIGHT)
    cli_write(out, "<td>%s</td><td>%s</td><td>%s</td>", cli_duration(ours->seconds).text,
              flops > 0 ? cli_number(flops / ours->seconds * 1e-9).text : "&ndash;",
              cli_number(row->work.bytes / ours->seconds * 1e-9).text);
  else
    cli_write(out, "<td class=\"bad\" colspan=\"3\">%s</td>", cli_outcome_name(ours->outcome));
  for (int i = 0; i < results->entrant_count; i++)
    if (cli_is_peer(&results->entrants[i]))
      write_peer_cells(out, ours, &row->timings[i]);
  cli_write(out, "</tr>\n");
}

static void write_table(cli_document *out, const cli_results *results) {
  cli_write(out,
            "<h2>All figures</h2>\n<p>Each time is of one call: a trimmed mean of rounds in which "
            "the libraries took turns on the same random data. Above 1.00&times; Hone is the "
            "faster.</p>\n<div class=\"table\"><table>\n"
            "<tr><th>problem</th><th>Hone</th><th>GFLOP/s</th><th>GB/s</th>");
  for (int i = 0; i < results->entrant_count; i++)
    if (cli_is_peer(&results->entrants[i]))
      write_name(out, "<th>", results->entrants[i].library.text, "</th><th>ratio</th>");
  cli_write(out, "</tr>\n");
  for (int i = 0; i < results->row_count; i++)
    for (int j = 0; j < results->entrant_count; j++)
      if (!cli_is_peer(&results->entrants[j]) && results->rows[i].timings[j].outcome != CLI_ABSENT)
        write_line(out, results, &results->rows[i], j);
  cli_write(out, "</table></div>\n");
}

void cli_write_page(cli_document *out, const cli_results *results) {
  write_head(out, results);
  write_summary(out, results);
  cli_write(out, "<h2>Speed</h2>\n<p>Higher is faster. Point at a mark for its figures.</p>\n"
                 "<div class=\"charts\">\n");
  out->incomplete |= cli_each_chart(results, write_chart, out) != HONE_SUCCESS;
  cli_write(out, "</div>\n");
  write_table(out, results);
  cli_write(out, "</body>\n</html>\n");
}
