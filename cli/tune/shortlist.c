#include "tune/shortlist.h"

#include <math.h>

#include "base/array.h"

// Estimates of different solvers are good to about 15%, so an untried one gets that benefit.
static const double doubt_between_solvers = 0.85;

void shortlist_destroy(shortlist *list) {
  free(list->leads);
}

static lead *find_or_add(shortlist *list, const hn_config *config) {
  for (int i = 0; i < list->count; i++)
    if (hn_config_equal(&list->leads[i].config, config))
      return &list->leads[i];
  lead *leads = hn_make_room(list->leads, list->count, &list->room, sizeof *leads);
  if (!leads)
    return NULL;
  list->leads = leads;
  leads[list->count] = (lead){*config, forecast_of(list->device, list->tuned, config),
                              .standing = INFINITY, .passing = INFINITY, .cost = INFINITY};
  return &leads[list->count++];
}

void shortlist_offer(shortlist *list, const hn_config *config, lead_kind kind, double handicap) {
  lead *offered = find_or_add(list, config);
  if (!offered)
    return;
  double *held = kind == LEAD_STANDING ? &offered->standing : &offered->passing;
  *held = fmin(*held, handicap);
  offered->is_shared |= kind == LEAD_SHARED;
}

void shortlist_withdraw(shortlist *list) {
  for (int i = 0; i < list->count; i++) {
    list->leads[i].passing = INFINITY;
    list->leads[i].is_shared = false;
  }
}

void shortlist_note(shortlist *list, const hn_config *config, double cost) {
  lead *noted = find_or_add(list, config);
  if (noted) {
    noted->taken = true;
    noted->cost = cost;
  }
}

// NULL if none is timed.
static const lead *fastest_of(const shortlist *list) {
  const lead *fastest = NULL;
  for (const lead *each = list->leads; each < list->leads + list->count; each++)
    if (each->cost < (fastest ? fastest->cost : INFINITY))
      fastest = each;
  return fastest;
}

// The estimate is scaled by how the solver has done against its estimates, at its best. A solver
// without a model is expected to do as well as it has.
static double expected_cost(const shortlist *list, const lead *asked, const lead *fastest) {
  const double estimate = asked->expected.seconds;
  double cost = INFINITY;
  bool is_tried = false;
  for (const lead *each = list->leads; each < list->leads + list->count; each++)
    if (each->taken && each->config.space == asked->config.space) {
      is_tried = true;
      cost = fmin(cost, each->cost * (estimate ? estimate / each->expected.seconds : 1));
    }
  if (isfinite(cost))
    return cost;
  const double scale = fastest->expected.seconds ? fastest->cost / fastest->expected.seconds : 1;
  return (estimate ? estimate * scale : fastest->cost) * (is_tried ? 1 : doubt_between_solvers);
}

static bool has_twin(const shortlist *list, const lead *asked) {
  for (const lead *each = list->leads; each < list->leads + list->count; each++)
    if (each->taken && each->expected.runs == asked->expected.runs)
      return true;
  return false;
}

static bool passes(const shortlist *list, const lead *asked, double slowdown, double tolerance) {
  return isinf(tolerance) || (slowdown < tolerance && (asked->is_shared || !has_twin(list, asked)));
}

const lead *shortlist_best(const shortlist *list, double tolerance) {
  const lead *fastest = fastest_of(list);
  const lead *best = NULL;
  double least = INFINITY;
  for (const lead *each = list->leads; each < list->leads + list->count; each++) {
    const double handicap = fmin(each->standing, each->passing);
    if (each->taken || isinf(handicap))
      continue;
    const double slowdown = fastest ? expected_cost(list, each, fastest) / fastest->cost : 1;
    // The root, since the model sees only a part of what makes a kernel fast.
    const double rank = sqrt(slowdown) * handicap;
    if (rank < least && passes(list, each, slowdown, tolerance)) {
      best = each;
      least = rank;
    }
  }
  return best;
}

bool shortlist_is_plausible(const shortlist *list, const hn_config *config, double tolerance,
                            double *cost) {
  const lead *fastest = fastest_of(list);
  if (!fastest)
    return true;
  const lead asked = {.config = *config,
                      .expected = forecast_of(list->device, list->tuned, config)};
  *cost = fmax(expected_cost(list, &asked, fastest), fastest->cost);
  return passes(list, &asked, *cost / fastest->cost, tolerance);
}
