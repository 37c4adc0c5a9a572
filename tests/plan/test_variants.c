// How many kernels and launches a program needs, on the mock driver.
#include "base/integer.h"
#include "base/text.h"
#include "plan/solver.h"
#include "support/decoder.h"
#include "support/mock_setup.h"
#include "support/support.h"

static void a_decoder_builds_few_variants(void **state) {
  (void)state;
  use_empty_folders();
  const int64_t before = mock_count().compiled;
  hone_handle handle = open_mock(mock_roomy_gpu());
  run_decoder(handle, HONE_F32);
  hone_destroy(handle);
  assert_in_range(mock_count().compiled - before, 1, 8);
}

enum { MOST_STEPS = 8 };

static void structured_products_take_few_launches(void **state) {
  static const char *const cases[][2] = {
      {"ssyr2k 3000 1000", "gemm_tiled"},
      {"zher2k 3000 1000 uc", "gemm_tiled"},
      {"ssymm 3000 16", "gemm_tiled combine"},
      {"zhemm 3000 3000", "transpose gemm_tiled"},
      {"strsv 1000", "solve_left_looking gemv_n solve_left_looking"}};
  (void)state;
  hone_handle handle = open_mock(mock_roomy_gpu());
  for (int i = 0; i < HN_COUNT(cases); i++) {
    hone_step steps[MOST_STEPS];
    size_t count = 0;
    char kernels[MOST_STEPS * sizeof steps[0].kernel] = "";
    assert_success(hone_explain_steps(handle, cases[i][0], MOST_STEPS, steps, &count));
    assert_in_range(count, 1, MOST_STEPS);
    for (size_t step = 0; step < count; step++)
      hn_append(kernels, sizeof kernels, "%s%s", step ? " " : "", steps[step].kernel);
    assert_string_equal(kernels, cases[i][1]);
  }
  hone_destroy(handle);
}

// The tuner checks a kernel once, whatever else its configurations differ in.
static void gemv_has_a_kernel_for_each_size_of_work_group(void **state) {
  static const char *const texts[] = {"dots threads_m=32 threads_n=8",
                                      "dots threads_m=128 threads_n=2 fill=0",
                                      "dots threads_m=32 threads_n=2"};
  (void)state;
  hn_config configs[HN_COUNT(texts)];
  for (int i = 0; i < HN_COUNT(texts); i++)
    assert_success(hn_config_parse(hn_all_spaces(), HN_GEMV_T, texts[i], &configs[i]));
  assert_true(hn_same_kernel(&configs[0], &configs[1]));
  assert_false(hn_same_kernel(&configs[0], &configs[2]));
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {mock_test(a_decoder_builds_few_variants),
                                     mock_test(gemv_has_a_kernel_for_each_size_of_work_group),
                                     mock_test(structured_products_take_few_launches)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
