// Each OpenCL call and each allocation fails in turn, in every routine, on the mock driver.
// HONE_TEST_ALL=1 adds the other precisions and ranges of sizes, and the slowest routines.
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "check/solvers.h"
#include "device.h"
#include "faults/sweep.h"
#include "plan/solver.h"
#include "support/rehearsal.h"

// More than the launcher has room for on its stack.
enum { WAITS = 9, ALL_REPEATS = UINT16_MAX };

typedef struct ordeal {
  cl_command_queue queue;
  cl_event waits[WAITS];
  check_trial trial;
  const check_job *job; // for its pins, or NULL
  bool optional;        // the device has features that Hone can do without
  bool cold;            // the disk cache is empty
  bool cooperates;      // without a self-test
  rehearsal wanted;
} ordeal;

typedef struct outcome {
  rehearsal seen;
  cl_event event;
} outcome;

static outcome call(hone_handle handle, const ordeal *o) {
  outcome result = {0};
  if (o->cooperates)
    assume_cooperation(handle);
  if (o->job)
    check_pin(handle, o->job, true);
  result.seen = rehearse(handle, &o->trial, WAITS, o->waits, &result.event);
  return result;
}

static void judge(const ordeal *o, fault planned, const fault_log *log, outcome got) {
  const bool succeeded = got.seen.status == HONE_SUCCESS;
  const bool fell_back = struck_while_compiling(log->failed) || o->optional;
  const char *flaw = NULL;
  if (succeeded != (got.event != NULL))
    flaw = "the event and the status disagree";
  else if (succeeded && (fell_back ? got.seen.launches == 0 : got.seen.digest != o->wanted.digest))
    flaw = "it succeeded with other launches";
  else if (!succeeded && got.seen.launches > 0 && !struck_while_enqueuing(log))
    flaw = "it failed after a launch";
  else if (!succeeded && got.seen.status < HONE_OUT_OF_MEMORY)
    flaw = "it blames the caller";
  if (flaw)
    fail_msg("%s%s, with call %d (%s) failed: %s (%s)", o->trial.routine->name, o->trial.arguments,
             (int)planned.index, log->failed, flaw, hone_error_message());
  if (got.event)
    clReleaseEvent(got.event);
}

// The second call meets the scratch memory and the kernels of the first.
static const fault_log *call_from_the_start(fault planned, void *context) {
  ordeal *o = context;
  char cache[HN_PATH_BYTES];
  if (o->cold && hn_user_folder(HN_CACHE_FOLDER, cache))
    remove_tree(cache);
  const int64_t objects = mock_count().objects;
  hone_handle handle = NULL;
  outcome got[2];
  fault_arm(planned);
  const bool opened = hone_create(o->queue, &handle) == HONE_SUCCESS;
  for (int i = 0; opened && i < HN_COUNT(got); i++) {
    got[i] = call(handle, o);
    clFinish(o->queue);
  }
  const fault_log *log = fault_disarm();

  if (planned.index < 0 && opened)
    o->wanted = got[0].seen;
  for (int i = 0; opened && i < HN_COUNT(got); i++)
    judge(o, planned, log, got[i]);
  if (!opened) {
    assert_null(handle);
    assert_success(hone_create(o->queue, &handle));
  }
  const outcome next = call(handle, o);
  assert_success(next.seen.status);
  judge(o, planned, log, next);
  hone_destroy(handle);
  assert_int_equal(mock_count().objects, objects);
  return log;
}

static int sweep_case(hone_handle owner, ordeal *o, bool unordered, int repeats) {
  cl_device_id device = hone_device(owner);
  // A context of its own, so that no handle keeps its kernels from one fault to the next.
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  o->queue = clCreateCommandQueue(context, device,
                                  unordered ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, NULL);
  for (int i = 0; i < WAITS; i++)
    o->waits[i] = clCreateUserEvent(context, NULL);
  assert_true(bind_case(&o->trial, context));
  const int count = sweep_faults(call_from_the_start, o, repeats);
  unbind_case(&o->trial);
  for (int i = 0; i < WAITS; i++)
    clReleaseEvent(o->waits[i]);
  clReleaseCommandQueue(o->queue);
  clReleaseContext(context);
  return count;
}

// A sweep's time grows with the square of a routine's kernels, and these have dozens.
static bool has_many_kernels(const check_routine *routine) {
  return check_has(routine, CHECK_LAPACK) &&
         strstr("potri getri unmqr ungqr gels gelsy heev gesvd", routine->name);
}

static void sweep_routines(mock_device device, int stride) {
  const bool all = getenv("HONE_TEST_ALL") != NULL;
  hone_handle owner = open_mock(device);
  const check_setting setting = setting_for(owner);
  // A large factorisation makes hundreds of launches, and would make them again for every fault.
  check_setting brief = setting;
  brief.sizes = (int64_t[]){6, 4, 3, 2};
  int cases = 0, faults = 0, turn = 0;
  for (typed_routine at = {0}; next_routine(&setting, &at);) {
    if (!all && (!hn_same_precision(at.precision, plainest_precision(at.routine)) ||
                 has_many_kernels(at.routine) || turn++ % stride != 0))
      continue;
    const bool is_brief = !all && check_has(at.routine, CHECK_LAPACK);
    // The round ends with the largest sizes, and then two cases that do next to nothing.
    const int round = check_round(&setting, at.routine);
    for (int index = all ? 1 : round - 3; index < round - (all ? 0 : 2); index += 2, cases++) {
      ordeal o = {.optional = device.compute_capability > 0,
                  .cold = cases % 3 == 0,
                  .cooperates = cases % 4 == 0};
      check_draw(&o.trial, is_brief ? &brief : &setting, at.routine, at.precision, index, cases);
      faults += sweep_case(owner, &o, cases % 2, 0);
    }
  }
  hone_destroy(owner);
  print_message("%d calls failed in turn, in %d cases\n", faults, cases);
}

static void every_routine_survives_on_a_gpu(void **state) {
  (void)state;
  sweep_routines(mock_roomy_gpu(), 1);
}

static void routines_survive_on_a_cpu(void **state) {
  (void)state;
  setenv("POCL_KERNEL_CACHE", "0", 1); // so that Hone's own cache is used
  sweep_routines(mock_cpu(), 5);
}

static void routines_survive_with_self_tests_and_counters(void **state) {
  (void)state;
  sweep_routines(mock_h100(), 8);
}

// In the first precision that it takes. Returns false if the device has none.
static bool sweep_solver(mock_device description, const hn_space *solver) {
  hone_handle owner = open_mock(description);
  const hn_device *device = cli_device_of(owner);
  const hn_precisions all = hn_unmixed_precisions();
  int first = 0;
  while (first < all.count && check_solver_cases(device, solver, all.items[first], true) == 0)
    first++;
  if (first < all.count) {
    check_job job = {.setting = setting_for(owner), .precision = all.items[first]};
    check_solver_job(device, solver, &job);
    ordeal o = {.job = &job, .optional = true, .cold = true};
    check_draw_job(&o.trial, &job);
    sweep_case(owner, &o, false, 0);
  }
  hone_destroy(owner);
  return first < all.count;
}

static void every_solver_survives(void **state) {
  (void)state;
  mock_device with_shuffles = mock_a770();
  with_shuffles.extensions = "cl_intel_subgroups cl_intel_required_subgroup_size";
  const mock_device devices[] = {
      mock_h100(),           mock_cpu(), mock_a770(), with_shuffles, mock_amd("gfx1100", 32),
      mock_amd("gfx942", 64)};
  for (hn_spaces solver = hn_all_spaces(); *solver; solver++)
    for (int i = 0; !sweep_solver(devices[i], *solver); i++)
      if (i == HN_COUNT(devices) - 1)
        fail_msg("no mock device runs the solver %s", (*solver)->name);
}

static void add_user_file(void) {
  static const char text[] = "hone-tuning 1\nvendor mock\nkind gpu\narchitecture unknown\n"
                             "device Mock GPU\n[map s exact]\ndriver 1.0\nproblem saxpy 77\n"
                             "* 1.0 blocks@1 threads=8\n  crash blocks@1 threads=16\n";
  write_user_file("mock.tuning", text);
}

// The database makes hundreds of allocations from a few lines, which the sweeps above only sample.
static void every_allocation_of_a_lookup_may_fail(void **state) {
  (void)state;
  add_user_file();
  hone_handle owner = open_default();
  check_setting setting = setting_for(owner);
  setting.sizes = (int64_t[]){77, 1, 1, 1};
  ordeal o = {.cold = true};
  check_draw(&o.trial, &setting, check_find_routine("axpy"), hn_precision_of(HONE_F32), 0, ALIGNED);
  print_message("%d calls failed in turn\n", sweep_case(owner, &o, false, ALL_REPEATS));
  hone_destroy(owner);
  use_empty_folders();
}

static const fault_log *open_explain_and_close(fault planned, void *unused) {
  (void)unused;
  hone_handle handle = NULL;
  hone_choice choice;
  fault_arm(planned);
  hone_status status = hone_create_default(&handle);
  if (status == HONE_SUCCESS)
    status = hone_pin(handle, "gemm", HONE_F32, "tiled");
  if (status == HONE_SUCCESS)
    status = hone_explain(handle, "sgemm 64 64 100000", &choice);
  hone_destroy(handle);
  const fault_log *log = fault_disarm();
  assert_true(status == HONE_SUCCESS ? strncmp(choice.parameters, "tiled ", 6) == 0
                                     : log->failed && hone_error_message()[0]);
  assert_int_equal(mock_count().objects, 0);
  return log;
}

static void a_default_handle_survives(void **state) {
  (void)state;
  sweep_faults(open_explain_and_close, NULL, 0);
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {mock_test(a_default_handle_survives),
                                     mock_test(every_allocation_of_a_lookup_may_fail),
                                     mock_test(every_routine_survives_on_a_gpu),
                                     mock_test(routines_survive_on_a_cpu),
                                     mock_test(routines_survive_with_self_tests_and_counters),
                                     mock_test(every_solver_survives)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
