// Problems that form no sweep: a group of bars for each, with a bar for each entrant.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "bench/figure.h"
#include "bench/svg.h"

enum { RIGHT = SVG_WIDTH - 48, BAR = 13, GROUP_GAP = 7, FOOT = 32 };

typedef struct plot {
  const cli_chart *chart;
  svg_axis axis;
  double left;
} plot;

static double x_of(const plot *p, double value) {
  return p->left + (RIGHT - p->left) * svg_fraction(&p->axis, value);
}

// A chart of one routine has that in its title.
static const char *label_of(const cli_chart *chart, const cli_row *row,
                            char text[HN_SPEC_TEXT_BYTES]) {
  hn_spec_format(&row->spec, text);
  return chart->kind == CLI_ROUTINE ? text + strcspn(text, " ") + 1 : text;
}

static double group_height(const plot *p, const cli_row *row) {
  int bars = 0;
  for (int entrant = 0; entrant < p->chart->results->entrant_count; entrant++)
    bars += svg_value(&p->axis, row, entrant) > 0;
  return BAR * fmax(bars, 1) + GROUP_GAP;
}

static void draw_bar(cli_document *out, const plot *p, const cli_row *row, int entrant, double y) {
  const double value = svg_value(&p->axis, row, entrant);
  cli_write(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\">", p->left,
            y, fmax(x_of(p, value) - p->left, 1), BAR - 1, svg_colour(p->chart->results, entrant));
  svg_tooltip(out, &p->axis, row, entrant);
  cli_figure figure = cli_number(value);
  if (p->chart->kind == CLI_RATIOS) {
    figure.text[0] = '\0';
    hn_append(figure.text, sizeof figure.text, "%.2f", value);
  }
  // The white outline keeps the figure legible where it meets the limit's line.
  cli_write(
      out, "</rect><g font-size=\"11\" stroke=\"#fff\" stroke-width=\"3\" paint-order=\"stroke\">");
  svg_label(out, x_of(p, value) + 4, y + BAR - 3, "start", figure.text);
  cli_write(out, "</g>\n");
}

static void draw_group(cli_document *out, const plot *p, const cli_row *row, double top) {
  char text[HN_SPEC_TEXT_BYTES];
  const double height = group_height(p, row);
  svg_label(out, p->left - 8, top + height / 2 + 4, "end", label_of(p->chart, row, text));
  const double limit = svg_limit(&p->axis, row);
  if (p->axis.shows_limit && x_of(p, limit) <= RIGHT)
    cli_write(out, "<path d=\"M%.1f %.1fv%.1f\" " SVG_LIMIT_STYLE "/>\n", x_of(p, limit), top,
              height);
  double y = top + GROUP_GAP / 2.0;
  for (int entrant = 0; entrant < p->chart->results->entrant_count; entrant++) {
    if (svg_value(&p->axis, row, entrant) > 0) {
      draw_bar(out, p, row, entrant, y);
      y += BAR;
    }
  }
  if (y < top + BAR)
    svg_label(out, p->left + 4, y + BAR - 3, "start", "no result that passed its check");
}

void cli_draw_bars(cli_document *out, const cli_chart *chart) {
  plot p = {chart, svg_axis_of(chart), 0};
  double bottom = 0;
  for (int i = 0; i < chart->row_count; i++) {
    char text[HN_SPEC_TEXT_BYTES];
    const double letters = (double)strlen(label_of(chart, chart->rows[i], text));
    p.left = fmax(p.left, fmin(SVG_MARGIN + 8 + SVG_LETTER_WIDTH * letters, RIGHT - 100));
    bottom += group_height(&p, chart->rows[i]);
  }
  svg_open(out, &p.axis, bottom + FOOT);
  for (int i = 0; i <= p.axis.steps; i++) {
    const double x = x_of(&p, i * p.axis.step);
    svg_grid_line(out, x, 0, x, bottom + 4);
    svg_tick_label(out, x, bottom + 18, "middle", i * p.axis.step);
  }
  double top = 0;
  for (int i = 0; i < chart->row_count; i++) {
    draw_group(out, &p, chart->rows[i], top);
    top += group_height(&p, chart->rows[i]);
  }
  svg_close(out);
}
