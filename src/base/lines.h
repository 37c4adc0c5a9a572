// The one place where a file's bytes become lines of text.
#ifndef HONE_BASE_LINES_H
#define HONE_BASE_LINES_H

#include <stdbool.h>
#include <stddef.h>

#include "hone.h"

// Refuses bytes that cannot be read as a string, such as UTF-16. `name` is for the message.
hone_status hn_check_text(const char *bytes, size_t size, const char *name);

// Without its end, and without a byte order mark.
typedef struct hn_line {
  const char *start;
  size_t length;
  bool has_end; // only the last can lack one
} hn_line;

// Finds the line at *cursor, which ends in LF, CRLF or CR, and moves past it. Returns false at the
// end of the string.
bool hn_next_line(const char **cursor, hn_line *line);

#endif
