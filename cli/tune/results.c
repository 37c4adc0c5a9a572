#include "tune/results.h"

#include <stdlib.h>

#include "base/error.h"
#include "db/seeds.h"
#include "db/store.h"
#include "tuning/sections.h"

struct tune_results {
  const hn_device *device;
  char driver[HN_NAME_BYTES];
  char folder[HN_PATH_BYTES];
  char path[HN_PATH_BYTES];
  hn_device_file all;     // the file as last seen, and what was noted since
  hn_device_file unsaved; // the latter alone, so that a save undoes nothing of another tuner's
  hn_database known;      // as it was at the start
  hn_database shipped;
};

static hone_status load(tune_results *results, hn_spaces spaces) {
  const hn_identity identity = hn_identify(results->device);
  results->unsaved.identity = identity;
  results->shipped.spaces = spaces;
  hn_driver_of(results->device, results->driver);
  HN_TRY(db_store_user_folder(results->folder));
  HN_TRY(db_store_path(results->folder, &identity, results->path));
  HN_TRY(db_store_load(results->folder, &identity, &results->all));
  HN_TRY(db_store_prepare(results->folder, &identity));
  HN_TRY(hn_database_open(spaces, &results->known));
  hn_database_adopt(&results->known, &identity);
  return hn_database_add_shipped(&results->shipped, hn_shipped_files);
}

hone_status tune_results_open(const hn_device *device, hn_spaces spaces, tune_results **results) {
  *results = calloc(1, sizeof **results);
  if (!*results)
    return hn_fail_memory();
  (*results)->device = device;
  const hone_status status = load(*results, spaces);
  if (status != HONE_SUCCESS) {
    tune_results_close(*results);
    *results = NULL;
  }
  return status;
}

void tune_results_close(tune_results *results) {
  if (!results)
    return;
  hn_device_file_free(&results->all);
  hn_device_file_free(&results->unsaved);
  hn_database_close(&results->known);
  hn_database_close(&results->shipped);
  free(results);
}

const char *tune_results_path(const tune_results *results) {
  return results->path;
}

static hone_status note(tune_results *results, const hn_case *tuned, const hn_trial *trial,
                        bool winner) {
  char text[HN_CONFIG_TEXT_BYTES];
  const hn_heading heading = db_heading_of(tuned, results->driver);
  hn_row row = hn_row_of(trial, text);
  row.winner = winner;
  if (winner && hn_slowdown(&row, &row) == 0)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "the winner of %s has no time", heading.title);
  HN_TRY(db_file_put(&results->unsaved, &heading, &row));
  return db_file_put(&results->all, &heading, &row);
}

hone_status tune_results_record(tune_results *results, const hn_case *tuned,
                                const hn_trial *trial) {
  return note(results, tuned, trial, false);
}

hone_status tune_results_record_winner(tune_results *results, const hn_case *tuned,
                                       const hn_trial *trial) {
  return note(results, tuned, trial, true);
}

bool tune_results_have_changed(const tune_results *results) {
  return results->unsaved.section_count > 0;
}

hone_status tune_results_save(tune_results *results) {
  if (!tune_results_have_changed(results))
    return HONE_SUCCESS;
  hn_device_file merged;
  HN_TRY(db_store_merge(results->folder, &results->unsaved, &merged));
  hn_device_file_free(&results->unsaved);
  hn_device_file_free(&results->all);
  results->all = merged;
  return HONE_SUCCESS;
}

static const hn_section *section_of(const tune_results *results, const hn_case *tuned) {
  const hn_heading heading = db_heading_of(tuned, results->driver);
  return hn_find_section(&results->all, &heading);
}

int tune_results_row_count(const tune_results *results, const hn_case *tuned) {
  const hn_section *section = section_of(results, tuned);
  return section ? section->row_count : 0;
}

static bool read_fresh(const tune_results *results, const hn_case *tuned, const hn_row *row,
                       hn_trial *trial) {
  return row->outcome < HN_UNMEASURED &&
         hn_trial_of(row, results->known.spaces, tuned->family, trial) &&
         row->version == trial->config.space->version;
}

hone_status tune_results_trials(const tune_results *results, const hn_case *tuned,
                                hn_trial **trials, int *count) {
  const hn_section *section = section_of(results, tuned);
  const int row_count = section ? section->row_count : 0;
  *count = 0;
  *trials = calloc((size_t)row_count + 1, sizeof **trials);
  if (!*trials)
    return hn_fail_memory();
  for (int i = 0; i < row_count; i++)
    *count += read_fresh(results, tuned, &section->rows[i], &(*trials)[*count]);
  return HONE_SUCCESS;
}

bool tune_results_winner(const tune_results *results, const hn_case *tuned, hn_trial *winner) {
  const hn_section *section = section_of(results, tuned);
  const hn_row *row = section ? hn_winner_of(section) : NULL;
  return row && read_fresh(results, tuned, row, winner);
}

int tune_results_common_set(const tune_results *results, const hn_case *tuned, hn_config *configs,
                            int room) {
  db_seeds seeds = {.device = results->device, .tuned = tuned, .configs = configs, .room = room};
  db_seed_common_set(&seeds, &results->shipped, &results->all.identity);
  return seeds.count;
}

int tune_results_starts(const tune_results *results, const hn_case *tuned, hn_config *configs,
                        int room) {
  db_seeds seeds = {.device = results->device, .tuned = tuned, .configs = configs, .room = room};
  db_seed_starts(&seeds, &results->known, &results->all);
  return seeds.count;
}
