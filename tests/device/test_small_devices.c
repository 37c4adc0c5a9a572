// Every routine, precision and class of shape on devices with tight limits, which the mock driver
// enforces. oclgrind.sh runs the kernels that such devices get.
#include <string.h>

#include "api/handle.h"
#include "base/integer.h"
#include "support/rehearsal.h"

enum { MIB = 1 << 20 };

static mock_device shrunk(mock_device device) {
  device.extensions = "";
  device.group_size = 64;
  device.local_bytes = 16 << 10;
  device.buffer_bytes = 128 * MIB;
  device.global_bytes = 512 * MIB;
  return device;
}

static void assert_outcome(const check_trial *trial, hone_status got, bool has_fp64) {
  const bool refused = got == HONE_UNSUPPORTED && strstr(hone_error_message(), "cl_khr_fp64");
  const bool possible = has_fp64 || !hn_is_double(trial->compute);
  if (possible ? got != HONE_SUCCESS && !(refused && trial->routine->form == &check_form_convert)
               : !refused)
    fail_msg("%s%s in %s: %s, %s", trial->routine->name, trial->arguments,
             hn_type_name(trial->type), hone_status_name(got), hone_error_message());
}

static void assert_routines_run(mock_device device) {
  hone_handle handle = open_mock(device);
  const hn_device *limits = &handle->planner->device;
  check_setting setting = check_setting_for(limits, 1);
  setting.has_fp64 = true;
  for (typed_routine at = {0}; next_routine(&setting, &at);)
    for (int index = 0; index < 2 * check_round(&setting, at.routine); index++) {
      check_trial trial;
      check_draw(&trial, &setting, at.routine, at.precision, index, index % 8);
      const hone_status status = rehearse_once(handle, &trial).status;
      if (!trial.idle || status != HONE_SUCCESS)
        assert_outcome(&trial, status, limits->has_fp64);
    }
  hone_destroy(handle);
}

// Each vendor has other shipped parameters to be tempted by.
static void small_devices_run_everything_but_double_precision(void **state) {
  static const char *const makes[][2] = {
      {"Mock", "Mock GPU"},        {"NVIDIA", "NVIDIA H100"},      {"AMD", "gfx1030"},
      {"Intel", "Intel Graphics"}, {"QUALCOMM", "Adreno(TM) 610"}, {"ARM", "Mali-T720"}};
  (void)state;
  for (int i = 0; i < HN_COUNT(makes); i++) {
    mock_device device = shrunk(mock_roomy_gpu());
    device.vendor = makes[i][0];
    device.name = makes[i][1];
    assert_routines_run(device);
  }
  assert_routines_run(shrunk(mock_cpu()));
}

static void compiled_kernels_may_allow_less_than_their_device(void **state) {
  static const size_t sizes[] = {128, 48, 8, 1};
  (void)state;
  for (int i = 0; i < HN_COUNT(sizes); i++) {
    mock_device device = mock_roomy_gpu();
    device.kernel_group_size = sizes[i];
    assert_routines_run(device);
  }
}

// Shrinks the case until its operands fit, so the largest nearly fills a buffer.
static void assert_largest_runs(hone_handle handle, check_setting setting, typed_routine at,
                                const int64_t proportions[4], int variant) {
  check_trial trial;
  int64_t sizes[4];
  setting.sizes = sizes;
  setting.max_work = HN_HUGE;
  hone_status status = HONE_INVALID_BUFFER;
  for (int64_t scale = proportions[1] + proportions[2] ? 1 << 26 : 1 << 14;
       status == HONE_INVALID_BUFFER; scale = scale * 7 / 8) {
    assert_true(scale > 0);
    for (int i = 0; i < 4; i++)
      sizes[i] = proportions[i] ? proportions[i] : scale;
    check_draw(&trial, &setting, at.routine, at.precision, 0, variant);
    status = rehearse_once(handle, &trial).status;
  }
  // The documented exceptions need one block that holds a whole operand.
  if (status != HONE_OUT_OF_MEMORY || !strstr(hone_error_message(), "largest buffer") ||
      !trial.c.in_place)
    assert_outcome(&trial, status, false);
}

// It is larger than their operands, and must fit one buffer.
static bool needs_workspace(const check_routine *routine) {
  return routine->form == &check_form_heev || routine->form == &check_form_gesvd;
}

static void operands_may_fill_the_largest_buffer(void **state) {
  static const int64_t proportions[][4] = {{0, 0, 0, 1}, {0, 9, 9, 1}, {9, 0, 9, 1}, {9, 9, 0, 1}};
  (void)state;
  for (int kind = 0; kind < 2; kind++) {
    hone_handle handle = open_mock(shrunk(kind ? mock_cpu() : mock_roomy_gpu()));
    const check_setting setting = check_setting_for(&handle->planner->device, 1);
    for (typed_routine at = {0}; next_routine(&setting, &at);)
      for (int i = 0; i < HN_COUNT(proportions) && !needs_workspace(at.routine); i++)
        assert_largest_runs(handle, setting, at, proportions[i], i);
    hone_destroy(handle);
  }
}

static void what_does_not_fit_is_refused_by_name(void **state) {
  (void)state;
  mock_device device = shrunk(mock_roomy_gpu());
  device.group_size = 128;
  hone_handle handle = open_mock(device);
  assert_refused(hone_pin(handle, "map", HONE_F32, "blocks threads=256"), HONE_UNSUPPORTED,
                 "work-group is too large");
  assert_refused(hone_pin(handle, "transpose", HONE_C32, "tiles tile=64 work=32"), HONE_UNSUPPORTED,
                 "local memory");
  assert_refused(hone_pin(handle, "symv", HONE_F32, "strips"), HONE_UNSUPPORTED, "private memory");
  // Two inputs that overlap the output are both copied, and may outgrow any buffer together.
  cl_mem buffer = clCreateBuffer(hone_context(handle), 0, 128 * MIB, NULL, NULL);
  const hone_view a = hone_matrix(buffer, HONE_F32, HONE_COL_MAJOR, 5700, 5700);
  hone_view b = a;
  b.offset = 1000;
  assert_refused(hone_gemm(handle, hone_real(1), a, b, hone_real(0), a, NO_EVENTS),
                 HONE_OUT_OF_MEMORY, "the device's largest buffer holds 134217728");
  cl_mem results = clCreateBuffer(hone_context(handle), 0, MIB, NULL, NULL);
  hone_view info = hone_vector(results, HONE_I32, 1);
  info.offset = (uint64_t)a.rows;
  assert_refused(hone_heev(handle, hone_structured(a, HONE_SYMMETRIC, HONE_LOWER),
                           hone_vector(results, HONE_F32, a.rows), &a, info, NO_EVENTS),
                 HONE_OUT_OF_MEMORY, "the device's largest buffer holds 134217728");
  clReleaseMemObject(results);
  clReleaseMemObject(buffer);
  hone_destroy(handle);
}

static cl_int refuse_jacobi(mock_stage stage, bool from_source, const char *options) {
  (void)from_source;
  return stage == MOCK_BUILD && strstr(options, "-DMATRICES=") ? CL_BUILD_PROGRAM_FAILURE
                                                               : CL_SUCCESS;
}

static void count_reduction_steps(const mock_launch *launch, void *count) {
  *(int *)count += strstr(launch->kernel, "reduce_step") != NULL;
}

static void a_small_eigenproblem_does_without_jacobis_kernel(void **state) {
  enum { N = 31 };
  (void)state;
  hone_handle handle = open_mock(mock_roomy_gpu());
  cl_mem buffer = clCreateBuffer(hone_context(handle), 0, MIB, NULL, NULL);
  const hone_view a = hone_matrix(buffer, HONE_F32, HONE_COL_MAJOR, N, N);
  hone_view values = hone_vector(buffer, HONE_F32, N), info = hone_vector(buffer, HONE_I32, 1);
  values.offset = (uint64_t)N * N;
  info.offset = values.offset + N;
  int steps = 0;
  mock_set_judge(refuse_jacobi);
  mock_watch(count_reduction_steps, &steps);
  assert_success(hone_heev(handle, hone_structured(a, HONE_SYMMETRIC, HONE_LOWER), values, NULL,
                           info, NO_EVENTS));
  mock_watch(NULL, NULL);
  mock_set_judge(NULL);
  assert_in_range(steps, N - 1, 2 * N);
  clReleaseMemObject(buffer);
  hone_destroy(handle);
}

static void llvmpipe_gets_no_long_loops(void **state) {
  (void)state;
  mock_device device = mock_cpu();
  device.name = "llvmpipe (LLVM 15.0.6, 256 bits)";
  device.vendor = "Mesa/X.org";
  device.platform = "rusticl";
  write_user_file("llvmpipe.tuning", "hone-tuning 1\nvendor mesa-x-org\nkind accelerator\n"
                                     "architecture unknown\ndevice llvmpipe\n[map s exact]\ndriver "
                                     "1.0\nproblem saxpy 77\n* 1.0 blocks@1 threads=8\n");
  hone_handle handle = open_mock(device);
  hone_choice choice;
  assert_success(hone_explain(handle, "cgemm 64 64 49152", &choice));
  assert_non_null(strstr(choice.origin, "llvmpipe"));
  assert_refused(hone_explain(handle, "sgemm 64 64 49153", &choice), HONE_UNSUPPORTED, "llvmpipe");
  assert_refused(hone_explain(handle, "sgemv 49153 2 t", &choice), HONE_UNSUPPORTED, "llvmpipe");
  assert_success(hone_explain(handle, "sdot 100000000", &choice));
  assert_success(hone_explain(handle, "saxpy 77", &choice));
  assert_null(strstr(choice.origin, "your"));
  assert_refused(hone_pin(handle, "gemm", HONE_F32, "packed"), HONE_UNSUPPORTED, "llvmpipe");
  hone_destroy(handle);
}

int main(void) {
  use_mock_driver();
  do_without_disk_cache();
  const struct CMUnitTest tests[] = {mock_test(small_devices_run_everything_but_double_precision),
                                     mock_test(compiled_kernels_may_allow_less_than_their_device),
                                     mock_test(operands_may_fill_the_largest_buffer),
                                     mock_test(what_does_not_fit_is_refused_by_name),
                                     mock_test(a_small_eigenproblem_does_without_jacobis_kernel),
                                     mock_test(llvmpipe_gets_no_long_loops)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
