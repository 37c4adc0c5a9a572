#include "workload.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/hash.h"
#include "base/text.h"
#include "problem_words.h"
#include "size_range.h"
#include "tuning/record.h"

enum { LINE_BYTES = 512, SLOTS = 2 * HN_WORKLOAD_PROBLEMS, MAX_LISTED = 1 << 20 };

typedef struct reader {
  FILE *file;
  int64_t bytes; // read so far
  workload *problems;
} reader;

// Reads a line, with any system's ending, but not its comment or the quotes of a spreadsheet.
static hone_status read_line(reader *from, char line[LINE_BYTES]) {
  FILE *file = from->file;
  size_t length = 0;
  bool in_comment = false;
  int c = 0;
  while ((c = getc(file)) != EOF) {
    if (++from->bytes > HN_WORKLOAD_BYTES)
      return hn_fail(HONE_FILE_ERROR, NULL, "a workload has at most %d MiB",
                     HN_WORKLOAD_BYTES >> 20);
    if (c == '\n' || c == '\r')
      break;
    if (c == '\0')
      return hn_fail(HONE_FILE_ERROR, NULL, "this is not UTF-8 text; save it as that");
    in_comment |= c == '#';
    if (in_comment || c == '"')
      continue;
    if (length == LINE_BYTES - 1)
      return hn_fail(HONE_FILE_ERROR, NULL, "the line is too long to be a problem");
    line[length++] = (char)c;
  }
  line[length] = '\0';
  if (c == '\r' && (c = getc(file)) != '\n' && c != EOF)
    ungetc(c, file);
  return HONE_SUCCESS;
}

static hone_status check_version(const char *text) {
  char word[32];
  int64_t version = 0;
  if (!hn_next_word(&text, word, sizeof word) || !hn_parse_count(word, &version) || version < 1 ||
      hn_next_word(&text, word, sizeof word))
    return hn_fail(HONE_FILE_ERROR, NULL, "write the version as \"%s %d\"", HN_WORKLOAD_MARK,
                   HN_WORKLOAD_VERSION);
  if (version > HN_WORKLOAD_VERSION)
    return hn_fail(HONE_FILE_ERROR, NULL, "the format is version %lld, which needs a newer Hone",
                   (long long)version);
  return HONE_SUCCESS;
}

hone_status workload_add(workload *problems, const hn_shape *shape) {
  // A short line with a range may stand for thousands.
  if (++problems->listed > MAX_LISTED)
    return hn_fail(HONE_FILE_ERROR, NULL, "over %d problems are listed, with repeats", MAX_LISTED);
  if (!problems->slots && !(problems->slots = calloc(SLOTS, sizeof *problems->slots)))
    return hn_fail_memory();
  size_t slot = hn_hash_slot(hn_shape_hash(shape), SLOTS);
  for (; problems->slots[slot]; slot = (slot + 1) % SLOTS)
    if (hn_shape_equal(&problems->shapes[problems->slots[slot] - 1], shape))
      return HONE_SUCCESS;
  if (problems->count == HN_WORKLOAD_PROBLEMS)
    return hn_fail(HONE_FILE_ERROR, NULL, "there are over %d different problems",
                   HN_WORKLOAD_PROBLEMS);
  hn_shape *shapes =
      hn_make_room(problems->shapes, problems->count, &problems->room, sizeof *shapes);
  if (!shapes)
    return hn_fail_memory();
  shapes[problems->count++] = *shape;
  problems->shapes = shapes;
  problems->slots[slot] = problems->count;
  return HONE_SUCCESS;
}

static hone_status add_size(void *problems, const hn_shape *shape) {
  return workload_add(problems, shape);
}

static hone_status add_text(workload *problems, const char *text) {
  return cli_each_size(text, add_size, problems);
}

// Files are joined by concatenation, so any line may start one.
static hone_status take_line(reader *from, const char *line) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
    line += strlen(byte_order_mark);
  const char *rest = line;
  char word[32];
  if (!hn_next_word(&rest, word, sizeof word))
    return HONE_SUCCESS;
  if (hn_equal_nocase(word, HN_WORKLOAD_MARK))
    return check_version(rest);
  return add_text(from->problems, line);
}

static hone_status read_lines(reader *from, const char *name) {
  for (long long number = 1; !feof(from->file); number++) {
    char line[LINE_BYTES];
    hone_status status = read_line(from, line);
    if (ferror(from->file))
      return hn_fail(HONE_FILE_ERROR, NULL, "cannot read %s: %s", name, strerror(errno));
    if (status == HONE_SUCCESS)
      status = take_line(from, line);
    if (status != HONE_SUCCESS)
      return hn_fail(status, NULL, "%s:%lld: %s", name, number, hone_error_message());
  }
  if (from->problems->count == 0)
    return hn_fail(HONE_FILE_ERROR, NULL,
                   "%s lists no problem; write one a line, such as \"sgemm 512 512 512\"", name);
  return HONE_SUCCESS;
}

hone_status workload_read(const char *path, workload *problems) {
  *problems = (workload){0};
  const bool piped = strcmp(path, "-") == 0;
  FILE *file = piped ? stdin : fopen(path, "rb");
  if (!file)
    return hn_fail(HONE_FILE_ERROR, NULL, "cannot read %s: %s", path, strerror(errno));
  const hone_status status =
      read_lines(&(reader){.file = file, .problems = problems}, piped ? "standard input" : path);
  if (!piped)
    fclose(file);
  if (status != HONE_SUCCESS)
    workload_free(problems);
  return status;
}

hone_status workload_add_file(workload *problems, const char *path) {
  workload listed;
  hone_status status = workload_read(path, &listed);
  for (int i = 0; status == HONE_SUCCESS && i < listed.count; i++)
    status = workload_add(problems, &listed.shapes[i]);
  workload_free(&listed);
  return status == HONE_SUCCESS ? status : HONE_FILE_ERROR;
}

hone_status workload_add_words(workload *problems, int count, char *const *words) {
  for (int next = 0; next < count;) {
    char text[CLI_PROBLEM_BYTES];
    HN_TRY(cli_join_problem(count, words, &next, text));
    HN_TRY(add_text(problems, text));
  }
  return HONE_SUCCESS;
}

void workload_free(workload *problems) {
  free(problems->shapes);
  free(problems->slots);
  *problems = (workload){0};
}
