// Colour, for terminals alone, and unless NO_COLOR is set.
#ifndef HONE_CLI_COLOUR_H
#define HONE_CLI_COLOUR_H

#include <stdio.h>

#include "base/error.h"

// The values are those of the escape sequences.
typedef enum cli_colour {
  CLI_PLAIN = 0,
  CLI_BOLD = 1,
  CLI_RED = 31,
  CLI_GREEN = 32,
  CLI_YELLOW = 33
} cli_colour;

// As fprintf.
HN_PRINTF(3) void cli_paint(FILE *stream, cli_colour colour, const char *format, ...);

#endif
