// hone db export
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "db/census.h"
#include "db/db.h"
#include "db/seeds.h"
#include "db/store.h"
#include "json.h"
#include "plan/solver.h"
#include "report.h"
#include "selection.h"
#include "tuning/ranking.h"
#include "tuning/sections.h"
#include "tuning/stored_profile.h"

enum { BEST_FEW = 4, MAX_KEPT = 48 };

typedef struct export_job {
  hn_database known, shipped;
  hn_database own; // the user's file for the device, alone
  db_subject subject;
  hn_device_file trimmed;
} export_job;

static bool holds(const db_seeds *kept, const hn_config *config, bool or_its_solver) {
  for (int i = 0; i < kept->count; i++)
    if (or_its_solver ? kept->configs[i].space == config->space
                      : hn_config_equal(&kept->configs[i], config))
      return true;
  return false;
}

// The best few, the best of each solver, and what other devices run, from which defaults are worked
// out.
static void choose(const export_job *job, hn_ranking ranking, db_seeds *kept) {
  for (int i = 0; i < ranking.count && kept->count < kept->room; i++)
    if (i < BEST_FEW || !holds(kept, &ranking.scores[i].config, true))
      kept->configs[kept->count++] = ranking.scores[i].config;
  free(ranking.scores);
  db_seed_common_set(kept, &job->shipped, &job->subject.identity);
  db_seed_starts(kept, &job->shipped, &(hn_device_file){.identity = job->subject.identity});
}

static hone_status export_timings(export_job *job, hn_query *query) {
  const hn_timings *timings = hn_query_timings(query, 0);
  if (!timings->measured)
    return HONE_SUCCESS;
  hn_config configs[MAX_KEPT];
  db_seeds kept = {&job->subject.device, &query->subject, configs, 0, MAX_KEPT};
  choose(job, hn_rank_timings(query, timings), &kept);
  const hn_section *section = timings->section;
  for (const hn_row *row = section->rows; row < section->rows + section->row_count; row++) {
    hn_trial trial;
    if (row->winner || (hn_trial_of(row, hn_all_spaces(), query->subject.family, &trial) &&
                        holds(&kept, &trial.config, false)))
      HN_TRY(db_file_put(&job->trimmed, &section->heading, row));
  }
  return HONE_SUCCESS;
}

static hone_status export_profiles(export_job *job) {
  const hn_device_file *own = &job->own.entries[0].file;
  for (int i = 0; i < own->section_count; i++) {
    const hn_section *section = own->sections[i];
    if (hn_is_profile(&section->heading) && hn_peaks_of(section, &(hn_peaks){0}))
      HN_TRY(db_file_put(&job->trimmed, &section->heading, hn_winner_of(section)));
  }
  return HONE_SUCCESS;
}

static hone_status trim(export_job *job) {
  char driver[HN_NAME_BYTES];
  hn_driver_of(&job->subject.device, driver);
  hn_precisions precisions = {0};
  db_add_precisions(&job->own.entries[0].file, &precisions);
  hn_case cases[CLI_MAX_CLASS_CASES];
  const int count = cli_list_class_cases(job->subject.identity.kind, &precisions, cases);
  for (int i = 0; i < count; i++) {
    hn_query query;
    HN_TRY(hn_query_open(&query, &job->own, &cases[i], &job->subject.identity, driver));
    const hone_status status = export_timings(job, &query);
    HN_TRY(hn_query_close(&query));
    HN_TRY(status);
  }
  return HONE_SUCCESS;
}

// Where the file was written, or else its text.
static hone_status report(const export_job *job, const char *output, bool as_json) {
  const int sections = job->trimmed.section_count;
  char *text = NULL;
  size_t size = 0;
  if (!output)
    HN_TRY(db_file_format(&job->trimmed, &text, &size));
  if (as_json)
    cli_json_print("hone-db-export",
                   json_pack("{so si so so}", "identity", cli_json_identity(&job->subject.identity),
                             "sections", sections, "path", cli_json_text(output), "text",
                             cli_json_text(text)));
  else if (output)
    printf("%s: %d section%s for %s\n", output, sections, sections == 1 ? "" : "s",
           job->subject.identity.name);
  else
    fwrite(text, 1, size, stdout);
  free(text);
  return HONE_SUCCESS;
}

static hone_status run_export(export_job *job, const char *selector, const char *output) {
  char folder[HN_PATH_BYTES];
  hn_device_file own;
  if (output && !hn_is_absent(output))
    return hn_fail(HONE_FILE_ERROR, NULL, "%s exists, and export replaces nothing", output);
  HN_TRY(hn_database_open(hn_all_spaces(), &job->known));
  HN_TRY(hn_database_add_shipped(&job->shipped, hn_shipped_files));
  HN_TRY(db_find_subject(&job->known, selector, &job->subject));
  HN_TRY(db_store_user_folder(folder));
  HN_TRY(db_store_load(folder, &job->subject.identity, &own));
  job->trimmed.identity = own.identity;
  HN_TRY(hn_database_add_file(&job->own, folder, true, &own));
  HN_TRY(trim(job));
  HN_TRY(export_profiles(job));
  if (job->trimmed.section_count == 0)
    return hn_fail(HONE_FILE_ERROR, NULL, "%s holds no tuned class of %s: run \"hone tune\" first",
                   folder, job->subject.identity.name);
  return output ? db_store_write(output, &job->trimmed) : HONE_SUCCESS;
}

static int run(const cli_arguments *arguments) {
  export_job job = {.shipped.spaces = hn_all_spaces(), .own.spaces = hn_all_spaces()};
  const bool to_file = arguments->operand_count > 0 && strcmp(arguments->operands[0], "-") != 0;
  const char *output = to_file ? arguments->operands[0] : NULL;
  hone_status status = run_export(&job, arguments->selector, output);
  if (status == HONE_SUCCESS)
    status = report(&job, output, arguments->json);
  hn_database_close(&job.known);
  hn_database_close(&job.shipped);
  hn_database_close(&job.own);
  hn_device_file_free(&job.trimmed);
  return cli_exit_code(status);
}

const cli_command db_export = {
    .name = "hone db export",
    .summary = "write your results as one file to contribute",
    .description =
        "Writes your results for a device to a new FILE, or to standard output. It keeps "
        "the profile, each winner, the best few, and the set that all devices measure. It leaves "
        "out the shapes of your workloads.",
    .examples = "hone db export laptop.tuning\n"
                "hone db export --device H100 > h100.tuning",
    .options = (const cli_option[]){DB_DEVICE_OPTION, CLI_JSON_OPTION, CLI_HELP_OPTION, {0}},
    .operands = "[FILE]",
    .most_operands = 1,
    .run = run};
