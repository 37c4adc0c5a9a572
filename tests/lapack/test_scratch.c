// However large a factorisation or its batch, scratch memory stays under its cap.
#include "api/explain.h"
#include "api/handle.h"
#include "runtime/scratch.h"
#include "support/mock_setup.h"

// Each would take more than the cap, if it were not cut into pieces.
static const char *const problems[] = {"dpotrf 3000",
                                       "dpotrf 200 batch=3000",
                                       "dpotri 300 batch=3000",
                                       "dtrtri 3000",
                                       "dgetrf 300000 40",
                                       "zgetrf 300 300 batch=500",
                                       "dgetri 3000",
                                       "dgetri 100 batch=3000",
                                       "dgeqrf 300000 70",
                                       "dgeqrf 300 30000",
                                       "zgeqrf 100 100 batch=5000",
                                       "dunmqr 600 30000 600",
                                       "dungqr 300000 70 70",
                                       "dungqr 60 60 60 batch=9000",
                                       "dgels 100000 70 40",
                                       "dgels 70 100000 2",
                                       "dgelsy 20 10 1 batch=300000",
                                       "dgelsy 40 10000 40"};

static void assert_under_the_cap(mock_device device) {
  device.global_bytes = 64 << 20;
  hone_handle handle = open_mock(device);
  const int64_t cap = hn_scratch_cap(&handle->planner->device);
  for (int i = 0; i < HN_COUNT(problems); i++) {
    hn_spec spec;
    hn_explanation explanation = {0};
    assert_success(hn_read_call(problems[i], &spec));
    assert_success(hn_explain(handle, &spec, &explanation));
    assert_true(explanation.step_count > 0);
    for (int step = 0; step < explanation.step_count; step++)
      if (explanation.steps[step].scratch_bytes > cap)
        fail_msg("%s takes %lld bytes in %s", problems[i],
                 (long long)explanation.steps[step].scratch_bytes,
                 explanation.steps[step].source->name);
    hn_explanation_destroy(&explanation);
  }
  hone_destroy(handle);
}

static void on_a_gpu(void **state) {
  (void)state;
  assert_under_the_cap(mock_roomy_gpu());
}

static void on_a_cpu(void **state) {
  (void)state;
  assert_under_the_cap(mock_cpu());
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {cmocka_unit_test_teardown(on_a_gpu, leave_driver_clean),
                                     cmocka_unit_test_teardown(on_a_cpu, leave_driver_clean)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
