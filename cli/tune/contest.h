// The tuning of one case. It opens by timing what the library would run, searches for challengers,
// and is settled from time to time: a final picks the winner, which is verified and recorded.
#ifndef HONE_CLI_TUNE_CONTEST_H
#define HONE_CLI_TUNE_CONTEST_H

#include "tune/ledger.h"
#include "tune/results.h"
#include "tune/search.h"
#include "tune/shortlist.h"
#include "tune/task.h"

typedef enum contest_phase {
  CONTEST_UNOPENED,
  CONTEST_OPENING,
  CONTEST_SEARCHING,
  CONTEST_EXHAUSTED, // nothing is left to try, but it may be settled
  CONTEST_ABANDONED
} contest_phase;

typedef enum contest_settling {
  SETTLING_NOT,
  SETTLING_FINAL,
  SETTLING_CHECK, // the nominee is being verified
  SETTLING_WAIT   // the same, but by another contest
} contest_settling;

// What all contests of a run share.
typedef struct arena {
  const hn_device *device;
  tune_results *results;
  struct contest *contests;
  int count;
  bool for_workload;
  bool half_as_single; // GEMM weighs as much in half precision
  hn_spaces barred;    // solvers that are neither timed nor left as winners; or NULL
} arena;

typedef struct contest {
  const arena *shared;
  hn_case tuned;
  contest_phase phase;
  double weight; // how much programs lose if it runs slowly, and how much a search tends to find
  double gap;    // the share of its best time that lies over the device's limit
  search *search;
  shortlist leads;
  ledger book;
  int earlier_trials; // of other runs, as known before it is opened
  int inherited;      // the trials below this index are theirs, and may not be compiled
  int patience;       // so many trials without a gain are a sign that little is left
  int pending;        // candidates that are being measured
  int proposed;       // in this run
  int stale;          // trials since the last gain

  int champion;   // the incumbent, or the last winner; LEDGER_NONE if it failed
  bool verified;  // the champion is recorded as the winner
  double speedup; // of the champion over the incumbent; INFINITY if that failed
  int judged;     // the trials below this index have had their chance at a final
  contest_settling settling;
  int nominee; // while it is settling: the one being verified, or expected to win the final
  double nominee_speedup; // over the champion
  int failed_verifications;
} contest;

bool arena_bars(const arena *shared, const hn_space *solver);

void contest_init(contest *match, const arena *shared, const hn_case *tuned);
void contest_destroy(contest *match);

// These three give the task that comes of it, or NULL.

// Opens the contest, or takes its search a step further.
hone_status contest_advance(contest *match, task **next);

// Starts the final, or the verification if there is no challenger.
hone_status contest_settle(contest *match, task **next);

// Takes in, and records, what a finished task of this contest found.
hone_status contest_take(contest *match, const task *done, task **next);

// How many times as fast as the champion the best challenger seems; 1 if there is none.
double contest_gain(const contest *match);

// The trial that is likely to be its winner, or LEDGER_NONE.
int contest_favourite(const contest *match);

// Whether settling it now could change what the library runs.
bool contest_is_unsettled(const contest *match);

#endif
