// hone db show
#include <stdio.h>
#include <stdlib.h>

#include "arguments.h"
#include "db/census.h"
#include "db/db.h"
#include "devices/profile.h"
#include "options.h"
#include "plan/solver.h"
#include "report.h"
#include "selection.h"
#include "tuning/lookup.h"
#include "tuning/sections.h"
#include "tuning/stored_profile.h"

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
  if (device->id)
    cli_print_profile(&device->profile, 0, 14);
  putchar('\n');
}

static void print_choice(const request *asked, const hn_case *wanted, const hn_advice *advice) {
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
}

typedef struct survey {
  const hn_database *database;
  const db_subject *subject;
  const request *asked;
  hn_advice_list by_class[HN_FAMILY_COUNT][HN_CLASS_COUNT]; // once looked up
} survey;

static hone_status show_class(survey *s, const hn_case *wanted) {
  hn_advice_list *known = &s->by_class[wanted->family][wanted->shape_class];
  hn_case whole = *wanted;
  whole.exact = false;
  if (!hn_find_advice(known, wanted->precision)) {
    hn_advice *advice = NULL;
    HN_TRY(hn_look_up(s->database, &s->subject->device, &s->subject->identity, &whole, 1, &advice));
    hn_keep_advice(known, advice);
  }
  print_choice(s->asked, wanted, hn_find_advice(known, wanted->precision));
  return HONE_SUCCESS;
}

static hone_status show_case(survey *s, const hn_case *wanted) {
  const hn_device *device = &s->subject->device;
  if (!cli_selection_has(&s->asked->chosen, wanted->family, wanted->precision) ||
      (hn_is_double(wanted->precision.sum) && !device->has_fp64) || !cli_is_reached(device, wanted))
    return HONE_SUCCESS;
  hn_advice *advice = NULL;
  if (wanted->exact)
    HN_TRY(hn_look_up_shape(s->database, device, &s->subject->identity, wanted, &advice));
  const bool has_own = advice && advice->count > 0;
  if (has_own)
    print_choice(s->asked, wanted, advice);
  free(advice);
  return has_own ? HONE_SUCCESS : show_class(s, wanted);
}

static bool is_first_of_its_case(const hn_entry *entry, const hn_section *section,
                                 const hn_case *held) {
  const hn_section_list list = hn_held_sections(entry, held);
  for (int i = 0; i < list.count; i++)
    if (hn_section_covers(list.sections[i], section->heading.title, held))
      return list.sections[i] == section;
  return false;
}

static hone_status show_cases(survey *s) {
  hn_precisions precisions = cli_selection_precisions(&s->asked->chosen);
  for (int i = 0; i < s->database->count; i++)
    if (hn_same_device(&s->database->entries[i].file.identity, &s->subject->identity))
      db_add_precisions(&s->database->entries[i].file, &precisions);
  hn_case cases[CLI_MAX_CLASS_CASES];
  const int count = cli_list_class_cases(s->subject->identity.kind, &precisions, cases);
  for (int i = 0; i < count; i++)
    HN_TRY(show_case(s, &cases[i]));
  for (int i = 0; i < s->database->count; i++) {
    const hn_entry *entry = &s->database->entries[i];
    const hn_device_file *file = &entry->file;
    if (!hn_same_device(&file->identity, &s->subject->identity))
      continue;
    hn_case held;
    for (int j = 0; j < file->section_count; j++)
      if (hn_case_of(&file->sections[j]->heading, file->identity.kind, &held) && held.exact &&
          is_first_of_its_case(entry, file->sections[j], &held))
        HN_TRY(show_case(s, &held));
  }
  return HONE_SUCCESS;
}

static hone_status show_choices(const hn_database *database, const db_subject *subject,
                                const request *asked) {
  survey s = {.database = database, .subject = subject, .asked = asked};
  const hone_status status = show_cases(&s);
  for (int family = 0; family < HN_FAMILY_COUNT; family++)
    for (int shape_class = 0; shape_class < HN_CLASS_COUNT; shape_class++)
      hn_free_advice(&s.by_class[family][shape_class]);
  return status;
}

static void print_json(const request *asked, const db_subject *subject) {
  const bool is_present = subject && subject->device.id;
  cli_json_print("hone-db-show",
                 json_pack("{sO so? so? so? sO}", "files", asked->files, "identity",
                           subject ? cli_json_identity(&subject->identity) : NULL, "device",
                           is_present ? cli_json_device(&subject->device) : NULL, "profile",
                           is_present ? cli_json_profile(&subject->device.profile) : NULL,
                           "choices", asked->choices));
}

static hone_status show(hn_database *database, const request *asked) {
  db_subject found;
  const hone_status status = db_find_subject(database, asked->selector, &found);
  if (status != HONE_SUCCESS && asked->selector)
    return status;
  // The list is worth having on a machine without OpenCL.
  const db_subject *subject = status == HONE_SUCCESS ? &found : NULL;
  if (!subject)
    cli_warn("%s", hone_error_message());
  list_files(database, subject, asked->files);
  if (subject) {
    hn_database_adopt(database, &found.identity);
    HN_TRY(hn_use_stored_profile(database, &found.device));
  }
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
                    : cli_parse_precisions(value, &chosen->precisions);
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
  hone_status status = hn_database_open(hn_all_spaces(), &database);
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
