// The checker's own pins, on mock devices: what they reach, and that they fit small work-groups.
#include "api/handle.h"
#include "check/formats.h"
#include "check/solvers.h"
#include "device.h"
#include "plan/solver.h"
#include "support/rehearsal.h"

static void assert_accuracy_runs(mock_device device) {
  hone_handle handle = open_mock(device);
  const check_setting setting = check_setting_for(cli_device_of(handle), 1);
  check_trial trial;
  check_draw(&trial, &setting, check_find_routine("gemm_accuracy"),
             hn_precision_in(HONE_MATH_SPLIT), 0, 0);
  const rehearsal run = rehearse_once(handle, &trial);
  assert_success(run.status);
  assert_true(run.launches >= 2);
  hone_destroy(handle);
}

static void plain_sgemm_shrinks_to_fit(void **state) {
  (void)state;
  for (size_t threads = 32; threads > 0; threads /= 4) {
    mock_device device = mock_roomy_gpu();
    device.kernel_group_size = threads;
    assert_accuracy_runs(device);
    device.group_size = threads;
    assert_accuracy_runs(device);
  }
}

// The types of the weights that the solver itself multiplies in its full check, as bits.
static unsigned weights_taken(mock_device description, hn_family family, const char *name,
                              hone_type type) {
  hone_handle handle = open_mock(description);
  const hn_device *device = cli_device_of(handle);
  const hn_space *solver = hn_space_find(hn_all_spaces(), family, name);
  const hn_precision precision = hn_precision_of(type);
  unsigned taken = 0;
  for (int index = 0; index < check_solver_cases(device, solver, precision, true); index++) {
    check_job job = {
        .setting = check_setting_for(device, 1), .precision = precision, .index = index};
    check_trial trial;
    check_solver_job(device, solver, &job);
    check_draw_job(&trial, &job);
    if (!trial.weights)
      continue;
    handle->pins.taken[family] = 0;
    assert_success(check_pin(handle, &job, true));
    assert_success(rehearse_once(handle, &trial).status);
    taken |= (unsigned)(handle->pins.taken[family] > 0) << trial.weights;
  }
  hone_destroy(handle);
  return taken;
}

static void each_solver_meets_every_format_that_it_takes(void **state) {
  // A solver must take check_formats from `first` to before `end`.
  const struct {
    mock_device device;
    const char *name;
    hn_family family;
    hone_type type;
    int first, end;
  } solvers[] = {{mock_cpu(), "streams", HN_FEW, HONE_F32, 0, CHECK_FORMATS},
                 {mock_cpu(), "packed", HN_GEMM, HONE_F32, 0, CHECK_FORMATS},
                 {mock_roomy_gpu(), "lanes", HN_FEW, HONE_F32, 0, CHECK_FORMATS},
                 {mock_roomy_gpu(), "tiled", HN_GEMM, HONE_F32, 0, CHECK_FORMATS},
                 {mock_h100(), "mma", HN_FEW, HONE_F32, 0, CHECK_FORMATS},
                 {mock_h100(), "mma", HN_FEW, HONE_F16, 0, CHECK_CODED_FORMATS},
                 {mock_h100(), "mma", HN_GEMM, HONE_F16, 0, CHECK_CODED_FORMATS},
                 {mock_h100(), "wgmma", HN_GEMM, HONE_F16, 0, CHECK_CODED_FORMATS},
                 {mock_h100(), "planes", HN_GEMM, HONE_F32, CHECK_QUANTISED_FORMATS, CHECK_FORMATS},
                 {mock_amd("gfx1100", 32), "wmma", HN_GEMM, HONE_F16, 0, CHECK_CODED_FORMATS},
                 {mock_a770(), "dpas", HN_GEMM, HONE_BF16, 0, CHECK_CODED_FORMATS}};
  (void)state;
  for (int i = 0; i < HN_COUNT(solvers); i++) {
    const unsigned taken =
        weights_taken(solvers[i].device, solvers[i].family, solvers[i].name, solvers[i].type);
    for (int f = solvers[i].first; f < solvers[i].end; f++)
      if (!(taken >> check_formats[f] & 1))
        fail_msg("%s never meets %s by %s", solvers[i].name, hn_type_name(check_formats[f]),
                 hn_type_name(solvers[i].type));
  }
}

int main(void) {
  use_mock_driver();
  do_without_disk_cache();
  const struct CMUnitTest tests[] = {mock_test(plain_sgemm_shrinks_to_fit),
                                     mock_test(each_solver_meets_every_format_that_it_takes)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
