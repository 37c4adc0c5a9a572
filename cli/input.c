#include "input.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/integer.h"
#include "base/lines.h"
#include "base/system.h"

const char *cli_input_name(const char *path) {
  return strcmp(path, "-") == 0 ? "standard input" : path;
}

static hone_status fail_reading(const char *name) {
  return hn_fail(HONE_FILE_ERROR, NULL, "cannot read %s: %s", name, strerror(errno));
}

static hone_status fail_size(const char *name, size_t limit) {
  return hn_fail(HONE_FILE_ERROR, NULL, "%s is too large: the limit is %zu MiB", name, limit >> 20);
}

static hone_status read_all(FILE *file, const char *name, size_t limit, char **text) {
  size_t size = 0;
  do {
    const size_t room = (size_t)hn_min(2 * (int64_t)size + BUFSIZ, (int64_t)limit + 1);
    char *grown = realloc(*text, room + 1);
    if (!grown)
      return hn_fail_memory();
    *text = grown;
    size += fread(grown + size, 1, room - size, file);
    grown[size] = '\0';
    if (ferror(file))
      return fail_reading(name);
    HN_TRY(hn_check_text(grown, size, name));
    if (size > limit)
      return fail_size(name, limit);
  } while (!feof(file));
  return HONE_SUCCESS;
}

hone_status cli_read_text(const char *path, size_t limit, char **text) {
  const bool piped = strcmp(path, "-") == 0;
  hn_file_facts facts;
  *text = NULL;
  if (!piped && hn_describe_file(path, &facts) && facts.bytes > (int64_t)limit)
    return fail_size(path, limit);
  FILE *file = piped ? stdin : fopen(path, "rb");
  if (!file)
    return fail_reading(path);
  const hone_status status = read_all(file, cli_input_name(path), limit, text);
  if (!piped)
    fclose(file);
  if (status != HONE_SUCCESS) {
    free(*text);
    *text = NULL;
  }
  return status;
}
