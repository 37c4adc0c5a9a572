// Files that release 0.1 wrote for GPUs that it mistook. Their times are those of a CPU under the
// GPUs' names.
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "db/store.h"
#include "plan/solver.h"
#include "support/mock_setup.h"
#include "tune/results.h"
#include "tuning/sections.h"

static void assert_chosen(mock_device device, const char *parameters) {
  hone_handle handle = open_mock(device);
  hone_choice choice;
  assert_success(hone_explain(handle, "saxpy 4096", &choice));
  hone_destroy(handle);
  if (!parameters) {
    assert_null(strstr(choice.origin, "your"));
    return;
  }
  assert_string_equal(choice.origin, "your tuning of this exact shape");
  assert_string_equal(choice.parameters, parameters);
}

// Saves a new winner, as a tuning run does, and reads the file back.
static void tune(mock_device device, const hn_heading *heading, const char *parameters,
                 hn_device_file *saved) {
  hone_handle handle = open_mock(device);
  tune_results *results = NULL;
  hn_case tuned;
  hn_trial trial = {.seconds = {1e-6}};
  assert_true(hn_case_of(heading, HN_GPU, &tuned));
  assert_success(hn_config_parse(hn_all_spaces(), HN_MAP, parameters, &trial.config));
  assert_success(tune_results_open(&handle->planner->device, hn_all_spaces(), &results));
  assert_success(tune_results_record_winner(results, &tuned, &trial));
  assert_success(tune_results_save(results));
  assert_success(hn_device_file_read(tune_results_path(results), saved));
  tune_results_close(results);
  hone_destroy(handle);
}

static void assert_kept(mock_device device, const char *name) {
  static const char newer[] = "blocks threads=64 vector=8 work=4 rounds=2";
  char path[HN_PATH_BYTES];
  char *text = NULL;
  hn_device_file former;
  hn_device_file saved;
  use_empty_folders();
  assert_success(hn_join_path(HONE_TEST_DATA "/former-identities", name, path));
  assert_success(hn_read_file(path, HN_MAX_FILE_BYTES, &text, &(size_t){0}));
  assert_success(hn_device_file_read(path, &former));
  const char *copy = write_user_file(name, text);
  const hn_section *old = former.sections[0];
  device.driver = "1.1.0";
  assert_chosen(device, hn_winner_of(old)->config);

  tune(device, &old->heading, newer, &saved);
  assert_false(hn_same_device(&saved.identity, &former.identity));
  const hn_section *now = hn_find_section(&saved, &old->heading);
  assert_int_equal(now->row_count, old->row_count + 1);
  for (int i = 0; i < old->row_count; i++)
    assert_int_equal(hn_find_row(now, &old->rows[i])->nanoseconds[0], old->rows[i].nanoseconds[0]);
  assert_file_holds(copy, text);
  assert_chosen(device, newer);

  device.name = "Another GPU";
  assert_chosen(device, NULL);
  hn_device_file_free(&former);
  hn_device_file_free(&saved);
  free(text);
}

static void a_gpu_keeps_the_results_of_its_former_identity(void **state) {
  (void)state;
  assert_kept(mock_on_direct3d(mock_a770()), "microsoft-gpu-unknown-arc-a770-graphics.tuning");
  mock_device radeon = mock_roomy_gpu();
  radeon.vendor = "AMD";
  radeon.name = "AMD Radeon Pro 5500M Compute Engine";
  assert_kept(radeon, "amd-gpu-gfx803-radeon-pro-5500m.tuning");
  radeon.name = "Stoney";
  assert_kept(radeon, "amd-gpu-unknown-stoney.tuning");
}

static void two_chips_of_one_name_stay_apart(void **state) {
  (void)state;
  const hn_identity renoir = {"amd", HN_GPU, "gfx90c", "Radeon Graphics"};
  const hn_identity rembrandt = {"amd", HN_GPU, "gfx1035", "Radeon Graphics"};
  assert_false(hn_is_former_identity(&renoir, &rembrandt));
}

int main(void) {
  const struct CMUnitTest tests[] = {mock_test(a_gpu_keeps_the_results_of_its_former_identity),
                                     mock_test(two_chips_of_one_name_stay_apart)};
  use_mock_driver();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
