// hone db show
#include <stdio.h>
#include <stdlib.h>

#include "arguments.h"
#include "db/census.h"
#include "db/db.h"
#include "options.h"
#include "plan/solver.h"
#include "report.h"
#include "selection.h"
#include "tuning/lookup.h"
#include "tuning/meaning.h"

typedef struct request {
  const char *selector;
  cli_selection chosen;
  json_t *files, *choices; // NULL without --json
} request;

static db_census count_rows(const hn_entry *entry, const db_subject *subject) {
  char driver[HN_NAME_BYTES] = "";
  if (subject && hn_same_device(&entry->file.identity, &subject->identity))
    hn_driver_of(&subject->device, driver);
  hn_device_file spare;
  const hn_device_file *file = hn_entry_file(entry, NULL, &spare);
  const db_census census = db_count_rows(file ? file : &spare, driver);
  hn_device_file_free(&spare);
  return census;
}

static void list_files(const hn_database *database, const db_subject *subject, json_t *list) {
  if (!list)
    printf("%-8s %-8s %-4s %-12s %-28s %s\n", "source", "vendor", "kind", "architecture", "device",
           "rows");
  for (int i = 0; i < database->count; i++) {
    const hn_entry *entry = &database->entries[i];
    const hn_identity *identity = &entry->file.identity;
    const char *source = entry->users ? "yours" : "shipped";
    const db_census census = count_rows(entry, subject);
    char rows[DB_CENSUS_BYTES];
    db_format_census(census, rows);
    if (list)
      json_array_append_new(
          list, json_pack("{ss so so so}", "source", source, "path", cli_json_text(entry->path),
                          "identity", cli_json_identity(identity), "rows", db_pack_census(census)));
    else
      printf("%-8s %-8s %-4s %-12s %-28s %s\n", source, identity->vendor,
             hn_device_kind_name(identity->kind), identity->architecture, identity->name, rows);
  }
}

static void describe(const hn_database *database, const db_subject *subject) {
  const hn_identity *identity = &subject->identity;
  const hn_device *device = &subject->device;
  printf("\ndevice        %s\nvendor        %s\nkind          %s\narchitecture  %s\n",
         identity->name, identity->vendor, hn_device_kind_name(identity->kind),
         identity->architecture);
  if (device->id)
    printf("driver        %s\n", device->driver);
  else
    printf("not present   assuming groups of %d and %lld KiB of local memory\n",
           device->max_group_size, (long long)device->local_bytes >> 10);
  for (int i = 0; i < database->count; i++)
    if (hn_same_device(&database->entries[i].file.identity, identity))
      printf("file          %s\n", database->entries[i].path);
  putchar('\n');
}

static hone_status show_case(const hn_database *database, const db_subject *subject,
                             const request *asked, const hn_case *wanted) {
  if (!cli_selection_has(&asked->chosen, wanted->family, wanted->type) ||
      (hn_is_double(wanted->type) && !subject->device.has_fp64))
    return HONE_SUCCESS;
  hn_advice *advice = NULL;
  HN_TRY(hn_look_up(database, &subject->device, &subject->identity, wanted, 1, &advice));
  char title[HN_SHAPE_TEXT_BYTES];
  char config[HN_CONFIG_TEXT_BYTES] = "";
  if (wanted->exact)
    hn_shape_format(wanted->problems, title);
  else
    hn_title_of(wanted, title);
  if (advice->count > 0)
    hn_config_format(&advice->candidates[0].config, config);
  const char *origin = advice->count > 0 ? advice->candidates[0].origin : "nothing fits the device";
  if (asked->choices)
    json_array_append_new(asked->choices,
                          json_pack("{so ss? so}", "case", cli_json_case(wanted), "parameters",
                                    config[0] ? config : NULL, "origin", cli_json_text(origin)));
  else
    printf("%-18s %s\n%-18s %s\n", title, origin, "", config);
  free(advice);
  return HONE_SUCCESS;
}

static bool is_first_of_its_case(const hn_device_file *file, int index, const hn_case *held) {
  for (int i = 0; i < index; i++)
    if (hn_section_covers(file->sections[i], file->sections[index]->heading.title, held))
      return false;
  return true;
}

static hone_status show_choices(const hn_database *database, const db_subject *subject,
                                const request *asked) {
  hn_case cases[HN_MAX_CLASS_CASES];
  const int count = hn_list_class_cases(subject->identity.kind, cases);
  for (int i = 0; i < count; i++)
    HN_TRY(show_case(database, subject, asked, &cases[i]));
  for (int i = 0; i < database->count; i++) {
    const hn_device_file *file = &database->entries[i].file;
    hn_case held;
    for (int j = 0; j < file->section_count; j++)
      if (hn_same_device(&file->identity, &subject->identity) &&
          hn_case_of(&file->sections[j]->heading, file->identity.kind, &held) && held.exact &&
          is_first_of_its_case(file, j, &held))
        HN_TRY(show_case(database, subject, asked, &held));
  }
  return HONE_SUCCESS;
}

static void print_json(const request *asked, const db_subject *subject) {
  const bool is_present = subject && subject->device.id;
  cli_json_print("hone-db-show",
                 json_pack("{sO so? so? sO}", "files", asked->files, "identity",
                           subject ? cli_json_identity(&subject->identity) : NULL, "device",
                           is_present ? cli_json_device(&subject->device) : NULL, "choices",
                           asked->choices));
}

static hone_status show(const hn_database *database, const request *asked) {
  db_subject found;
  const hone_status status = db_find_subject(database, asked->selector, &found);
  if (status != HONE_SUCCESS && asked->selector)
    return status;
  // The list is worth having on a machine without OpenCL.
  const db_subject *subject = status == HONE_SUCCESS ? &found : NULL;
  if (!subject)
    cli_warn("%s", hone_error_message());
  list_files(database, subject, asked->files);
  if (subject && !asked->files)
    describe(database, subject);
  if (subject)
    HN_TRY(show_choices(database, subject, asked));
  if (asked->files)
    print_json(asked, subject);
  return HONE_SUCCESS;
}

static hone_status take_option(void *context, int key, const char *value) {
  cli_selection *chosen = context;
  return key == 'r' ? cli_selection_add(chosen, value)
                    : cli_parse_precisions(value, chosen->precisions);
}

static int run(const cli_arguments *arguments) {
  if (arguments->selector && arguments->operand_count > 0)
    return cli_bad_usage("name the device once, with --device or without");
  request asked = {.selector =
                       arguments->operand_count > 0 ? arguments->operands[0] : arguments->selector};
  const int code = cli_take_options(arguments, take_option, &asked.chosen);
  if (code != CLI_DONE)
    return code;
  hn_database database;
  hone_status status = hn_database_open(hn_solver_spaces, &database);
  if (status != HONE_SUCCESS)
    return cli_exit_code(status);
  asked.files = arguments->json ? json_array() : NULL;
  asked.choices = arguments->json ? json_array() : NULL;
  status = show(&database, &asked);
  json_decref(asked.files);
  json_decref(asked.choices);
  hn_database_close(&database);
  return cli_exit_code(status);
}

static const cli_option options[] = {
    {'r', "routine", "LIST", "only these routines or kernel families", cli_list_tunable},
    CLI_PRECISION_OPTION,
    DB_DEVICE_OPTION,
    CLI_JSON_OPTION,
    CLI_HELP_OPTION,
    {0}};

const cli_command db_show = {
    .name = "hone db show",
    .summary = "list the database, and what it chooses for a device",
    .description = "Lists the files of the database, then the parameters that the device gets for "
                   "each family, precision and class of shape, and where they came from.",
    .examples = "hone db show --routine gemm --precision s\n"
                "hone db show \"Radeon RX 6800 XT\"",
    .options = options,
    .operands = "[DEVICE]",
    .most_operands = 1,
    .run = run};
