#include "colour.h"

#include <stdarg.h>

#include "base/system.h"
#include "system.h"

void cli_paint(FILE *stream, cli_colour colour, const char *format, ...) {
  const bool shows = colour != CLI_PLAIN && !hn_variable("NO_COLOR") && cli_is_terminal(stream);
  if (shows)
    fprintf(stream, "\033[%dm", (int)colour);
  va_list values;
  va_start(values, format);
  vfprintf(stream, format, values);
  va_end(values);
  if (shows)
    fputs("\033[0m", stream);
}
