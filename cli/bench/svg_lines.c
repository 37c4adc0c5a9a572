// A sweep: speed against size, with a line for each entrant.
#include <math.h>

#include "base/text.h"
#include "bench/figure.h"
#include "bench/svg.h"

enum { LEFT = 56, RIGHT = SVG_WIDTH - 28, BOTTOM = 210, HEIGHT = BOTTOM + 46 };
enum { LABEL_SPACING = 48, MOST_LARGE_POINTS = 40, LIMIT = -1 };

typedef struct plot {
  const cli_chart *chart;
  svg_axis axis;
  bool logarithmic;
} plot;

static double size_at(const cli_chart *chart, int index) {
  return (double)cli_swept_size(chart, chart->rows[index]);
}

// The scale on which the middle size is nearer to the middle.
static bool suits_logarithms(const cli_chart *chart) {
  const double first = size_at(chart, 0);
  const double last = size_at(chart, chart->row_count - 1);
  const double middle = size_at(chart, (chart->row_count - 1) / 2);
  return last > 3 * first && fabs(log(middle / first) / log(last / first) - 0.5) <
                                 fabs((middle - first) / (last - first) - 0.5);
}

static double x_of(const plot *p, int index) {
  const double first = size_at(p->chart, 0);
  const double last = size_at(p->chart, p->chart->row_count - 1);
  const double size = size_at(p->chart, index);
  return LEFT + (RIGHT - LEFT) * (p->logarithmic ? log(size / first) / log(last / first)
                                                 : (size - first) / (last - first));
}

static double y_of(const plot *p, double value) {
  return BOTTOM * (1 - svg_fraction(&p->axis, value));
}

// Large powers of two are shorter in their binary units.
static cli_figure size_label(int64_t size) {
  static const char *const units[] = {"", " Ki", " Mi", " Gi", " Ti"};
  int unit = 0;
  for (const bool is_long = size >= 100000; is_long && size % 1024 == 0; size /= 1024)
    unit++;
  cli_figure label = {""};
  hn_append(label.text, sizeof label.text, "%lld%s", (long long)size, units[unit]);
  return label;
}

static void draw_axes(cli_document *out, const plot *p) {
  for (int i = 0; i <= p->axis.steps; i++) {
    const double y = y_of(p, i * p->axis.step);
    svg_grid_line(out, LEFT, y, RIGHT, y);
    svg_tick_label(out, LEFT - 8, y + 4, "end", i * p->axis.step);
  }
  double free_from = 0;
  for (int i = 0; i < p->chart->row_count; i++) {
    const double x = x_of(p, i);
    if (x < free_from)
      continue;
    free_from = x + LABEL_SPACING;
    svg_grid_line(out, x, 0, x, BOTTOM + 4);
    svg_label(out, x, BOTTOM + 18, "middle",
              size_label(cli_swept_size(p->chart, p->chart->rows[i])).text);
  }
  svg_label(out, (LEFT + RIGHT) / 2.0, BOTTOM + 36, "middle", "N");
}

// Starts the path of an entrant or of the LIMIT. A missing value leaves a gap.
static void trace(cli_document *out, const plot *p, int entrant) {
  cli_write(out, "<path d=\"");
  bool joined = false;
  for (int i = 0; i < p->chart->row_count; i++) {
    const cli_row *row = p->chart->rows[i];
    const double value =
        entrant == LIMIT ? svg_limit(&p->axis, row) : svg_value(&p->axis, row, entrant);
    if (value > 0)
      cli_write(out, "%c%.1f %.1f", joined ? 'L' : 'M', x_of(p, i), y_of(p, value));
    joined = value > 0;
  }
  cli_write(out, "\" ");
}

// An inner picture cuts the line off where it leaves the axes.
static void draw_limit(cli_document *out, const plot *p) {
  cli_write(out, "<svg width=\"%d\" height=\"%d\">", SVG_WIDTH, BOTTOM);
  trace(out, p, LIMIT);
  cli_write(out, SVG_LIMIT_STYLE "/></svg>\n");
}

static void draw_entrant(cli_document *out, const plot *p, int entrant) {
  const char *colour = svg_colour(p->chart->results, entrant);
  trace(out, p, entrant);
  cli_write(out, "fill=\"none\" stroke=\"%s\" stroke-width=\"%g\" stroke-linejoin=\"round\"/>\n",
            colour, entrant == 0 ? 2.5 : 1.75);
  for (int i = 0; i < p->chart->row_count; i++) {
    const double value = svg_value(&p->axis, p->chart->rows[i], entrant);
    if (value == 0)
      continue;
    cli_write(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" fill=\"%s\">", x_of(p, i),
              y_of(p, value), p->chart->row_count > MOST_LARGE_POINTS ? 1.5 : 3.25, colour);
    svg_tooltip(out, &p->axis, p->chart->rows[i], entrant);
    cli_write(out, "</circle>\n");
  }
}

void cli_draw_lines(cli_document *out, const cli_chart *chart) {
  const plot p = {chart, svg_axis_of(chart), suits_logarithms(chart)};
  svg_open(out, &p.axis, HEIGHT);
  draw_axes(out, &p);
  if (p.axis.shows_limit)
    draw_limit(out, &p);
  for (int entrant = chart->results->entrant_count - 1; entrant >= 0; entrant--)
    if (p.axis.shows[entrant])
      draw_entrant(out, &p, entrant);
  svg_close(out);
}
