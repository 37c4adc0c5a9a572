#include "contribute/contribution.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/lines.h"
#include "base/text.h"
#include "bench/formats.h"
#include "db/db.h"
#include "db/edits.h"
#include "pin.h"
#include "plan/solver.h"
#include "printable.h"
#include "tuning/shape_text.h"

#define damaged(...) hn_fail(HONE_FILE_ERROR, NULL, __VA_ARGS__)

const char *const verdict_outcome_names[VERDICT_OUTCOMES] = {"passed", "failed", "crashed",
                                                             "unfinished"};

verdict_outcome verdict_outcome_of(const json_t *verdict) {
  const char *name = cli_json_text_at(verdict, "outcome");
  verdict_outcome outcome = VERDICT_PASSED;
  while (outcome < VERDICT_OUTCOMES && !hn_equal_nocase(name, verdict_outcome_names[outcome]))
    outcome++;
  return outcome;
}

// A tuning file may name the format in a comment.
bool contribution_is_meant(const char *text) {
  const char *cursor = text;
  for (hn_line line; hn_next_line(&cursor, &line);) {
    const char *first = line.start;
    while (hn_space_length(first))
      first += hn_space_length(first);
    if (first < line.start + line.length && *first != '#')
      return strncmp(first, "hone-tuning", strlen("hone-tuning")) != 0 &&
             (*first == '{' || strstr(first, CONTRIBUTION_FORMAT));
  }
  return false;
}

static hone_status require_text(const json_t *object, const char *key) {
  return json_is_string(json_object_get(object, key))
             ? HONE_SUCCESS
             : damaged("\"%s\" must be given, as a string", key);
}

// A name that was spelt in another way would match no row, and so keep none out.
static hone_status require_name(const json_t *object, const char *key) {
  const char *name = cli_json_text_at(object, key);
  return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-:")]
             ? HONE_SUCCESS
             : damaged("\"%s\" must be given, as one word in lower case", key);
}

static hone_status require_count(const json_t *object, const char *key) {
  const double count = cli_json_number_at(object, key);
  return count >= 0 && count <= INT32_MAX && count == floor(count)
             ? HONE_SUCCESS
             : damaged("\"%s\" must be given, as a count", key);
}

typedef hone_status validator(const json_t *value);

static hone_status require_object(const json_t *parent, const char *key, validator *validate) {
  const json_t *object = json_object_get(parent, key);
  if (!json_is_object(object))
    return damaged("\"%s\" must be given, as an object", key);
  return validate(object) == HONE_SUCCESS ? HONE_SUCCESS
                                          : damaged("%s: %s", key, hone_error_message());
}

static hone_status require_list(const json_t *parent, const char *key, validator *validate) {
  const json_t *list = json_object_get(parent, key);
  if (!json_is_array(list))
    return damaged("\"%s\" must be given, as a list", key);
  for (size_t i = 0; i < json_array_size(list); i++)
    if (validate(json_array_get(list, i)) != HONE_SUCCESS)
      return damaged("%s[%zu]: %s", key, i, hone_error_message());
  return HONE_SUCCESS;
}

static hone_status validate_device(const json_t *device) {
  HN_TRY(require_text(device, "name"));
  HN_TRY(require_text(device, "platform"));
  return require_text(device, "driver");
}

static hone_status validate_stage(const json_t *stage) {
  HN_TRY(require_text(stage, "stage"));
  return require_text(stage, "state");
}

static hone_status validate_verdict(const json_t *verdict) {
  HN_TRY(require_name(verdict, "solver"));
  HN_TRY(require_name(verdict, "precision"));
  HN_TRY(require_text(verdict, "test"));
  return verdict_outcome_of(verdict) < VERDICT_OUTCOMES
             ? HONE_SUCCESS
             : damaged("\"outcome\" must be passed, failed, crashed or unfinished");
}

static hone_status validate_entry(const json_t *entry) {
  HN_TRY(require_name(entry, "name"));
  HN_TRY(require_name(entry, "precision"));
  HN_TRY(require_count(entry, "cases"));
  return require_count(entry, "failures");
}

static hone_status validate_checks(const json_t *checks) {
  HN_TRY(require_count(checks, "all_cases"));
  HN_TRY(require_count(checks, "cases"));
  HN_TRY(require_count(checks, "failures"));
  HN_TRY(require_list(checks, "routines", validate_entry));
  return require_list(checks, "solvers", validate_entry);
}

static hone_status validate_line(const json_t *line) {
  const char *text = json_string_value(line);
  if (!text)
    return damaged("a line must be a string");
  for (; *text; text++)
    if (cli_control_length(text))
      return damaged("the line holds a control character");
  return HONE_SUCCESS;
}

static hone_status validate(const json_t *root) {
  if (strcmp(cli_json_text_at(root, "format"), CONTRIBUTION_FORMAT) != 0)
    return damaged("this JSON was not written by \"hone contribute\"");
  HN_TRY(require_count(root, "version"));
  if (cli_json_number_at(root, "version") > CLI_JSON_VERSION)
    return damaged("the format is version %g, which needs a newer Hone",
                   cli_json_number_at(root, "version"));
  HN_TRY(require_text(root, "hone_version"));
  HN_TRY(require_object(root, "device", validate_device));
  HN_TRY(require_list(root, "stages", validate_stage));
  HN_TRY(require_list(root, "verdicts", validate_verdict));
  HN_TRY(require_object(root, "checks", validate_checks));
  return require_list(root, "tuning", validate_line);
}

static hone_status read_tuning(const json_t *lines, hn_device_file *tuning) {
  cli_document text = {0};
  for (size_t i = 0; i < json_array_size(lines); i++)
    cli_write(&text, "%s\n", json_string_value(json_array_get(lines, i)));
  const hone_status status =
      text.incomplete ? hn_fail_memory()
                      : hn_device_file_parse(text.text ? text.text : "", "tuning", NULL, tuning);
  free(text.text);
  return status == HONE_SUCCESS ? db_validate(tuning, "tuning") : status;
}

// Hone's result must not pass for a peer's because its name is misspelt.
static hone_status read_timings(json_t *body, cli_results *timings) {
  HN_TRY(cli_unpack_results(timings, body));
  const size_t listed = json_array_size(json_object_get(body, "libraries"));
  if ((size_t)timings->entrant_count > listed)
    return damaged("\"%s\" has a timing, but is not among the libraries",
                   timings->entrants[listed].library.text);
  return HONE_SUCCESS;
}

static bool is_timing(const json_t *verdict) {
  return hn_equal_nocase(cli_json_text_at(verdict, "test"), CONTRIBUTION_SHORT_TIMING);
}

static cli_label subject_of(const json_t *verdict) {
  cli_label subject = {""};
  hn_append(subject.text, sizeof subject.text, "%s %s", cli_json_text_at(verdict, "solver"),
            cli_json_text_at(verdict, "precision"));
  return subject;
}

// Parameters that are too large for the device fail a self-test too, and the next are tried. A
// solver that loses a short timing is only slow.
static void add_failed_verdicts(const json_t *verdicts, json_t *failed) {
  json_t *passed = json_object();
  size_t i = 0;
  const json_t *verdict = NULL;
  json_array_foreach(verdicts, i, verdict) {
    if (!is_timing(verdict) && verdict_outcome_of(verdict) == VERDICT_PASSED)
      json_object_set_new(passed, subject_of(verdict).text, json_true());
  }
  json_array_foreach(verdicts, i, verdict) {
    const verdict_outcome outcome = verdict_outcome_of(verdict);
    if (!strchr(cli_json_text_at(verdict, "solver"), ':'))
      continue; // a feature, such as cooperation
    if (outcome == VERDICT_CRASHED || (outcome == VERDICT_FAILED && !is_timing(verdict) &&
                                       !json_object_get(passed, subject_of(verdict).text)))
      json_object_set_new(failed, cli_json_text_at(verdict, "solver"), json_true());
  }
  json_decref(passed);
}

json_t *contribution_failed_solvers(const json_t *root) {
  json_t *failed = json_object();
  add_failed_verdicts(json_object_get(root, "verdicts"), failed);
  const json_t *entries = json_object_get(json_object_get(root, "checks"), "solvers");
  size_t i = 0;
  const json_t *entry = NULL;
  json_array_foreach(entries, i, entry) {
    if (cli_json_number_at(entry, "failures") > 0)
      json_object_set_new(failed, cli_json_text_at(entry, "name"), json_true());
  }
  return failed;
}

// The parameters may be of another family than the problem, as a solve's products are.
static void add_wrong_timings(const cli_results *timings, json_t *failed) {
  for (int i = 0; i < timings->row_count; i++) {
    const cli_timing *ours = &timings->rows[i].timings[0];
    if (ours->outcome != CLI_WRONG || !ours->parameters)
      continue;
    hn_config config;
    hn_shape shape = {0};
    hn_spec_shape(&timings->rows[i].spec, &shape);
    hone_status status = hn_config_parse(hn_all_spaces(), shape.family, ours->parameters, &config);
    for (hn_family family = 0; family < HN_FAMILY_COUNT && status != HONE_SUCCESS; family++)
      status = hn_config_parse(hn_all_spaces(), family, ours->parameters, &config);
    if (status == HONE_SUCCESS)
      json_object_set_new(failed, cli_name_solver(config.space).text, json_true());
  }
}

// By their words, which a later version's solvers have too.
static bool is_of_sound_solver(const hn_heading *heading, const hn_row *row, const void *failed) {
  char name[2 * HN_WORD_BYTES] = "";
  hn_append(name, sizeof name, "%.*s:%.*s", (int)strcspn(heading->title, " "), heading->title,
            (int)strcspn(row->config, " "), row->config);
  return !json_object_get(failed, name);
}

static hone_status read_parts(contribution *read) {
  HN_TRY(validate(read->root));
  HN_TRY(read_tuning(json_object_get(read->root, "tuning"), &read->tuning));
  json_t *timings = json_object_get(read->root, "timings");
  if (timings && !json_is_null(timings) && read_timings(timings, &read->timings) != HONE_SUCCESS)
    return damaged("timings: %s", hone_error_message());
  read->failed_solvers = contribution_failed_solvers(read->root);
  add_wrong_timings(&read->timings, read->failed_solvers);
  return db_file_filter(&read->tuning, is_of_sound_solver, read->failed_solvers,
                        &read->rows_left_out);
}

hone_status contribution_parse(const char *text, const char *name, contribution *read) {
  *read = (contribution){0};
  if (cli_json_parse(text, name, &read->root) != HONE_SUCCESS)
    return damaged("%s. A contribution must arrive whole and unchanged: send it as an attachment",
                   hone_error_message());
  const hone_status status = read_parts(read);
  return status == HONE_SUCCESS ? status
                                : hn_fail(status, NULL, "%s: %s", name, hone_error_message());
}

void contribution_free(contribution *read) {
  json_decref(read->root);
  json_decref(read->failed_solvers);
  hn_device_file_free(&read->tuning);
  cli_results_destroy(&read->timings);
}
