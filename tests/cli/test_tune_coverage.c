// Whole runs of the tuner from an empty database, with imagined workers and an imagined clock.
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/integer.h"
#include "db/store.h"
#include "device.h"
#include "options.h"
#include "plan/solver.h"
#include "support/mock_setup.h"
#include "tune/cases.h"
#include "tune/schedule.h"
#include "tuning/database.h"
#include "tuning/sections.h"

// In place of the library's, so that the tuner knows only the presets.
const hn_shipped_file hn_shipped_files[] = {{NULL, NULL}};

enum { MOST_SEATS = 16, TIMER = 0, KERNEL_SLOTS = 1 << 16 };

typedef struct seat {
  task *work;
  worker_reply reply;
  double since, until;
} seat;

typedef struct world {
  hn_device device;
  double gemm_compile[2], other_compile[2]; // the least and the most seconds
  double load_seconds;
  double checking_seconds; // of a verification, beside its compiles
  double budget;
  int jobs;

  arena shared;
  hn_trial *ideals; // for each contest, the fastest configuration that there is
  queue waiting;
  seat seats[MOST_SEATS];
  double now, all_visited, busy[WORKER_ACTIONS];
  int compiles, verifications, draws;
  bool is_compiled[KERNEL_SLOTS], is_loaded[KERNEL_SLOTS];
} world;

// From 0 to 1.
static double chance(uint64_t hash) {
  return (double)hn_hash_slot(hash, 1024) / 1024;
}

static uint64_t kernel_hash(const hn_config *config, hn_precision precision, int variant) {
  uint64_t hash = hn_hash_string(HN_HASH_START, hn_precision_prefix(precision).text);
  hash = hn_hash_word(hn_hash_string(hash, config->space->name), config->space->family);
  for (int i = 0; i < config->space->parameter_count; i++)
    if (config->space->parameters[i].compiled)
      hash = hn_hash_word(hash, (uint64_t)config->values[i]);
  return hn_hash_word(hash, (uint64_t)variant);
}

static double compile(world *sim, const hn_config *config, uint64_t hash) {
  bool *is_compiled = &sim->is_compiled[hn_hash_slot(hash, KERNEL_SLOTS)];
  if (*is_compiled)
    return sim->load_seconds;
  *is_compiled = true;
  sim->compiles++;
  const double *range = config->space->family == HN_GEMM ? sim->gemm_compile : sim->other_compile;
  return range[0] + (range[1] - range[0]) * chance(hash);
}

static double estimate(const world *sim, const hn_shape *shape, const hn_config *config) {
  const hn_case exact = hn_exact_case(shape, sim->device.kind);
  return forecast_of(&sim->device, &exact, config).seconds;
}

// The ideal's time, what the model adds to it, and a loss for each step away from its parameters.
static double true_seconds(const world *sim, const contest *match, int problem,
                           const hn_config *running) {
  const hn_shape *shape = &match->tuned.problems[problem];
  const hn_trial *ideal = &sim->ideals[match - sim->shared.contests];
  const hn_config best = forecast_fitted(&sim->device, shape, &ideal->config);
  const double modelled = estimate(sim, shape, running) / estimate(sim, shape, &best);
  const double seconds = ideal->seconds[problem] * (isfinite(modelled) ? fmax(modelled, 1) : 1);
  if (running->space != best.space)
    return 1.25 * seconds;
  double loss = 1;
  for (int i = 0; i < best.space->parameter_count; i++) {
    const hn_parameter *parameter = &best.space->parameters[i];
    const int steps = abs(hn_value_index(parameter, running->values[i]) -
                          hn_value_index(parameter, best.values[i]));
    loss *= 1 + steps * (parameter->compiled ? 0.05 : 0.01) *
                    chance(hn_hash_string(HN_HASH_START, parameter->name));
  }
  return loss * seconds;
}

static double verify(world *sim, const task *work) {
  double seconds = sim->checking_seconds;
  sim->verifications++;
  for (int i = 0; i < worker_verified_variants(work->tuned.family); i++)
    seconds += compile(sim, task_config(work),
                       kernel_hash(task_config(work), work->tuned.precision, -1 - i));
  return seconds;
}

// Returns how long the worker takes.
static double answer(world *sim, const task *work, worker_reply *reply) {
  const worker_request request = task_request(work);
  const contest *match = work->owner;
  *reply = (worker_reply){.outcome = HN_TIMED};
  if (request.action == WORKER_VERIFY)
    return verify(sim, work);
  hn_config config;
  if (work->kind == TASK_IDENTIFY) {
    assert_int_equal(tune_results_starts(sim->shared.results, &work->tuned, &config, 1), 1);
    hn_config_format(&config, reply->parameters);
    config = forecast_fitted(&sim->device, &request.shape, &config);
  } else {
    assert_success(
        hn_config_parse(hn_all_spaces(), work->tuned.family, request.parameters, &config));
  }
  int problem = 0;
  while (!hn_shape_equal(&work->tuned.problems[problem], &request.shape))
    problem++;
  // Few problems agree in their transpositions and alignment.
  const int variant = problem || work->tuned.shape_class % 2
                          ? problem * HN_CLASS_COUNT + (int)work->tuned.shape_class
                          : 0;
  const uint64_t hash = kernel_hash(&config, work->tuned.precision, variant);
  if (request.action == WORKER_BUILD)
    return reply->load_seconds = compile(sim, &config, hash);

  bool *is_loaded = &sim->is_loaded[hn_hash_slot(hash, KERNEL_SLOTS)];
  const double loading = *is_loaded ? 0 : sim->load_seconds;
  *is_loaded = true;
  const double noise = 1 + 0.015 * chance(hn_hash_word(hash, (uint64_t)sim->draws++));
  reply->seconds = noise * true_seconds(sim, match, problem, &config);
  const double filling = work->kind == TASK_FINAL ? 2e-3 : 8e-3;
  return loading + filling + 2 * reply->seconds + 3 * fmax(reply->seconds, 1e-3);
}

static void dispatch(world *sim) {
  for (int i = 0; i <= sim->jobs; i++) {
    seat *worker = &sim->seats[i];
    if (worker->work || !(worker->work = queue_next(&sim->waiting, i == TIMER)))
      continue;
    worker->work->running = true;
    worker->since = sim->now;
    worker->until = sim->now + answer(sim, worker->work, &worker->reply);
  }
}

static void note_visits(world *sim) {
  bool has_begun_factorisation = false;
  bool has_left_solve = false;
  for (int i = 0; i < sim->shared.count; i++) {
    const contest *match = &sim->shared.contests[i];
    const bool is_opened = match->phase != CONTEST_UNOPENED;
    if (match->book.count == 0)
      sim->all_visited = sim->now;
    has_begun_factorisation |= is_opened && hn_families[match->tuned.family].is_factorisation;
    has_left_solve |= !is_opened && match->tuned.family == HN_SOLVE;
  }
  assert_false(has_begun_factorisation && has_left_solve);
}

// False if no worker has work.
static bool finish_earliest(world *sim, schedule *times) {
  seat *first = NULL;
  for (seat *worker = sim->seats; worker <= sim->seats + sim->jobs; worker++)
    if (worker->work && (!first || worker->until < first->until))
      first = worker;
  if (!first)
    return false;
  task *work = first->work;
  sim->now = first->until;
  first->work = NULL;
  work->running = false;
  sim->busy[task_action(work)] += first->until - first->since;
  if (sim->now < sim->budget && task_advance(work, &first->reply, first->until - first->since)) {
    note_visits(sim);
    queue_remove(&sim->waiting, work);
    assert_success(schedule_take(times, work));
    free(work);
  }
  return true;
}

// The shipped winner, if the device has one. Otherwise its first preset.
static hn_trial ideal_of(const world *sim, const hn_device_file *shipped, const hn_case *tuned) {
  char title[HN_TITLE_BYTES];
  hn_title_of(tuned, title);
  hn_trial ideal;
  for (int i = 0; i < shipped->section_count; i++) {
    const hn_section *section = shipped->sections[i];
    if (hn_section_covers(section, title, tuned) && hn_winner_of(section) &&
        hn_trial_of(hn_winner_of(section), hn_all_spaces(), tuned->family, &ideal) &&
        ideal.seconds[tuned->problem_count - 1] > 0)
      return ideal;
  }
  assert_true(hn_presets(hn_all_spaces(), &sim->device, tuned->family, tuned->precision,
                         tuned->shape_class, &ideal.config, 1));
  for (int i = 0; i < tuned->problem_count; i++)
    ideal.seconds[i] = 1.5 * forecast_limit(&sim->device, tuned);
  return ideal;
}

static void open_world(world *sim, mock_device device, const char *precisions) {
  use_empty_folders();
  hone_handle handle = open_mock(device);
  sim->device = *cli_device_of(handle);
  hone_destroy(handle);
  sim->device.global_bytes = sim->device.max_buffer_bytes = (int64_t)80 << 30;
  static hn_case cases[CLI_MAX_CLASS_CASES];
  cli_selection chosen = {0};
  assert_success(cli_parse_precisions(precisions, &chosen.precisions));
  const int count = cases_of_classes(&chosen, &sim->device, cases);
  sim->shared = (arena){.device = &sim->device, .count = count};
  sim->shared.contests = calloc((size_t)count, sizeof(contest));
  sim->ideals = calloc((size_t)count, sizeof(hn_trial));
  assert_success(tune_results_open(&sim->device, hn_all_spaces(), &sim->shared.results));
  const hn_identity identity = hn_identify(&sim->device);
  hn_device_file shipped;
  assert_success(db_store_load(HONE_TEST_DATA "/../../db", &identity, &shipped));
  for (int i = 0; i < count; i++) {
    contest_init(&sim->shared.contests[i], &sim->shared, &cases[i]);
    sim->ideals[i] = ideal_of(sim, &shipped, &cases[i]);
  }
  hn_device_file_free(&shipped);
}

static void close_world(world *sim) {
  for (task *work; (work = sim->waiting.tasks); free(work))
    queue_remove(&sim->waiting, work);
  for (int i = 0; i < sim->shared.count; i++)
    contest_destroy(&sim->shared.contests[i]);
  free(sim->shared.contests);
  free(sim->ideals);
  tune_results_close(sim->shared.results);
}

static void run(world *sim) {
  sim->waiting = (queue){.jobs = sim->jobs, .alternating = sim->device.kind == HN_CPU};
  schedule times = {.shared = &sim->shared, .waiting = &sim->waiting, .budget = sim->budget};
  sim->now = 8; // the profile, and the workers' start
  do {
    for (bool more = true; more;)
      assert_success(schedule_work(&times, sim->budget - sim->now, &more));
    dispatch(sim);
  } while (finish_earliest(sim, &times) && sim->now < sim->budget);
}

static double share_of_ideal(const world *sim, const contest *match, int trial) {
  double share = 1;
  for (int i = 0; i < match->tuned.problem_count; i++) {
    const hn_config running =
        forecast_fitted(&sim->device, &match->tuned.problems[i], &match->book.trials[trial].config);
    share *= sim->ideals[match - sim->shared.contests].seconds[i] /
             true_seconds(sim, match, i, &running);
  }
  return pow(share, 1.0 / match->tuned.problem_count);
}

typedef struct outcome {
  int visited, winners, trials;
  double before, after; // weighted means of the share of the ideal speed
} outcome;

static outcome judge(const world *sim) {
  outcome found = {0};
  double weights = 0;
  for (const contest *match = sim->shared.contests;
       match < sim->shared.contests + sim->shared.count; match++) {
    if (match->book.count == 0)
      continue;
    found.visited++;
    found.winners += match->verified;
    found.trials += match->book.count;
    weights += match->weight;
    found.before += match->weight * share_of_ideal(sim, match, 0);
    found.after += match->weight * share_of_ideal(sim, match, match->champion);
  }
  found.before /= weights;
  found.after /= weights;
  print_message("%d of %d cases visited by %.0f s, %d winners, %d trials, %d compiles, %d "
                "verifications; %.3f of the ideal, from %.3f; building %.0f s, timing %.0f s, "
                "verifying %.0f s\n",
                found.visited, sim->shared.count, sim->all_visited, found.winners, found.trials,
                sim->compiles, sim->verifications, found.after, found.before,
                sim->busy[WORKER_BUILD], sim->busy[WORKER_TIME], sim->busy[WORKER_VERIFY]);
  return found;
}

static void assert_covered(world *sim) {
  run(sim);
  const outcome found = judge(sim);
  assert_int_equal(found.visited, sim->shared.count);
  assert_true(found.winners >= 0.95 * sim->shared.count);
  assert_true(found.after > 0.99 * found.before);
  assert_true(found.trials > 3 * sim->shared.count);
  assert_true(sim->now >= sim->budget);
  close_world(sim);
}

static void cover_h100(double slowness, double checking_seconds) {
  static world sim;
  sim = (world){.gemm_compile = {0.3 * slowness, 0.9 * slowness},
                .other_compile = {0.1 * slowness, 0.25 * slowness},
                .load_seconds = 0.015 * slowness,
                .checking_seconds = checking_seconds,
                .budget = 118,
                .jobs = 15};
  open_world(&sim, mock_h100(), "all");
  assert_covered(&sim);
}

static void test_two_minutes_cover_a_gpu(void **state) {
  (void)state;
  cover_h100(1, 0.5);
}

static void test_they_do_so_on_a_slower_host(void **state) {
  (void)state;
  cover_h100(1.5, 0.75);
}

static void test_they_do_so_if_verifying_is_dear(void **state) {
  (void)state;
  cover_h100(1, 2.5);
}

static world *two_cores(double budget) {
  static world sim;
  sim = (world){.gemm_compile = {0.8, 1.5},
                .other_compile = {0.4, 1},
                .load_seconds = 0.08,
                .checking_seconds = 0.5,
                .budget = budget,
                .jobs = 2};
  open_world(&sim, mock_cpu(), "s,d");
  return &sim;
}

static void test_five_minutes_cover_two_precisions_on_two_cores(void **state) {
  (void)state;
  assert_covered(two_cores(295));
}

static void test_a_budget_too_short_for_all_is_used_up_and_tunes_some(void **state) {
  (void)state;
  world *sim = two_cores(30);
  run(sim);
  const outcome found = judge(sim);
  assert_in_range(found.visited, 6, sim->shared.count - 1);
  assert_true(found.trials > found.visited);
  assert_true(sim->now >= sim->budget);
  close_world(sim);
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_two_minutes_cover_a_gpu),
      cmocka_unit_test(test_they_do_so_on_a_slower_host),
      cmocka_unit_test(test_they_do_so_if_verifying_is_dear),
      cmocka_unit_test(test_five_minutes_cover_two_precisions_on_two_cores),
      cmocka_unit_test(test_a_budget_too_short_for_all_is_used_up_and_tunes_some)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
