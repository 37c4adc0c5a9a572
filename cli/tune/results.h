// The tuner's side of the database: the user's results for one device, and where to start looking.
// One thread at a time may use an tune_results.
#ifndef HONE_CLI_TUNE_RESULTS_H
#define HONE_CLI_TUNE_RESULTS_H

#include "tuning/case.h"

typedef struct tune_results tune_results;

// Loads the user's file for the device, which need not exist. Fails if nothing could be saved:
// the file is damaged, of a newer format, or cannot be written. The device must outlive *results.
hone_status tune_results_open(const hn_device *device, hn_spaces spaces, tune_results **results);

// Drops what was not saved. NULL is allowed.
void tune_results_close(tune_results *results);

const char *tune_results_path(const tune_results *results);

// Notes a trial, in place of any earlier one of that configuration on the case. A failure unseats
// the configuration if it was the winner.
hone_status tune_results_record(tune_results *results, const hn_case *tuned, const hn_trial *trial);

// Notes a timed and verified trial as the case's winner. Lookup ignores a case until it has one.
hone_status tune_results_record_winner(tune_results *results, const hn_case *tuned,
                                       const hn_trial *trial);

// Merges what was noted since the last save into the file as it is now, under a lock, and replaces
// it whole and durably. That takes some milliseconds; nothing, if nothing was noted.
hone_status tune_results_save(tune_results *results);

// Whether anything was noted since the last save.
bool tune_results_have_changed(const tune_results *results);

// How many rows the case has, on the same problems and driver. That takes no reading of them.
int tune_results_row_count(const tune_results *results, const hn_case *tuned);

// The user's trials, saved or not, that need no repeating: those on the same problems, driver and
// solver version. The caller frees *trials.
hone_status tune_results_trials(const tune_results *results, const hn_case *tuned,
                                hn_trial **trials, int *count);

// The winner among those trials, if there is one.
bool tune_results_winner(const tune_results *results, const hn_case *tuned, hn_trial *winner);

// These two fill in up to `room` distinct configurations that fit the device, and return how many.

// What runs have in common, so that devices overlap: the presets and the shipped group defaults.
int tune_results_common_set(const tune_results *results, const hn_case *tuned, hn_config *configs,
                            int room);

// Where a search should start, most promising first: lookup's choices, imported candidates, this
// device's winners in other classes and precisions (unsaved ones too), and its relatives' winners.
int tune_results_starts(const tune_results *results, const hn_case *tuned, hn_config *configs,
                        int room);

#endif
