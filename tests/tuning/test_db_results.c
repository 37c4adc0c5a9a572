// What the tuner saves, and what it is given to start from.
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/integer.h"
#include "support/toy_tuning.h"
#include "tune/results.h"

#define HEADER TOY_FILE("toy", "gpu", HN_UNKNOWN, "A")
#define FILE_NAME "toy-gpu-unknown-a.tuning"

static hn_device device;
static hn_case large;

static tune_results *open_results(void) {
  tune_results *results = NULL;
  assert_success(tune_results_open(&device, toy_spaces, &results));
  return results;
}

static int count_trials(const tune_results *results, const hn_case *tuned) {
  hn_trial *trials = NULL;
  int count = 0;
  assert_success(tune_results_trials(results, tuned, &trials, &count));
  free(trials);
  return count;
}

static void a_later_run_resumes(void **state) {
  (void)state;
  const hn_trial best = {toy_config("plain tile=2"), HN_TIMED, {1e-3, 25e-7}};
  const hn_trial crash = {toy_config("plain tile=3"), HN_CRASH, {0}};
  tune_results *results = open_results();
  assert_success(tune_results_record_winner(results, &large, &best));
  assert_success(tune_results_record(results, &large, &crash));
  assert_refused(tune_results_record_winner(results, &large, &crash), HONE_INVALID_ARGUMENT,
                 "has no time");
  assert_success(tune_results_save(results));
  tune_results_close(results);

  results = open_results();
  hn_trial found;
  assert_true(tune_results_winner(results, &large, &found));
  assert_true(hn_config_equal(&found.config, &best.config));
  assert_memory_equal(found.seconds, best.seconds, sizeof best.seconds);
  assert_int_equal(count_trials(results, &large), 2);
  hn_case shrunk = large;
  shrunk.problems[0].k /= 2;
  assert_int_equal(count_trials(results, &shrunk), 0);
  tune_results_close(results);

  device.driver[0]++;
  results = open_results();
  device.driver[0]--;
  assert_int_equal(count_trials(results, &large), 0);
  tune_results_close(results);
}

enum { TUNERS = 4, SAVES = 16 };

// Each tuner saves one tile of its own, on a shape that the others also write to.
static hone_status tune(int tuner, hn_case tuned) {
  tune_results *results = NULL;
  hn_trial trial = {{toy_spaces[1], {tuner + 1, 1}}, HN_TIMED, {1}};
  hone_status status = tune_results_open(&device, toy_spaces, &results);
  for (int i = 1; i <= SAVES && status == HONE_SUCCESS; i++) {
    tuned.problems[0].m = i;
    status = tune_results_record(results, &tuned, &trial);
    if (status == HONE_SUCCESS)
      status = tune_results_save(results);
  }
  tune_results_close(results);
  return status;
}

static void tuners_at_once_lose_nothing(void **state) {
  (void)state;
  hn_case tuned = hn_exact_case(large.problems, HN_GPU);
  for (int tuner = 0; tuner < TUNERS; tuner++)
    if (fork() == 0)
      _exit((int)tune(tuner, tuned));
  for (int tuner = 0, code = 0; tuner < TUNERS; tuner++) {
    assert_true(wait(&code) > 0);
    assert_int_equal(code, 0);
  }
  tune_results *results = open_results();
  for (tuned.problems[0].m = 1; tuned.problems[0].m <= SAVES; tuned.problems[0].m++)
    assert_int_equal(count_trials(results, &tuned), TUNERS);
  tune_results_close(results);
}

static void what_cannot_be_read_is_never_overwritten(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {HEADER "?\n", FILE_NAME ":6:"},
      {"hone-tuning 2\n", FILE_NAME ":1: format 2 is newer"},
      {TOY_FILE("toy", "gpu", HN_UNKNOWN, "B"), "is about another device"}};
  tune_results *results = open_results();
  assert_success(
      tune_results_record(results, &large, &(hn_trial){toy_config("plain"), HN_HANG, {0}}));
  for (int i = 0; i < HN_COUNT(cases); i++) {
    tune_results *second = NULL;
    const char *path = write_user_file(FILE_NAME, cases[i][0]);
    assert_refused(tune_results_open(&device, toy_spaces, &second), HONE_FILE_ERROR, cases[i][1]);
    assert_refused(tune_results_save(results), HONE_FILE_ERROR, cases[i][1]);
    assert_file_holds(path, cases[i][0]);
  }
  // The trial has waited for the file to be mended.
  write_user_file(FILE_NAME, HEADER);
  assert_success(tune_results_save(results));
  assert_int_equal(count_trials(results, &large), 1);
  tune_results_close(results);
}

static void a_search_starts_from_all_that_is_known(void **state) {
  (void)state;
  write_user_file(FILE_NAME, HEADER "[gemm s large]\nimported plain@2 tile=3\nimported fancy@1\n");
  write_user_file("b.tuning",
                  TOY_FILE("toy", "gpu", "t1", "B") TOY_SECTION("s", "1") "* 1 plain@2 tile=2\n");
  tune_results *results = open_results();
  const hn_case small = hn_class_case(HN_GEMM, hn_precision_of(HONE_F32), HN_SMALL, HN_GPU);
  const hn_trial unsaved = {toy_config("plain tile=4"), HN_TIMED, {1, 1}};
  assert_success(tune_results_record_winner(results, &small, &unsaved));

  static const int tiles[] = {2, 3, 4, 1};
  hn_config configs[8];
  assert_int_equal(tune_results_starts(results, &large, configs, 8), HN_COUNT(tiles));
  for (int i = 0; i < HN_COUNT(tiles); i++)
    assert_int_equal(configs[i].values[0], tiles[i]);
  assert_int_equal(tune_results_starts(results, &large, configs, 2), 2);
  // The common set is the same for everyone, whatever the user's folder holds.
  assert_int_equal(tune_results_common_set(results, &large, configs, 8), 1);
  assert_int_equal(configs[0].values[0], 1);
  tune_results_close(results);
}

#define TEST(name) cmocka_unit_test_setup(name, with_empty_folders)

int main(void) {
  device = toy_gpu("Toy", "A", 0);
  large = hn_class_case(HN_GEMM, hn_precision_of(HONE_F32), HN_LARGE, HN_GPU);
  const struct CMUnitTest tests[] = {TEST(a_later_run_resumes), TEST(tuners_at_once_lose_nothing),
                                     TEST(what_cannot_be_read_is_never_overwritten),
                                     TEST(a_search_starts_from_all_that_is_known)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
