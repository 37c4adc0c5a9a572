// hone_prepare: after it, the calls that were recorded build nothing from source.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/system/threads.h"
#include "support/decoder.h"
#include "support/rehearsal.h"

// It outlasts the tests' folders.
static const char record[] = "test_prepare.workload";

typedef struct reports {
  pthread_t thread;
  int64_t done, total;
} reports;

static void note_progress(int64_t done, int64_t total, void *context) {
  reports *seen = context;
  assert_true(pthread_equal(seen->thread, pthread_self()));
  assert_in_range(done, seen->done, total);
  seen->done = done;
  seen->total = total;
}

// Prepares with empty caches, and returns how many programs that compiled.
static int64_t prepare_record(mock_device device) {
  char cache[HN_PATH_BYTES];
  assert_true(hn_user_folder(HN_CACHE_FOLDER, cache));
  remove_tree(cache);
  const int64_t before = mock_count().compiled;
  hone_handle handle = open_mock(device);
  reports seen = {.thread = pthread_self()};
  assert_success(hone_prepare_file(handle, record, note_progress, &seen));
  assert_true(seen.total > 0 && seen.done == seen.total);
  hone_destroy(handle);
  return mock_count().compiled - before;
}

// Returns how many programs it compiled.
static int64_t run(mock_device device, void (*program)(hone_handle)) {
  const int64_t before = mock_count().compiled;
  hone_handle handle = open_mock(device);
  program(handle);
  hone_destroy(handle);
  return mock_count().compiled - before;
}

static void decode(hone_handle handle) {
  run_decoder(handle, HONE_F16);
}

// The record is made on one device, and serves all.
static void a_prepared_decoder_compiles_nothing(void **state) {
  (void)state;
  const int64_t needed = run(mock_roomy_gpu(), decode);
  assert_int_equal(prepare_record(mock_roomy_gpu()), needed);
  const mock_device devices[] = {mock_roomy_gpu(), mock_h100(), mock_cpu(), mock_a770()};
  for (int i = 0; i < HN_COUNT(devices); i++) {
    assert_true(prepare_record(devices[i]) > 0);
    assert_int_equal(run(devices[i], decode), 0);
  }
}

// Any layout, structure, alignment and overlap that the checker draws.
static void call_every_routine(hone_handle handle, bool is_prepared) {
  const check_setting setting = setting_for(handle);
  static check_trial trial;
  int turn = 0;
  for (typed_routine at = {0}; next_routine(&setting, &at);)
    for (int index = turn % 3; index < check_round(&setting, at.routine); index += 3) {
      check_draw(&trial, &setting, at.routine, at.precision, index, turn++);
      const int64_t before = mock_count().compiled;
      rehearse_once(handle, &trial);
      if (is_prepared && mock_count().compiled != before)
        fail_msg("%s%s compiles a kernel", at.routine->name, trial.arguments);
    }
}

static hone_handle open_with_matrix_units(void) {
  hone_handle handle = open_mock(mock_h100());
  assume_cooperation(handle);
  assert_success(hone_pin(handle, "gemm", HONE_F16, "wgmma tile_m=128"));
  assert_success(hone_pin(handle, "gemm", HONE_C32, "mma tile_m=64"));
  return handle;
}

static hone_handle open_cpu(void) {
  return open_mock(mock_cpu());
}

static void the_record_holds_all_that_selects_a_kernel(void **state) {
  (void)state;
  hone_handle (*const openers[])(void) = {open_with_matrix_units, open_cpu};
  for (int i = 0; i < HN_COUNT(openers); i++) {
    do_without_disk_cache();
    hone_handle handle = openers[i]();
    call_every_routine(handle, false);
    hone_destroy(handle);
    use_empty_folders();
    handle = openers[i]();
    assert_success(hone_prepare_file(handle, record, NULL, NULL));
    call_every_routine(handle, true);
    hone_destroy(handle);
  }
}

static cl_int refuse_wide_groups(mock_stage stage, bool from_source, const char *options) {
  (void)from_source;
  const char *size = strstr(options, "-DGROUP_SIZE=");
  return stage == MOCK_BUILD && strtol(size + strlen("-DGROUP_SIZE="), NULL, 10) > 64
             ? CL_BUILD_PROGRAM_FAILURE
             : CL_SUCCESS;
}

static void what_stands_in_for_a_refused_kernel_is_prepared(void **state) {
  (void)state;
  static const char *const problems[] = {"strsm 3000 2000", "sgemm 40 30 90000"};
  mock_set_judge(refuse_wide_groups);
  hone_handle handle = open_mock(mock_roomy_gpu());
  assert_success(hone_prepare(handle, "strsm 3000 2000\nsgemm 40 30 90000", NULL, NULL));
  hone_destroy(handle);
  const int64_t before = mock_count().compiled;
  handle = open_mock(mock_roomy_gpu());
  for (int i = 0; i < HN_COUNT(problems); i++)
    assert_success(hone_explain(handle, problems[i], &(hone_choice){0}));
  assert_int_equal(mock_count().compiled, before);
  hone_destroy(handle);
}

static void a_fault_names_its_line(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_roomy_gpu());
  const int64_t before = mock_count().compiled;
  assert_refused(hone_prepare(handle, "sdot 9\nsgemm 8 8\n", NULL, NULL), HONE_INVALID_ARGUMENT,
                 "workload:2: the problem is incomplete");
  assert_refused(hone_prepare(handle, "# none", NULL, NULL), HONE_INVALID_ARGUMENT, "no problem");
  assert_refused(hone_prepare(handle, NULL, NULL, NULL), HONE_INVALID_ARGUMENT, "workload is null");
  assert_refused(hone_prepare_file(handle, "absent", NULL, NULL), HONE_FILE_ERROR, "absent");
  assert_int_equal(mock_count().compiled, before);

  assert_refused(hone_prepare(handle, "\xEF\xBB\xBFi8gemv 8 8\r\nSAXPY,1e3\r\n", NULL, NULL),
                 HONE_INVALID_ARGUMENT, "workload:1: A is int8");
  assert_int_equal(mock_count().compiled, before + 1);
  hone_destroy(handle);
}

static struct {
  pthread_mutex_t lock;
  pthread_cond_t arrival;
  pthread_t caller;
  int builds;
  bool helper_takes_signals;
} meeting = {.lock = PTHREAD_MUTEX_INITIALIZER, .arrival = PTHREAD_COND_INITIALIZER};

// No build ends until a second has begun.
static cl_int await_another_build(mock_stage stage, bool from_source, const char *options) {
  (void)from_source, (void)options;
  if (stage != MOCK_BUILD)
    return CL_SUCCESS;
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  pthread_mutex_lock(&meeting.lock);
  meeting.helper_takes_signals |=
      !pthread_equal(meeting.caller, pthread_self()) && !sigismember(&blocked, SIGINT);
  meeting.builds++;
  pthread_cond_broadcast(&meeting.arrival);
  while (meeting.builds < 2)
    pthread_cond_wait(&meeting.arrival, &meeting.lock);
  pthread_mutex_unlock(&meeting.lock);
  return CL_SUCCESS;
}

static void a_calls_kernels_are_built_side_by_side(void **state) {
  (void)state;
  if (hn_cores() < 2)
    skip();
  hone_handle handle = open_mock(mock_roomy_gpu());
  meeting.caller = pthread_self();
  mock_set_judge(await_another_build);
  alarm(60); // builds that take turns would wait for ever
  assert_success(hone_explain(handle, "htrsm 3000 2000", &(hone_choice){0}));
  alarm(0);
  assert_true(meeting.builds >= 2);
  assert_false(meeting.helper_takes_signals);
  hone_destroy(handle);
}

static void explain_a_sum(hone_handle handle) {
  assert_success(hone_explain(handle, "saxpy 1000", &(hone_choice){0}));
}

static void pocl_gives_a_binary_only_if_it_has_no_cache(void **state) {
  (void)state;
  for (int i = 0; i < 2; i++)
    assert_int_equal(run(mock_cpu(), explain_a_sum), 1);
  setenv("POCL_KERNEL_CACHE", "0", 1);
  for (int i = 0; i < 2; i++)
    assert_int_equal(run(mock_cpu(), explain_a_sum), i == 0);
  unsetenv("POCL_KERNEL_CACHE");
}

#define fresh_test(test)                                                                           \
  cmocka_unit_test_setup_teardown(test, with_empty_folders, leave_driver_clean)

int main(void) {
  use_mock_driver();
  unsetenv("POCL_KERNEL_CACHE");
  hn_remove_file(record);
  setenv("HONE_RECORD", record, 1);
  const struct CMUnitTest tests[] = {fresh_test(a_prepared_decoder_compiles_nothing),
                                     fresh_test(the_record_holds_all_that_selects_a_kernel),
                                     fresh_test(what_stands_in_for_a_refused_kernel_is_prepared),
                                     fresh_test(a_fault_names_its_line),
                                     fresh_test(a_calls_kernels_are_built_side_by_side),
                                     fresh_test(pocl_gives_a_binary_only_if_it_has_no_cache)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
