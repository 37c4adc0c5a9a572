// hone db import
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "db/counterpart.h"
#include "db/db.h"
#include "db/merge.h"
#include "db/store.h"
#include "input.h"
#include "plan/solver.h"
#include "report.h"
#include "tuning/sections.h"

enum { BEST_FEW = 3, MOST_TAKEN = 256 };

// Copies a top-level string, or its stand-in from an older tuner, without control characters.
static void read_text(const json_t *root, const char *key, const char *older_key,
                      char text[HN_NAME_BYTES]) {
  const char *value = json_string_value(json_object_get(root, key));
  if (!value && older_key)
    value = json_string_value(json_object_get(root, older_key));
  text[0] = '\0';
  hn_append(text, HN_NAME_BYTES, "%s", value ? value : "");
  for (; *text; text++)
    if ((unsigned char)*text < ' ' || *text == 0x7f)
      *text = ' ';
}

// What the driver must have reported, as far as the tuner wrote it down.
static hn_device reported_device(const json_t *root) {
  char type[HN_NAME_BYTES];
  read_text(root, "device_type", "clblast_device_type", type);
  hn_device device = {.kind = hn_equal_nocase(type, "CPU")   ? HN_CPU
                              : hn_equal_nocase(type, "GPU") ? HN_GPU
                                                             : HN_ACCELERATOR,
                      .vector_floats = 8};
  read_text(root, "device", "clblast_device_name", device.name);
  read_text(root, "device_vendor", "clblast_device_vendor", device.vendor);
  read_text(root, "platform_vendor", "clblast_device_vendor", device.platform);
  read_text(root, "clblast_device_architecture", "device_extra_info", device.version);
  read_text(root, "clblast_device_name", NULL, device.board);
  if (strcmp(device.board, device.name) == 0)
    device.board[0] = '\0';
  if (strncmp(device.version, "SM", 2) == 0) {
    const double capability = strtod(device.version + 2, NULL);
    device.compute_capability =
        capability > 0 && capability < 99 ? (int)(capability * 10 + 0.5) : 0;
  }
  return device;
}

// A present device has true limits, and a CPU tells its instruction set, which the JSON does not.
static db_subject subject_of(const json_t *root) {
  const hn_device reported = reported_device(root);
  const hn_identity identity = hn_identify(&reported);
  cl_device_id ids[HN_MAX_DEVICES];
  int count = 0;
  if (hn_device_list(ids, &count) != HONE_SUCCESS)
    count = 0;
  for (int i = 0; i < count; i++) {
    db_subject present;
    if (db_present_subject(ids[i], &present) != HONE_SUCCESS)
      continue;
    hn_identity named = identity;
    if (identity.kind == HN_CPU)
      memcpy(named.architecture, present.identity.architecture, sizeof named.architecture);
    if (hn_same_device(&named, &present.identity))
      return present;
  }
  return db_absent_subject(&identity);
}

static hone_type type_of(const json_t *root) {
  static const double codes[HN_TYPE_END] = {
      [HONE_F16] = 16, [HONE_F32] = 32, [HONE_F64] = 64, [HONE_C32] = 3232, [HONE_C64] = 6464};
  const double code = cli_json_number_of(json_object_get(root, "precision"));
  for (hone_type type = 0; (int)type < HN_TYPE_END; type++)
    if (code == codes[type])
      return type;
  return (hone_type)0;
}

typedef struct result {
  double time;
  size_t place;
  const json_t *parameters;
} result;

static int fastest_first(const void *a, const void *b) {
  const result *first = a;
  const result *second = b;
  if (first->time != second->time)
    return first->time < second->time ? -1 : 1;
  return first->place < second->place ? -1 : 1;
}

// Lists those that have a time, and returns how many.
static size_t rank_results(const json_t *list, result *ranked) {
  size_t count = 0;
  for (size_t i = 0; i < json_array_size(list); i++) {
    const json_t *entry = json_array_get(list, i);
    ranked[count] = (result){cli_json_number_of(json_object_get(entry, "time")), i,
                             json_object_get(entry, "parameters")};
    count += ranked[count].time > 0;
  }
  qsort(ranked, count, sizeof *ranked, fastest_first);
  return count;
}

static hone_status suggest(hn_device_file *file, const hn_config *config, hone_type type,
                           unsigned classes) {
  char text[HN_CONFIG_TEXT_BYTES];
  const hn_row row = hn_row_of(&(hn_trial){.config = *config, .outcome = HN_IMPORTED}, text);
  for (hn_class shape_class = 0; shape_class < HN_CLASS_COUNT; shape_class++) {
    const hn_case suited = hn_class_case(config->space->family, hn_precision_of(type), shape_class,
                                         file->identity.kind);
    hn_heading heading = {0};
    hn_title_of(&suited, heading.title);
    if ((classes & HN_FOR(shape_class)) && suited.problem_count > 0)
      HN_TRY(db_file_put(file, &heading, &row));
  }
  return HONE_SUCCESS;
}

// `imports` has an entry for each device.
static hone_status file_for(hn_database *imports, const hn_identity *identity,
                            hn_device_file **file) {
  int i = 0;
  while (i < imports->count && !hn_same_device(&imports->entries[i].file.identity, identity))
    i++;
  if (i == imports->count)
    HN_TRY(hn_database_add_file(imports, "", true, &(hn_device_file){.identity = *identity}));
  *file = &imports->entries[i].file;
  return HONE_SUCCESS;
}

typedef struct translation {
  hn_config config;
  unsigned classes;
} translation;

// Finds the best few distinct counterparts, and returns how many.
static int translate(const char *family, const result *ranked, size_t result_count,
                     const hn_device *device, hone_type type, translation found[BEST_FEW]) {
  int count = 0;
  for (size_t taken = 0; count < BEST_FEW && taken < result_count && taken < MOST_TAKEN; taken++) {
    bool is_new = db_find_counterpart(family, ranked[taken].parameters, device, type,
                                      &found[count].config, &found[count].classes);
    for (int i = 0; i < count; i++)
      is_new = is_new && !hn_config_equal(&found[i].config, &found[count].config);
    count += is_new;
  }
  return count;
}

static hone_status convert(const char *path, json_t *root, const db_subject *chosen,
                           hn_database *imports) {
  char family[HN_NAME_BYTES];
  read_text(root, "kernel_family", NULL, family);
  const hone_type type = type_of(root);
  json_t *results = json_object_get(root, "results");
  const char *missing = !family[0]                                  ? "\"kernel_family\""
                        : !type                                     ? "known \"precision\""
                        : !json_is_array(results)                   ? "list of \"results\""
                        : !chosen && !reported_device(root).name[0] ? "\"device\""
                                                                    : NULL;
  if (missing)
    return hn_fail(HONE_FILE_ERROR, NULL, "%s is not from a CLBlast tuner: it has no %s", path,
                   missing);

  const db_subject subject = chosen ? *chosen : subject_of(root);
  result *ranked = calloc(json_array_size(results) + 1, sizeof *ranked);
  if (!ranked)
    return hn_fail_memory();
  const size_t timed = rank_results(results, ranked);
  translation found[BEST_FEW];
  const int count = translate(family, ranked, timed, &subject.device, type, found);
  free(ranked);
  for (int i = 0; i < count; i++) {
    hn_device_file *file = NULL;
    HN_TRY(file_for(imports, &subject.identity, &file));
    HN_TRY(suggest(file, &found[i].config, type, found[i].classes));
  }
  if (timed == 0)
    cli_warn("%s: skipped, since none of its results has a time above 0", path);
  else if (count == 0 && !db_has_counterpart(family))
    cli_warn("%s: skipped, since %s has no counterpart in Hone", path, family);
  else if (count == 0)
    cli_warn("%s: skipped, since no result has the parameters of %s, with values that %s can run",
             path, family, subject.identity.name);
  return HONE_SUCCESS;
}

hone_status db_read_tuner_file(const char *path, const db_subject *chosen, hn_database *imports) {
  json_t *root = NULL;
  HN_TRY(cli_json_read(path, HN_MAX_FILE_BYTES, &root));
  const hone_status status = convert(cli_input_name(path), root, chosen, imports);
  json_decref(root);
  return status;
}

static hone_status check_destination(const hn_identity *identity) {
  char folder[HN_PATH_BYTES];
  hn_device_file file;
  HN_TRY(db_store_user_folder(folder));
  HN_TRY(db_store_load(folder, identity, &file));
  hn_device_file_free(&file);
  return db_store_prepare(folder, identity);
}

// Nothing is saved until every file has been read, and every device's can be written.
static hone_status import_all(const cli_arguments *arguments, hn_database *imports, json_t *files) {
  db_subject chosen;
  if (arguments->selector) {
    hn_database known;
    HN_TRY(hn_database_open(hn_all_spaces(), &known));
    const hone_status status = db_find_subject(&known, arguments->selector, &chosen);
    hn_database_close(&known);
    HN_TRY(status);
    // No driver reports such a device, so no tuner would find the candidates.
    if (!chosen.device.id && strcmp(chosen.identity.vendor, HN_UNKNOWN) == 0)
      return hn_fail(HONE_NO_DEVICE, NULL, "nothing is imported: name the device with its vendor");
  }
  for (int i = 0; i < arguments->operand_count; i++)
    HN_TRY(
        db_read_tuner_file(arguments->operands[i], arguments->selector ? &chosen : NULL, imports));
  if (imports->count == 0)
    return hn_fail(HONE_FILE_ERROR, NULL, "there was nothing to import");
  for (int i = 0; i < imports->count; i++)
    HN_TRY(check_destination(&imports->entries[i].file.identity));
  for (int i = 0; i < imports->count; i++)
    HN_TRY(db_merge(NULL, &imports->entries[i].file, files));
  return HONE_SUCCESS;
}

static int run(const cli_arguments *arguments) {
  hn_database imports = {.spaces = hn_all_spaces()};
  json_t *files = arguments->json ? json_array() : NULL;
  const hone_status status = import_all(arguments, &imports, files);
  if (status == HONE_SUCCESS && files)
    cli_json_print("hone-db-import", json_pack("{sO}", "files", files));
  else if (status == HONE_SUCCESS)
    puts("These candidates are unmeasured; \"hone tune\" will try them.");
  json_decref(files);
  hn_database_close(&imports);
  return cli_exit_code(status);
}

const cli_command db_import = {
    .name = "hone db import",
    .summary = "take starting candidates from CLBlast's tuners",
    .description = "Turns the best configurations in the JSON of CLBlast's tuners into candidates "
                   "for the next \"hone tune\" on the device that the JSON names, or on DEVICE. "
                   "Nothing runs with them until they are measured.",
    .examples = "hone db import clblast_*.json",
    .options = (const cli_option[]){DB_DEVICE_OPTION, CLI_JSON_OPTION, CLI_HELP_OPTION, {0}},
    .operands = "FILE...",
    .fewest_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .run = run};
