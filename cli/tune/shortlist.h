// The configurations that a case has heard of, ranked by the cost model and by what was measured.
#ifndef HONE_CLI_TUNE_SHORTLIST_H
#define HONE_CLI_TUNE_SHORTLIST_H

#include "tune/forecast.h"

typedef enum lead_kind {
  LEAD_STANDING, // a preset or a starting point, which is on offer until it is taken
  LEAD_PASSING,  // on offer until shortlist_withdraw
  LEAD_SHARED    // the same, and worth a row of its own even if it runs as another does
} lead_kind;

typedef struct lead {
  hn_config config;
  forecast expected;
  double standing, passing; // handicaps, as factors of its rank; INFINITY if not offered so
  bool is_shared;
  bool taken;
  double cost; // INFINITY until it is timed
} lead;

// Start from {device, tuned}, which must outlive it. What memory does not allow for is left out.
typedef struct shortlist {
  const hn_device *device;
  const hn_case *tuned;
  lead *leads;
  int count, room;
} shortlist;

void shortlist_destroy(shortlist *list);

void shortlist_offer(shortlist *list, const hn_config *config, lead_kind kind, double handicap);
void shortlist_withdraw(shortlist *list);

// Notes that a configuration is taken, and its time; INFINITY if it failed or is not timed yet.
void shortlist_note(shortlist *list, const hn_config *config, double cost);

// For both, a configuration is plausible if it is expected to take under `tolerance` times the best
// time, and would not run just as one that is taken. INFINITY lets all pass.

// The best plausible one on offer, or NULL. It lasts until the list changes.
const lead *shortlist_best(const shortlist *list, double tolerance);

// If it is not, *cost is the time to expect of it.
bool shortlist_is_plausible(const shortlist *list, const hn_config *config, double tolerance,
                            double *cost);

#endif
