// Each chart as a file of its own.
#include <stdlib.h>

#include "base/text.h"
#include "bench/chart.h"
#include "bench/formats.h"

typedef struct plot_walk {
  cli_plot_visitor *visit;
  void *context;
  cli_label peers[CLI_MAX_ENTRANTS]; // the names of the charts of ratios so far
} plot_walk;

// "sgemm N N N nn" is sgemm-N-N-N-nn.svg. Only letters and digits are kept of a title, so peers may
// come to one name, and the later is numbered.
static cli_label name_plot(plot_walk *walk, const cli_chart *chart) {
  cli_label name = cli_label_of(chart->title);
  for (char *c = name.text; *c; c++)
    if (!hn_is_digit(*c) && hn_lower(*c) == hn_upper(*c))
      *c = '-';
  if (chart->kind == CLI_RATIOS) {
    int namesakes = 0;
    for (int i = 0; i < chart->peer; i++)
      namesakes += hn_equal_nocase(walk->peers[i].text, name.text);
    walk->peers[chart->peer] = name;
    if (namesakes > 0)
      hn_append(name.text, sizeof name.text, "_%d", namesakes + 1);
  }
  hn_append(name.text, sizeof name.text, CLI_PLOT_SUFFIX);
  return name;
}

static hone_status draw_plot(void *context, const cli_chart *chart) {
  plot_walk *walk = context;
  bool is_timed = false;
  for (int i = 0; i < chart->row_count; i++)
    is_timed |= cli_row_is_timed(chart->results, chart->rows[i]);
  cli_document picture = {0};
  cli_draw(&picture, chart);
  const hone_status status =
      walk->visit(walk->context, name_plot(walk, chart).text, &picture, is_timed);
  free(picture.text);
  return status;
}

hone_status cli_each_plot(const cli_results *results, cli_plot_visitor *visit, void *context) {
  return cli_each_chart(results, draw_plot, &(plot_walk){.visit = visit, .context = context});
}
