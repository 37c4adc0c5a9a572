// The timer counts all of a call's kernels and nothing else. On the mock, each takes a microsecond.
#include <math.h>

#include "faults/layer.h"
#include "hone_blas.h"
#include "support/mock_setup.h"
#include "support/support.h"

enum { N = 4096 };

static hone_status solve(hone_handle handle, cl_mem a, cl_mem b, cl_event *event) {
  return hone_strsm(handle, HONE_COL_MAJOR, HONE_LEFT, HONE_LOWER, HONE_NO_TRANS, HONE_UNIT, N, N,
                    1, a, 0, N, b, 0, N, 0, NULL, event);
}

static cl_mem matrix(hone_handle handle) {
  return clCreateBuffer(hone_context(handle), 0, sizeof(float) * N * N, NULL, NULL);
}

static long microseconds(hone_handle handle) {
  double seconds = -1;
  assert_success(hone_stop_timer(handle, &seconds));
  return lround(1e6 * seconds);
}

static void time_calls(cl_command_queue_properties order) {
  hone_handle other = open_mock(mock_roomy_gpu());
  hone_handle handle = open_sibling(other, CL_QUEUE_PROFILING_ENABLE | order);
  cl_mem a = matrix(handle);
  cl_mem b = matrix(handle);
  int launches = 0;
  mock_watch(count_launch, &launches);
  assert_success(solve(handle, a, b, NULL));
  mock_watch(NULL, NULL);
  assert_true(launches > 2);

  cl_event event = NULL;
  assert_success(hone_start_timer(handle));
  assert_success(solve(handle, a, b, &event));
  assert_success(solve(other, a, b, NULL));
  assert_success(hone_sscal(handle, N, 2, a, 0, 1, NO_EVENTS));
  assert_success(hone_sscal(handle, 0, 2, a, 0, 1, NO_EVENTS));
  assert_int_equal(microseconds(handle), launches + 1);
  clReleaseEvent(event);

  // A timer that runs for long keeps no events of the calls that have ended.
  assert_success(hone_start_timer(handle));
  const int64_t objects = mock_count().objects;
  for (int i = 0; i < 100; i++) {
    assert_success(hone_sscal(handle, N, 2, a, 0, 1, NO_EVENTS));
    clFinish(hone_queue(handle));
  }
  assert_in_range(mock_count().objects, objects, objects + 1);
  assert_int_equal(microseconds(handle), 100);

  assert_success(hone_start_timer(handle));
  assert_success(solve(handle, a, b, NULL));
  assert_success(hone_start_timer(handle));
  assert_int_equal(microseconds(handle), 0);
  assert_success(hone_start_timer(handle));
  assert_success(solve(handle, a, b, NULL));
  clReleaseMemObject(a);
  clReleaseMemObject(b);
  hone_destroy(handle);
  hone_destroy(other);
}

static void calls_are_timed_whole(void **state) {
  (void)state;
  time_calls(0);
  time_calls(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void misuse_is_refused_by_name(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_roomy_gpu());
  double seconds = 0;
  assert_refused(hone_start_timer(handle), HONE_INVALID_ARGUMENT, "CL_QUEUE_PROFILING_ENABLE");
  assert_refused(hone_stop_timer(handle, &seconds), HONE_INVALID_ARGUMENT, "no timer running");
  assert_refused(hone_stop_timer(handle, NULL), HONE_INVALID_ARGUMENT, "seconds is null");
  assert_refused(hone_start_timer(NULL), HONE_INVALID_ARGUMENT, "handle is null");
  hone_destroy(handle);
}

static void a_failure_never_gives_a_wrong_time(void **state) {
  (void)state;
  hone_handle other = open_mock(mock_roomy_gpu());
  hone_handle handle = open_sibling(other, CL_QUEUE_PROFILING_ENABLE);
  cl_mem x = matrix(handle);
  assert_success(hone_sscal(handle, N, 2, x, 0, 1, NO_EVENTS));
  int refusals = 0;
  for (int64_t index = 0, calls = 1; index < calls; index++) {
    assert_success(hone_start_timer(handle));
    fault_arm((fault){.index = index, .code = CL_OUT_OF_RESOURCES});
    int done = 0;
    for (int i = 0; i < 2; i++)
      done += hone_sscal(handle, N, 2, x, 0, 1, NO_EVENTS) == HONE_SUCCESS;
    double seconds = 0;
    const hone_status status = hone_stop_timer(handle, &seconds);
    calls = fault_disarm()->calls + 8; // a failure cuts the calls short
    refusals += status != HONE_SUCCESS;
    assert_true(status != HONE_SUCCESS || lround(1e6 * seconds) == done);
  }
  assert_true(refusals >= 8);
  clReleaseMemObject(x);
  hone_destroy(handle);
  hone_destroy(other);
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {mock_test(calls_are_timed_whole),
                                     mock_test(misuse_is_refused_by_name),
                                     mock_test(a_failure_never_gives_a_wrong_time)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
