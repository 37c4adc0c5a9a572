#include "tune/contest.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/integer.h"
#include "plan/solver.h"
#include "report.h"
#include "tune/candidates.h"
#include "tune/cases.h"
#include "tune/kin.h"
#include "tune/shrink.h"
#include "tuning/sections.h"

enum { MAX_FAILED_VERIFICATIONS = 3 };

// Of the leader's time on the first problem. A preset may be made for one of the others.
static const double drop_ratio = 1.25, standing_drop_ratio = 1.5;

// The limit is only estimated, and far from it what holds a kernel back is seldom its parameters.
static const double least_gap = 0.05, widest_gap = 0.5;

static const double least_gain = 1.01;      // what counts as faster, in the search and in a final
static const double challenge_gain = 1.015; // what earns a place in a final
static const double slowest_probe = 0.1;    // seconds

bool arena_bars(const arena *shared, const hn_space *solver) {
  for (hn_spaces barred = shared->barred; barred && *barred; barred++)
    if (*barred == solver)
      return true;
  return false;
}

static double weight_of(const arena *shared, const hn_case *tuned) {
  const hn_family_traits *family = &hn_families[tuned->family];
  if (shared->for_workload)
    return family->is_general_product ? 3 : 1;
  const bool as_single = shared->half_as_single && family->is_general_product &&
                         hn_same_precision(tuned->precision, hn_precision_of(HONE_F16));
  return (as_single ? 1 : hn_precision_traits(tuned->precision)->weight) *
         family->weights[tuned->shape_class];
}

void contest_init(contest *match, const arena *shared, const hn_case *tuned) {
  *match = (contest){.shared = shared,
                     .tuned = *tuned,
                     .weight = weight_of(shared, tuned),
                     .gap = least_gap,
                     .leads = {.device = shared->device, .tuned = &match->tuned},
                     .book = {.problem_count = tuned->problem_count},
                     .patience = 1,
                     .champion = LEDGER_NONE,
                     .speedup = 1};
}

void contest_destroy(contest *match) {
  search_destroy(match->search);
  shortlist_destroy(&match->leads);
  free(match->book.trials);
}

static hone_status make_task(contest *match, task_kind kind, const hn_config *config, task **next) {
  *next = task_create(kind, &match->tuned, match);
  if (!*next)
    return hn_fail_memory();
  (*next)->device = match->shared->device;
  if (config)
    task_add(*next, config);
  const int fastest = ledger_fastest(&match->book, 0, 0);
  for (int i = 0; fastest != LEDGER_NONE && i < match->tuned.problem_count; i++)
    (*next)->expected = fmax((*next)->expected, match->book.trials[fastest].seconds[i]);
  return HONE_SUCCESS;
}

static void abandon(contest *match, const char *reason) {
  cli_warn("%s is left as it is: %s", case_name(&match->tuned).text, reason);
  match->phase = CONTEST_ABANDONED;
  match->settling = SETTLING_NOT;
}

static void tell(contest *match, int index) {
  const double cost = ledger_rough_cost(&match->book, index);
  search_tell(match->search, &match->book.trials[index].config, cost);
  shortlist_note(&match->leads, &match->book.trials[index].config, cost);
}

static void update_gap(contest *match) {
  const double best = ledger_cost(&match->book, ledger_fastest(&match->book, 0, 0));
  const double gap = 1 - forecast_limit(match->shared->device, &match->tuned) / best;
  match->gap = fmin(fmax(gap, least_gap), widest_gap);
}

static hone_status record(contest *match, const hn_trial *trial, int *index) {
  HN_TRY(ledger_enter(&match->book, trial, index));
  tell(match, *index);
  update_gap(match);
  if (*index == match->champion && trial->outcome != HN_TIMED) {
    match->champion = LEDGER_NONE;
    match->verified = false;
    match->speedup = INFINITY;
  }
  return tune_results_record(match->shared->results, &match->tuned, trial);
}

static bool fits_device(const hn_config *config, const void *context) {
  const contest *match = context;
  return hn_is_offered(config->space, match->shared->device) &&
         !arena_bars(match->shared, config->space) &&
         !hn_why_unsupported(config, match->shared->device, match->tuned.precision);
}

// The search would spend its draws on a solver for another GPU or another precision.
static bool can_run(const contest *match, const hn_space *space) {
  const hn_device *device = match->shared->device;
  bool has_preset = false;
  for (hn_class each = 0; each < HN_CLASS_COUNT && !has_preset; each++)
    has_preset = hn_presets_of(space, device, match->tuned.precision, each, &(hn_config){0}, 1);
  return has_preset && hn_is_offered(space, device) && !arena_bars(match->shared, space);
}

static hone_status start_search(contest *match) {
  const hn_case *tuned = &match->tuned;
  search_domain domain = {.admits = fits_device, .context = match};
  for (hn_spaces space = hn_all_spaces(); *space; space++)
    if ((*space)->family == tuned->family && (*space)->kinds & 1U << match->shared->device->kind &&
        can_run(match, *space) && domain.space_count < SEARCH_MAX_SPACES) {
      domain.spaces[domain.space_count++] = *space;
      match->patience = (int)hn_max(match->patience, 4 + 2 * (*space)->parameter_count);
    }
  match->search =
      search_create(&domain, hn_hash_word(hn_hash_string(HN_HASH_START, case_name(tuned).text),
                                          (uint64_t)match->book.count));
  if (!match->search)
    return hn_fail_memory();
  for (int i = 0; i < match->book.count; i++)
    tell(match, i);
  update_gap(match);
  return HONE_SUCCESS;
}

// An earlier run may have shrunk the problems, and its times hold only for those.
static hone_status load_trials(contest *match) {
  hn_case smaller = match->tuned;
  do {
    free(match->book.trials);
    match->book.trials = NULL;
    HN_TRY(tune_results_trials(match->shared->results, &smaller, &match->book.trials,
                               &match->book.count));
  } while (match->book.count == 0 && shrink_case(&smaller));
  if (match->book.count > 0)
    match->tuned = smaller;
  const int loaded = match->book.count;
  match->book.count = 0;
  for (int i = 0; i < loaded; i++)
    if (!arena_bars(match->shared, match->book.trials[i].config.space))
      match->book.trials[match->book.count++] = match->book.trials[i];
  match->inherited = match->book.count;
  return HONE_SUCCESS;
}

static hone_status open_contest(contest *match, task **next) {
  match->phase = CONTEST_OPENING;
  const hn_case full = match->tuned;
  shrink_to_fit(&match->tuned, match->shared->device);
  HN_TRY(load_trials(match));
  HN_TRY(start_search(match));
  hn_trial winner;
  if (tune_results_winner(match->shared->results, &match->tuned, &winner) &&
      !arena_bars(match->shared, winner.config.space)) {
    match->phase = CONTEST_SEARCHING;
    match->verified = true;
    match->stale = (int)hn_min(match->book.count / 2, match->patience);
    return ledger_enter(&match->book, &winner, &match->champion);
  }
  // A shrunk problem may fall in another class, which has another incumbent.
  *next = task_create(TASK_IDENTIFY, &full, match);
  return *next ? HONE_SUCCESS : hn_fail_memory();
}

static bool may_shrink(const contest *match) {
  hn_case smaller = match->tuned;
  return match->book.count == 0 && shrink_case(&smaller);
}

static hone_status time_incumbent(contest *match, const hn_config *incumbent, task **next) {
  HN_TRY(make_task(match, TASK_MEASURE, incumbent, next));
  (*next)->cutoff = may_shrink(match) ? slowest_probe : 0;
  return HONE_SUCCESS;
}

static void begin_with(contest *match, int incumbent) {
  match->phase = CONTEST_SEARCHING;
  if (isfinite(ledger_cost(&match->book, incumbent)))
    match->champion = incumbent;
  else
    match->speedup = INFINITY;
}

static hone_status take_identity(contest *match, const task *done, task **next) {
  const hn_config *incumbent = &done->trials[0].config;
  const int known = done->failed ? LEDGER_NONE : ledger_find(&match->book, incumbent);
  const bool failed = done->failed || arena_bars(match->shared, incumbent->space) ||
                      (known != LEDGER_NONE && match->book.trials[known].outcome != HN_TIMED);
  if (!failed && !isfinite(ledger_cost(&match->book, known)))
    return time_incumbent(match, incumbent, next);
  begin_with(match, known);
  return HONE_SUCCESS;
}

static hone_status take_incumbent(contest *match, const task *done, task **next) {
  const hn_trial *trial = &done->trials[0];
  const bool out_of_reach = trial->outcome == HN_UNMEASURED;
  if (may_shrink(match) && (out_of_reach || trial->seconds[0] > slowest_probe)) {
    double seconds = trial->seconds[0];
    while (shrink_case(&match->tuned) && (seconds /= 2) > slowest_probe / 2) {
    }
    return time_incumbent(match, &trial->config, next);
  }
  if (out_of_reach) {
    abandon(match, done->message);
    return HONE_SUCCESS;
  }
  int index = LEDGER_NONE;
  HN_TRY(record(match, trial, &index));
  begin_with(match, index);
  return HONE_SUCCESS;
}

hone_status contest_advance(contest *match, task **next) {
  *next = NULL;
  if (match->phase == CONTEST_UNOPENED)
    return open_contest(match, next);
  hn_config config;
  bool is_standing = false;
  if (!candidates_next(match, &config, &is_standing)) {
    match->phase = CONTEST_EXHAUSTED;
    return HONE_SUCCESS;
  }
  HN_TRY(make_task(match, TASK_MEASURE, &config, next));
  const int fastest = ledger_fastest(&match->book, 0, 0);
  if (fastest != LEDGER_NONE)
    (*next)->cutoff =
        (is_standing ? standing_drop_ratio : drop_ratio) * match->book.trials[fastest].seconds[0];
  match->pending++;
  match->proposed++;
  return HONE_SUCCESS;
}

static hone_status take_candidate(contest *match, const task *done) {
  const double to_beat = ledger_cost(&match->book, ledger_fastest(&match->book, 0, 0));
  int index = LEDGER_NONE;
  HN_TRY(record(match, &done->trials[0], &index));
  match->stale = ledger_cost(&match->book, index) * least_gain < to_beat ? 0 : match->stale + 1;
  return HONE_SUCCESS;
}

// The fastest trial, slower than `floor`, that has earned a place in a final.
static int challenger(const contest *match, double floor) {
  const ledger *book = &match->book;
  const int best = ledger_fastest(book, match->champion == LEDGER_NONE ? 0 : match->judged, floor);
  return ledger_cost(book, best) * challenge_gain < ledger_cost(book, match->champion)
             ? best
             : LEDGER_NONE;
}

double contest_gain(const contest *match) {
  const int best = challenger(match, 0);
  if (best == LEDGER_NONE)
    return 1;
  return ledger_cost(&match->book, match->champion) / ledger_cost(&match->book, best);
}

int contest_favourite(const contest *match) {
  const int best = match->settling ? match->nominee : challenger(match, 0);
  return best == LEDGER_NONE ? match->champion : best;
}

bool contest_is_unsettled(const contest *match) {
  if (match->phase != CONTEST_SEARCHING && match->phase != CONTEST_EXHAUSTED)
    return false;
  return (!match->verified && match->champion != LEDGER_NONE) || contest_gain(match) > 1;
}

// A candidate that came in meanwhile may have shown that the nominee fails.
static hone_status crown(contest *match) {
  if (isinf(ledger_cost(&match->book, match->nominee))) {
    match->settling = SETTLING_NOT;
    match->judged = 0;
    return HONE_SUCCESS;
  }
  match->champion = match->nominee;
  match->speedup *= match->nominee_speedup;
  match->verified = true;
  match->settling = SETTLING_NOT;
  return tune_results_record_winner(match->shared->results, &match->tuned,
                                    &match->book.trials[match->champion]);
}

// If time runs out, what gains least is left unsettled.
static double worth_of(const contest *match, double speedup) {
  return match->weight * (fmin(fmax(speedup, 1), 2) - 1 / least_gain);
}

// Verification does not depend on the class, so another contest's counts too.
static hone_status nominate(contest *match, int nominee, double speedup, task **next) {
  const hn_config *config = &match->book.trials[nominee].config;
  const kin_proof proof = kin_proof_of(match, config);
  match->nominee = nominee;
  match->nominee_speedup = speedup;
  match->settling = proof == KIN_UNDER_WAY ? SETTLING_WAIT : SETTLING_CHECK;
  if (proof >= KIN_UNDER_WAY)
    return proof == KIN_PROVEN ? crown(match) : HONE_SUCCESS;
  HN_TRY(make_task(match, TASK_VERIFY, config, next));
  (*next)->is_compiled = proof == KIN_SAME_KERNEL;
  (*next)->worth = worth_of(match, match->champion == LEDGER_NONE ? INFINITY : speedup);
  return HONE_SUCCESS;
}

static const hn_config *config_at(const contest *match, int index) {
  return &match->book.trials[index].config;
}

// Of the trials at `indices`, or of all if that is NULL: the fastest that is nearly as fast as
// `best` and runs a kernel that other classes use. `best` itself if it does, or if there is none.
static int prefer_shared(const contest *match, int best, const int *indices, int count) {
  if (kin_tolerance(match, config_at(match, best)) > 0)
    return best;
  const ledger *book = &match->book;
  int shared = LEDGER_NONE;
  for (int i = 0; i < count; i++) {
    const int index = indices ? indices[i] : i;
    const double cost = ledger_cost(book, index);
    if (cost < ledger_cost(book, shared) &&
        cost <= ledger_cost(book, best) * kin_tolerance(match, config_at(match, index)))
      shared = index;
  }
  return shared == LEDGER_NONE ? best : shared;
}

// The champion comes first. Entrants may repeat, or be LEDGER_NONE.
static hone_status start_final(contest *match, const int *entrants, int count, task **next) {
  HN_TRY(make_task(match, TASK_FINAL, NULL, next));
  task *final = *next;
  // What a solve calls changes during the run.
  final->is_compiled = !hn_families[match->tuned.family].calls;
  for (int i = 0; i < count && final->count < TASK_MAX_TRIALS; i++) {
    bool is_new = entrants[i] != LEDGER_NONE;
    for (int j = 0; j < i; j++)
      is_new &= entrants[j] != entrants[i];
    if (is_new) {
      task_add(final, config_at(match, entrants[i]));
      final->is_compiled &= entrants[i] >= match->inherited;
    }
  }
  match->settling = SETTLING_FINAL;
  return HONE_SUCCESS;
}

hone_status contest_settle(contest *match, task **next) {
  *next = NULL;
  const int first = challenger(match, 0);
  const int second = challenger(match, ledger_cost(&match->book, first));
  const double worth = worth_of(match, contest_gain(match));
  match->nominee = prefer_shared(match, contest_favourite(match), NULL, match->book.count);
  match->judged = match->book.count;
  if (match->nominee == match->champion || match->champion == LEDGER_NONE)
    return nominate(match, match->nominee, 1, next);
  const int entrants[] = {match->champion, match->nominee, first, second};
  HN_TRY(start_final(match, entrants, HN_COUNT(entrants), next));
  (*next)->worth = worth;
  return HONE_SUCCESS;
}

// The champion is the final's first trial, and stays unless it lost clearly and nearly every round.
static hone_status take_final(contest *match, const task *done, task **next) {
  const ledger *book = &match->book;
  int indices[TASK_MAX_TRIALS] = {0};
  int winner = 0;
  double to_beat = least_gain;
  for (int i = 0; i < done->count; i++) {
    HN_TRY(record(match, &done->trials[i], &indices[i]));
    const double gain = ledger_cost(book, indices[0]) / ledger_cost(book, indices[i]);
    if (gain > to_beat && task_rounds_won(done, i, 0) >= TASK_ROUNDS - 1) {
      winner = i;
      to_beat = gain;
    }
  }
  const int nominee = prefer_shared(match, indices[winner], indices, done->count);
  return nominate(match, nominee, ledger_cost(book, indices[0]) / ledger_cost(book, nominee), next);
}

// Those that waited for a verification share its success. After a failure each starts afresh.
static hone_status release_waiting(const contest *match, const task *done) {
  for (int i = 0; i < match->shared->count; i++) {
    contest *other = &match->shared->contests[i];
    if (other->settling != SETTLING_WAIT ||
        !hn_same_precision(other->tuned.precision, match->tuned.precision) ||
        !hn_config_equal(config_at(other, other->nominee), &done->trials[0].config))
      continue;
    if (done->failed) {
      other->settling = SETTLING_NOT;
      other->judged = 0;
    } else {
      HN_TRY(crown(other));
    }
  }
  return HONE_SUCCESS;
}

static hone_status take_upset(contest *match, const task *done) {
  match->settling = SETTLING_NOT;
  match->judged = 0;
  if (done->kind == TASK_VERIFY && ++match->failed_verifications == MAX_FAILED_VERIFICATIONS)
    abandon(match, "one winner after another fails on awkward shapes");
  int index = LEDGER_NONE;
  return record(match, done->failed, &index);
}

// Other candidates may be fitted to the same kernel, so the library must know of it by its own
// name.
static hone_status record_what_failed(contest *match, const task *done) {
  if (!done->failed || !hn_is_failure(done->failed->outcome) || !done->failed_as.space ||
      hn_config_equal(&done->failed_as, &done->failed->config))
    return HONE_SUCCESS;
  const hn_trial fitted = {.config = done->failed_as, .outcome = done->failed->outcome};
  return record(match, &fitted, &(int){LEDGER_NONE});
}

hone_status contest_take(contest *match, const task *done, task **next) {
  *next = NULL;
  HN_TRY(record_what_failed(match, done));
  if (match->phase == CONTEST_OPENING)
    return done->kind == TASK_IDENTIFY ? take_identity(match, done, next)
                                       : take_incumbent(match, done, next);
  if (done->kind == TASK_VERIFY)
    HN_TRY(release_waiting(match, done));
  match->pending -= done->kind == TASK_MEASURE;
  if (done->failed && done->failed->outcome == HN_UNMEASURED) {
    if (match->phase != CONTEST_ABANDONED)
      abandon(match, done->message);
    return HONE_SUCCESS;
  }
  if (done->kind == TASK_MEASURE)
    return take_candidate(match, done);
  if (done->failed)
    return take_upset(match, done);
  return done->kind == TASK_FINAL ? take_final(match, done, next) : crown(match);
}
