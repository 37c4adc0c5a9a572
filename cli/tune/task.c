#include "tune/task.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "plan/solver.h"
#include "timing.h"
#include "tune/forecast.h"

static const double longest_load = 0.1;

typedef struct stage {
  worker_action action;
  int trial, problem, round;
} stage;

task *task_create(task_kind kind, const hn_case *tuned, void *owner) {
  task *work = calloc(1, sizeof *work);
  if (work)
    *work = (task){.kind = kind, .tuned = *tuned, .owner = owner};
  return work;
}

void task_add(task *work, const hn_config *config) {
  work->trials[work->count++] = (hn_trial){.config = *config};
}

static int building_turns(const task *final) {
  return final->is_compiled ? 0 : final->tuned.problem_count;
}

static int step_count(const task *work) {
  if (work->kind == TASK_MEASURE)
    return 2 * work->tuned.problem_count;
  if (work->kind == TASK_FINAL)
    return (building_turns(work) + TASK_ROUNDS * work->tuned.problem_count) * work->count;
  return 1;
}

// A final builds everything, then takes each problem in rounds that another trial leads each time.
static stage stage_of_final(const task *work) {
  const int turn = work->step / work->count;
  const int timed_turn = turn - building_turns(work);
  if (timed_turn < 0)
    return (stage){WORKER_BUILD, work->step % work->count, turn, 0};
  return (stage){WORKER_TIME, (work->step + turn) % work->count, timed_turn / TASK_ROUNDS,
                 timed_turn % TASK_ROUNDS};
}

static stage stage_of(const task *work) {
  if (work->kind == TASK_FINAL)
    return stage_of_final(work);
  if (work->kind == TASK_VERIFY)
    return (stage){.action = WORKER_VERIFY};
  return (stage){.action = work->step % 2 ? WORKER_TIME : WORKER_BUILD, .problem = work->step / 2};
}

worker_action task_action(const task *work) {
  return stage_of(work).action;
}

const hn_config *task_config(const task *work) {
  return &work->trials[stage_of(work).trial].config;
}

// What the library would run on the present problem, if the configuration won.
static hn_config running_config(const task *work) {
  const hn_config *config = task_config(work);
  if (!work->device || work->tuned.exact || work->kind == TASK_VERIFY || !config->space)
    return *config;
  return forecast_fitted(work->device, &work->tuned.problems[stage_of(work).problem], config);
}

worker_request task_request(const task *work) {
  const stage now = stage_of(work);
  worker_request request = {.action = now.action,
                            .shape = work->tuned.problems[now.problem],
                            .edition = work->edition,
                            .cutoff = work->cutoff && now.problem == 0 ? work->cutoff : INFINITY};
  const hn_config config = running_config(work);
  if (config.space)
    hn_config_format(&config, request.parameters);
  return request;
}

double task_patience(const task *work) {
  const stage now = stage_of(work);
  const hn_shape *shape = &work->tuned.problems[now.problem];
  const double running = work->expected ? 50 * work->expected : 20 + cli_flops(shape) / 1e10;
  const double preparing = cli_bytes(shape) / 1e9;
  static const double seconds[WORKER_ACTIONS] = {
      [WORKER_BUILD] = 60, [WORKER_TIME] = 10, [WORKER_VERIFY] = 300};
  return seconds[now.action] + preparing + running;
}

// The mean of the middle rounds.
static double typical(const double rounds[TASK_ROUNDS]) {
  double sum = 0;
  double least = INFINITY;
  double most = 0;
  for (int i = 0; i < TASK_ROUNDS; i++) {
    sum += rounds[i];
    least = fmin(least, rounds[i]);
    most = fmax(most, rounds[i]);
  }
  return (sum - least - most) / (TASK_ROUNDS - 2);
}

static void count_request(task *work, worker_action action, const worker_reply *reply,
                          double seconds) {
  work->requests[action]++;
  work->worker_seconds[action] += seconds;
  if (action == WORKER_BUILD && reply->load_seconds > longest_load) {
    work->compiles++;
    work->compile_seconds += seconds;
  }
}

bool task_advance(task *work, const worker_reply *reply, double seconds) {
  const stage now = stage_of(work);
  count_request(work, now.action, reply, seconds);
  hn_trial *trial = &work->trials[now.trial];
  if (reply->outcome != HN_TIMED) {
    *trial = (hn_trial){.config = trial->config, .outcome = reply->outcome};
    work->failed = trial;
    work->failed_as = running_config(work);
    hn_append(work->message, sizeof work->message, "%s", reply->message);
    return true;
  }
  if (work->kind == TASK_IDENTIFY)
    hn_config_parse(hn_all_spaces(), work->tuned.family, reply->parameters, &trial->config);
  if (now.action == WORKER_TIME) {
    double *rounds = work->rounds[now.trial][now.problem];
    rounds[now.round] = reply->seconds;
    trial->seconds[now.problem] = now.round == TASK_ROUNDS - 1 ? typical(rounds) : reply->seconds;
  }
  const bool too_slow = work->cutoff && trial->seconds[0] > work->cutoff;
  return too_slow || ++work->step == step_count(work);
}

int task_rounds_won(const task *work, int one, int other) {
  int won = 0;
  for (int round = 0; round < TASK_ROUNDS; round++) {
    double ratio = 1;
    for (int problem = 0; problem < work->tuned.problem_count; problem++)
      ratio *= work->rounds[one][problem][round] / work->rounds[other][problem][round];
    won += ratio < 1;
  }
  return won;
}
