#include "bench/svg.h"

#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "bench/comparison.h"
#include "bench/figure.h"
#include "printable.h"

enum { LEGEND_TOP = 66, LEGEND_LINE = 18, SWATCH = 22, LEGEND_GAP = 14, LONGEST_NAME = 72 };
enum { MOST_STEPS = 6 };

// Products of matrices are judged by their arithmetic, and all else by the memory that it moves.
static bool counts_bytes(const cli_chart *chart) {
  bool bytes = true;
  for (int i = 0; i < chart->row_count; i++)
    bytes &= !chart->rows[i]->work.is_compute_bound;
  return bytes;
}

static double amount_of(const svg_axis *axis, const cli_row *row) {
  return (axis->counts_bytes ? row->work.bytes : row->work.flops) / axis->unit;
}

double svg_value(const svg_axis *axis, const cli_row *row, int entrant) {
  const cli_chart *chart = axis->chart;
  const cli_timing *timing = &row->timings[entrant];
  if (chart->kind != CLI_RATIOS)
    return timing->outcome == CLI_RIGHT ? amount_of(axis, row) / timing->seconds : 0;
  return cli_is_peer(&chart->results->entrants[entrant])
             ? 0
             : cli_speed_ratio(row, entrant, chart->peer);
}

double svg_limit(const svg_axis *axis, const cli_row *row) {
  if (axis->chart->kind == CLI_RATIOS)
    return 1;
  return amount_of(axis, row) / row->work.bytes * axis->chart->results->bandwidth;
}

double svg_fraction(const svg_axis *axis, double value) {
  return value / (axis->step * axis->steps);
}

// Steps of 1, 2 or 5 times a power of ten.
static void divide(svg_axis *axis, double highest) {
  const double power = pow(10, floor(log10(highest / MOST_STEPS)));
  const double least = highest / MOST_STEPS / power;
  axis->step = power * (least <= 1 ? 1 : least <= 2 ? 2 : least <= 5 ? 5 : 10);
  axis->steps = (int)ceil(highest / axis->step);
}

svg_axis svg_axis_of(const cli_chart *chart) {
  svg_axis axis = {.chart = chart, .counts_bytes = counts_bytes(chart), .unit = 1e9};
  double highest = 0;
  double lowest_limit = INFINITY;
  for (int i = 0; i < chart->row_count; i++) {
    lowest_limit = fmin(lowest_limit, svg_limit(&axis, chart->rows[i]));
    for (int entrant = 0; entrant < chart->results->entrant_count; entrant++) {
      const double value = svg_value(&axis, chart->rows[i], entrant);
      axis.shows[entrant] |= value > 0;
      highest = fmax(highest, value);
    }
  }
  // Where arithmetic is the limit, that of memory is far above, and would flatten the picture.
  if (axis.counts_bytes || chart->kind == CLI_RATIOS)
    highest = fmax(highest, lowest_limit);
  const double scale = chart->kind != CLI_RATIOS && highest >= 1e4 ? 1e3 : 1;
  axis.unit *= scale;
  divide(&axis, highest > 0 ? 1.02 * highest / scale : 1);
  axis.shows_limit = lowest_limit > 0 && svg_fraction(&axis, lowest_limit / scale) <= 1;
  if (chart->kind == CLI_RATIOS)
    hn_append(axis.unit_name, sizeof axis.unit_name, "times");
  else
    hn_append(axis.unit_name, sizeof axis.unit_name, "%c%s/s", scale > 1 ? 'T' : 'G',
              axis.counts_bytes                                   ? "B"
              : hn_is_integer(chart->rows[0]->spec.precision.sum) ? "OP"
                                                                  : "FLOP");
  return axis;
}

// From the palette of Okabe and Ito, which people who are colour-blind can tell apart.
const char *svg_colour(const cli_results *results, int entrant) {
  static const char *const of_hone[] = {"#0072b2", "#56b4e9", "#1b2f6b", "#8a6fdf", "#7f8c99"};
  static const char *const of_peers[] = {"#e69f00", "#cc79a7", "#009e73", "#d55e00"};
  const bool is_peer = cli_is_peer(&results->entrants[entrant]);
  int earlier = 0;
  for (int i = 0; i < entrant; i++)
    earlier += cli_is_peer(&results->entrants[i]) == is_peer;
  return is_peer ? of_peers[earlier % HN_COUNT(of_peers)] : of_hone[earlier % HN_COUNT(of_hone)];
}

static cli_label name_of(const cli_entrant *entrant) {
  char whole[3 * CLI_LABEL_BYTES] = "";
  hn_append(whole, sizeof whole, "%s%s%s", entrant->library.text, entrant->pin.text[0] ? ", " : "",
            entrant->pin.text);
  cli_label name;
  cli_copy_printable(name.text, LONGEST_NAME, whole);
  return name;
}

void svg_label(cli_document *out, double x, double y, const char *anchor, const char *text) {
  cli_write(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
  cli_write_escaped(out, text);
  cli_write(out, "</text>\n");
}

void svg_tick_label(cli_document *out, double x, double y, const char *anchor, double value) {
  char text[32] = "";
  hn_append(text, sizeof text, "%g", value);
  svg_label(out, x, y, anchor, text);
}

void svg_grid_line(cli_document *out, double x1, double y1, double x2, double y2) {
  cli_write(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"" SVG_GRID "\"/>\n", x1, y1, x2, y2);
}

void svg_tooltip(cli_document *out, const svg_axis *axis, const cli_row *row, int entrant) {
  const cli_problem_text problem = cli_problem_of(row);
  cli_write(out, "<title>");
  cli_write_escaped(out, name_of(&axis->chart->results->entrants[entrant]).text);
  cli_write(out, ", %s: %s %s, %s</title>", problem.text,
            cli_number(svg_value(axis, row, entrant)).text, axis->unit_name,
            cli_duration(row->timings[entrant].seconds).text);
}

typedef struct legend {
  struct {
    cli_label name;
    const char *colour; // NULL for the limit
    double x, y;
  } keys[CLI_MAX_ENTRANTS + 1];
  int count;
  double x, y; // of the next key
} legend;

static void add_key(legend *list, cli_label name, const char *colour) {
  const double width = SWATCH + SVG_LETTER_WIDTH * (double)strlen(name.text);
  if (list->count > 0 && list->x + width > SVG_WIDTH - SVG_MARGIN) {
    list->x = SVG_MARGIN;
    list->y += LEGEND_LINE;
  }
  list->keys[list->count].name = name;
  list->keys[list->count].colour = colour;
  list->keys[list->count].x = list->x;
  list->keys[list->count++].y = list->y;
  list->x += width + LEGEND_GAP;
}

static void fill_legend(legend *list, const svg_axis *axis) {
  const cli_chart *chart = axis->chart;
  const cli_results *results = chart->results;
  for (int i = 0; i < results->entrant_count; i++)
    if (axis->shows[i])
      add_key(list, name_of(&results->entrants[i]), svg_colour(results, i));
  char limit[LONGEST_NAME] = "";
  hn_append(limit, sizeof limit, "memory bandwidth, %s GB/s",
            cli_number(results->bandwidth * 1e-9).text);
  if (axis->shows_limit)
    add_key(list,
            chart->kind == CLI_RATIOS ? name_of(&results->entrants[chart->peer])
                                      : cli_label_of(limit),
            NULL);
}

static void draw_legend(cli_document *out, const legend *list) {
  for (int i = 0; i < list->count; i++) {
    cli_write(out, "<path d=\"M%.1f %.1fh15\" ", list->keys[i].x, list->keys[i].y - 4);
    if (list->keys[i].colour)
      cli_write(out, "stroke=\"%s\" stroke-width=\"5\"/>", list->keys[i].colour);
    else
      cli_write(out, SVG_LIMIT_STYLE "/>");
    svg_label(out, list->keys[i].x + SWATCH - 2, list->keys[i].y, "start", list->keys[i].name.text);
  }
}

void svg_open(cli_document *out, const svg_axis *axis, double height) {
  const cli_chart *chart = axis->chart;
  legend list = {.x = SVG_MARGIN, .y = LEGEND_TOP};
  fill_legend(&list, axis);
  const double top = list.y + LEGEND_LINE;
  cli_write(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" "
            "viewBox=\"0 0 %d %.0f\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" "
            "font-size=\"12\" fill=\"" SVG_FAINT_INK "\" aria-label=\"",
            SVG_WIDTH, top + height, SVG_WIDTH, top + height);
  cli_write_escaped(out, chart->title);
  cli_write(out, "\">\n<rect width=\"100%%\" height=\"100%%\" rx=\"8\" fill=\"#fff\"/>\n"
                 "<g font-size=\"15\" font-weight=\"bold\" fill=\"" SVG_INK "\">");
  svg_label(out, SVG_MARGIN, 27, "start", chart->title);
  char subtitle[2 * CLI_LABEL_BYTES] = "";
  hn_append(subtitle, sizeof subtitle, "%s on %s",
            chart->kind == CLI_RATIOS ? "Relative speed" : axis->unit_name,
            chart->results->device.text);
  cli_write(out, "</g>\n");
  svg_label(out, SVG_MARGIN, 45, "start", subtitle);
  draw_legend(out, &list);
  cli_write(out, "<g transform=\"translate(0 %.0f)\">\n", top);
}

void svg_close(cli_document *out) {
  cli_write(out, "</g>\n</svg>\n");
}
