#include "tune/schedule.h"

#include <math.h>

#include "tune/kin.h"

enum {
  MANY_CASES = 20,
  SAMPLES = 2,             // of a family's verifications
  GIVE_UP_AFTER = 10,      // times its patience
  TRIALS_BEFORE_FINAL = 36 // beyond twice those that the last final knew of
};

// During the search, only such a gain is worth verifying a contest for a second time.
static const double interim_gain = 1.08;

static const double seconds_between_reviews = 0.25;
static const double reserve_margin = 1.25, largest_reserve = 0.5; // of the budget

// If not all cases can be visited, visits get this much of the time, so that some cases are tuned.
// A workload's problems gain nothing from a visit alone, and may be thousands.
static const double affordable_share = 0.8, visits_share = 0.5, workload_visits_share = 0.1;

static bool is_active(const contest *match) {
  return match->phase == CONTEST_SEARCHING && match->stale < GIVE_UP_AFTER * match->patience;
}

static bool awaits_visit(const contest *match) {
  return match->phase == CONTEST_UNOPENED &&
         !(match->shared->for_workload && match->earlier_trials);
}

// Confirming an incumbent changes little, so that waits until every case is visited.
static bool needs_settling(const schedule *times, const contest *match) {
  return !match->settling && contest_is_unsettled(match) &&
         (times->visiting_seconds == 0 || contest_gain(match) > 1);
}

static double wall_seconds(const schedule *times, pace_cost cost) {
  const double building = cost.building / times->waiting->jobs;
  return times->waiting->alternating ? building + cost.timing : fmax(building, cost.timing);
}

// Of several contests that favour one kernel, the first pays for compiling its verification.
static double verification_seconds(const schedule *times, const contest *match) {
  const hn_config *config = &match->book.trials[contest_favourite(match)].config;
  const kin_proof proof =
      match->settling == SETTLING_CHECK ? KIN_UNPROVEN : kin_proof_of(match, config);
  if (proof >= KIN_UNDER_WAY)
    return 0;
  bool is_compiled = proof == KIN_SAME_KERNEL;
  const kin others = kin_of_precision(match);
  for (int i = 0; i < others.count && others.members[i] < match; i++) {
    const int favourite = contest_favourite(others.members[i]);
    is_compiled |= favourite != LEDGER_NONE &&
                   hn_same_kernel(&others.members[i]->book.trials[favourite].config, config);
  }
  return pace_of_verification(&times->learnt, &match->tuned, is_compiled);
}

static void review_settling(schedule *times, double left) {
  double finals = 0;
  double verifications = 0;
  double longest = 0;
  for (int i = 0; i < times->shared->count; i++) {
    const contest *match = &times->shared->contests[i];
    if (!match->settling && !needs_settling(times, match))
      continue;
    const double verification = verification_seconds(times, match);
    verifications += verification;
    longest = fmax(longest, verification);
    if (match->settling ? match->settling == SETTLING_FINAL : contest_gain(match) > 1)
      finals += pace_of_final(&times->learnt, &match->tuned);
  }
  const double verifying = reserve_margin * (verifications / times->waiting->jobs + longest);
  // Beside a GPU's timer, the finals that are worth least may run while others are verified.
  const double reserve = times->waiting->alternating
                             ? verifying + finals
                             : fmax(verifying + finals / 2, finals + reserve_margin * longest);
  times->closing = left < fmin(reserve, largest_reserve * times->budget);
  times->waiting->finals_first = times->closing && left > verifying;
}

static void review(schedule *times, double left) {
  times->reviewed = left;
  times->visiting_seconds = 0;
  for (int i = 0; i < times->shared->count; i++) {
    const contest *match = &times->shared->contests[i];
    if (awaits_visit(match) || match->phase == CONTEST_OPENING)
      times->visiting_seconds +=
          wall_seconds(times, pace_of_opening(&times->learnt, &match->tuned));
  }
  review_settling(times, left);
}

static bool is_ripe(const contest *match) {
  if (match->settling || !contest_is_unsettled(match))
    return false;
  if (!is_active(match))
    return match->pending == 0;
  const bool due = match->stale >= match->patience ||
                   match->book.count >= 2 * match->judged + TRIALS_BEFORE_FINAL;
  return due && (!match->verified || contest_gain(match) > interim_gain);
}

// With many cases to settle, a wrong guess at what a verification takes would leave some of them
// unsettled. So a few are settled early.
static bool is_sample(const schedule *times, const contest *match) {
  return times->shared->count >= MANY_CASES && times->visiting_seconds == 0 &&
         times->settlements[match->tuned.family] < SAMPLES;
}

static bool is_due(const schedule *times, const contest *match) {
  return is_ripe(match) ||
         ((times->closing || is_sample(times, match)) && needs_settling(times, match));
}

static hone_status submit(schedule *times, hone_status (*step)(contest *match, task **next),
                          contest *match) {
  task *next = NULL;
  HN_TRY(step(match, &next));
  if (next)
    queue_add(times->waiting, next);
  return HONE_SUCCESS;
}

// The weightiest first, so that the others can follow its choice of a kernel.
static hone_status start_settlements(schedule *times) {
  const queue *waiting = times->waiting;
  for (bool is_first = true;; is_first = false) {
    contest *best = NULL;
    int count = 0;
    for (int i = 0; i < times->shared->count; i++) {
      contest *match = &times->shared->contests[i];
      if (!is_due(times, match))
        continue;
      count++;
      best = !best || match->weight > best->weight ? match : best;
    }
    // Where verifying keeps the timer waiting, it is done for several contests at once.
    if (!best || (is_first && !times->closing && waiting->alternating && waiting->count > 0 &&
                  count < waiting->jobs))
      return HONE_SUCCESS;
    HN_TRY(submit(times, contest_settle, best));
    times->settlements[best->tuned.family]++;
  }
}

// 0 for a family that calls no other, and otherwise one more than any that it calls.
static int depth_of(hn_family family) {
  int depth = 0;
  for (hn_family called = 0; called < HN_FAMILY_COUNT; called++)
    if (hn_families[family].calls >> called & 1)
      depth = (int)hn_max(depth, depth_of(called) + 1);
  return depth;
}

// What no run has visited comes first, and a family after those that it calls. A workload
// starts with its smallest problems, so that any budget is likely to measure one.
static bool is_visited_before(const schedule *times, const contest *match, const contest *rival) {
  const int deeper = depth_of(match->tuned.family) - depth_of(rival->tuned.family);
  if (!match->earlier_trials != !rival->earlier_trials)
    return !match->earlier_trials;
  if (deeper != 0)
    return deeper < 0;
  if (match->weight != rival->weight || times->opening_seconds > 0 || !match->shared->for_workload)
    return match->weight > rival->weight;
  return hn_multiplications(match->tuned.problems) < hn_multiplications(rival->tuned.problems);
}

static contest *next_visit(const schedule *times) {
  contest *best = NULL;
  for (int i = 0; i < times->shared->count; i++) {
    contest *match = &times->shared->contests[i];
    if (awaits_visit(match) && (!best || is_visited_before(times, match, best)))
      best = match;
  }
  return best;
}

// The gain that a second on this contest may bring. Gains shrink as trials add up, and faster once
// they stop coming. Candidates chosen while others are still out are chosen blind, so a free worker
// would rather help another contest.
static double promise_of(const schedule *times, const contest *match) {
  const bool is_open = match->phase != CONTEST_UNOPENED;
  const double trials =
      fmax(is_open ? match->book.count + match->pending : match->earlier_trials, 1);
  // The least that opening can show, so that thousands are not opened only to be passed over.
  const double doubt = is_open ? 1 + (double)match->stale / match->patience : 2;
  const double crowd = 1 + match->pending / 4.0;
  const double seconds = wall_seconds(times, pace_of_candidate(&times->learnt, &match->tuned));
  return match->weight * match->gap / (trials * sqrt(trials) * doubt * doubt * crowd * seconds);
}

static contest *next_search(const schedule *times) {
  contest *best = NULL;
  double most = 0;
  for (int i = 0; i < times->shared->count; i++) {
    contest *match = &times->shared->contests[i];
    if (match->phase == CONTEST_UNOPENED ? awaits_visit(match) : !is_active(match))
      continue;
    const double promise = promise_of(times, match);
    if (!best || promise > most) {
      best = match;
      most = promise;
    }
  }
  return best;
}

static bool is_time_to_visit(const schedule *times, double left) {
  const double share = times->shared->for_workload ? workload_visits_share : visits_share;
  return times->visiting_seconds < affordable_share * left ||
         times->opening_seconds <= share * (times->opening_seconds + times->searching_seconds);
}

static contest *next_trial(const schedule *times, double left) {
  contest *visit = next_visit(times);
  contest *searched = visit && is_time_to_visit(times, left) ? NULL : next_search(times);
  return searched ? searched : visit;
}

hone_status schedule_work(schedule *times, double left, bool *more) {
  if (times->waiting->count == 0 || fabs(times->reviewed - left) >= seconds_between_reviews)
    review(times, left);
  HN_TRY(start_settlements(times));
  contest *match = queue_has_room(times->waiting) ? next_trial(times, left) : NULL;
  *more = match != NULL;
  return match ? submit(times, contest_advance, match) : HONE_SUCCESS;
}

hone_status schedule_take(schedule *times, const task *done) {
  contest *match = done->owner;
  pace_note(&times->learnt, done);
  const double seconds = done->worker_seconds[WORKER_BUILD] + done->worker_seconds[WORKER_TIME];
  *(match->phase == CONTEST_OPENING ? &times->opening_seconds : &times->searching_seconds) +=
      seconds;
  task *next = NULL;
  const hone_status status = contest_take(match, done, &next);
  if (next)
    queue_add(times->waiting, next);
  return status;
}
