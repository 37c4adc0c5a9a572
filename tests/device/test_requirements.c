// Devices that cannot run Hone, on the mock driver.
#include "base/integer.h"
#include "support/mock_setup.h"

static mock_device embedded_gpu(void) {
  mock_device device = mock_roomy_gpu();
  device.profile = "EMBEDDED_PROFILE";
  device.extensions = "cl_khr_fp16 cles_khr_int64";
  return device;
}

// Gives the cause that the device is refused for, or NULL past the last device.
static const char *unfit_gpu(int index, mock_device *device) {
  *device = embedded_gpu();
  device->name = "Unfit GPU";
  switch (index) {
  case 0:
    device->c_version = "OpenCL C 1.1 ";
    return "it has OpenCL C 1.1";
  case 1:
    device->version = "OpenCL 1.1 Mesa 22.3.6";
    return "it has OpenCL 1.1";
  case 2:
    device->extensions = "cl_khr_fp16";
    return "no 64-bit integers";
  case 3:
    device->has_compiler = CL_FALSE;
    return "no compiler";
  case 4:
    device->available = CL_FALSE;
    return "not available";
  case 5:
    device->little_endian = CL_FALSE;
    return "byte order";
  case 6:
    device->single_arithmetic = CL_FP_ROUND_TO_ZERO | CL_FP_INF_NAN;
    return "rounding to nearest";
  case 7:
    device->parameter_bytes = 256;
    return "bytes of arguments";
  default:
    return NULL;
  }
}

static void assert_found(const char *selector, const char *name) {
  cl_device_id device = NULL;
  char found[64] = "";
  assert_success(hone_find_device(selector, &device));
  clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof found, found, NULL);
  assert_string_equal(found, name);
}

static void a_cpu_that_can_run_hone_goes_before_a_gpu_that_cannot(void **state) {
  (void)state;
  mock_set_device(mock_cpu());
  mock_device unfit;
  const char *cause = NULL;
  for (int i = 0; (cause = unfit_gpu(i, &unfit)); i++) {
    mock_list_first(&unfit);
    assert_found(NULL, "Mock CPU");
    assert_found("PU", "Mock CPU");
    assert_refused(hone_find_device("0", &(cl_device_id){NULL}), HONE_NO_DEVICE, cause);
    assert_refused(hone_find_device("unfit", &(cl_device_id){NULL}), HONE_NO_DEVICE, cause);
  }
}

static void such_a_device_gets_no_handle(void **state) {
  (void)state;
  cl_device_id id = NULL;
  assert_success(hone_find_device(NULL, &id));
  mock_device unfit;
  const char *cause = NULL;
  for (int i = 0; (cause = unfit_gpu(i, &unfit)); i++) {
    mock_set_device(unfit);
    hone_handle handle = NULL;
    assert_refused(hone_create_default(&handle), HONE_NO_DEVICE, cause);
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, id, 0, NULL);
    assert_refused(hone_create(queue, &handle), HONE_UNSUPPORTED, cause);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
  }
}

static void later_versions_and_a_complete_embedded_profile_will_do(void **state) {
  static const char *const versions[][2] = {{"OpenCL 1.2 ", "OpenCL C 1.2"},
                                            {"OpenCL 2.1 AMD-APP (1.1)", "OpenCL C 2.0 "},
                                            {"OpenCL 3.0 v1.0", "OpenCL C 3.0 v1.1"}};
  (void)state;
  mock_set_device(mock_cpu());
  for (int i = 0; i < HN_COUNT(versions); i++) {
    mock_device device = embedded_gpu();
    device.version = versions[i][0];
    device.c_version = versions[i][1];
    mock_list_first(&device);
    assert_found(NULL, "Mock GPU");
  }
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {
      mock_test(a_cpu_that_can_run_hone_goes_before_a_gpu_that_cannot),
      mock_test(such_a_device_gets_no_handle),
      mock_test(later_versions_and_a_complete_embedded_profile_will_do)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
