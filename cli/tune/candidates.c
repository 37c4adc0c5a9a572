#include "tune/candidates.h"

#include <math.h>

#include "plan/solver.h"
#include "tune/kin.h"

enum {
  ROOM = 32,
  FEW_TRIALS = 24, // with fewer the search is nearly blind, and gets only every fourth turn
  MOST_VETOES = 3
};

// Handicaps. Where no model tells presets apart, their order must.
static const double per_place = 0.015, per_modelled_place = 0.004;
static const double of_other_precision = 1.01, of_other_class = 1.015;
static const double of_step_at_launch = 1.02, of_compiled_step = 1.04;

// The longer a search lasts, the less it trusts the model.
static const double first_tolerance = 1.15, tolerance_per_trial = 0.02;

static void offer_in_order(contest *match, const hn_config *configs, int count) {
  for (int i = 0; i < count; i++) {
    const hn_config *config = &configs[i];
    if (!search_admits(match->search, config))
      continue;
    int place = 0;
    for (int j = 0; j < i; j++)
      place += configs[j].space == config->space;
    const double handicap =
        1 + place * (hn_solver_of(config->space)->model ? per_modelled_place : per_place);
    // An exact shape's candidates run as they are, so it also tries what the model makes of them.
    if (match->tuned.exact) {
      const hn_config fitted =
          forecast_fitted(match->shared->device, match->tuned.problems, config);
      shortlist_offer(&match->leads, &fitted, LEAD_STANDING, handicap);
    }
    shortlist_offer(&match->leads, config, LEAD_STANDING, handicap);
  }
}

static void offer_seeds(contest *match) {
  const tune_results *results = match->shared->results;
  hn_config configs[ROOM];
  offer_in_order(match, configs, tune_results_starts(results, &match->tuned, configs, ROOM));
  offer_in_order(match, configs, tune_results_common_set(results, &match->tuned, configs, ROOM));
}

// A solver with no preset for the class is not meant for it.
static bool suits_class(const contest *match, const hn_space *solver) {
  return hn_presets_of(solver, match->shared->device, match->tuned.precision,
                       match->tuned.shape_class, &(hn_config){0}, 1);
}

static void offer_leaders(contest *match, kin others, lead_kind kind, double handicap) {
  for (int i = 0; i < others.count; i++) {
    const int favourite = contest_favourite(others.members[i]);
    if (favourite == LEDGER_NONE)
      continue;
    hn_config config = others.members[i]->book.trials[favourite].config;
    if (suits_class(match, config.space) && search_repair(match->search, &config))
      shortlist_offer(&match->leads, &config, kind, handicap);
  }
}

static void offer_steps(contest *match) {
  const int fastest = ledger_fastest(&match->book, 0, 0);
  if (fastest == LEDGER_NONE)
    return;
  const hn_config *leader = &match->book.trials[fastest].config;
  for (int i = 0; i < leader->space->parameter_count; i++)
    for (int direction = 1; direction >= -1; direction -= 2) {
      hn_config moved = *leader;
      if (search_step(&moved, i, direction) && search_admits(match->search, &moved))
        shortlist_offer(&match->leads, &moved, LEAD_PASSING,
                        hn_same_kernel(&moved, leader) ? of_step_at_launch : of_compiled_step);
    }
}

static bool take_listed(contest *match, double tolerance, hn_config *config, bool *is_standing) {
  const lead *best = shortlist_best(&match->leads, tolerance);
  if (!best)
    return false;
  *config = best->config;
  *is_standing = isfinite(best->standing);
  search_claim(match->search, config);
  return true;
}

// The model's estimate stands in for the timing of what it vetoes.
static bool take_searched(contest *match, double tolerance, hn_config *config) {
  for (int i = 0; i < MOST_VETOES && search_ask(match->search, config); i++) {
    double cost = INFINITY;
    if (shortlist_is_plausible(&match->leads, config, tolerance, &cost))
      return true;
    search_tell(match->search, config, cost);
  }
  return false;
}

bool candidates_next(contest *match, hn_config *config, bool *is_standing) {
  if (match->proposed == 0)
    offer_seeds(match);
  shortlist_withdraw(&match->leads);
  offer_leaders(match, kin_of_precision(match), LEAD_SHARED, of_other_class);
  offer_leaders(match, kin_of_class(match), LEAD_PASSING, of_other_precision);
  offer_steps(match);

  const int trials = match->book.count + match->pending;
  const double tolerance = first_tolerance + tolerance_per_trial * trials;
  // Once gains have stopped, the rest of the common set is timed, so that devices overlap.
  const double for_listed = match->stale >= match->patience ? INFINITY : tolerance;
  const bool is_searchs_turn = (match->proposed + 1) % (trials < FEW_TRIALS ? 4 : 2) == 0;
  *is_standing = false;
  const bool found = (is_searchs_turn && take_searched(match, tolerance, config)) ||
                     take_listed(match, for_listed, config, is_standing) ||
                     (!is_searchs_turn && take_searched(match, tolerance, config)) ||
                     take_searched(match, INFINITY, config) ||
                     take_listed(match, INFINITY, config, is_standing);
  if (found)
    shortlist_note(&match->leads, config, INFINITY);
  return found;
}
