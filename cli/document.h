// Text that is built in memory, so that a file is written whole or not at all.
#ifndef HONE_CLI_DOCUMENT_H
#define HONE_CLI_DOCUMENT_H

#include <stdbool.h>

#include "base/error.h"

// Start from {0}. The caller frees the text.
typedef struct cli_document {
  char *text;
  size_t size, room;
  bool incomplete; // memory ran out
} cli_document;

HN_PRINTF(2) void cli_write(cli_document *document, const char *format, ...);

// For HTML and SVG, between tags or within an attribute's quotes.
void cli_write_escaped(cli_document *document, const char *text);

#endif
