#include "bench/cuda.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/types.h"
#include "system.h"

enum { HOST_TO_DEVICE = 1, DEVICE_TO_HOST = 2, DEVICE_TO_DEVICE = 3 };
enum {
  CUDA_PCI_BUS = 33,
  CUDA_PCI_DOMAIN = 50,
  OPENCL_PCI_BUS = 0x4008,
  OPENCL_PCI_DOMAIN = 0x400A
};

static hone_status check(const cli_cuda *cuda, int error, const char *action) {
  if (error == 0)
    return HONE_SUCCESS;
  return hn_fail(HONE_OPENCL_ERROR, NULL, "CUDA failed to %s: %s", action,
                 cuda->error_string(error));
}

static bool has_attribute(const cli_cuda *cuda, int index, int attribute, const hn_device *device,
                          cl_device_info same_in_opencl) {
  int value = 0;
  cl_uint wanted = 0;
  return cuda->device_attribute(&value, attribute, index) == 0 &&
         clGetDeviceInfo(device->id, same_in_opencl, sizeof wanted, &wanted, NULL) == CL_SUCCESS &&
         (cl_uint)value == wanted;
}

// CUDA and OpenCL may number several GPUs differently, so their addresses decide.
static hone_status select_device(const cli_cuda *cuda, const hn_device *device) {
  int count = 0;
  HN_TRY(check(cuda, cuda->device_count(&count), "list its devices"));
  for (int i = 0; i < count; i++)
    if (count == 1 || (has_attribute(cuda, i, CUDA_PCI_BUS, device, OPENCL_PCI_BUS) &&
                       has_attribute(cuda, i, CUDA_PCI_DOMAIN, device, OPENCL_PCI_DOMAIN)))
      return check(cuda, cuda->set_device(i), "select the device");
  return hn_fail(HONE_NO_DEVICE, NULL, "none of CUDA's %d devices is %s", count, device->name);
}

hone_status cli_cuda_open(cli_cuda *cuda, void *library, const hn_device *device) {
  *cuda = (cli_cuda){
      .error_string = (const char *(*)(int))cli_library_function(library, "cudaGetErrorString"),
      .device_count = (int (*)(int *))cli_library_function(library, "cudaGetDeviceCount"),
      .device_attribute =
          (int (*)(int *, int, int))cli_library_function(library, "cudaDeviceGetAttribute"),
      .set_device = (int (*)(int))cli_library_function(library, "cudaSetDevice"),
      .allocate = (int (*)(void **, size_t))cli_library_function(library, "cudaMalloc"),
      .release = (int (*)(void *))cli_library_function(library, "cudaFree"),
      .copy =
          (int (*)(void *, const void *, size_t, int))cli_library_function(library, "cudaMemcpy"),
      .synchronize = (int (*)(void))cli_library_function(library, "cudaDeviceSynchronize")};
  if (!cuda->error_string || !cuda->device_count || !cuda->device_attribute || !cuda->set_device ||
      !cuda->allocate || !cuda->release || !cuda->copy || !cuda->synchronize)
    return hn_fail(HONE_FILE_ERROR, NULL, "libcudart lacks a function of CUDA's runtime");
  return select_device(cuda, device);
}

void cli_cuda_free_operands(cli_cuda *cuda) {
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    if (cuda->operands[role])
      cuda->release(cuda->operands[role]);
    if (cuda->lists[role])
      cuda->release(cuda->lists[role]);
    cuda->operands[role] = cuda->lists[role] = NULL;
  }
  if (cuda->workspace)
    cuda->release(cuda->workspace);
  cuda->workspace = NULL;
}

hone_status cli_cuda_mirror(cli_cuda *cuda, const cli_workbench *bench) {
  cli_cuda_free_operands(cuda);
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    const size_t bytes = cli_operand_bytes(&bench->operands[role]);
    if (bytes == 0)
      continue;
    HN_TRY(check(cuda, cuda->allocate(&cuda->operands[role], bytes), "create an operand"));
    HN_TRY(cli_cuda_fill(cuda, bench, role));
  }
  return HONE_SUCCESS;
}

hone_status cli_cuda_make_list(cli_cuda *cuda, cli_role role, int64_t offset, int64_t stride,
                               int count) {
  const size_t bytes = (size_t)count * sizeof(void *);
  HN_TRY(check(cuda, cuda->allocate(&cuda->lists[role], bytes), "create a list"));
  char **list = malloc(bytes);
  if (!list)
    return hn_fail_memory();
  for (int i = 0; i < count; i++)
    list[i] = (char *)cuda->operands[role] + offset + i * stride;
  const int error = cuda->copy(cuda->lists[role], list, bytes, HOST_TO_DEVICE);
  free(list);
  return check(cuda, error, "fill a list");
}

hone_status cli_cuda_make_workspace(cli_cuda *cuda, int64_t bytes) {
  return check(cuda, cuda->allocate(&cuda->workspace, (size_t)bytes), "create a workspace");
}

hone_status cli_cuda_fill(const cli_cuda *cuda, const cli_workbench *bench, cli_role role) {
  const cli_operand *operand = &bench->operands[role];
  char *memory = cuda->operands[role];
  const int64_t total = (int64_t)cli_operand_bytes(operand);
  int64_t done = hn_min(operand->period * hn_size(operand->type), total);
  int error = cuda->copy(memory, operand->pattern, (size_t)done, HOST_TO_DEVICE);
  for (; done < total && !error; done *= 2)
    error = cuda->copy(memory + done, memory, (size_t)hn_min(done, total - done), DEVICE_TO_DEVICE);
  HN_TRY(check(cuda, error, "fill an operand"));
  return cli_cuda_finish(cuda);
}

hone_status cli_cuda_read(const cli_cuda *cuda, cli_role role, int64_t offset, int64_t bytes,
                          void *result) {
  const char *output = cuda->operands[role];
  return check(cuda, cuda->copy(result, output + offset, (size_t)bytes, DEVICE_TO_HOST),
               "read the result");
}

hone_status cli_cuda_finish(const cli_cuda *cuda) {
  return check(cuda, cuda->synchronize(), "finish its work");
}
