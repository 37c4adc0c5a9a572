// How the cost model fits tuned parameters to one shape, and picks the solver, on the mock H100.
#include <stdio.h>
#include <string.h>

#include "api/handle.h"
#include "hone_blas.h"
#include "plan/cost_model.h"
#include "support/planning.h"
#include "support/rehearsal.h"

static void a_small_trmm_takes_one_launch(void **state) {
  static const int sizes[][2] = {{66, 1233}, {73, 36}, {128, 5}, {33, 9000}, {100, 300}};
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  cl_mem a = clCreateBuffer(hone_context(handle), CL_MEM_READ_WRITE, 4 << 20, NULL, NULL);
  cl_mem b = clCreateBuffer(hone_context(handle), CL_MEM_READ_WRITE, 4 << 20, NULL, NULL);
  for (int i = 0; i < HN_COUNT(sizes); i++) {
    const int m = sizes[i][0];
    int launches = 0;
    mock_watch(count_launch, &launches);
    assert_success(hone_strmm(handle, HONE_COL_MAJOR, HONE_LEFT, HONE_LOWER, HONE_NO_TRANS,
                              HONE_NON_UNIT, m, sizes[i][1], 1, a, 0, m, b, 0, m, 0, NULL, NULL));
    mock_watch(NULL, NULL);
    assert_int_equal(launches, 1);
  }
  clReleaseMemObject(a);
  clReleaseMemObject(b);
  hone_destroy(handle);
}

// Each case is a problem and its class.
static void assert_classes(const char *const cases[][2], int count) {
  hone_handle handle = open_mock(mock_h100());
  for (int i = 0; i < count; i++) {
    hone_choice choice;
    assert_success(hone_explain(handle, cases[i][0], &choice));
    if (strcmp(choice.shape_class, cases[i][1]) != 0)
      fail_msg("%s counts as %s", cases[i][0], choice.shape_class);
  }
  hone_destroy(handle);
}

// Each case is a problem and a part of its parameters.
static void assert_parameters(const char *const cases[][2], int count) {
  hone_handle handle = open_mock(mock_h100());
  for (int i = 0; i < count; i++) {
    hone_choice choice;
    assert_success(hone_explain(handle, cases[i][0], &choice));
    if (!strstr(choice.parameters, cases[i][1]))
      fail_msg("%s gets %s", cases[i][0], choice.parameters);
  }
  hone_destroy(handle);
}

// The same, for what the solver makes of `tuned`.
static void assert_fitted(const char *tuned, const char *const cases[][2], int count) {
  hone_handle handle = open_mock(mock_h100());
  for (int i = 0; i < count; i++) {
    const hn_problem problem = problem_of(cases[i][0]);
    hn_config config;
    char fitted[HN_CONFIG_TEXT_BYTES];
    assert_success(hn_config_parse(hn_all_spaces(), HN_GEMM, tuned, &config));
    config = hn_fit(&handle->planner->device, &problem, &config).config;
    hn_config_format(&config, fitted);
    if (!strstr(fitted, cases[i][1]))
      fail_msg("%s gets %s", cases[i][0], fitted);
  }
  hone_destroy(handle);
}

static void a_problem_too_small_for_the_device_leaves_its_class(void **state) {
  static const char *const cases[][2] = {{"sgemm 13 5 250 batch=1000", "small"},
                                         {"sgemm 13 5 250 batch=9000", "tiny"},
                                         {"sgemm 13 5 25 batch=1000", "tiny"},
                                         {"strsm 128 500", "medium"},
                                         {"strsm 128 3000", "large"},
                                         {"strsm 128 30000", "flat"},
                                         {"cgemm 25 332 383", "small"},
                                         {"cgemm 25 332 900", "flat"},
                                         {"cgemm 25 3320 383", "flat"}};
  (void)state;
  assert_classes(cases, HN_COUNT(cases));
}

static void the_length_of_the_sums_changes_the_class(void **state) {
  static const char *const cases[][2] = {
      {"hgemm 1338 3717 3", "shallow"},        {"sgemm 122 121 7 batch=1790", "shallow"},
      {"hgemm 4096 4096 16", "large"},         {"hgemm 4095 4096 16", "shallow"},
      {"sgemm 4096 4096 31", "shallow"},       {"sgemm 4096 4096 32", "large"},
      {"sgemm 100000 2 15", "skinny"},         {"sgemm 102 7 21 batch=9000", "tiny"},
      {"sgemm 102 7 215 batch=9000", "ragged"}};
  (void)state;
  assert_classes(cases, HN_COUNT(cases));
}

// These count as small, whose parameters were tuned on short sums and never split them.
static void a_small_gemv_splits_its_long_sums(void **state) {
  static const char *const cases[][2] = {{"sgemv 13855 19 t", "fill=3"},
                                         {"sgemv 301 6901", "fill=3"},
                                         {"sgemv 1024 1024 t", "fill=0"}};
  (void)state;
  for (int i = 0; i < HN_COUNT(cases); i++)
    assert_classes(&(const char *const[2]){cases[i][0], "small"}, 1);
  assert_parameters(cases, HN_COUNT(cases));
}

static void a_small_gemm_splits_its_long_sums(void **state) {
  static const char *const tiled[][2] = {{"zgemm 40 40 1900", "fill=3"}};
  static const char *const mma[][2] = {{"zgemm 40 40 1900", "fill=1"}};
  (void)state;
  assert_fitted("tiled tile_m=32 tile_n=32 work_n=2 fill=0", tiled, 1);
  assert_fitted("mma tile_m=32 tile_n=32 warp_n=16 depth=1 fill=0", mma, 1);
}

static void short_columns_get_small_teams(void **state) {
  static const char *const cases[][2] = {{"sgemv 259 1000000 t", "threads_m=8 "},
                                         {"sgemv 2590 100000 t", "threads_m=64 "},
                                         {"sgemv 25900 10000 t", "threads_m=128 "},
                                         {"sgemv 19 1000000 t", "vector=1 work=2 columns=8 "}};
  (void)state;
  assert_parameters(cases, HN_COUNT(cases));
}

// Each of these tiles was the fastest on an H100, by a tenth or more.
static void wgmma_takes_the_tile_that_fills_its_last_round(void **state) {
  static const char *const cases[][2] = {{"hgemm 3072 3072 3072", "tile_m=192 tile_n=128"},
                                         {"hgemm 1536 1536 1536", "tile_m=192 tile_n=128"},
                                         {"hgemm 4096 512 11008 tn", "tile_m=128 tile_n=128"}};
  (void)state;
  assert_fitted("wgmma tile_m=256 stages=4", cases, HN_COUNT(cases));
}

// A's columns start at odd multiples of 16 bytes, so it loads more slowly.
static void wgmma_takes_larger_tiles_for_misaligned_operands(void **state) {
  static const char *const cases[][2] = {{"hgemm 1088 3904 7160 tn", "tile_m=192 tile_n=128"},
                                         {"hgemm 5688 696 2152 nt", "tile_m=192 tile_n=128"}};
  (void)state;
  assert_fitted("wgmma tile_m=64 stages=4 fill=0", cases, HN_COUNT(cases));
}

// 192 x 64 would occupy more compute units, and ask the cache for half as much again.
static void wgmma_takes_the_tile_that_spares_the_cache(void **state) {
  static const char *const cases[][2] = {{"hgemm 496 2184 2336", "tile_m=128 tile_n=128"}};
  (void)state;
  assert_fitted("wgmma tile_m=64 stages=4 fill=0", cases, HN_COUNT(cases));
}

static void wgmma_takes_more_stages_for_a_single_wave(void **state) {
  static const char *const cases[][2] = {
      {"hgemm 14336 64 4096 tn", "tile_m=128 tile_n=64 stages=8"},
      {"hgemm 28672 64 4096 tn", "tile_m=256 tile_n=64 stages=4"}};
  (void)state;
  assert_fitted("wgmma tile_m=64 stages=4 fill=0", cases, HN_COUNT(cases));
}

static void tiled_halves_a_tile_that_would_leave_cores_idle(void **state) {
  static const char *const cases[][2] = {
      {"sgemm 139 7584 120 nt", "tile_m=32 tile_n=128 tile_k=16 work_m=4 work_n=8"},
      {"sgemm 139 7584 120 nt", "registers=128"},
      {"sgemm 4096 4096 4096", "tile_m=128 tile_n=64 tile_k=16 work_m=8 work_n=8"}};
  (void)state;
  assert_fitted("tiled tile_m=128 tile_n=64 tile_k=16 work_m=8 work_n=8 vector=4 registers=168",
                cases, HN_COUNT(cases));
}

static void a_panel_shrinks_where_each_column_takes_a_launch(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_amd("gfx1100", 32));
  hone_choice choice;
  assert_success(hone_explain(handle, "sgetrf 8192 8192", &choice));
  assert_non_null(strstr(choice.parameters, "threads=128 width=32"));
  hone_destroy(handle);
  static const char *const cases[][2] = {{"sgetrf 8192 8192", "threads=128 width=64"}};
  assert_parameters(cases, HN_COUNT(cases));
}

// The tuned tile with a split takes 1.7 times as long.
static void mma_keeps_small_tiles_on_the_fp64_units(void **state) {
  static const char *const cases[][2] = {{"dgemm 512 512 512", "tile_m=64 tile_n=32"},
                                         {"dgemm 512 512 512", "fill=0"}};
  (void)state;
  assert_fitted("mma tile_m=128 tile_n=64 warp_m=64 warp_n=32 stages=3 fill=0", cases,
                HN_COUNT(cases));
}

static void mma_splits_sums_whose_copies_wait(void **state) {
  static const char *const cases[][2] = {{"hgemm 9 1375 1091 tn", "last_wave=6"}};
  (void)state;
  assert_fitted("mma tile_m=32 tile_n=16 warp_n=16 fill=0", cases, HN_COUNT(cases));
}

static hn_config gemm_config(const char *text) {
  hn_config config;
  assert_success(hn_config_parse(hn_all_spaces(), HN_GEMM, text, &config));
  return config;
}

static int last_wave_of(const hn_device *device, const char *text) {
  const hn_problem problem = problem_of(text);
  const hn_config config = gemm_config("mma depth=1");
  return hn_fit(device, &problem, &config)
      .config.values[hn_solver_of(config.space)->model->last_wave];
}

// 143 tiles would take two waves on 132 cores, and 264 take two in any case.
static void mma_splits_a_last_wave_that_is_nearly_empty(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  hn_device device = handle->planner->device;
  hone_destroy(handle);
  assert_true(last_wave_of(&device, "zgemm 704 832 4000") > 1);
  assert_int_equal(last_wave_of(&device, "zgemm 768 1408 4000"), 1);
  device.profile.quirks.groups_cooperate = false;
  assert_int_equal(last_wave_of(&device, "zgemm 704 832 4000"), 1);
}

static int launches_of(hone_handle handle, const char *text, const char *parameters) {
  hn_plan plan;
  assert_success(plan_pinned_gemm(handle, text, parameters, &plan));
  const int launches = (int)plan.steps.count;
  hn_plan_destroy(&plan);
  return launches;
}

static int define_of(const hn_variant *variant, const char *name) {
  for (int i = 0; i < variant->count; i++)
    if (strcmp(variant->names[i], name) == 0)
      return variant->values[i];
  return -1;
}

static void threads_copy_one_operand_that_straddles_sectors(void **state) {
  static const struct {
    const char *problem;
    int a, b;
  } cases[] = {{"hgemm 1024 1024 1024", 0, 0},       {"hgemm 1032 1024 1024", 1, 0},
               {"hgemm 1024 1024 1032", 0, 1},       {"hgemm 1024 4096 2056 tn", 1, 0},
               {"bf16gemm 4096 1024 2056 tn", 0, 1}, {"i8gemm 1024 1024 1040 tn", 0, 0}};
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  for (int i = 0; i < HN_COUNT(cases); i++) {
    hn_plan plan;
    assert_success(plan_pinned_gemm(handle, cases[i].problem, "wgmma fill=0", &plan));
    assert_int_equal(plan.steps.count, 1);
    const hn_variant *variant = &plan.steps.items[0].kernel->variant;
    assert_int_equal(define_of(variant, "a_by_threads"), cases[i].a);
    assert_int_equal(define_of(variant, "b_by_threads"), cases[i].b);
    hn_plan_destroy(&plan);
  }
  hone_destroy(handle);
}

// Its stride is never used, so it cannot be too short.
static void mma_does_not_repack_a_single_column(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  assert_int_equal(launches_of(handle, "dgemm 64 46 1", "mma"), 1);
  assert_int_equal(launches_of(handle, "dgemm 1 13 37 batch=474", "mma"), 1);
  hone_destroy(handle);
}

// A launch is worth fewer of their terms, which are slower.
static void wide_numbers_split_shorter_sums(void **state) {
  static const char tiled[] = "tiled tile_m=32 tile_n=32 work_n=2 fill=2";
  static const char mma[] = "mma tile_m=32 tile_n=16 warp_n=16 k_bytes=256 depth=1 fill=1";
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  assert_int_equal(launches_of(handle, "sgemm 40 40 400", tiled), 1);
  assert_int_equal(launches_of(handle, "dgemm 40 40 400", tiled), 2);
  assert_int_equal(launches_of(handle, "zgemm 40 40 200", tiled), 2);
  assert_int_equal(launches_of(handle, "sgemm 40 40 400", mma), 1);
  assert_int_equal(launches_of(handle, "cgemm 40 40 400", mma), 2);
  hone_destroy(handle);
}

static bool is_faster(const hn_device *device, const hn_problem *problem, const hn_config *rival,
                      const hn_config *tuned) {
  hn_fitted leader = hn_fit(device, problem, tuned);
  return hn_challenge(device, problem, rival, &leader);
}

// wgmma must repack these misaligned operands, which only the large product repays.
static void the_model_prefers_another_solver_where_repacking_does_not_pay(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  const hn_device *device = &handle->planner->device;
  const hn_config wgmma = gemm_config("wgmma");
  const hn_config mma = gemm_config("mma registers=168");
  const hn_problem thin = problem_of("hgemm 3527 72 6057");
  const hn_problem large = problem_of("hgemm 3527 3527 6057");
  assert_true(is_faster(device, &thin, &mma, &wgmma));
  assert_false(is_faster(device, &large, &mma, &wgmma));
  hone_destroy(handle);
}

// As if the tuner had found the portable kernel faster than the tensor cores on this device.
static void the_model_does_not_overrule_what_was_measured(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  const hn_config tiled = gemm_config("tiled");
  const hn_config mma = gemm_config("mma depth=1");
  const hn_problem problem = problem_of("dgemm 4000 4000 2000");
  assert_false(is_faster(&handle->planner->device, &problem, &mma, &tiled));
  hone_destroy(handle);
}

static int fitted_fill(const hn_device *device, const char *text) {
  const hn_problem problem = problem_of(text);
  const hn_config config = gemm_config("tiled fill=0");
  return hn_fit(device, &problem, &config).config.values[hn_solver_of(config.space)->model->fill];
}

static void the_profile_decides_whether_a_split_pays(void **state) {
  static const char problem[] = "sgemm 256 256 2048";
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  const hn_device h100 = handle->planner->device;
  hone_destroy(handle);
  assert_int_not_equal(fitted_fill(&h100, problem), 0);

  hn_device device = h100;
  device.profile.launch_seconds *= 100;
  assert_int_equal(fitted_fill(&device, problem), 0);
  device = h100;
  device.profile.cores = 4;
  assert_int_equal(fitted_fill(&device, problem), 0);
}

static void a_fitted_kernel_that_crashed_does_not_run(void **state) {
  static const char tuning[] =
      "hone-tuning 1\nvendor nvidia\nkind gpu\narchitecture sm_90\n"
      "device H100 80GB HBM3\n\n"
      "[gemm s medium]\ndriver 580.178.04\nproblem sgemm 1024 1024 1024 nn\n"
      "* 50 tiled@1 tile_m=128 tile_n=64 work_m=8\n"
      "%s tiled@1 tile_m=64 tile_n=128 tile_k=8 work_m=4 work_n=8 vector=2 lanes_m=4 buffers=2 "
      "registers=0 band=8 fill=16\n";
  static const char *const cases[][2] = {{"60", "tile_m=64 tile_n=128"},
                                         {"crash", "tile_m=128 tile_n=64"}};
  (void)state;
  for (int i = 0; i < HN_COUNT(cases); i++) {
    char text[sizeof tuning + 8];
    snprintf(text, sizeof text, tuning, cases[i][0]);
    use_empty_folders();
    write_user_file("h100.tuning", text);
    assert_parameters(&(const char *const[2]){"sgemm 192 16896 1024", cases[i][1]}, 1);
  }
  use_empty_folders();
}

// The kernels' traits were fitted beside the estimate, so tuning must not undo them.
static void a_measured_profile_keeps_the_tiles(void **state) {
  use_empty_folders();
  write_user_file("h100.tuning", "hone-tuning 1\nvendor nvidia\nkind gpu\narchitecture sm_90\n"
                                 "device H100 80GB HBM3\n\n[profile units 132]\ndriver 580.178.04\n"
                                 "problem a launch\nproblem 1e9 bytes of memory\n"
                                 "problem 1e9 bytes of cache\nproblem 1e9 fp32 multiply-adds\n"
                                 "problem 1e9 fp64 multiply-adds\n"
                                 "* 5.270,327.624,122.595,31.000,65.063 peak@1\n");
  hone_handle handle = open_mock(mock_h100());
  assert_true(handle->planner->device.profile.is_measured);
  hone_destroy(handle);
  wgmma_takes_the_tile_that_fills_its_last_round(state);
  wgmma_takes_larger_tiles_for_misaligned_operands(state);
  wgmma_takes_the_tile_that_spares_the_cache(state);
  mma_keeps_small_tiles_on_the_fp64_units(state);
  use_empty_folders();
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {
      mock_test(a_small_trmm_takes_one_launch),
      mock_test(a_panel_shrinks_where_each_column_takes_a_launch),
      mock_test(wgmma_takes_more_stages_for_a_single_wave),
      mock_test(tiled_halves_a_tile_that_would_leave_cores_idle),
      mock_test(a_small_gemv_splits_its_long_sums),
      mock_test(a_small_gemm_splits_its_long_sums),
      mock_test(wide_numbers_split_shorter_sums),
      mock_test(mma_splits_sums_whose_copies_wait),
      mock_test(mma_splits_a_last_wave_that_is_nearly_empty),
      mock_test(mma_keeps_small_tiles_on_the_fp64_units),
      mock_test(wgmma_takes_the_tile_that_spares_the_cache),
      mock_test(short_columns_get_small_teams),
      mock_test(mma_does_not_repack_a_single_column),
      mock_test(a_problem_too_small_for_the_device_leaves_its_class),
      mock_test(the_length_of_the_sums_changes_the_class),
      mock_test(wgmma_takes_larger_tiles_for_misaligned_operands),
      mock_test(wgmma_takes_the_tile_that_fills_its_last_round),
      mock_test(threads_copy_one_operand_that_straddles_sectors),
      mock_test(the_model_prefers_another_solver_where_repacking_does_not_pay),
      mock_test(the_model_does_not_overrule_what_was_measured),
      mock_test(the_profile_decides_whether_a_split_pays),
      mock_test(a_measured_profile_keeps_the_tiles),
      mock_test(a_fitted_kernel_that_crashed_does_not_run)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
