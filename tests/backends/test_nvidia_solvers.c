// The host's side of the solvers for NVIDIA's matrix units and of cooperation, on the mock driver.
// `hone check` tests their results, on a real GPU, and test_ptx compiles the kernels that these
// tests ask for.
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "check/solvers.h"
#include "hone_blas.h"
#include "runtime/scratch.h"
#include "support/planning.h"
#include "support/rehearsal.h"

static hone_handle open_named(cl_uint compute_capability, const char *name, const char *driver) {
  mock_device device = mock_roomy_gpu();
  device.name = name;
  device.driver = driver;
  device.vendor = "NVIDIA Corporation";
  device.platform = "NVIDIA CUDA";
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

// The mock computes nothing, so every self-test fails.
static void a_failed_self_test_is_explained_and_remembered(void **state) {
  (void)state;
  use_empty_folders();
  for (int context = 0; context < 2; context++) {
    hone_handle handle = open_gpu(90);
    int launches = 0;
    mock_watch(count_launch, &launches);
    assert_explained(handle, "hgemm 4096 4096 4096", "wgmma: it failed its self-test: element");
    assert_explained(handle, "hgemm 4096 4096 4096", "\nmma: it failed its self-test: element");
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

static void only_hopper_gets_more_than_48_kb(void **state) {
  static const char takes_64_kb[] = "mma tile_m=128 tile_n=128 warp_m=64 warp_n=64 stages=2";
  static const cl_uint capabilities[] = {80, 86, 87, 89, 90, 100, 120};
  (void)state;
  for (int i = 0; i < HN_COUNT(capabilities); i++) {
    hone_handle handle = open_gpu(capabilities[i]);
    const hone_status status = hone_pin(handle, "gemm", HONE_F16, takes_64_kb);
    if (capabilities[i] == 90)
      assert_success(status);
    else
      assert_refused(status, HONE_UNSUPPORTED, "too much local memory");
    hone_destroy(handle);
  }
}

static void other_gpus_get_the_largest_tile_that_fits(void **state) {
  static const char *const problems[] = {"hgemm 4096 4096 4096", "bf16gemm 4096 4096 4096 nt",
                                         "i8gemm 4096 4096 4096 tn", "tf32gemm 4096 4096 4096"};
  static const cl_uint capabilities[] = {80, 86, 89, 100, 120};
  (void)state;
  for (int i = 0; i < HN_COUNT(capabilities) * HN_COUNT(problems); i++) {
    hone_handle handle = open_gpu(capabilities[i / HN_COUNT(problems)]);
    char chosen[HN_CONFIG_TEXT_BYTES];
    choose_untested(handle, problems[i % HN_COUNT(problems)], chosen);
    if (!strstr(chosen, "mma tile_m=128 tile_n=128 k_bytes=64 warp_m=64 warp_n=64 stages=3"))
      fail_msg("%s gets %s", problems[i % HN_COUNT(problems)], chosen);
    hone_destroy(handle);
  }
}

// Counts the launches that need NVIDIA's driver.
static void count_routes(const mock_launch *launch, void *count) {
  static const char *const signs[] = {"-cl-nv", "FINISHES=1", "CHAINED=1", "-DINPUT=", "-DLINKS="};
  for (int i = 0; i < HN_COUNT(signs); i++)
    *(int *)count += strstr(launch->options, signs[i]) != NULL;
}

static int routes_taken(hone_handle handle) {
  const check_setting setting = setting_for(handle);
  int count = 0;
  mock_watch(count_routes, &count);
  for (typed_routine at = {0}; next_routine(&setting, &at);) {
    check_trial trial;
    check_draw(&trial, &setting, at.routine, at.precision, check_round(&setting, at.routine) - 3,
               0);
    if (bind_case(&trial, hone_context(handle)))
      assert_success(at.routine->call(handle, &trial, NO_EVENTS));
    unbind_case(&trial);
  }
  mock_watch(NULL, NULL);
  return count;
}

static void nvidias_routes_need_nvidias_driver(void **state) {
  static const char *const platforms[] = {"NVIDIA CUDA", "Portable Computing Language", "rusticl",
                                          "OpenCLOn12", "clvk"};
  (void)state;
  do_without_disk_cache();
  for (int i = 0; i < HN_COUNT(platforms); i++) {
    mock_device device = mock_h100();
    device.platform = platforms[i];
    hone_handle handle = open_mock(device);
    assert_int_equal(routes_taken(handle) > 0, i == 0);
    if (i > 0) {
      assert_explained(handle, "hgemm 4096 4096 4096", "\nmma: it needs NVIDIA's own driver");
      assert_refused(hone_pin(handle, "gemm", HONE_F16, "wgmma"), HONE_UNSUPPORTED, "own driver");
    }
    hone_destroy(handle);
  }
}

typedef struct sightings {
  int self_tests, cooperative, others;
} sightings;

static void sort_launch(const mock_launch *launch, void *context) {
  sightings *seen = context;
  if (strcmp(launch->kernel, "cooperation_test") == 0)
    seen->self_tests++;
  else if (strstr(launch->options, "FINISHES=1") || strstr(launch->options, "CHAINED=1"))
    seen->cooperative++;
  else
    seen->others++;
}

// Each of the three uses of the counters.
static sightings cooperate(hone_handle handle) {
  enum { N = 4096 };
  cl_mem a = clCreateBuffer(hone_context(handle), 0, sizeof(float) * N * N, NULL, NULL);
  cl_mem x = clCreateBuffer(hone_context(handle), 0, sizeof(float) * N * N, NULL, NULL);
  cl_mem y = clCreateBuffer(hone_context(handle), 0, sizeof(float) * N, NULL, NULL);
  sightings seen = {0};
  mock_watch(sort_launch, &seen);
  assert_success(hone_sdot(handle, (int64_t)N * N, a, 0, 1, x, 0, 1, y, 0, NO_EVENTS));
  assert_success(hone_sgemv(handle, HONE_COL_MAJOR, HONE_TRANS, 1 << 16, 19, 1, a, 0, 1 << 16, x, 0,
                            1, 0, y, 0, 1, NO_EVENTS));
  assert_success(hone_strsv(handle, HONE_COL_MAJOR, HONE_LOWER, HONE_NO_TRANS, HONE_NON_UNIT, N, a,
                            0, N, y, 0, 1, NO_EVENTS));
  mock_watch(NULL, NULL);
  clReleaseMemObject(a);
  clReleaseMemObject(x);
  clReleaseMemObject(y);
  return seen;
}

static void cooperation_stands_down_if_its_self_test_fails(void **state) {
  (void)state;
  use_empty_folders();
  for (int context = 0; context < 2; context++) {
    const int64_t compiled = mock_count().compiled;
    hone_handle handle = open_mock(mock_h100());
    hone_choice choice;
    assert_int_equal(mock_count().compiled, compiled);
    const sightings seen = cooperate(handle);
    assert_int_equal(seen.cooperative, 0);
    assert_int_equal(seen.self_tests, context == 0);
    assert_true(seen.others > 3);
    assert_success(hone_explain(handle, "sdot 100000000", &choice));
    assert_non_null(strstr(choice.passed_over, "cooperation: it failed its self-test"));
    hone_destroy(handle);
  }
}

static void cooperation_is_used_once_it_has_passed(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  assume_cooperation(handle);
  const sightings seen = cooperate(handle);
  assert_int_equal(seen.self_tests, 0);
  assert_int_equal(seen.cooperative, 3);
  hone_destroy(handle);
}

static void a_short_sum_waits_for_no_self_test(void **state) {
  (void)state;
  use_empty_folders();
  hone_handle handle = open_mock(mock_h100());
  hone_choice choice;
  int launches = 0;
  mock_watch(count_launch, &launches);
  assert_success(hone_explain(handle, "sdot 100", &choice));
  mock_watch(NULL, NULL);
  assert_int_equal(launches, 0);
  hone_destroy(handle);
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

static void count_splitting(const mock_launch *launch, void *count) {
  *(int *)count += strcmp(launch->kernel, "split_columns") == 0;
}

static void pinned_planes_take_only_narrow_weights_by_floats(void **state) {
  static const struct {
    hone_type a, b;
    int splits;
  } cases[] = {{HONE_F16, HONE_F32, 1}, {HONE_F32, HONE_BF16, 1}, {HONE_I8, HONE_F32, 1},
               {HONE_F32, HONE_F32, 0}, {HONE_F16, HONE_BF16, 0}, {HONE_Q4_0, HONE_F32, 0}};
  enum { N = 256 };
  (void)state;
  hone_handle handle = open_gpu(90);
  assert_refused(hone_pin(handle, "gemm", HONE_F16, "planes"), HONE_UNSUPPORTED, "by single");
  assert_success(hone_pin(handle, "gemm", HONE_F32, "planes launches=0"));
  cl_mem in = clCreateBuffer(hone_context(handle), 0, sizeof(float) * N * N, NULL, NULL);
  cl_mem out = clCreateBuffer(hone_context(handle), 0, sizeof(float) * N * N, NULL, NULL);
  for (int i = 0; i < HN_COUNT(cases); i++) {
    int splits = 0;
    mock_watch(count_splitting, &splits);
    assert_success(hone_gemm(handle, HN_ONE, hone_matrix(in, cases[i].a, HONE_ROW_MAJOR, N, N),
                             hone_matrix(in, cases[i].b, HONE_COL_MAJOR, N, N), HN_ZERO,
                             hone_matrix(out, HONE_F32, HONE_COL_MAJOR, N, N), NO_EVENTS));
    mock_watch(NULL, NULL);
    assert_int_equal(splits, cases[i].splits);
  }
  clReleaseMemObject(in);
  clReleaseMemObject(out);
  hone_destroy(handle);
}

static void count_other_than_int8(const mock_launch *launch, void *count) {
  *(int *)count += strstr(launch->options, "-DA_TYPE=7 -DB_TYPE=7 ") == NULL;
}

static void a_symmetric_factor_of_an_integer_product_stays_int8(void **state) {
  enum { N = 512 };
  (void)state;
  hone_handle handle = open_gpu(90);
  cl_mem in = clCreateBuffer(hone_context(handle), 0, (size_t)N * N, NULL, NULL);
  cl_mem out = clCreateBuffer(hone_context(handle), 0, sizeof(cl_int) * N * N, NULL, NULL);
  const hone_view factor = hone_matrix(in, HONE_I8, HONE_COL_MAJOR, N, N);
  int others = 0;
  mock_watch(count_other_than_int8, &others);
  assert_success(hone_gemm(handle, HN_ONE, hone_structured(factor, HONE_SYMMETRIC, HONE_LOWER),
                           factor, HN_ZERO, hone_matrix(out, HONE_I32, HONE_COL_MAJOR, N, N),
                           NO_EVENTS));
  mock_watch(NULL, NULL);
  assert_int_equal(others, 0);
  clReleaseMemObject(in);
  clReleaseMemObject(out);
  hone_destroy(handle);
}

// Its first way, with the planes in turn, is declined after the splitting has been planned.
static void explain_drops_the_steps_of_a_way_that_was_declined(void **state) {
  static const char *const problems[] = {"sxhgemm 1024 4096 4096 nn", "hxsgemm 4096 1024 4096 nn"};
  (void)state;
  hone_handle handle = open_gpu(90);
  assert_success(hone_pin(handle, "gemm", HONE_F32, "planes launches=0"));
  for (int i = 0; i < HN_COUNT(problems); i++) {
    hone_step steps[64];
    size_t count = 0;
    assert_success(hone_explain_steps(handle, problems[i], HN_COUNT(steps), steps, &count));
    assert_in_range(count, 3, HN_COUNT(steps));
    int splits = 0, joins = 0;
    for (size_t j = 0; j < count; j++) {
      splits += strcmp(steps[j].kernel, "split_columns") == 0;
      joins += strcmp(steps[j].kernel, "join_planes") == 0;
    }
    assert_true(splits > 0);
    assert_int_equal(splits, joins);
  }
  hone_destroy(handle);
}

static void plan_the_checkers_cases(cl_uint capability, hn_family family, const char *name) {
  hone_handle handle = open_gpu(capability);
  const hn_device *device = &handle->planner->device;
  const hn_space *solver = hn_space_find(hn_all_spaces(), family, name);
  int total = 0;
  const hn_precisions all = hn_unmixed_precisions();
  for (int i = 0; i < all.count; i++) {
    const hn_precision precision = all.items[i];
    const int cases = check_solver_cases(device, solver, precision, true);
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
  assert_true(total > 0);
  // With 48 KB of local memory, gemm_few's wider presets hold only some formats.
  const int share = family == HN_FEW && capability != 90 ? 3 : 2;
  assert_in_range(handle->pins.taken[family], total / share, INT32_MAX);
  hone_destroy(handle);
}

static void the_solvers_take_most_of_the_checkers_cases(void **state) {
  (void)state;
  do_without_disk_cache();
  plan_the_checkers_cases(90, HN_GEMM, "wgmma");
  plan_the_checkers_cases(90, HN_GEMM, "mma");
  plan_the_checkers_cases(86, HN_GEMM, "mma");
  plan_the_checkers_cases(90, HN_GEMM, "planes");
  plan_the_checkers_cases(90, HN_FEW, "mma");
  plan_the_checkers_cases(86, HN_FEW, "mma");
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {mock_test(a_failed_self_test_is_explained_and_remembered),
                                     mock_test(a_solver_that_cannot_run_says_why),
                                     mock_test(some_hopper_gpus_and_drivers_do_not_suit),
                                     mock_test(only_hopper_gets_more_than_48_kb),
                                     mock_test(other_gpus_get_the_largest_tile_that_fits),
                                     mock_test(nvidias_routes_need_nvidias_driver),
                                     mock_test(cooperation_stands_down_if_its_self_test_fails),
                                     mock_test(cooperation_is_used_once_it_has_passed),
                                     mock_test(a_short_sum_waits_for_no_self_test),
                                     mock_test(repacking_keeps_to_the_scratch_cap),
                                     mock_test(pinned_planes_take_only_narrow_weights_by_floats),
                                     mock_test(a_symmetric_factor_of_an_integer_product_stays_int8),
                                     mock_test(explain_drops_the_steps_of_a_way_that_was_declined),
                                     mock_test(the_solvers_take_most_of_the_checkers_cases)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
