#include "support/mock_setup.h"

#include <stdlib.h>

#include "api/handle.h"

void use_mock_driver(void) {
  setenv("OCL_ICD_VENDORS", HONE_MOCK_VENDORS, 1);
  unsetenv("OCL_ICD_FILENAMES");
  unsetenv("HONE_DEVICE");
  use_empty_folders();
}

mock_device mock_cpu(void) {
  mock_device cpu = mock_roomy_gpu();
  cpu.type = CL_DEVICE_TYPE_CPU;
  cpu.name = "Mock CPU";
  cpu.platform = "Portable Computing Language";
  cpu.compute_units = 8;
  return cpu;
}

mock_device mock_h100(void) {
  mock_device gpu = mock_roomy_gpu();
  gpu.name = "NVIDIA H100 80GB HBM3";
  gpu.vendor = "NVIDIA Corporation";
  gpu.platform = "NVIDIA CUDA";
  gpu.driver = "580.178.04";
  gpu.extensions = "cl_khr_fp64 cl_nv_device_attribute_query";
  gpu.compute_capability = 90;
  gpu.compute_units = 132;
  return gpu;
}

hone_handle open_mock(mock_device device) {
  mock_set_device(device);
  return open_default();
}

void assume_cooperation(hone_handle handle) {
  handle->planner->cooperates = true;
}

void count_launch(const mock_launch *launch, void *count) {
  (void)launch;
  ++*(int *)count;
}

int leave_driver_clean(void **state) {
  (void)state;
  static mock_census before;
  const mock_census now = mock_count();
  const int64_t left = now.objects - before.objects;
  const int64_t misuses = now.misuses - before.misuses;
  if (left || misuses)
    print_error("%lld OpenCL objects are left, after %lld forbidden calls\n", (long long)left,
                (long long)misuses);
  before = now;
  mock_set_device(mock_roomy_gpu());
  mock_list_first(NULL);
  mock_set_judge(NULL);
  return left || misuses ? -1 : 0;
}
