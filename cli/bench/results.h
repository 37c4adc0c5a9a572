// What a benchmark found. It holds no device, so it can be saved, and drawn elsewhere.
#ifndef HONE_CLI_BENCH_RESULTS_H
#define HONE_CLI_BENCH_RESULTS_H

#include "tuning/space.h"
#include "work.h"

enum { CLI_MAX_ENTRANTS = 33, CLI_LABEL_BYTES = 512 };

// Valid UTF-8 without control characters, which every format can hold once it is escaped.
typedef struct cli_label {
  char text[CLI_LABEL_BYTES];
} cli_label;

cli_label cli_label_of(const char *text);

// Hone, Hone with a pin, or a peer.
typedef struct cli_entrant {
  cli_label library, details;
  cli_label pin; // "" for none
} cli_entrant;

#define CLI_HONE "Hone"

bool cli_is_peer(const cli_entrant *entrant);

typedef enum cli_outcome {
  CLI_ABSENT,  // the entrant has no routine for the problem
  CLI_RIGHT,   // timed, and its result passed
  CLI_DIFFERS, // timed, and its result is further from Hone's, or its residual from 0, than
               // rounding explains
  CLI_WRONG,   // timed, and its result is not the one worked out in double precision
  CLI_ERROR,   // it did not run
  CLI_OUTCOMES
} cli_outcome;

const char *cli_outcome_name(cli_outcome outcome);

typedef struct cli_timing {
  cli_outcome outcome;
  double seconds;       // of one call; 0 unless it was timed
  double first_seconds; // of Hone's first call, with what it compiled; 0 if unknown
  char *parameters;     // the solver that Hone ran, or NULL; the row owns it
} cli_timing;

typedef struct cli_row {
  hn_spec spec;
  cli_work work;
  cli_timing timings[CLI_MAX_ENTRANTS]; // by entrant
} cli_row;

// With no timings yet.
cli_row cli_row_for(const hn_spec *spec);

typedef struct cli_problem_text {
  char text[HN_SPEC_TEXT_BYTES];
} cli_problem_text;

cli_problem_text cli_problem_of(const cli_row *row);

hone_status cli_timing_set_parameters(cli_timing *timing, const char *parameters);
void cli_row_destroy(cli_row *row);

// Start from {0}. The first entrant is Hone without a pin.
typedef struct cli_results {
  cli_label device, platform, driver, date;
  double bandwidth; // bytes a second; 0 if it was not measured
  cli_entrant entrants[CLI_MAX_ENTRANTS];
  int entrant_count;
  cli_row *rows;
  int row_count, row_room;
  int *slots; // a hash table of the rows' places, counted from 1, at most half full
  size_t slot_count;
} cli_results;

// Gives empty results the device, today's date and their first entrant.
hone_status cli_results_start(cli_results *results, const hn_device *device);
void cli_results_destroy(cli_results *results);

// Whether Hone was timed, with or without a pin.
bool cli_row_is_timed(const cli_results *results, const cli_row *row);

bool cli_row_is_wrong(const cli_row *row);

// Whether Hone ran and no result is wrong. A peer that fails to run is no fault of Hone's.
bool cli_row_passes(const cli_results *results, const cli_row *row);

// Finds the entrant with this library and pin, or adds it.
hone_status cli_results_entrant(cli_results *results, const cli_entrant *entrant, int *index);

// Finds the problem's row, or adds an empty one. The pointer holds until the next is added.
hone_status cli_results_row(cli_results *results, const hn_spec *spec, cli_row **row);

#endif
