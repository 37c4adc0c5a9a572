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

// The spec's slot, or the free one where it would go.
static int *slot_of(const workload *problems, const hn_spec *spec) {
  size_t slot = hn_hash_slot(hn_spec_hash(spec), SLOTS);
  while (problems->slots[slot] && !hn_spec_equal(&problems->specs[problems->slots[slot] - 1], spec))
    slot = (slot + 1) % SLOTS;
  return &problems->slots[slot];
}

static hone_status add(workload *problems, const hn_spec *spec) {
  // A short line with a range may stand for thousands.
  if (++problems->listed > MAX_LISTED)
    return hn_fail(HONE_FILE_ERROR, NULL, "over %d problems are listed, with repeats", MAX_LISTED);
  if (!problems->slots && !(problems->slots = calloc(SLOTS, sizeof *problems->slots)))
    return hn_fail_memory();
  int *slot = slot_of(problems, spec);
  if (*slot)
    return HONE_SUCCESS;
  if (problems->count == HN_WORKLOAD_PROBLEMS)
    return hn_fail(HONE_FILE_ERROR, NULL, "there are over %d different problems",
                   HN_WORKLOAD_PROBLEMS);
  hn_spec *specs = hn_make_room(problems->specs, problems->count, &problems->room, sizeof *specs);
  if (!specs)
    return hn_fail_memory();
  specs[problems->count++] = *spec;
  problems->specs = specs;
  *slot = problems->count;
  return HONE_SUCCESS;
}

hone_status workload_add_shape(workload *problems, const hn_shape *shape) {
  const hn_spec spec = hn_shape_spec(shape);
  return add(problems, &spec);
}

hone_status workload_add(workload *problems, const hn_spec *spec) {
  if (!problems->of_shapes)
    return add(problems, spec);
  hn_shape shape;
  HN_TRY(hn_spec_shape(spec, &shape));
  return workload_add_shape(problems, &shape);
}

hn_shape workload_shape(const workload *problems, int index) {
  hn_shape shape = {0};
  hn_spec_shape(&problems->specs[index], &shape);
  return shape;
}

static hone_status add_size(void *problems, const hn_spec *spec) {
  return workload_add(problems, spec);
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

static hone_status read_file(const char *path, workload *problems) {
  char *text = NULL;
  HN_TRY(cli_read_text(path, HN_WORKLOAD_BYTES, &text));
  const hone_status status = read_lines(problems, text, cli_input_name(path));
  free(text);
  if (status != HONE_SUCCESS)
    workload_free(problems);
  return status;
}

hone_status workload_read(const char *path, workload *problems) {
  *problems = (workload){0};
  return read_file(path, problems);
}

hone_status workload_add_file(workload *problems, const char *path) {
  workload listed = {.of_shapes = problems->of_shapes};
  hone_status status = read_file(path, &listed);
  for (int i = 0; status == HONE_SUCCESS && i < listed.count; i++)
    status = workload_add(problems, &listed.specs[i]);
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
  free(problems->specs);
  free(problems->slots);
  *problems = (workload){0};
}
