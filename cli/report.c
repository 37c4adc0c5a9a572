#include "report.h"

#include <stdarg.h>
#include <stdio.h>

#include "system.h"

static bool progress_shown;

void cli_say(cli_colour colour, const char *format, ...) {
  cli_progress_clear();
  fflush(stdout);
  cli_paint(stderr, colour, "hone:");
  fputc(' ', stderr);
  va_list values;
  va_start(values, format);
  vfprintf(stderr, format, values);
  va_end(values);
  fputc('\n', stderr);
}

void cli_progress(const char *format, ...) {
  const int columns = cli_terminal_columns();
  if (columns == 0)
    return;
  char line[256];
  va_list values;
  va_start(values, format);
  vsnprintf(line, sizeof line, format, values);
  va_end(values);
  fflush(stdout);
  // A line that wrapped could not be replaced.
  fprintf(stderr, "\r%.*s\033[K", columns - 1, line);
  progress_shown = true;
}

void cli_progress_clear(void) {
  if (progress_shown)
    fputs("\r\033[K", stderr);
  progress_shown = false;
}
