// Reads what the user names as input: a file, a pipe, or "-" for standard input.
#ifndef HONE_CLI_INPUT_H
#define HONE_CLI_INPUT_H

#include <stddef.h>

#include "hone.h"

// What messages call it.
const char *cli_input_name(const char *path);

// All of it, up to `limit` bytes, for hn_next_line. The caller frees *text.
hone_status cli_read_text(const char *path, size_t limit, char **text);

#endif
