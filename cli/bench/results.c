#include "bench/results.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/array.h"
#include "base/error.h"
#include "base/hash.h"
#include "printable.h"

cli_label cli_label_of(const char *text) {
  cli_label label;
  cli_copy_printable(label.text, sizeof label.text, text);
  return label;
}

bool cli_is_peer(const cli_entrant *entrant) {
  return strcmp(entrant->library.text, CLI_HONE) != 0;
}

const char *cli_outcome_name(cli_outcome outcome) {
  static const char *const names[CLI_OUTCOMES] = {"absent", "right", "differs", "wrong", "failed"};
  return names[outcome];
}

cli_row cli_row_for(const hn_spec *spec) {
  return (cli_row){.spec = *spec, .work = cli_work_of(spec)};
}

cli_problem_text cli_problem_of(const cli_row *row) {
  cli_problem_text problem;
  hn_spec_format(&row->spec, problem.text);
  return problem;
}

hone_status cli_timing_set_parameters(cli_timing *timing, const char *parameters) {
  free(timing->parameters);
  timing->parameters = parameters ? strdup(cli_label_of(parameters).text) : NULL;
  return timing->parameters || !parameters ? HONE_SUCCESS : hn_fail_memory();
}

void cli_row_destroy(cli_row *row) {
  for (int i = 0; i < CLI_MAX_ENTRANTS; i++)
    free(row->timings[i].parameters);
}

hone_status cli_results_start(cli_results *results, const hn_device *device) {
  results->device = cli_label_of(device->name);
  results->platform = cli_label_of(device->platform);
  results->driver = cli_label_of(device->driver);
  strftime(results->date.text, sizeof results->date.text, "%Y-%m-%d",
           gmtime(&(time_t){time(NULL)}));
  const cli_entrant hone = {.library = {CLI_HONE}, .details = cli_label_of(hone_version())};
  return cli_results_entrant(results, &hone, &(int){0});
}

void cli_results_destroy(cli_results *results) {
  for (int i = 0; i < results->row_count; i++)
    cli_row_destroy(&results->rows[i]);
  free(results->rows);
  free(results->slots);
}

bool cli_row_is_timed(const cli_results *results, const cli_row *row) {
  for (int i = 0; i < results->entrant_count; i++)
    if (row->timings[i].seconds > 0 && !cli_is_peer(&results->entrants[i]))
      return true;
  return false;
}

bool cli_row_is_wrong(const cli_row *row) {
  for (int i = 0; i < CLI_MAX_ENTRANTS; i++)
    if (row->timings[i].outcome == CLI_DIFFERS || row->timings[i].outcome == CLI_WRONG)
      return true;
  return false;
}

bool cli_row_passes(const cli_results *results, const cli_row *row) {
  for (int i = 0; i < results->entrant_count; i++)
    if (row->timings[i].outcome == CLI_ERROR && !cli_is_peer(&results->entrants[i]))
      return false;
  return !cli_row_is_wrong(row);
}

hone_status cli_results_entrant(cli_results *results, const cli_entrant *entrant, int *index) {
  for (*index = 0; *index < results->entrant_count; ++*index) {
    const cli_entrant *known = &results->entrants[*index];
    if (!strcmp(known->library.text, entrant->library.text) &&
        !strcmp(known->pin.text, entrant->pin.text))
      return HONE_SUCCESS;
  }
  if (results->entrant_count == CLI_MAX_ENTRANTS)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "there are over %d libraries and pins",
                   CLI_MAX_ENTRANTS);
  results->entrants[results->entrant_count++] = *entrant;
  return HONE_SUCCESS;
}

// The problem's slot, or the free one where it would go.
static int *slot_of(const cli_results *results, const hn_spec *spec) {
  size_t slot = hn_hash_slot(hn_spec_hash(spec), results->slot_count);
  while (results->slots[slot] &&
         !hn_spec_equal(&results->rows[results->slots[slot] - 1].spec, spec))
    slot = (slot + 1) % results->slot_count;
  return &results->slots[slot];
}

static hone_status make_room(cli_results *results) {
  cli_row *rows = hn_make_room(results->rows, results->row_count, &results->row_room, sizeof *rows);
  if (!rows)
    return hn_fail_memory();
  results->rows = rows;
  if (results->slot_count > 2 * (size_t)results->row_count)
    return HONE_SUCCESS;
  const size_t count = results->slot_count ? 4 * results->slot_count : 64;
  int *slots = calloc(count, sizeof *slots);
  if (!slots)
    return hn_fail_memory();
  free(results->slots);
  results->slots = slots;
  results->slot_count = count;
  for (int i = 0; i < results->row_count; i++)
    *slot_of(results, &rows[i].spec) = i + 1;
  return HONE_SUCCESS;
}

hone_status cli_results_row(cli_results *results, const hn_spec *spec, cli_row **row) {
  HN_TRY(make_room(results));
  int *slot = slot_of(results, spec);
  if (!*slot) {
    results->rows[results->row_count++] = cli_row_for(spec);
    *slot = results->row_count;
  }
  *row = &results->rows[*slot - 1];
  return HONE_SUCCESS;
}
