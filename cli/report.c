#include "report.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/system.h"
#include "system.h"

static bool progress_shown;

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
    if (((unsigned char)*c < ' ' && *c != '\n' && *c != '\t') || *c == 0x7f)
      *c = '?';
  fprintf(stderr, " %s\n", message);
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
