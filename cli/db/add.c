// hone db add
#include <stdlib.h>

#include "db/db.h"
#include "db/merge.h"
#include "db/store.h"
#include "input.h"
#include "location.h"
#include "report.h"

hone_status db_read_file(const char *path, hn_device_file *file) {
  char *text = NULL;
  *file = (hn_device_file){0};
  HN_TRY(cli_read_text(path, HN_MAX_FILE_BYTES, &text));
  const hone_status status = hn_device_file_parse(text, cli_input_name(path), NULL, file);
  free(text);
  return status;
}

static bool is_destination(const char *path, const char *folder, const hn_identity *identity) {
  char destination[HN_PATH_BYTES];
  if (db_destination(folder, identity, destination) != HONE_SUCCESS)
    return false;
  const cli_location from = cli_locate_input(path);
  const cli_location into = cli_locate(destination);
  return cli_same_location(&from, &into);
}

static hone_status add(const char *path, const char *folder, json_t *files) {
  hn_device_file file;
  HN_TRY(db_read_file(path, &file));
  if (is_destination(path, folder, &file.identity))
    hn_device_file_free(&file); // which leaves nothing to add
  const hone_status status = db_merge(folder, &file, files);
  hn_device_file_free(&file);
  return status;
}

static int run(const cli_arguments *arguments) {
  const int count = arguments->setting_count;
  const char *folder = count > 0 ? arguments->settings[count - 1].value : NULL;
  json_t *files = arguments->json ? json_array() : NULL;
  const hone_status status = add(arguments->operands[0], folder, files);
  if (files && status == HONE_SUCCESS)
    cli_json_print("hone-db-add", json_pack("{sO}", "files", files));
  json_decref(files);
  return cli_exit_code(status);
}

const cli_command db_add = {
    .name = "hone db add",
    .summary = "merge a device's results into the database",
    .description =
        "Merges a device's results into your own, and prints which rows and defaults changed.",
    .examples = "hone db add laptop.tuning\n"
                "hone db add --folder db laptop.tuning",
    .options =
        (const cli_option[]){{'f', "folder", "FOLDER",
                              "merge into this folder instead, such as the project's db", NULL},
                             CLI_JSON_OPTION,
                             CLI_HELP_OPTION,
                             {0}},
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run};
