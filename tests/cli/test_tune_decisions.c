// What the tuner decides, given made-up times in place of its workers' answers.
#include "device/identity.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "plan/solver.h"
#include "selection.h"
#include "support/mock_setup.h"
#include "tune/cases.h"
#include "tune/schedule.h"
#include "tune/shrink.h"
#include "tuning/shape_text.h"

static hn_device gpu = {.kind = HN_GPU,
                        .name = "Imaginary",
                        .vendor = "Nobody",
                        .driver = "1",
                        .compute_units = 16,
                        .max_group_size = 256,
                        .local_bytes = 32 << 10,
                        .global_bytes = (int64_t)4 << 30,
                        .max_buffer_bytes = 1 << 30,
                        .has_fp64 = true};

typedef struct fixture {
  arena shared;
  contest contests[4];
} fixture;

enum { MEDIUM, COMPLEX, SOLVE, DEEP }; // its contests; the first and the last are kin

// Nothing is saved, so each test starts without results.
static int open_arena(void **state) {
  static fixture made;
  const hn_identity identity = hn_identify(&gpu);
  hn_estimate_profile(&gpu, &identity);
  made.shared = (arena){.device = &gpu, .contests = made.contests, .count = 4};
  const hn_case cases[] = {hn_class_case(HN_GEMM, hn_precision_of(HONE_F32), HN_MEDIUM, HN_GPU),
                           hn_class_case(HN_GEMM, hn_precision_of(HONE_C64), HN_MEDIUM, HN_GPU),
                           hn_class_case(HN_SOLVE, hn_precision_of(HONE_F32), HN_LARGE, HN_GPU),
                           hn_class_case(HN_GEMM, hn_precision_of(HONE_F32), HN_DEEP, HN_GPU)};
  for (int i = 0; i < HN_COUNT(cases); i++)
    contest_init(&made.contests[i], &made.shared, &cases[i]);
  *state = &made;
  return tune_results_open(&gpu, hn_all_spaces(), &made.shared.results) != HONE_SUCCESS;
}

static int close_arena(void **state) {
  fixture *made = *state;
  for (int i = 0; i < made->shared.count; i++)
    contest_destroy(&made->contests[i]);
  tune_results_close(made->shared.results);
  return 0;
}

// Hands a finished task in, and returns what comes of it.
static task *hand_in(task *work) {
  task *next = NULL;
  assert_success(contest_take(work->owner, work, &next));
  free(work);
  return next;
}

// Gives every request of a task the same answer.
static task *answer(task *work, hn_outcome outcome, double seconds) {
  assert_non_null(work);
  const worker_reply reply = {.outcome = outcome, .seconds = seconds, .parameters = "tiled"};
  while (!task_advance(work, &reply, 0.1)) {
  }
  return hand_in(work);
}

static task *advance(contest *match) {
  task *next = NULL;
  assert_success(contest_advance(match, &next));
  return next;
}

static task *settle(contest *match, task_kind kind) {
  assert_true(contest_is_unsettled(match));
  task *next = NULL;
  assert_success(contest_settle(match, &next));
  assert_int_equal(next->kind, kind);
  return next;
}

static void open_with(contest *match, double seconds) {
  assert_null(answer(answer(advance(match), HN_TIMED, 0), HN_TIMED, seconds));
}

// Opens with an incumbent of 1 ms, and returns a challenger that seemed twice as fast.
static hn_config challenge(contest *match) {
  open_with(match, 1e-3);
  task *candidate = advance(match);
  const hn_config config = candidate->trials[0].config;
  answer(candidate, HN_TIMED, 0.5e-3);
  return config;
}

// Plays a final, in which the incumbent takes 1 ms, and returns the verification that follows.
static task *play_final(contest *match, const double challenger_ms[TASK_ROUNDS]) {
  task *final = settle(match, TASK_FINAL);
  int timings = 0;
  for (bool done = false; !done;) {
    worker_reply reply = {.outcome = HN_TIMED, .seconds = 1e-3};
    if (task_action(final) == WORKER_TIME && task_config(final) == &final->trials[1].config)
      reply.seconds *= challenger_ms[timings++ % TASK_ROUNDS];
    done = task_advance(final, &reply, 0.1);
  }
  return hand_in(final);
}

static bool is_winner(const contest *match, const hn_config *config) {
  hn_trial winner;
  return tune_results_winner(match->shared->results, &match->tuned, &winner) &&
         hn_config_equal(&winner.config, config);
}

static void test_a_winner_counts_once_it_is_verified(void **state) {
  contest *match = ((fixture *)*state)->contests;
  const hn_config challenger = challenge(match);
  task *verification = play_final(match, (double[]){0.8, 0.8, 5, 0.8});
  assert_false(is_winner(match, &challenger));
  answer(verification, HN_TIMED, 0);
  assert_true(is_winner(match, &challenger));
  assert_float_equal(match->speedup, 1.25, 1e-6);
  assert_false(contest_is_unsettled(match));
}

// The tile overhangs these problems, unless it is laid on its side.
static void test_what_would_run_is_timed_and_banned(void **state) {
  contest *match = ((fixture *)*state)->contests;
  open_with(match, 1e-3);
  task *work = advance(match);
  work->tuned.problems[0].m = 32;
  hn_config tuned, turned;
  assert_success(hn_config_parse(hn_all_spaces(), HN_GEMM, "tiled tile_m=128 tile_n=32", &tuned));
  work->trials[0].config = tuned;
  assert_success(hn_config_parse(hn_all_spaces(), HN_GEMM, task_request(work).parameters, &turned));
  assert_non_null(strstr(task_request(work).parameters, "tile_m=32 tile_n=128"));

  answer(work, HN_CRASH, 0);
  assert_int_equal(match->book.trials[ledger_find(&match->book, &tuned)].outcome, HN_CRASH);
  assert_int_not_equal(ledger_find(&match->book, &turned), LEDGER_NONE);
  assert_int_equal(match->book.trials[ledger_find(&match->book, &turned)].outcome, HN_CRASH);
}

static void test_the_incumbent_outlasts_a_lucky_challenger(void **state) {
  contest *match = ((fixture *)*state)->contests;
  challenge(match);
  answer(play_final(match, (double[]){0.5, 1.01, 0.5, 1.01}), HN_TIMED, 0);
  assert_true(is_winner(match, &match->book.trials[0].config));
  assert_false(contest_is_unsettled(match));
}

static void test_a_winner_that_is_wrong_on_awkward_shapes_is_dropped(void **state) {
  contest *match = ((fixture *)*state)->contests;
  const hn_config challenger = challenge(match);
  answer(play_final(match, (double[]){0.5, 0.5, 0.5, 0.5}), HN_WRONG_RESULT, 0);
  assert_int_equal(match->book.trials[ledger_find(&match->book, &challenger)].outcome,
                   HN_WRONG_RESULT);
  answer(settle(match, TASK_VERIFY), HN_TIMED, 0);
  assert_true(is_winner(match, &match->book.trials[0].config));
}

static hn_config tiled(const char *parameters) {
  hn_config config;
  assert_success(hn_config_parse(hn_all_spaces(), HN_GEMM, parameters, &config));
  return config;
}

static void try_out(contest *match, const hn_config *config, double seconds) {
  task *work = task_create(TASK_MEASURE, &match->tuned, match);
  task_add(work, config);
  match->pending++;
  answer(work, HN_TIMED, seconds);
}

static void test_the_model_puts_hopeless_presets_off_until_gains_stop(void **state) {
  contest *match = ((fixture *)*state)->contests;
  open_with(match, 1e-3);
  const double usual = forecast_of(&gpu, &match->tuned, &match->book.trials[0].config).seconds;
  for (int i = 0; i < 8; i++) {
    task *work = advance(match);
    assert_true(forecast_of(&gpu, &match->tuned, task_config(work)).seconds < 1.6 * usual);
    answer(work, HN_TIMED, 1.1e-3);
  }
  hn_config common[32];
  const int count = tune_results_common_set(match->shared->results, &match->tuned, common, 32);
  for (int i = 0, missing = 0; missing < count; i++) {
    assert_true(i < 400);
    answer(advance(match), HN_TIMED, 1.1e-3);
    while (missing < count && ledger_find(&match->book, &common[missing]) != LEDGER_NONE)
      missing++;
  }
}

static void test_what_would_run_as_another_did_is_not_timed(void **state) {
  contest *match = ((fixture *)*state)->contests;
  open_with(match, 1e-3);
  for (int i = 1; i < 16; i++) {
    answer(advance(match), HN_TIMED, 1.1e-3);
    for (int j = 0; j < i; j++)
      assert_int_not_equal(forecast_of(&gpu, &match->tuned, &match->book.trials[i].config).runs,
                           forecast_of(&gpu, &match->tuned, &match->book.trials[j].config).runs);
  }
}

static void test_a_slow_candidate_is_timed_on_one_problem(void **state) {
  contest *match = ((fixture *)*state)->contests;
  open_with(match, 1e-3);
  answer(advance(match), HN_TIMED, 9e-3);
  assert_true(match->book.trials[1].seconds[0] > 0 && match->book.trials[1].seconds[1] == 0);
}

static void test_the_leader_of_another_class_is_soon_tried(void **state) {
  contest *contests = ((fixture *)*state)->contests;
  const hn_config leader = tiled("tiled band=64 tile_k=16");
  open_with(&contests[MEDIUM], 1e-3);
  open_with(&contests[DEEP], 1e-3);
  try_out(&contests[MEDIUM], &leader, 0.5e-3);
  for (int i = 0; i < 12; i++)
    answer(advance(&contests[DEEP]), HN_TIMED, 1.1e-3);
  assert_int_not_equal(ledger_find(&contests[DEEP].book, &leader), LEDGER_NONE);
}

// Both keep the same incumbent. Returns the one verification.
static task *settle_both(contest *contests) {
  open_with(&contests[MEDIUM], 1e-3);
  open_with(&contests[DEEP], 1e-3);
  task *verification = settle(&contests[MEDIUM], TASK_VERIFY);
  task *second = NULL;
  assert_success(contest_settle(&contests[DEEP], &second));
  assert_null(second);
  assert_false(is_winner(&contests[DEEP], task_config(verification)));
  return verification;
}

static void test_one_verification_serves_two_classes(void **state) {
  contest *contests = ((fixture *)*state)->contests;
  answer(settle_both(contests), HN_TIMED, 0);
  assert_true(is_winner(&contests[DEEP], &contests[MEDIUM].book.trials[0].config));
}

static void test_a_failed_verification_crowns_neither(void **state) {
  contest *contests = ((fixture *)*state)->contests;
  answer(settle_both(contests), HN_WRONG_RESULT, 0);
  assert_false(is_winner(&contests[DEEP], &contests[MEDIUM].book.trials[0].config));
  free(settle(&contests[DEEP], TASK_VERIFY));
}

static void test_other_launch_parameters_are_verified_again(void **state) {
  contest *contests = ((fixture *)*state)->contests;
  answer(settle_both(contests), HN_TIMED, 0);
  const hn_config banded = tiled("tiled band=64");
  try_out(&contests[DEEP], &banded, 0.5e-3);
  task *verification = play_final(&contests[DEEP], (double[]){0.5, 0.5, 0.5, 0.5});
  assert_true(verification->kind == TASK_VERIFY && verification->is_compiled);
  free(verification);
}

// Whether a contest leaves the kernel that another has settled on, for one that takes so long.
static bool leaves_shared_kernel(contest *settled, contest *match, double milliseconds) {
  open_with(settled, 1e-3);
  answer(settle(settled, TASK_VERIFY), HN_TIMED, 0);
  open_with(match, 1e-3);
  const hn_config own = tiled("tiled tile_k=16");
  try_out(match, &own, 0.9e-3);
  task *verification =
      play_final(match, (double[]){milliseconds, milliseconds, milliseconds, milliseconds});
  if (verification)
    answer(verification, HN_TIMED, 0);
  assert_true(match->verified);
  return is_winner(match, &own);
}

static void test_a_kernel_in_use_is_worth_two_per_cent(void **state) {
  contest *contests = ((fixture *)*state)->contests;
  assert_false(leaves_shared_kernel(&contests[MEDIUM], &contests[DEEP], 0.98));
}

static void test_but_not_five(void **state) {
  contest *contests = ((fixture *)*state)->contests;
  assert_true(leaves_shared_kernel(&contests[MEDIUM], &contests[DEEP], 0.95));
}

static void test_nor_two_for_a_class_that_matters_less(void **state) {
  contest *contests = ((fixture *)*state)->contests;
  assert_true(leaves_shared_kernel(&contests[DEEP], &contests[MEDIUM], 0.98));
}

static void test_a_slow_device_gets_smaller_problems_in_every_run(void **state) {
  fixture *made = *state;
  contest *match = made->contests;
  const hn_case full = match->tuned;
  assert_null(answer(answer(answer(advance(match), HN_TIMED, 0), HN_TIMED, 1), HN_TIMED, 0.03));
  const hn_shape shrunk = match->tuned.problems[1];
  assert_true(shrunk.m * shrunk.n * shrunk.k * 16 <
              full.problems[1].m * full.problems[1].n * full.problems[1].k);
  assert_int_equal(shrunk.m % 64, full.problems[1].m % 64);

  contest_destroy(match);
  contest_init(match, &made->shared, &full);
  assert_null(answer(advance(match), HN_TIMED, 0));
  assert_true(hn_shape_equal(&match->tuned.problems[1], &shrunk));
}

static void test_problems_shrink_to_the_memory_unless_exact(void **state) {
  (void)state;
  hn_case tuned = hn_class_case(HN_MAP, hn_precision_of(HONE_C64), HN_LARGE, HN_GPU);
  hn_case exact = hn_exact_case(&tuned.problems[0], HN_GPU);
  shrink_to_fit(&tuned, &gpu);
  assert_true(3 * 16 * tuned.problems[0].m < gpu.global_bytes / 2);
  assert_false(shrink_case(&exact));
}

// The task that the schedule starts next, on an idle pool.
static task *scheduled(const arena *shared, double left) {
  queue waiting = {.jobs = 2};
  schedule times = {.shared = shared, .waiting = &waiting, .budget = 1000};
  assert_success(schedule_work(&times, left, &(bool){false}));
  assert_int_equal(waiting.count, 1);
  return waiting.tasks;
}

static void assert_next(fixture *made, int expected, double seconds) {
  task *work = scheduled(&made->shared, 1000);
  assert_ptr_equal(work->owner, &made->contests[expected]);
  while (work)
    work = answer(work, HN_TIMED, seconds);
}

static void test_every_case_is_visited_before_any_is_searched(void **state) {
  fixture *made = *state;
  for (const int *next = (const int[]){MEDIUM, COMPLEX, DEEP, SOLVE, -1}; *next >= 0; next++)
    assert_next(made, *next, 0.05);
  assert_next(made, MEDIUM, 0.05);
}

static void test_trials_go_where_the_gap_to_the_limit_is_widest(void **state) {
  fixture *made = *state;
  for (int i = 0; i < made->shared.count; i++) {
    contest *match = &made->contests[i];
    open_with(match, i == DEEP ? 2 * forecast_limit(&gpu, &match->tuned) : 1e-6);
  }
  assert_next(made, DEEP, 1);
}

static void test_a_case_is_opened_however_little_time_is_left(void **state) {
  fixture *made = *state;
  open_with(&made->contests[MEDIUM], 1e-3);
  task *work = scheduled(&made->shared, 0.1);
  assert_int_equal(work->kind, TASK_IDENTIFY);
  free(work);
}

static void test_a_workload_starts_small_and_with_what_is_new(void **state) {
  fixture *made = *state;
  made->shared.for_workload = true;
  for (int i = 0; i < made->shared.count; i++) {
    const hn_shape shape = {HN_GEMM, hn_precision_of(HONE_F32), 4096 >> i, 64, 64, .batch = 1};
    const hn_case tuned = hn_exact_case(&shape, HN_GPU);
    contest_init(&made->contests[i], &made->shared, &tuned);
  }
  made->contests[3].earlier_trials = 20;
  assert_next(made, 2, 1e-3);
}

static bool admits_all(const hn_config *config, const void *context) {
  (void)config, (void)context;
  return true;
}

static void test_a_search_covers_all_its_solvers_once(void **state) {
  (void)state;
  static const hn_parameter parameters[] = {{"a", HN_COMPILED, 1, HN_VALUES(1, 2, 4)},
                                            {"b", HN_AT_LAUNCH, 1, HN_VALUES(1, 2, 3, 4)}};
  static const hn_space spaces[] = {{.parameters = parameters, .parameter_count = 2},
                                    {.parameters = parameters, .parameter_count = 1},
                                    {.parameter_count = 0}};
  search *hunt =
      search_create(&(search_domain){{&spaces[0], &spaces[1], &spaces[2]}, 3, admits_all, NULL}, 1);
  int asked = 0;
  for (hn_config config; search_ask(hunt, &config); asked++)
    search_tell(hunt, &config, 1 + config.values[0]);
  assert_int_equal(asked, 12 + 3 + 1);
  search_destroy(hunt);
}

#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, open_arena, close_arena)

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {
      ARENA_TEST(test_a_winner_counts_once_it_is_verified),
      ARENA_TEST(test_what_would_run_is_timed_and_banned),
      ARENA_TEST(test_the_incumbent_outlasts_a_lucky_challenger),
      ARENA_TEST(test_a_winner_that_is_wrong_on_awkward_shapes_is_dropped),
      ARENA_TEST(test_the_model_puts_hopeless_presets_off_until_gains_stop),
      ARENA_TEST(test_what_would_run_as_another_did_is_not_timed),
      ARENA_TEST(test_a_slow_candidate_is_timed_on_one_problem),
      ARENA_TEST(test_the_leader_of_another_class_is_soon_tried),
      ARENA_TEST(test_one_verification_serves_two_classes),
      ARENA_TEST(test_a_failed_verification_crowns_neither),
      ARENA_TEST(test_other_launch_parameters_are_verified_again),
      ARENA_TEST(test_a_kernel_in_use_is_worth_two_per_cent),
      ARENA_TEST(test_but_not_five),
      ARENA_TEST(test_nor_two_for_a_class_that_matters_less),
      ARENA_TEST(test_a_slow_device_gets_smaller_problems_in_every_run),
      ARENA_TEST(test_every_case_is_visited_before_any_is_searched),
      ARENA_TEST(test_trials_go_where_the_gap_to_the_limit_is_widest),
      ARENA_TEST(test_a_case_is_opened_however_little_time_is_left),
      ARENA_TEST(test_a_workload_starts_small_and_with_what_is_new),
      cmocka_unit_test(test_problems_shrink_to_the_memory_unless_exact),
      cmocka_unit_test(test_a_search_covers_all_its_solvers_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
