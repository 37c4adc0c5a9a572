// hone db add
#include "db/db.h"
#include "db/merge.h"
#include "report.h"
#include "tuning/store.h"

static hone_status add(const char *path, const char *folder, json_t *files) {
  hn_device_file file;
  HN_TRY(hn_store_read(path, &file));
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
