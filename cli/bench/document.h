// Text that is built in memory, so that a file is written whole or not at all.
#ifndef HONE_CLI_BENCH_DOCUMENT_H
#define HONE_CLI_BENCH_DOCUMENT_H

#include <stdbool.h>

#include "base/error.h"

// Start from {0}. Running out of memory is reported once, by cli_document_save.
typedef struct cli_document {
  char *text;
  size_t size, room;
  bool incomplete;
} cli_document;

HN_PRINTF(2) void cli_write(cli_document *document, const char *format, ...);

// For HTML and SVG, between tags or within an attribute's quotes.
void cli_write_escaped(cli_document *document, const char *text);

// Whether the path is written through, and not replaced: "-", a device, a pipe or a link.
bool cli_is_stream(const char *path);

// Writes to a file, or to standard output for "-". Frees the text either way.
hone_status cli_document_save(cli_document *document, const char *path);

#endif
