#include "support/mock_setup.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/system.h"
#include "base/text.h"

static char folder[HN_PATH_BYTES];

void use_mock_driver(void) {
  setenv("OCL_ICD_VENDORS", HONE_MOCK_VENDORS, 1);
  unsetenv("OCL_ICD_FILENAMES");
  unsetenv("HONE_DEVICE");
  use_empty_folders();
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
  (void)facts, (void)kind, (void)walk;
  return remove(path);
}

void remove_tree(const char *path) {
  nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void remove_folder(void) {
  remove_tree(folder);
}

static void point_into_folder(const char *variable, const char *name) {
  char path[HN_PATH_BYTES];
  assert_success(hn_join_path(folder, name, path));
  setenv(variable, path, 1);
}

const char *use_empty_folders(void) {
  if (folder[0])
    remove_folder();
  else
    atexit(remove_folder);
  const char *parent = getenv("TMPDIR");
  assert_success(hn_join_path(parent && *parent == '/' ? parent : "/tmp", "hone-XXXXXX", folder));
  assert_non_null(mkdtemp(folder));
  point_into_folder("XDG_CACHE_HOME", "cache");
  point_into_folder("XDG_DATA_HOME", "data");
  return folder;
}

void do_without_disk_cache(void) {
  setenv("XDG_CACHE_HOME", "/dev/null", 1);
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
  return left || misuses ? -1 : 0;
}
