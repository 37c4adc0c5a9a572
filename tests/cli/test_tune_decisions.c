// What the tuner decides, given made-up times in place of its workers' answers.
#include "device.h"
#include "device/identity.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "check/routines.h"
#include "options.h"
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

static void test_routines_select_their_family(void **state) {
  (void)state;
  static const struct {
    const char *name;
    hn_family family;
    hone_type type; // 0 for all
  } names[] = {{"gemm", HN_GEMM, 0},          {"SGEMM", HN_GEMM, HONE_F32},
               {"syrk", HN_GEMM, 0},          {"herk", HN_GEMM, 0},
               {"ssyr", HN_RANK, HONE_F32},   {"dot", HN_REDUCE, 0},
               {"ddot", HN_REDUCE, HONE_F64}, {"izamax", HN_REDUCE, HONE_C64},
               {"scal", HN_MAP, 0},           {"scnrm2", HN_REDUCE, HONE_C32},
               {"trsv", HN_SOLVE, 0},         {"hgemv_t", HN_GEMV_T, HONE_F16}};
  for (int i = 0; i < HN_COUNT(names); i++) {
    cli_selection chosen = {0};
    assert_success(cli_selection_add(&chosen, names[i].name));
    for (hn_family family = 0; family < HN_FAMILY_COUNT; family++)
      for (hone_type type = HONE_F16; hn_is_classic(type); type++)
        assert_int_equal(cli_selection_has(&chosen, family, hn_precision_of(type)),
                         family == names[i].family && (!names[i].type || type == names[i].type));
  }
}

static void test_every_routine_with_a_family_has_a_name(void **state) {
  (void)state;
  // The checker's names for further cases of other routines.
  const char *only_checks =
      "gemm_epilogue gemm_two_axes gemm_weights dequantise to_fp8 convgemm_fused";
  for (int i = 0; i < check_routine_count; i++)
    for (hone_type type = HONE_F16; hn_is_classic(type); type++) {
      char name[CHECK_NAME_BYTES];
      check_routine_name(&check_routines[i], hn_precision_of(type), name);
      const bool untuned = hn_has_word("rotg rotmg col2im det laswp", check_routines[i].name) ||
                           hn_has_word(only_checks, check_routines[i].name);
      cli_selection chosen = {0};
      if (check_offers(&check_routines[i], hn_precision_of(type)) && !untuned)
        assert_success(cli_selection_add(&chosen, name));
    }
}

static int classes_in(const char *precisions, const char *prefix) {
  static hn_case cases[CLI_MAX_CLASS_CASES];
  cli_selection chosen = {0};
  assert_success(cli_parse_precisions(precisions, &chosen.precisions));
  int found = 0;
  for (int i = cases_of_classes(&chosen, &gpu, cases) - 1; i >= 0; i--)
    found += cases[i].family == HN_GEMM &&
             hn_equal_nocase(hn_precision_prefix(cases[i].precision).text, prefix);
  return found;
}

static void assert_cases_on(mock_device device, const char *problem, const char *routine,
                            const char *expected) {
  hn_spec spec;
  cli_selection chosen = {0};
  assert_success(hn_spec_parse(problem, &spec));
  if (routine)
    assert_success(cli_selection_add(&chosen, routine));
  hn_case *cases = NULL;
  int count = 0;
  hone_handle handle = open_mock(device);
  assert_success(
      cases_of_workload(&chosen, handle, &(workload){.specs = &spec, .count = 1}, &cases, &count));
  hone_destroy(handle);
  assert_int_equal(mock_count().compiled, 0);
  char names[256] = "";
  for (int i = 0; i < count; i++)
    hn_append(names, sizeof names, "%s%s", i ? ", " : "", case_name(&cases[i]).text);
  free(cases);
  assert_string_equal(names, expected);
}

static void assert_cases(const char *problem, const char *routine, const char *expected) {
  assert_cases_on(mock_roomy_gpu(), problem, routine, expected);
}

static void test_a_solve_brings_the_classes_of_its_products(void **state) {
  (void)state;
  assert_cases("strsm 4096 4096", NULL, "strsm 4096 4096, sgemm large, sgemm medium");
  assert_cases("ztrsm 2048 8", NULL, "ztrsm 2048 8"); // a GPU does not halve it
  assert_cases("htrsm 4096 4096", "solve,gemm", "htrsm 4096 4096, hxsgemm large, hxsgemm medium");
  assert_cases_on(mock_cpu(), "dtrsv 8192", NULL, "dtrsm 8192 1, dgemv_n large, dgemv_t large");
  assert_cases("strsm 32 32 batch=100", NULL, "strsm 32 32 batch=100");
  assert_cases("strsm 4096 4096", "trsm", "strsm 4096 4096");
}

static void test_a_line_tunes_what_its_call_reaches(void **state) {
  (void)state;
  assert_cases("sgemm 4096 1 4096", NULL, "sgemv 4096 4096");
  assert_cases("sgemv 8 8 batch=1000", NULL, "sgemm 8 1 8 nn batch=1000");
  assert_cases("dsyrk 900 300 ut", NULL, "dgemm 900 900 300 tn");
  assert_cases("ssymm 900 800", NULL, "sgemm 900 800 900 nn, somatcopy 900 900 t");
  assert_cases("ssymm 900 800", "gemm", "sgemm 900 800 900 nn");
  assert_cases("isamax 1000", NULL, "sdot 1000");
  // Written as a problem of its own, this product would go to GEMV.
  assert_cases("sgemm_batched 4096 1 4096 batch=2", NULL, "sgemm skinny");
  assert_cases("sgbmv 9000 9000 1 1", NULL, "");
  assert_cases("crotm 8", NULL, "");
}

static void test_a_factorisation_is_exact_and_its_steps_go_by_class(void **state) {
  (void)state;
  assert_cases("dgetrf 2000 2000", "getrf", "dgetrf 2000 2000");
  assert_cases("spotrf 24 u batch=1000", NULL, "spotrf 24 batch=1000");
  assert_cases("dgetrs 500 4 t", NULL, "dtrsm 500 4");
  assert_cases("dgels 9000 300 1", "geqrf,solve", "dgeqrf 9000 300, dsolve medium, dsolve skinny");
  assert_cases("sgetri 700", "solve", "ssolve large, ssolve medium");
  assert_refused(cli_selection_add(&(cli_selection){0}, "hgetrf"), HONE_INVALID_ARGUMENT,
                 "only the precisions s, d, c and z");
}

// Each precision of gemm_few that a run visits, with its number of classes.
static void assert_few_classes(mock_device device, const char *precisions, const char *routine,
                               const char *expected) {
  static hn_case cases[CLI_MAX_CLASS_CASES];
  cli_selection chosen = {0};
  if (precisions)
    assert_success(cli_parse_precisions(precisions, &chosen.precisions));
  if (routine)
    assert_success(cli_selection_add(&chosen, routine));
  hone_handle handle = open_mock(device);
  const int count = cases_of_classes(&chosen, cli_device_of(handle), cases);
  char found[256] = "";
  for (int i = 0, classes = 0; i < count; i++) {
    if (cases[i].family != HN_FEW)
      continue;
    for (int j = 0; j < cases[i].problem_count; j++) {
      const hn_spec spec = hn_shape_spec(&cases[i].problems[j]);
      hn_shape reached;
      assert_success(cli_main_shape(handle, &spec, &reached));
      assert_true(hn_shape_equal(&reached, &cases[i].problems[j]));
    }
    classes++;
    if (i + 1 == count || cases[i + 1].family != HN_FEW ||
        !hn_same_precision(cases[i + 1].precision, cases[i].precision)) {
      hn_append(found, sizeof found, "%s%s %d", *found ? ", " : "",
                hn_precision_prefix(cases[i].precision).text, classes);
      classes = 0;
    }
  }
  hone_destroy(handle);
  assert_string_equal(found, expected);
}

static void test_few_columns_are_tuned_where_calls_reach_them(void **state) {
  (void)state;
  assert_few_classes(mock_h100(), NULL, NULL, "q4_0xh 3, q4_0xs 3, hxs 3");
  assert_few_classes(mock_roomy_gpu(), NULL, NULL, "h 2, q4_0xh 3, q4_0xs 3, hxs 3");
  assert_few_classes(mock_cpu(), "s", NULL, "s 2, q4_0xs 3, hxs 3");
  assert_few_classes(mock_h100(), "q4_kxh", "gemm_few", "q4_kxh 3");
  assert_few_classes(mock_h100(), NULL, "sxq6_kgemm", "q6_kxs 3");
  assert_few_classes(mock_h100(), NULL, "e4m3xhgemm_few", "i8xh 3");
  assert_few_classes(mock_h100(), NULL, "gemm", "");
  assert_int_equal(classes_in("q4_kxh", "q4_kxh"), 0);
}

static void test_every_tunable_precision_has_cases_to_verify_it(void **state) {
  (void)state;
  static const char *const problems[] = {"e4m3gemm 8 8 8", "hxsgemm 8 8 8", "i8xhgemm_few 8 2 8",
                                         "q6_kxsgemm_few 256 2 256"};
  for (int i = 0; i < HN_COUNT(problems); i++) {
    hn_shape shape;
    assert_success(hn_shape_parse(problems[i], &shape));
    const check_sweep sweep = check_sweep_of(shape.family, shape.precision);
    assert_true(check_offers(check_sweep_routine(&sweep, 0), sweep.precision));
    assert_int_equal(sweep.weights, shape.precision.a);
  }
}

static void test_a_layer_tunes_the_shape_that_it_runs(void **state) {
  (void)state;
  assert_cases("hxq4_kgemm 1 4096 1024 tn", NULL, "q4_kxhgemm_few 4096 1 1024 tn");
  assert_cases("q8_0xsgemv 1024 4096 t", NULL, "q8_0xsgemm_few 4096 1 1024 tn");
  assert_cases("q4_0xhgemm 28672 2048 8192 tn", NULL, "hgemm 28672 2048 8192 tn");
  assert_cases_on(mock_h100(), "e4m3gemm 4096 4096 4096 tn", NULL, "e4m3gemm 4096 4096 4096 tn");
}

#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, open_arena, close_arena)

static void test_no_time_goes_to_what_an_alias_tells(void **state) {
  (void)state;
  assert_int_equal(classes_in("all", "i8"), HN_CLASS_COUNT);
  assert_int_equal(classes_in("all", "bf16"), 0);
  assert_int_equal(classes_in("bf16", "bf16"), HN_CLASS_COUNT);
  assert_int_equal(classes_in("tf32", "tf32"), 0);
  assert_int_equal(classes_in("all", "hxs"), 0);
  assert_int_equal(classes_in("hxs", "hxs"), HN_CLASS_COUNT);
  assert_cases("hxsgemm 9 8 7", NULL, "hxsgemm 9 8 7 nn");
  assert_cases("bf16gemm 9 8 7", NULL, "hgemm 9 8 7 nn");
  assert_cases("bf16gemm 9 8 7", "bf16gemm", "bf16gemm 9 8 7 nn");
  assert_cases("splitgemm 9 8 7", NULL, "sgemm 9 8 7 nn");
  assert_cases("I8GEMM 9 8 7", NULL, "i8gemm 9 8 7 nn");
}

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
      cmocka_unit_test(test_a_search_covers_all_its_solvers_once),
      cmocka_unit_test(test_every_routine_with_a_family_has_a_name),
      cmocka_unit_test(test_no_time_goes_to_what_an_alias_tells),
      cmocka_unit_test(test_few_columns_are_tuned_where_calls_reach_them),
      cmocka_unit_test(test_every_tunable_precision_has_cases_to_verify_it),
      cmocka_unit_test(test_a_layer_tunes_the_shape_that_it_runs),
      cmocka_unit_test(test_a_solve_brings_the_classes_of_its_products),
      cmocka_unit_test(test_a_line_tunes_what_its_call_reaches),
      cmocka_unit_test(test_a_factorisation_is_exact_and_its_steps_go_by_class),
      cmocka_unit_test(test_routines_select_their_family)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
