#include "report.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/system.h"
#include "base/text.h"
#include "printable.h"
#include "system.h"

static const double seconds_between_plain_lines = 30;

static double next_plain_line;
static bool progress_shown;
static const cli_bar *bar;
static void (*listener)(const char *message);

void cli_listen(void (*to_messages)(const char *message)) {
  listener = to_messages;
}

void cli_say(cli_colour colour, const char *format, ...) {
  cli_progress_clear();
  fflush(stdout);
  cli_paint(stderr, colour, "hone:");
  char message[4 * HN_PATH_BYTES];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  // It may quote a file, which must not give orders to the terminal.
  for (char *c = message; *c; c++)
    if (*c != '\n' && *c != '\t')
      memset(c, '?', cli_control_length(c));
  fprintf(stderr, " %s\n", message);
  if (listener)
    listener(message);
}

void cli_set_bar(const cli_bar *shown) {
  bar = shown;
  next_plain_line = 0;
}

cli_gauge_text cli_gauge(double share) {
  static const char full[] = "################", empty[] = "................";
  const int filled = (int)lround(share * (double)strlen(full));
  cli_gauge_text gauge = {""};
  hn_append(gauge.text, sizeof gauge.text, "[%.*s%s]", filled, full, &empty[filled]);
  return gauge;
}

static void start_line(char *line, size_t size, bool draws) {
  const double left = fmax(bar->start + bar->budget - hn_now(), 0);
  if (draws)
    hn_append(line, size, "%s ", cli_gauge(1 - left / bar->budget).text);
  hn_append(line, size, "%.0f:%02.0f left, %s: ", floor(ceil(left) / 60), fmod(ceil(left), 60),
            bar->stage);
}

void cli_progress(const char *format, ...) {
  const int columns = cli_terminal_columns();
  if (columns == 0 && (!bar || hn_now() < next_plain_line))
    return;
  char line[256] = "";
  if (bar)
    start_line(line, sizeof line, columns > 0);
  va_list values;
  va_start(values, format);
  vsnprintf(line + strlen(line), sizeof line - strlen(line), format, values);
  va_end(values);
  fflush(stdout);
  if (columns == 0) {
    fprintf(stderr, "%s\n", line);
    next_plain_line = hn_now() + seconds_between_plain_lines;
    return;
  }
  // A line that wrapped could not be replaced.
  fprintf(stderr, "\r%.*s\033[K", columns - 1, line);
  progress_shown = true;
}

void cli_progress_clear(void) {
  if (progress_shown)
    fputs("\r\033[K", stderr);
  progress_shown = false;
}
