// Results as JSON, written and read.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/spec_call.h"
#include "base/text.h"
#include "bench/formats.h"
#include "input.h"
#include "json.h"

enum { MOST_BYTES = 256 << 20 };

// Beyond these a figure is no measurement, and the scales of a plot would overflow.
static const double shortest_seconds = 1e-12, longest_seconds = 1e9, most_bandwidth = 1e18;

static const char *unless_empty(const cli_label *label) {
  return label->text[0] ? label->text : NULL;
}

static json_t *unless_zero(double number) {
  return number > 0 ? json_real(number) : NULL;
}

static json_t *pack_row(const cli_results *results, const cli_row *row) {
  json_t *timings = json_array();
  for (int i = 0; i < results->entrant_count; i++) {
    const cli_entrant *entrant = &results->entrants[i];
    const cli_timing *timing = &row->timings[i];
    if (timing->outcome != CLI_ABSENT)
      json_array_append_new(
          timings,
          json_pack("{ss ss* ss so* so* ss*}", "library", entrant->library.text, "pin",
                    unless_empty(&entrant->pin), "outcome", cli_outcome_name(timing->outcome),
                    "seconds", unless_zero(timing->seconds), "first_seconds",
                    unless_zero(timing->first_seconds), "parameters", timing->parameters));
  }
  const cli_problem_text problem = cli_problem_of(row);
  return json_pack("{ss sI sI so}", "problem", problem.text, "operations",
                   (json_int_t)fmin(row->work.flops, 0x1p62), "bytes", (json_int_t)row->work.bytes,
                   "timings", timings);
}

json_t *cli_pack_results(const cli_results *results) {
  json_t *libraries = json_array();
  for (int i = 0; i < results->entrant_count; i++) {
    const cli_entrant *entrant = &results->entrants[i];
    json_array_append_new(libraries, json_pack("{ss ss* ss*}", "library", entrant->library.text,
                                               "pin", unless_empty(&entrant->pin), "details",
                                               unless_empty(&entrant->details)));
  }
  json_t *rows = json_array();
  for (int i = 0; i < results->row_count; i++)
    json_array_append_new(rows, pack_row(results, &results->rows[i]));
  return json_pack("{ss s{ss ss ss sf} so so}", "date", results->date.text, "device", "name",
                   results->device.text, "platform", results->platform.text, "driver",
                   results->driver.text, "bytes_per_second", results->bandwidth, "libraries",
                   libraries, "results", rows);
}

void cli_write_json(cli_document *out, const cli_results *results) {
  char *text = cli_json_format(CLI_BENCH_FORMAT, cli_pack_results(results));
  cli_write(out, "%s\n", text);
  free(text);
}

static bool lacks(const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  return !value || json_is_null(value);
}

static hone_status read_text(const json_t *object, const char *key, cli_label *label) {
  const char *text = json_string_value(json_object_get(object, key));
  if (!text)
    return hn_fail(HONE_FILE_ERROR, NULL, "\"%s\" must be given, as a string", key);
  *label = cli_label_of(text);
  return HONE_SUCCESS;
}

static hone_status read_optional_text(const json_t *object, const char *key, cli_label *label) {
  label->text[0] = '\0';
  return lacks(object, key) ? HONE_SUCCESS : read_text(object, key, label);
}

static hone_status read_number(const json_t *object, const char *key, double *number) {
  *number = cli_json_number_of(json_object_get(object, key));
  return isnan(*number) ? hn_fail(HONE_FILE_ERROR, NULL, "\"%s\" must be given, as a number", key)
                        : HONE_SUCCESS;
}

static hone_status read_seconds(const json_t *object, const char *key, double *seconds) {
  HN_TRY(read_number(object, key, seconds));
  if (*seconds < shortest_seconds || *seconds > longest_seconds)
    return hn_fail(HONE_FILE_ERROR, NULL, "%g seconds is not the time of a call", *seconds);
  return HONE_SUCCESS;
}

typedef hone_status element_reader(cli_results *results, json_t *element, cli_row *row);

static hone_status read_list(cli_results *results, json_t *parent, const char *key,
                             element_reader *read_element, cli_row *row) {
  json_t *list = json_object_get(parent, key);
  if (!json_is_array(list))
    return hn_fail(HONE_FILE_ERROR, NULL, "\"%s\" must be a list", key);
  for (size_t i = 0; i < json_array_size(list); i++)
    if (read_element(results, json_array_get(list, i), row) != HONE_SUCCESS)
      return hn_fail(HONE_FILE_ERROR, NULL, "%s[%zu]: %s", key, i, hone_error_message());
  return HONE_SUCCESS;
}

static hone_status find_entrant(cli_results *results, json_t *object, int *index) {
  cli_entrant entrant;
  HN_TRY(read_text(object, "library", &entrant.library));
  HN_TRY(read_optional_text(object, "pin", &entrant.pin));
  HN_TRY(read_optional_text(object, "details", &entrant.details));
  HN_TRY(cli_results_entrant(results, &entrant, index));
  if (*index == 0 && (cli_is_peer(&entrant) || entrant.pin.text[0]))
    return hn_fail(HONE_FILE_ERROR, NULL, "the first library must be " CLI_HONE ", with no pin");
  return HONE_SUCCESS;
}

static hone_status read_library(cli_results *results, json_t *object, cli_row *row) {
  (void)row;
  return find_entrant(results, object, &(int){0});
}

static hone_status read_timing(cli_results *results, json_t *object, cli_row *row) {
  cli_label name;
  cli_label parameters;
  double seconds = 0;
  double first_seconds = 0;
  int entrant = 0;
  HN_TRY(find_entrant(results, object, &entrant));
  HN_TRY(read_text(object, "outcome", &name));
  HN_TRY(read_optional_text(object, "parameters", &parameters));
  cli_outcome outcome = CLI_RIGHT;
  while (outcome < CLI_OUTCOMES && !hn_equal_nocase(cli_outcome_name(outcome), name.text))
    outcome++;
  if (outcome == CLI_OUTCOMES)
    return hn_fail(HONE_FILE_ERROR, NULL,
                   "\"%.32s\" is no outcome: write right, wrong, differs or failed", name.text);
  if (outcome != CLI_ERROR)
    HN_TRY(read_seconds(object, "seconds", &seconds));
  if (!lacks(object, "first_seconds"))
    HN_TRY(read_seconds(object, "first_seconds", &first_seconds));
  row->timings[entrant].outcome = outcome;
  row->timings[entrant].seconds = seconds;
  row->timings[entrant].first_seconds = first_seconds;
  return cli_timing_set_parameters(&row->timings[entrant], unless_empty(&parameters));
}

static hone_status read_row(cli_results *results, json_t *object, cli_row *row) {
  cli_label problem;
  hn_spec spec;
  HN_TRY(read_text(object, "problem", &problem));
  HN_TRY(hn_spec_parse(problem.text, &spec));
  HN_TRY(hn_spec_call_init(&(hn_spec_call){0}, &spec));
  HN_TRY(cli_results_row(results, &spec, &row));
  return read_list(results, object, "timings", read_timing, row);
}

static hone_status read_device(cli_results *results, json_t *root) {
  const json_t *object = json_object_get(root, "device");
  if (!json_is_object(object))
    return hn_fail(HONE_FILE_ERROR, NULL, "\"device\" must be given, as an object");
  cli_label device;
  double bandwidth = 0;
  HN_TRY(read_text(root, "date", &results->date));
  HN_TRY(read_text(object, "name", &device));
  HN_TRY(read_text(object, "platform", &results->platform));
  HN_TRY(read_text(object, "driver", &results->driver));
  HN_TRY(read_number(object, "bytes_per_second", &bandwidth));
  if (bandwidth < 0 || bandwidth > most_bandwidth)
    return hn_fail(HONE_FILE_ERROR, NULL, "%g bytes a second is no bandwidth", bandwidth);
  if (results->entrant_count > 0 && strcmp(results->device.text, device.text) != 0)
    return hn_fail(HONE_FILE_ERROR, NULL, "it is of %s, and an earlier file is of %s", device.text,
                   results->device.text);
  results->device = device;
  if (bandwidth > results->bandwidth)
    results->bandwidth = bandwidth;
  return HONE_SUCCESS;
}

hone_status cli_unpack_results(cli_results *results, json_t *body) {
  HN_TRY(read_device(results, body));
  HN_TRY(read_list(results, body, "libraries", read_library, NULL));
  if (results->entrant_count == 0)
    return hn_fail(HONE_FILE_ERROR, NULL, "it lists no library");
  return read_list(results, body, "results", read_row, NULL);
}

static hone_status read_results(cli_results *results, json_t *root) {
  const char *format = json_string_value(json_object_get(root, "format"));
  if (!format || strcmp(format, CLI_BENCH_FORMAT) != 0)
    return hn_fail(HONE_FILE_ERROR, NULL, "it was not written by \"hone bench --save\"");
  double version = 0;
  HN_TRY(read_number(root, "version", &version));
  if (version > CLI_JSON_VERSION)
    return hn_fail(HONE_FILE_ERROR, NULL, "the format is version %g, which needs a newer Hone",
                   version);
  return cli_unpack_results(results, root);
}

hone_status cli_load_json(cli_results *results, const char *path) {
  json_t *root = NULL;
  HN_TRY(cli_json_read(path, MOST_BYTES, &root));
  const hone_status status = read_results(results, root);
  json_decref(root);
  return status == HONE_SUCCESS
             ? status
             : hn_fail(status, NULL, "%s: %s", cli_input_name(path), hone_error_message());
}
