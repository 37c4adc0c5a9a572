#include "document.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(cli_document *document, size_t added) {
  if (document->size + added < document->room)
    return true;
  const size_t room = 2 * (document->size + added + 1);
  char *text = realloc(document->text, room);
  if (text) {
    document->text = text;
    document->room = room;
  }
  return text != NULL;
}

void cli_write(cli_document *document, const char *format, ...) {
  va_list values;
  va_start(values, format);
  const int length = vsnprintf(NULL, 0, format, values);
  va_end(values);
  if (length < 0 || !make_room(document, (size_t)length)) {
    document->incomplete = true;
    return;
  }
  va_start(values, format);
  vsnprintf(document->text + document->size, (size_t)length + 1, format, values);
  va_end(values);
  document->size += (size_t)length;
}

void cli_write_escaped(cli_document *document, const char *text) {
  while (*text) {
    const size_t plain = strcspn(text, "&<>\"'");
    cli_write(document, "%.*s", (int)plain, text);
    text += plain;
    if (*text)
      cli_write(document, "&#%d;", *text++);
  }
}
