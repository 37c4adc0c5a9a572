#include "workload.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/hash.h"
#include "base/lines.h"
#include "base/text.h"
#include "input.h"
#include "problem_words.h"
#include "size_range.h"
#include "tuning/record.h"

enum { LINE_BYTES = 512, SLOTS = 2 * HN_WORKLOAD_PROBLEMS, MAX_LISTED = 1 << 20 };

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

// The shape's slot, or the free one where it would go.
static int *slot_of(const workload *problems, const hn_shape *shape) {
  size_t slot = hn_hash_slot(hn_shape_hash(shape), SLOTS);
  while (problems->slots[slot] &&
         !hn_shape_equal(&problems->shapes[problems->slots[slot] - 1], shape))
    slot = (slot + 1) % SLOTS;
  return &problems->slots[slot];
}

hone_status workload_add(workload *problems, const hn_shape *shape) {
  // A short line with a range may stand for thousands.
  if (++problems->listed > MAX_LISTED)
    return hn_fail(HONE_FILE_ERROR, NULL, "over %d problems are listed, with repeats", MAX_LISTED);
  if (!problems->slots && !(problems->slots = calloc(SLOTS, sizeof *problems->slots)))
    return hn_fail_memory();
  int *slot = slot_of(problems, shape);
  if (*slot)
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
  *slot = problems->count;
  return HONE_SUCCESS;
}

static hone_status add_size(void *problems, const hn_shape *shape) {
  return workload_add(problems, shape);
}

static hone_status add_text(workload *problems, const char *text) {
  return cli_each_size(text, add_size, problems);
}

// Files are joined by concatenation, so any line may start one.
static hone_status take_line(workload *problems, hn_line raw) {
  char line[LINE_BYTES];
  if (!hn_copy_workload_line(raw, line, sizeof line))
    return hn_fail(HONE_FILE_ERROR, NULL,
                   "the line is too long to be a problem: the limit is %d bytes", LINE_BYTES - 1);
  const char *rest = line;
  char word[32];
  if (!hn_next_word(&rest, word, sizeof word))
    return HONE_SUCCESS;
  if (hn_equal_nocase(word, HN_WORKLOAD_MARK))
    return check_version(rest);
  return add_text(problems, line);
}

static hone_status read_lines(workload *problems, const char *text, const char *name) {
  hn_line line;
  for (long long number = 1; hn_next_line(&text, &line); number++) {
    const hone_status status = take_line(problems, line);
    if (status != HONE_SUCCESS)
      return hn_fail(status, NULL, "%s:%lld: %s", name, number, hone_error_message());
  }
  if (problems->count == 0)
    return hn_fail(HONE_FILE_ERROR, NULL,
                   "%s lists no problem; write one a line, such as \"sgemm 512 512 512\"", name);
  return HONE_SUCCESS;
}

hone_status workload_read(const char *path, workload *problems) {
  *problems = (workload){0};
  char *text = NULL;
  HN_TRY(cli_read_text(path, HN_WORKLOAD_BYTES, &text));
  const hone_status status = read_lines(problems, text, cli_input_name(path));
  free(text);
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
