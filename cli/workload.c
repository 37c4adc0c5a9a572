#include "workload.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/hash.h"
#include "input.h"
#include "problem_words.h"
#include "tuning/workload.h"

enum { SLOTS = 2 * HN_WORKLOAD_PROBLEMS };

// The spec's slot, or the free one where it would go.
static int *slot_of(const workload *problems, const hn_spec *spec) {
  size_t slot = hn_hash_slot(hn_spec_hash(spec), SLOTS);
  while (problems->slots[slot] && !hn_spec_equal(&problems->specs[problems->slots[slot] - 1], spec))
    slot = (slot + 1) % SLOTS;
  return &problems->slots[slot];
}

static hone_status add(workload *problems, const hn_spec *spec) {
  problems->listed++;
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

static hone_status read_file(const char *path, workload *problems) {
  char *text = NULL;
  HN_TRY(cli_read_text(path, HN_WORKLOAD_BYTES, &text));
  const hone_status status = hn_each_problem(
      text, cli_input_name(path), &(hn_spec_reader){cli_parse_problem, add_size, problems});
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
    HN_TRY(cli_each_size(text, add_size, problems));
  }
  return HONE_SUCCESS;
}

void workload_free(workload *problems) {
  free(problems->specs);
  free(problems->slots);
  *problems = (workload){0};
}
