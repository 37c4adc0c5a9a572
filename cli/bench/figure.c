#include "bench/figure.h"

#include "base/text.h"

cli_figure cli_number(double value) {
  cli_figure figure = {""};
  const int decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3;
  hn_append(figure.text, sizeof figure.text, "%.*f", decimals, value);
  return figure;
}

cli_figure cli_duration(double seconds) {
  const int unit = seconds >= 1 ? 0 : seconds >= 1e-3 ? 1 : 2;
  cli_figure figure = cli_number(seconds * (const double[]){1, 1e3, 1e6}[unit]);
  hn_append(figure.text, sizeof figure.text, " %s", (const char *[]){"s", "ms", "us"}[unit]);
  return figure;
}
