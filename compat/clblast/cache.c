// CLBlast's calls to empty its cache of kernels, and to fill it.
#include <stdio.h>

#include "registry.h"
#include "status.h"

CLBlastStatusCode CLBlastClearCache(void) {
  registry_clear();
  return CLBlastSuccess;
}

// Hone has a kernel for each variant of each problem, far too many to compile ahead. These cover
// each kind of routine, as most programs meet it.
static const struct {
  const char *precisions, *problem;
} usual_problems[] = {
    {"hsdcz", "gemm 1024 1024 1024 nn"},
    {"sd", "gemm 1024 1024 1024 nt"},
    {"sd", "gemm 1024 1024 1024 tn"},
    {"sd", "gemm 1024 1024 1024 tt"},
    {"sd", "gemm 64 64 64"},
    {"sd", "trsm 1024 1024"},
    {"sd", "gemv 1024 1024 n"},
    {"sd", "gemv 1024 1024 t"},
    {"sd", "ger 1024 1024"},
    {"sd", "trsv 1024"},
    {"sd", "axpy 1048576"},
    {"sd", "dot 1048576"},
    {"sd", "omatcopy 1024 1024 n"},
    {"sd", "omatcopy 1024 1024 t"},
};

// Explaining a problem compiles its kernels, and they outlive the handle in the cache on disk. What
// the device cannot run is passed over.
static hone_status compile_usual(hone_handle handle) {
  for (size_t i = 0; i < sizeof usual_problems / sizeof *usual_problems; i++) {
    for (const char *precision = usual_problems[i].precisions; *precision; precision++) {
      char problem[64];
      hone_choice choice;
      snprintf(problem, sizeof problem, "%c%s", *precision, usual_problems[i].problem);
      const hone_status status = hone_explain(handle, problem, &choice);
      if (status != HONE_SUCCESS && status != HONE_UNSUPPORTED)
        return status;
    }
  }
  return HONE_SUCCESS;
}

static CLBlastStatusCode fill_through(cl_command_queue queue) {
  hone_handle handle = NULL;
  hone_status status = hone_create(queue, &handle);
  if (status == HONE_SUCCESS)
    status = compile_usual(handle);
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
