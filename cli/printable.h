// Text from drivers, files and the command line, made fit for any output.
#ifndef HONE_CLI_PRINTABLE_H
#define HONE_CLI_PRINTABLE_H

#include <stddef.h>

// Copies as much as fits in `size` bytes, and writes "?" for each byte that is a control character
// or no part of valid UTF-8.
void cli_copy_printable(char *copy, size_t size, const char *text);

#endif
