#include "base/lines.h"

#include <string.h>

#include "base/error.h"

hone_status hn_check_text(const char *bytes, size_t size, const char *name) {
  if (strlen(bytes) == size)
    return HONE_SUCCESS;
  long long number = 1;
  for (hn_line line; hn_next_line(&bytes, &line);)
    number += line.has_end;
  return hn_fail(HONE_FILE_ERROR, NULL,
                 "%s:%lld: this is not UTF-8 text: it has a zero byte, as UTF-16 and binary files "
                 "do; save it as UTF-8",
                 name, number);
}

bool hn_next_line(const char **cursor, hn_line *line) {
  // Files are joined by concatenation, so any line may be the first of one.
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  const char *start = *cursor;
  while (strncmp(start, byte_order_mark, strlen(byte_order_mark)) == 0)
    start += strlen(byte_order_mark);
  const char *end = start + strcspn(start, "\r\n");
  *line = (hn_line){start, (size_t)(end - start), *end != '\0'};
  *cursor = end + line->has_end + (end[0] == '\r' && end[1] == '\n');
  return *start != '\0';
}
