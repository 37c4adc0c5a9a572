// Each question is the most promising of some hundred configurations drawn near the best so far.
// Tiles, work and vectors are tied, so a draw moves several parameters at once, often the same way.
#include "tune/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/integer.h"
#include "random.h"
#include "tune/surrogate.h"

enum {
  MOST_MOVES = 6,
  NEAR_DRAWS = 200,
  FAR_DRAWS = 20,
  ATTEMPTS_PER_DRAW = 8,
  ATTEMPTS_OF_LAST_RESORT = 20000,
  // The model holds the fastest points, then the latest, and keeps room for those being measured.
  FASTEST_MODELLED = 48,
  MODELLED = 80
};

// How much more a configuration is worth for needing no compile.
static const double reuse_bonus = 2;

// What the model is told of a failure. The best configurations lie just inside the device's limits,
// and a speed of zero just outside would keep the search away from them.
static const double failed_speed = 0.6;

typedef struct point {
  hn_config config;
  double cost; // NAN while it is being measured
} point;

struct search {
  search_domain domain;
  cli_random random;
  point *points;
  int count, room;
  surrogate *models[SEARCH_MAX_SPACES];
};

// What one question knows of one space, and the best draw of all spaces so far.
typedef struct question {
  const hn_space *space;
  surrogate *model;
  int fastest[FASTEST_MODELLED];
  int fastest_count;
  hn_config choice;
  double promise;
} question;

static int random_below(search *state, int bound) {
  return (int)cli_between(&state->random, 0, bound - 1);
}

search *search_create(const search_domain *domain, uint64_t seed) {
  search *state = calloc(1, sizeof *state);
  if (!state)
    return NULL;
  state->domain = *domain;
  state->random = (cli_random){seed};
  for (int i = 0; i < domain->space_count; i++) {
    state->models[i] = calloc(1, sizeof *state->models[i]);
    if (!state->models[i]) {
      search_destroy(state);
      return NULL;
    }
  }
  return state;
}

void search_destroy(search *state) {
  if (!state)
    return;
  for (int i = 0; i < state->domain.space_count; i++)
    free(state->models[i]);
  free(state->points);
  free(state);
}

static point *find(const search *state, const hn_config *config) {
  for (int i = 0; i < state->count; i++)
    if (hn_config_equal(&state->points[i].config, config))
      return &state->points[i];
  return NULL;
}

static bool knows(const search *state, const hn_config *config) {
  return find(state, config) != NULL;
}

bool search_claim(search *state, const hn_config *config) {
  if (knows(state, config))
    return false;
  point *points = hn_make_room(state->points, state->count, &state->room, sizeof *points);
  if (!points)
    return false;
  state->points = points;
  state->points[state->count++] = (point){*config, NAN};
  return true;
}

void search_tell(search *state, const hn_config *config, double cost) {
  search_claim(state, config);
  point *told = find(state, config);
  if (told)
    told->cost = cost;
}

bool search_admits(const search *state, const hn_config *config) {
  return state->domain.admits(config, state->domain.context);
}

bool search_step(hn_config *config, int index, int direction) {
  const hn_parameter *parameter = &config->space->parameters[index];
  const int next = hn_value_index(parameter, config->values[index]) + direction;
  if (next < 0 || next >= parameter->value_count)
    return false;
  config->values[index] = parameter->values[next];
  return true;
}

static bool repair_within(const search *state, hn_config *config, int first, int steps) {
  if (steps == 0)
    return search_admits(state, config);
  for (int i = first; i < config->space->parameter_count; i++)
    for (int direction = -1; direction <= 1; direction += 2) {
      hn_config moved = *config;
      if (search_step(&moved, i, direction) && repair_within(state, &moved, i, steps - 1)) {
        *config = moved;
        return true;
      }
    }
  return false;
}

bool search_repair(const search *state, hn_config *config) {
  for (int steps = 0; steps <= 2; steps++)
    if (repair_within(state, config, 0, steps))
      return true;
  return false;
}

static surrogate_place place_of(const hn_config *config) {
  surrogate_place place = {{0}};
  for (int i = 0; i < config->space->parameter_count; i++)
    place.at[i] = (int8_t)hn_value_index(&config->space->parameters[i], config->values[i]);
  return place;
}

static void rank_fastest(const search *state, question *asked) {
  asked->fastest_count = 0;
  for (int i = 0; i < state->count; i++) {
    const point *entry = &state->points[i];
    if (entry->config.space != asked->space || !isfinite(entry->cost))
      continue;
    int rank = asked->fastest_count;
    asked->fastest_count = (int)hn_min(rank + 1, FASTEST_MODELLED);
    for (; rank > 0 && state->points[asked->fastest[rank - 1]].cost > entry->cost; rank--)
      if (rank < FASTEST_MODELLED)
        asked->fastest[rank] = asked->fastest[rank - 1];
    if (rank < FASTEST_MODELLED)
      asked->fastest[rank] = i;
  }
}

// Speeds are shares of the record, so that the very slow weigh little.
static void model_point(surrogate *model, const point *entry, double record) {
  model->places[model->count] = place_of(&entry->config);
  model->speeds[model->count++] = isfinite(entry->cost) ? record / entry->cost : failed_speed;
}

static void fit(search *state, question *asked) {
  double record = INFINITY;
  for (int i = 0; i < state->count; i++)
    record = fmin(record, state->points[i].cost);

  surrogate *model = asked->model;
  model->dimensions = asked->space->parameter_count;
  model->count = 0;
  for (int i = 0; i < asked->fastest_count; i++)
    model_point(model, &state->points[asked->fastest[i]], record);
  const double slowest_taken = state->points[asked->fastest[asked->fastest_count - 1]].cost;
  for (int i = state->count - 1; i >= 0 && model->count < MODELLED; i--)
    if (state->points[i].config.space == asked->space && state->points[i].cost > slowest_taken)
      model_point(model, &state->points[i], record);

  surrogate_fit(model, random_below(state, (int)hn_max(model->dimensions, 1)));
  for (int i = 0; i < state->count; i++)
    if (state->points[i].config.space == asked->space && isnan(state->points[i].cost))
      surrogate_assume(model, place_of(&state->points[i].config));
}

static void draw_value(search *state, hn_config *config, int index) {
  const hn_parameter *parameter = &config->space->parameters[index];
  config->values[index] = parameter->values[random_below(state, parameter->value_count)];
}

static hn_config draw_far(search *state, const question *asked) {
  hn_config config = {.space = asked->space};
  for (int i = 0; i < asked->space->parameter_count; i++)
    draw_value(state, &config, i);
  return config;
}

// One of the fastest or, so that the draws climb the model's slope, the best draw so far.
static hn_config draw_origin(search *state, const question *asked) {
  if (asked->choice.space == asked->space && random_below(state, 3) == 0)
    return asked->choice;
  int rank = 0;
  while (rank + 1 < asked->fastest_count && random_below(state, 3) != 0)
    rank++;
  return state->points[asked->fastest[rank]].config;
}

static hn_config draw_near(search *state, const question *asked) {
  hn_config config = draw_origin(state, asked);
  const int trend = random_below(state, 3) - 1;
  for (int moves = 1 + random_below(state, MOST_MOVES); moves > 0; moves--) {
    const int index = random_below(state, config.space->parameter_count);
    const int direction = trend ? trend : 2 * random_below(state, 2) - 1;
    if (random_below(state, 5) == 0 || !search_step(&config, index, direction))
      draw_value(state, &config, index);
  }
  return config;
}

static double promise_of(const search *state, const question *asked, const hn_config *config) {
  bool space_tried = false;
  bool compiled = false;
  for (int i = 0; i < state->count && !compiled; i++) {
    space_tried |= state->points[i].config.space == asked->space;
    compiled = hn_same_kernel(&state->points[i].config, config);
  }
  if (asked->fastest_count == 0)
    return space_tried ? 0 : INFINITY;
  return surrogate_promise(asked->model, place_of(config), 1) * (compiled ? reuse_bonus : 1);
}

static void consider(search *state, question *asked,
                     hn_config (*draw)(search *state, const question *asked), int draws,
                     int attempts) {
  for (; draws > 0 && attempts > 0; attempts--) {
    const hn_config config = draw(state, asked);
    if (!search_admits(state, &config) || knows(state, &config))
      continue;
    draws--;
    const double promise = promise_of(state, asked, &config);
    if (!asked->choice.space || promise > asked->promise) {
      asked->choice = config;
      asked->promise = promise;
    }
  }
}

bool search_ask(search *state, hn_config *config) {
  question asked = {0};
  for (int i = 0; i < state->domain.space_count; i++) {
    asked.space = state->domain.spaces[i];
    asked.model = state->models[i];
    rank_fastest(state, &asked);
    if (asked.fastest_count > 0)
      fit(state, &asked);
    if (asked.fastest_count > 0 && asked.space->parameter_count > 0)
      consider(state, &asked, draw_near, NEAR_DRAWS, NEAR_DRAWS * ATTEMPTS_PER_DRAW);
    consider(state, &asked, draw_far, FAR_DRAWS,
             asked.choice.space ? FAR_DRAWS * ATTEMPTS_PER_DRAW : ATTEMPTS_OF_LAST_RESORT);
  }
  *config = asked.choice;
  return config->space && search_claim(state, config);
}
