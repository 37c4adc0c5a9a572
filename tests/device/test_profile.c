// What Hone takes devices for, from what their drivers report, and that it plans by that.
#include <math.h>
#include <string.h>

#include "api/handle.h"
#include "base/hash.h"
#include "base/integer.h"
#include "support/mock_setup.h"

#define AMD_DRIVER "AMD Accelerated Parallel Processing"

static hn_profile profile_of(mock_device device) {
  hone_handle handle = open_mock(device);
  const hn_profile profile = handle->planner->device.profile;
  hone_destroy(handle);
  return profile;
}

static mock_device gpu_of(const char *vendor, const char *platform, const char *name, int units) {
  mock_device gpu = mock_roomy_gpu();
  gpu.vendor = vendor;
  gpu.platform = platform;
  gpu.name = name;
  gpu.compute_units = (cl_uint)units;
  return gpu;
}

static void assert_near(double value, double wanted) {
  if (!(fabs(value / wanted - 1) < 0.03))
    fail_msg("%g is not about %g", value, wanted);
}

static void cores_are_counted_whatever_a_compute_unit_is(void **state) {
  static const struct {
    const char *vendor, *platform, *name;
    int units, cores, lanes;
  } gpus[] = {{"Intel", "Intel(R) OpenCL", "Intel(R) Arc(TM) A770 Graphics", 512, 32, 128},
              {"Intel", "Intel(R) OpenCL", "Intel(R) Arc(TM) B580 Graphics", 160, 20, 128},
              {"Intel", "Intel(R) OpenCL", "Intel(R) Iris(R) Xe Graphics", 96, 6, 128},
              {"Intel", "Intel(R) OpenCL", "Intel(R) UHD Graphics 630", 23, 3, 64},
              {"AMD", AMD_DRIVER, "gfx1030", 30, 60, 64},
              {"AMD", "rusticl", "AMD Radeon RX 6800 (radeonsi, navi21, ACO)", 60, 60, 64},
              {"AMD", "Apple", "AMD Radeon Pro 5500M Compute Engine", 24, 24, 64},
              {"AMD", AMD_DRIVER, "gfx90a:sramecc+:xnack-", 104, 104, 128},
              {"ARM", "ARM Platform", "Mali-G52", 1, 1, 24},
              {"Nobody", "Nothing", "New GPU", 7, 7, 64}};
  (void)state;
  for (int i = 0; i < HN_COUNT(gpus); i++) {
    const hn_profile profile =
        profile_of(gpu_of(gpus[i].vendor, gpus[i].platform, gpus[i].name, gpus[i].units));
    assert_int_equal(profile.cores, gpus[i].cores);
    assert_int_equal(profile.lanes, gpus[i].lanes);
    for (int j = 0; j < HN_ARITHMETIC_COUNT; j++)
      assert_true(profile.rate[j] > 0);
    assert_true(profile.bandwidth > 0 && profile.cache_bandwidth > profile.bandwidth);
  }
}

static void the_h100_is_estimated_as_it_was_measured(void **state) {
  (void)state;
  const hn_profile profile = profile_of(mock_h100());
  assert_near(profile.rate[HN_FP32], 33.45e12);
  assert_near(profile.matrix_rate[HN_FP16], 16 * 33.45e12);
  assert_near(profile.bandwidth, 2.9e12);
  assert_near(profile.cache_bandwidth, 8.16e12);
  assert_near(profile.launch_seconds, 4.3e-6);
  assert_near((double)profile.cache_bytes, 50 << 20);
}

static void fast_fp64_tensor_cores_go_by_the_product(void **state) {
  static const struct {
    const char *name;
    cl_uint capability;
    bool fast;
  } gpus[] = {{"NVIDIA H100 PCIe", 90, true},      {"NVIDIA GH200 480GB", 90, true},
              {"NVIDIA A100-SXM4-40GB", 80, true}, {"NVIDIA H800", 90, false},
              {"NVIDIA H20", 90, false},           {"NVIDIA GeForce RTX 4090", 89, false}};
  (void)state;
  for (int i = 0; i < HN_COUNT(gpus); i++) {
    mock_device gpu = mock_h100();
    gpu.name = gpus[i].name;
    gpu.compute_capability = gpus[i].capability;
    const hn_profile profile = profile_of(gpu);
    const double ratio = profile.matrix_rate[HN_FP64] / profile.rate[HN_FP32];
    assert_true(gpus[i].fast ? ratio == 1 : ratio < 0.1);
  }
}

static void features_are_those_that_the_driver_offers(void **state) {
  (void)state;
  const hn_profile native = profile_of(mock_a770());
  assert_int_equal(native.sub_group_sizes, 8 + 16 + 32);
  assert_int_equal(native.cache_bytes, 16 << 20);
  assert_int_equal(native.c_version, 120);
  assert_true(native.has_fp16 && native.has_dot && !native.has_svm);
  assert_true(native.matrix_rate[HN_FP16] > 0 && native.rate[HN_FP64] == 0);
  const hn_profile layered = profile_of(mock_on_direct3d(mock_a770()));
  assert_true(layered.hides_cores && !layered.has_fp16 && layered.matrix_rate[HN_FP16] == 0);
  assert_true(layered.rate[HN_FP32] > native.rate[HN_FP32] / 2);
}

typedef struct launches {
  int products;
  int64_t scratch_bytes;
  uint64_t digest;
} launches;

static void note_launch(const mock_launch *launch, void *context) {
  launches *seen = context;
  seen->products += strstr(launch->kernel, "gemm") != NULL;
  seen->digest = hn_hash_word(seen->digest, launch->digest);
}

static hone_view square(cl_mem buffer, int64_t side) {
  return hone_matrix(buffer, HONE_F32, HONE_COL_MAJOR, side, side);
}

// Of SGEMM 512, and of STRSM 4096 x 1024. It destroys the handle.
static void watch_calls(hone_handle handle, launches seen[2]) {
  cl_mem buffers[3];
  for (int i = 0; i < 3; i++)
    buffers[i] = clCreateBuffer(hone_context(handle), CL_MEM_READ_WRITE, 64 << 20, NULL, NULL);
  seen[0] = seen[1] = (launches){0};
  mock_watch(note_launch, &seen[0]);
  const int64_t bytes = mock_count().buffer_bytes;
  assert_success(hone_gemm(handle, hone_real(1), square(buffers[0], 512), square(buffers[1], 512),
                           hone_real(0), square(buffers[2], 512), NO_EVENTS));
  seen[0].scratch_bytes = mock_count().buffer_bytes - bytes;
  mock_watch(note_launch, &seen[1]);
  assert_success(hone_trsm(
      handle, hone_real(1), hone_structured(square(buffers[0], 4096), HONE_TRIANGULAR, HONE_LOWER),
      hone_matrix(buffers[1], HONE_F32, HONE_COL_MAJOR, 4096, 1024), NO_EVENTS));
  mock_watch(NULL, NULL);
  for (int i = 0; i < 3; i++)
    clReleaseMemObject(buffers[i]);
  hone_destroy(handle);
}

static void assert_planned_for_32_cores(mock_device device) {
  const hn_profile profile = profile_of(device);
  assert_int_equal(profile.cores, 32);
  launches seen[2];
  watch_calls(open_mock(device), seen);
  // Splitting K eight ways takes eight matrices of partial sums.
  assert_true(seen[0].products == 1 && seen[0].scratch_bytes < 8 * 512 * 512 * 4);
  assert_true(seen[1].products > 0);

  // The same GPU, if its driver reported its cores.
  device.compute_units = 32;
  hone_handle honest = open_mock(device);
  honest->planner->device.profile = honest->planner->advised_device.profile = profile;
  launches wanted[2];
  watch_calls(honest, wanted);
  for (int i = 0; i < 2; i++)
    assert_int_equal(seen[i].digest, wanted[i].digest);
}

static void an_a770_plans_for_its_real_size_under_either_driver(void **state) {
  (void)state;
  assert_planned_for_32_cores(mock_a770());
  assert_planned_for_32_cores(mock_on_direct3d(mock_a770()));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      mock_test(cores_are_counted_whatever_a_compute_unit_is),
      mock_test(the_h100_is_estimated_as_it_was_measured),
      mock_test(fast_fp64_tensor_cores_go_by_the_product),
      mock_test(features_are_those_that_the_driver_offers),
      mock_test(an_a770_plans_for_its_real_size_under_either_driver)};
  use_mock_driver();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
