#include "json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "printable.h"
#include "report.h"
#include "tuning/shape_text.h"

enum { DIGITS = 6 };

static void *allocate(size_t size) {
  void *memory = malloc(size);
  if (!memory)
    exit(cli_exit_code(hn_fail_memory()));
  return memory;
}

void cli_json_start(void) {
  json_set_alloc_funcs(allocate, free);
}

json_t *cli_json_text(const char *text) {
  json_t *string = text ? json_string(text) : json_null();
  if (string || !text)
    return string;
  const size_t size = strlen(text) + 1;
  char *printable = allocate(size);
  cli_copy_printable(printable, size, text);
  string = json_string(printable);
  free(printable);
  return string;
}

json_t *cli_json_number(double value) {
  return isfinite(value) ? json_real(value) : json_null();
}

json_t *cli_json_device(const hn_device *device) {
  return json_pack(
      "{so so ss so so so so so si si sI sI sI sb}", "name", cli_json_text(device->name), "board",
      cli_json_text(device->board[0] ? device->board : NULL), "kind",
      hn_device_kind_name(device->kind), "vendor", cli_json_text(device->vendor), "platform",
      cli_json_text(device->platform), "platform_version", cli_json_text(device->platform_version),
      "driver", cli_json_text(device->driver), "opencl_version", cli_json_text(device->version),
      "compute_units", device->compute_units, "max_group_size", device->max_group_size,
      "memory_bytes", (json_int_t)device->global_bytes, "max_buffer_bytes",
      (json_int_t)device->max_buffer_bytes, "local_bytes", (json_int_t)device->local_bytes, "fp64",
      device->has_fp64);
}

json_t *cli_json_identity(const hn_identity *identity) {
  return json_pack("{so ss so so}", "vendor", cli_json_text(identity->vendor), "kind",
                   hn_device_kind_name(identity->kind), "architecture",
                   cli_json_text(identity->architecture), "name", cli_json_text(identity->name));
}

json_t *cli_json_case(const hn_case *tuned) {
  char problem[HN_SHAPE_TEXT_BYTES];
  if (tuned->exact)
    hn_shape_format(tuned->problems, problem);
  return json_pack("{ss ss ss ss?}", "family", hn_family_name(tuned->family), "precision",
                   hn_precision_prefix(tuned->type), "class", hn_class_name(tuned->shape_class),
                   "problem", tuned->exact ? problem : NULL);
}

char *cli_json_format(const char *format, json_t *body) {
  json_t *root = json_pack("{ss si ss}", "format", format, "version", CLI_JSON_VERSION,
                           "hone_version", hone_version());
  json_object_update(root, body);
  char *text = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(DIGITS));
  json_decref(root);
  json_decref(body);
  return text;
}

void cli_json_print(const char *format, json_t *body) {
  char *text = cli_json_format(format, body);
  cli_progress_clear();
  puts(text);
  free(text);
}
