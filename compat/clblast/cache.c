#include <stdio.h>

#include "registry.h"
#include "status.h"

CLBlastStatusCode CLBlastClearCache(void) {
  registry_clear();
  return CLBlastSuccess;
}

// Hone has a kernel for each variant of each problem. These are the ones that most programs meet.
static const char *const common_problems[] = {"gemm 1024 1024 1024", "gemv 1024 1024",
                                              "axpy 1048576", "dot 1048576"};

// Explaining a problem compiles its kernels, and they outlive the handle in the cache on disk.
static hone_status compile_common(hone_handle handle, char precision) {
  hone_status status = HONE_SUCCESS;
  const size_t count = sizeof common_problems / sizeof *common_problems;
  for (size_t i = 0; i < count && status == HONE_SUCCESS; i++) {
    char problem[64];
    hone_choice choice;
    snprintf(problem, sizeof problem, "%c%s", precision, common_problems[i]);
    status = hone_explain(handle, problem, &choice);
  }
  return status == HONE_UNSUPPORTED ? HONE_SUCCESS : status;
}

static CLBlastStatusCode fill_through(cl_command_queue queue) {
  hone_handle handle = NULL;
  hone_status status = hone_create(queue, &handle);
  for (const char *precision = "sd"; *precision && status == HONE_SUCCESS; precision++)
    status = compile_common(handle, *precision);
  const CLBlastStatusCode code = clblast_status(status);
  hone_destroy(handle);
  return code;
}

CLBlastStatusCode CLBlastFillCache(cl_device_id device) {
  if (!device)
    return CLBlastInvalidValue;
  cl_int error = CL_SUCCESS;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  if (!context)
    return (CLBlastStatusCode)error;
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
  const CLBlastStatusCode code = queue ? fill_through(queue) : (CLBlastStatusCode)error;
  if (queue)
    clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return code;
}
