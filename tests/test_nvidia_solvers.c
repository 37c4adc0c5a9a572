// The host's side of the solvers for NVIDIA's matrix units, on the mock driver. `hone check` tests
// their results, on a real GPU, and test_ptx compiles the kernels that these tests ask for.
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "check/solvers.h"
#include "runtime/scratch.h"
#include "support/planning.h"
#include "support/rehearsal.h"

static hone_handle open_named(cl_uint compute_capability, const char *name, const char *driver) {
  mock_device device = mock_roomy_gpu();
  device.name = name;
  device.driver = driver;
  device.vendor = "NVIDIA Corporation";
  device.extensions = "cl_khr_fp64 cl_nv_device_attribute_query";
  device.compute_capability = compute_capability;
  return open_mock(device);
}

static hone_handle open_gpu(cl_uint compute_capability) {
  return open_named(compute_capability, compute_capability == 90 ? "H100" : "Mock GPU", "580.1");
}

static void assert_explained(hone_handle handle, const char *problem, const char *passed_over) {
  hone_choice choice;
  assert_success(hone_explain(handle, problem, &choice));
  assert_non_null(strstr(choice.parameters, "tiled "));
  if (!strstr(choice.passed_over, passed_over))
    fail_msg("\"%s\" lacks \"%s\"", choice.passed_over, passed_over);
}

// The mock computes nothing, so every proof fails.
static void a_failed_proof_is_explained_and_remembered(void **state) {
  (void)state;
  use_empty_folders();
  for (int context = 0; context < 2; context++) {
    hone_handle handle = open_gpu(90);
    int launches = 0;
    mock_watch(count_launch, &launches);
    assert_explained(handle, "hgemm 4096 4096 4096", "wgmma: it failed its proof: element");
    assert_explained(handle, "hgemm 4096 4096 4096", "\nmma: it failed its proof: element");
    mock_watch(NULL, NULL);
    assert_int_equal(launches > 0, context == 0);
    hone_destroy(handle);
  }
}

static void a_solver_that_cannot_run_says_why(void **state) {
  static const struct {
    cl_uint capability;
    const char *disabled, *problem, *passed_over;
  } cases[] = {
      {75, "", "hgemm 4096 4096 4096", "\nmma: it needs an NVIDIA GPU of compute capability 8.0"},
      {89, "", "hgemm 4096 4096 4096", "wgmma: it needs an NVIDIA GPU of compute capability 9.0"},
      {86, "", "sgemm 4096 4096 4096", "slow fp64 units"},
      {90, "wgmma", "hgemm 4096 4096 4096", "wgmma: HONE_DISABLE turns it off"},
      {90, "wgmma, MMA", "dgemm 4096 4096 4096", "\nmma: HONE_DISABLE turns it off"},
      {90, "nvidia", "i8gemm 4096 4096 4096", "off\nmma: HONE_DISABLE turns it off"}};
  (void)state;
  for (int i = 0; i < HN_COUNT(cases); i++) {
    setenv("HONE_DISABLE", cases[i].disabled, 1);
    hone_handle handle = open_gpu(cases[i].capability);
    assert_explained(handle, cases[i].problem, cases[i].passed_over);
    hone_destroy(handle);
  }
  hone_handle handle = NULL;
  setenv("HONE_DISABLE", "mma,tensor", 1);
  assert_refused(hone_create_default(&handle), HONE_INVALID_ARGUMENT, "names \"tensor\"");
  unsetenv("HONE_DISABLE");
}

static void some_hopper_gpus_and_drivers_do_not_suit(void **state) {
  (void)state;
  hone_handle handle = open_named(90, "NVIDIA H20", "550.54.15");
  assert_explained(handle, "sgemm 4096 4096 4096", "slow fp64 units");
  assert_explained(handle, "hgemm 4096 4096 4096", "wgmma: it needs driver 555 or later");
  hone_destroy(handle);
}

static void local_memory_follows_the_architecture(void **state) {
  static const char takes_144_kb[] = "mma tile_m=256 tile_n=128 warp_m=64 warp_n=64 stages=3";
  (void)state;
  hone_handle a100 = open_gpu(80);
  assert_success(hone_pin(a100, "gemm", HONE_F16, takes_144_kb));
  hone_destroy(a100);
  hone_handle consumer = open_gpu(86);
  assert_refused(hone_pin(consumer, "gemm", HONE_F16, takes_144_kb), HONE_UNSUPPORTED,
                 "too much local memory");
  hone_destroy(consumer);
}

static void repacking_keeps_to_the_scratch_cap(void **state) {
  static const struct {
    const char *problem;
    hone_status status;
  } cases[] = {
      {"splitgemm 8192 8192 8192", HONE_SUCCESS}, {"tf32gemm 9001 9001 9001 nt", HONE_SUCCESS},
      {"hgemm 30001 301 20001", HONE_SUCCESS},    {"hgemm 1001 1001 1001 batch=500", HONE_SUCCESS},
      {"i8gemm 257 70001 8191 tt", HONE_SUCCESS}, {"hgemm 301 301 3000001", HONE_UNSUPPORTED}};
  (void)state;
  hone_handle handle = open_gpu(90);
  for (int i = 0; i < HN_COUNT(cases); i++) {
    hn_plan plan;
    assert_int_equal(plan_pinned_gemm(handle, cases[i].problem, "wgmma", &plan), cases[i].status);
    assert_in_range(plan.steps.scratch_bytes, 0, hn_scratch_cap(plan.device));
    hn_plan_destroy(&plan);
  }
  hone_destroy(handle);
}

static void plan_the_checkers_cases(cl_uint capability, const char *name) {
  hone_handle handle = open_gpu(capability);
  const hn_device *device = &handle->planner->device;
  const hn_space *solver = hn_space_find(hn_solver_spaces, HN_GEMM, name);
  int total = 0;
  for (hone_type precision = HONE_F16; precision <= HN_SPLIT; precision++) {
    const int cases =
        hn_is_precision(precision) ? check_solver_cases(device, solver, precision, true) : 0;
    for (int index = 0; index < cases; index++) {
      check_job job = {
          .setting = check_setting_for(device, 1), .precision = precision, .index = index};
      check_solver_job(device, solver, &job);
      check_trial trial;
      check_draw_job(&trial, &job);
      assert_success(check_pin(handle, &job, true));
      if (trial.routine->form != &check_form_accuracy && !trial.idle)
        assert_success(rehearse_once(handle, &trial).status);
    }
    total += cases;
  }
  assert_in_range(handle->pins.taken[HN_GEMM], total / 2, INT32_MAX);
  hone_destroy(handle);
}

static void the_solvers_take_most_of_the_checkers_cases(void **state) {
  (void)state;
  do_without_disk_cache();
  plan_the_checkers_cases(90, "wgmma");
  plan_the_checkers_cases(90, "mma");
  plan_the_checkers_cases(86, "mma");
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {mock_test(a_failed_proof_is_explained_and_remembered),
                                     mock_test(a_solver_that_cannot_run_says_why),
                                     mock_test(some_hopper_gpus_and_drivers_do_not_suit),
                                     mock_test(local_memory_follows_the_architecture),
                                     mock_test(repacking_keeps_to_the_scratch_cap),
                                     mock_test(the_solvers_take_most_of_the_checkers_cases)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
