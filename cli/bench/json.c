// Results as JSON, written and read.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "bench/document.h"
#include "bench/formats.h"
#include "json.h"
#include "timing.h"
#include "tuning/shape_text.h"

#define FORMAT "hone-bench"

// Beyond these a figure is no measurement, and the scales of a plot would overflow.
static const double shortest_seconds = 1e-12, longest_seconds = 1e9, most_bandwidth = 1e18;

static const char *unless_empty(const cli_label *label) {
  return label->text[0] ? label->text : NULL;
}

static json_t *pack_row(const cli_results *results, const cli_row *row) {
  json_t *timings = json_array();
  for (int i = 0; i < results->entrant_count; i++) {
    const cli_entrant *entrant = &results->entrants[i];
    const cli_timing *timing = &row->timings[i];
    if (timing->outcome != CLI_ABSENT)
      json_array_append_new(timings,
                            json_pack("{ss ss* ss so* ss*}", "library", entrant->library.text,
                                      "pin", unless_empty(&entrant->pin), "outcome",
                                      cli_outcome_name(timing->outcome), "seconds",
                                      timing->seconds > 0 ? json_real(timing->seconds) : NULL,
                                      "parameters", timing->parameters));
  }
  char problem[HN_SHAPE_TEXT_BYTES];
  hn_shape_format(&row->shape, problem);
  return json_pack("{ss sI sI so}", "problem", problem, "operations",
                   (json_int_t)cli_flops(&row->shape), "bytes", (json_int_t)cli_bytes(&row->shape),
                   "timings", timings);
}

static json_t *pack_results(const cli_results *results) {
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

hone_status cli_save_json(const cli_results *results, const char *path) {
  char *text = cli_json_format(FORMAT, pack_results(results));
  cli_document document = {0};
  cli_write(&document, "%s\n", text);
  free(text);
  return cli_document_save(&document, path);
}

static hone_status unpack(json_t *value, const char *format, ...) {
  json_error_t error;
  va_list fields;
  va_start(fields, format);
  const int failed = json_vunpack_ex(value, &error, 0, format, fields);
  va_end(fields);
  return failed ? hn_fail(HONE_FILE_ERROR, NULL, "%s", error.text) : HONE_SUCCESS;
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
  const char *library = "";
  const char *pin = "";
  const char *details = "";
  HN_TRY(unpack(object, "{ss s?s s?s}", "library", &library, "pin", &pin, "details", &details));
  const cli_entrant entrant = {cli_label_of(library), cli_label_of(details), cli_label_of(pin)};
  HN_TRY(cli_results_entrant(results, &entrant, index));
  if (*index == 0 && (cli_is_peer(&entrant) || pin[0]))
    return hn_fail(HONE_FILE_ERROR, NULL, "the first library must be " CLI_HONE ", with no pin");
  return HONE_SUCCESS;
}

static hone_status read_library(cli_results *results, json_t *object, cli_row *row) {
  (void)row;
  return find_entrant(results, object, &(int){0});
}

static hone_status read_timing(cli_results *results, json_t *object, cli_row *row) {
  const char *name = "";
  const char *parameters = NULL;
  double seconds = 0;
  int entrant = 0;
  HN_TRY(find_entrant(results, object, &entrant));
  HN_TRY(unpack(object, "{ss s?F s?s}", "outcome", &name, "seconds", &seconds, "parameters",
                &parameters));
  cli_outcome outcome = CLI_RIGHT;
  while (outcome < CLI_OUTCOMES && strcmp(cli_outcome_name(outcome), name) != 0)
    outcome++;
  if (outcome == CLI_OUTCOMES)
    return hn_fail(HONE_FILE_ERROR, NULL, "\"%.32s\" is no outcome", cli_label_of(name).text);
  if (outcome != CLI_ERROR && (seconds < shortest_seconds || seconds > longest_seconds))
    return hn_fail(HONE_FILE_ERROR, NULL, "%g seconds is not the time of a call", seconds);
  row->timings[entrant].outcome = outcome;
  row->timings[entrant].seconds = outcome == CLI_ERROR ? 0 : seconds;
  return cli_timing_set_parameters(&row->timings[entrant], parameters);
}

static hone_status read_row(cli_results *results, json_t *object, cli_row *row) {
  const char *problem = "";
  hn_shape shape;
  HN_TRY(unpack(object, "{ss}", "problem", &problem));
  HN_TRY(hn_shape_parse(cli_label_of(problem).text, &shape));
  HN_TRY(cli_results_row(results, &shape, &row));
  return read_list(results, object, "timings", read_timing, row);
}

static hone_status read_device(cli_results *results, json_t *root) {
  const char *date = "";
  const char *name = "";
  const char *platform = "";
  const char *driver = "";
  double bandwidth = 0;
  HN_TRY(unpack(root, "{ss s{ss ss ss sF}}", "date", &date, "device", "name", &name, "platform",
                &platform, "driver", &driver, "bytes_per_second", &bandwidth));
  if (bandwidth < 0 || bandwidth > most_bandwidth)
    return hn_fail(HONE_FILE_ERROR, NULL, "%g bytes a second is no bandwidth", bandwidth);
  const cli_label device = cli_label_of(name);
  if (results->entrant_count > 0 && strcmp(results->device.text, device.text) != 0)
    return hn_fail(HONE_FILE_ERROR, NULL, "it is of %s, and an earlier file is of %s", device.text,
                   results->device.text);
  results->device = device;
  results->platform = cli_label_of(platform);
  results->driver = cli_label_of(driver);
  results->date = cli_label_of(date);
  if (bandwidth > results->bandwidth)
    results->bandwidth = bandwidth;
  return HONE_SUCCESS;
}

static hone_status read_results(cli_results *results, json_t *root) {
  const char *format = "";
  int version = 0;
  if (json_unpack(root, "{ss si}", "format", &format, "version", &version) != 0 ||
      strcmp(format, FORMAT) != 0)
    return hn_fail(HONE_FILE_ERROR, NULL, "it was not written by \"hone bench --save\"");
  if (version > CLI_JSON_VERSION)
    return hn_fail(HONE_FILE_ERROR, NULL, "the format is version %d, which needs a newer Hone",
                   version);
  HN_TRY(read_device(results, root));
  HN_TRY(read_list(results, root, "libraries", read_library, NULL));
  if (results->entrant_count == 0)
    return hn_fail(HONE_FILE_ERROR, NULL, "it lists no library");
  return read_list(results, root, "results", read_row, NULL);
}

// Jansson refuses the mark that Windows puts before UTF-8. No JSON starts with its first byte.
static void skip_byte_order_mark(FILE *file) {
  const int first = getc(file);
  if (first != 0xEF || getc(file) != 0xBB || getc(file) != 0xBF)
    ungetc(first, file);
}

hone_status cli_load_json(cli_results *results, const char *path) {
  const bool piped = strcmp(path, "-") == 0;
  FILE *file = piped ? stdin : fopen(path, "rb");
  if (!file)
    return hn_fail(HONE_FILE_ERROR, NULL, "cannot read %s: %s", path, strerror(errno));
  skip_byte_order_mark(file);
  json_error_t error;
  json_t *root = json_loadf(file, 0, &error);
  const int reason = ferror(file) ? errno : 0;
  if (!piped)
    fclose(file);
  if (!root && reason)
    return hn_fail(HONE_FILE_ERROR, NULL, "cannot read %s: %s", path, strerror(reason));
  if (!root)
    return hn_fail(HONE_FILE_ERROR, NULL, "%s:%d: not JSON in UTF-8: %s", path, error.line,
                   error.text);
  const hone_status status = read_results(results, root);
  json_decref(root);
  return status == HONE_SUCCESS ? status
                                : hn_fail(status, NULL, "%s: %s", path, hone_error_message());
}
