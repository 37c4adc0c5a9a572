#include "runtime/preparation.h"

#include <stdalign.h>

#include "base/error.h"
#include "runtime/compiler.h"
#include "runtime/grid.h"

// A buffer of zeros is NULL.
static cl_int set_zeros(const hn_listed_kernel *listed) {
  static const alignas(HN_ARGUMENT_ALIGNMENT) unsigned char zeros[UINT8_MAX];
  hn_kernel *kernel = listed->kernel;
  cl_int error = kernel->pointer_arguments ? hn_kernel_take_pointers(kernel, 0) : CL_SUCCESS;
  kernel->held_step = 0;
  for (int i = 0; i < listed->argument_count && error == CL_SUCCESS; i++)
    error = clSetKernelArg(kernel->object, (cl_uint)i, listed->sizes[i], zeros);
  return error;
}

// PoCL compiles a kernel once more at its first launch, for that kind of grid. The caller's queue
// may be long, or held back by events.
static hone_status launch_spare_groups(const hn_listed_kernel *listed) {
  const hn_kernel *kernel = listed->kernel;
  const hn_device *device = kernel->cache->device;
  const int width =
      hn_group_width(device->profile.quirks.fixed_grid_width, kernel->variant.group_size);
  if (!width)
    return HONE_SUCCESS;
  cl_int error = CL_SUCCESS;
  cl_command_queue queue = clCreateCommandQueue(kernel->cache->context, device->id, 0, &error);
  if (!queue)
    return hn_fail_opencl(error, "create a queue");
  const hn_grid grid = hn_spare_grid(width);
  error = set_zeros(listed);
  if (error == CL_SUCCESS)
    error = clEnqueueNDRangeKernel(queue, kernel->object, grid.dimensions, grid.offset, grid.global,
                                   grid.local, 0, NULL, NULL);
  if (error == CL_SUCCESS)
    error = clFinish(queue);
  clReleaseCommandQueue(queue);
  return error == CL_SUCCESS ? HONE_SUCCESS : hn_fail_opencl(error, "launch a kernel ahead");
}

// The launch comes first, so that the stored binary has what it compiles.
hone_status hn_prepare_kernel(const hn_listed_kernel *listed) {
  hn_kernel *kernel = listed->kernel;
  HN_TRY(hn_kernel_compile(kernel));
  hone_status status = hn_kernel_lock(kernel);
  if (status == HONE_SUCCESS)
    status = launch_spare_groups(listed);
  if (status == HONE_SUCCESS && kernel->from_source)
    hn_settle_program(kernel->cache->context, kernel->cache->device, &kernel->variant,
                      kernel->program);
  hn_unlock(&kernel->lock);
  return status;
}
