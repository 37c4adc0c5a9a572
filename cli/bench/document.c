#include "bench/document.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "system.h"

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

bool cli_is_stream(const char *path) {
  return strcmp(path, "-") == 0 || cli_is_special_file(path);
}

static hone_status write_stream(const cli_document *document, const char *path) {
  FILE *stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "wb");
  bool written = stream && fwrite(document->text, 1, document->size, stream) == document->size;
  if (stream)
    written &= (stream == stdout ? fflush(stream) : fclose(stream)) == 0;
  return written ? HONE_SUCCESS
                 : hn_fail(HONE_FILE_ERROR, NULL, "cannot write %s: %s", path, strerror(errno));
}

hone_status cli_document_save(cli_document *document, const char *path) {
  const hone_status status = document->incomplete ? hn_fail_memory()
                             : cli_is_stream(path)
                                 ? write_stream(document, path)
                                 : hn_replace_file(path, document->text, document->size, false);
  free(document->text);
  *document = (cli_document){0};
  return status;
}
