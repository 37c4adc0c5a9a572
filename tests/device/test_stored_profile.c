// Which handles get a measured profile, and what it changes.
#include <math.h>

#include "api/handle.h"
#include "base/integer.h"
#include "base/text.h"
#include "support/mock_setup.h"
#include "tune/profile.h"

#define H100_FILE "nvidia-gpu-sm_90-h100-80gb-hbm3.tuning"
#define H100_PROFILE                                                                               \
  "hone-tuning 1\nvendor nvidia\nkind gpu\narchitecture sm_90\ndevice H100 80GB HBM3\n"            \
  "[profile units 66]\ndriver 1\nproblem 1e9 bytes of memory\nproblem a launch\n"

static hn_device device_of(mock_device mock) {
  hone_handle handle = open_mock(mock);
  const hn_device device = handle->planner->device;
  hone_destroy(handle);
  return device;
}

// No shipped profile is of this size.
static mock_device half_an_h100(void) {
  mock_device gpu = mock_h100();
  gpu.compute_units = 66;
  return gpu;
}

static void assert_near(double value, double wanted) {
  if (!(fabs(value / wanted - 1) < 1e-3))
    fail_msg("%g is not %g", value, wanted);
}

static void a_handle_plans_by_what_was_saved(void **state) {
  (void)state;
  use_empty_folders();
  const hn_device before = device_of(half_an_h100());
  assert_false(before.profile.is_measured || profile_is_saved(&before));
  assert_success(profile_save(&before, &(hn_peaks){{5e-6, 1e-3, 0.5e-3, 0.1e-3, 0.4e-3}}));
  assert_true(profile_is_saved(&before));

  const hn_profile after = device_of(half_an_h100()).profile;
  assert_true(after.is_measured);
  assert_int_equal(after.cores, 66);
  assert_near(after.launch_seconds, 5e-6);
  assert_near(after.bandwidth, 1e12);
  assert_near(after.cache_bandwidth, 2e12);
  assert_near(after.rate[HN_FP32], 10e12);
  assert_near(after.rate[HN_FP64], 2.5e12);
  assert_near(after.matrix_rate[HN_FP16], 160e12);
}

static void a_profile_is_for_one_size_and_prefers_its_driver(void **state) {
  (void)state;
  use_empty_folders();
  mock_device gpu = half_an_h100();
  const hn_device first = device_of(gpu);
  assert_success(profile_save(&first, &(hn_peaks){{5e-6}}));
  gpu.driver = "999.1";
  const hn_device second = device_of(gpu);
  assert_near(second.profile.launch_seconds, 5e-6);
  assert_false(profile_is_saved(&second));
  assert_success(profile_save(&second, &(hn_peaks){{7e-6}}));
  assert_near(device_of(gpu).profile.launch_seconds, 7e-6);
  assert_near(device_of(half_an_h100()).profile.launch_seconds, 5e-6);
  gpu.compute_units = 33;
  assert_false(device_of(gpu).profile.is_measured);
}

static void hidden_cores_are_counted_from_the_measured_rate(void **state) {
  (void)state;
  use_empty_folders();
  mock_device gpu = mock_on_direct3d(mock_a770());
  gpu.global_bytes = 8ULL << 30;
  const hn_device guessed = device_of(gpu);
  assert_int_equal(guessed.profile.cores, 16);
  const hn_peaks peaks = {.seconds[HN_PEAK_FP32] = 1e9 / (32 * 128 * 2.1e9)};
  assert_success(profile_save(&guessed, &peaks));
  assert_int_equal(device_of(gpu).profile.cores, 32);
  assert_false(device_of(mock_a770()).profile.is_measured);
}

static void a_shipped_file_may_hold_a_profile(void **state) {
  (void)state;
  use_empty_folders();
  const hn_shipped_file files[] = {{H100_FILE, H100_PROFILE "* 500,6 peak@1\n"}, {0}};
  hn_database database = {0};
  hn_device device = device_of(half_an_h100());
  assert_success(hn_database_add_shipped(&database, files));
  assert_success(hn_use_stored_profile(&database, &device));
  hn_database_close(&database);
  assert_near(device.profile.bandwidth, 2e12);
  assert_near(device.profile.launch_seconds, 6e-6);
}

static void absurd_times_are_neither_used_nor_saved(void **state) {
  static const char *const rows[] = {"* 0.001,6", "* 500,99999999999999", "* -,-", "* unmeasured",
                                     "  500,6"};
  (void)state;
  use_empty_folders();
  const hn_device device = device_of(half_an_h100());
  assert_refused(profile_save(&device, &(hn_peaks){{NAN}}), HONE_UNSUPPORTED, "real device");
  for (int i = 0; i < HN_COUNT(rows); i++) {
    char text[512] = H100_PROFILE;
    hn_append(text, sizeof text, "%s peak@1\n", rows[i]);
    write_user_file(H100_FILE, text);
    assert_false(device_of(half_an_h100()).profile.is_measured);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {mock_test(a_handle_plans_by_what_was_saved),
                                     mock_test(a_profile_is_for_one_size_and_prefers_its_driver),
                                     mock_test(hidden_cores_are_counted_from_the_measured_rate),
                                     mock_test(a_shipped_file_may_hold_a_profile),
                                     mock_test(absurd_times_are_neither_used_nor_saved)};
  use_mock_driver();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
