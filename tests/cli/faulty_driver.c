// Preloaded before OpenCL, this makes chosen kernels misbehave. FAULT_<KIND> holds a part of the
// build options, such as "-DWORK=4 ", of the kernels that are to show that kind of fault.
// NOLINTNEXTLINE(bugprone-reserved-identifier): for RTLD_NEXT
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <CL/cl.h>

#define EXPORTED __attribute__((visibility("default")))

static bool has_fault(const char *variable, const char *options) {
  const char *part = getenv(variable);
  return part && options && strstr(options, part);
}

static void read_options(cl_device_id device, cl_kernel kernel, char *options, size_t size) {
  cl_program program = NULL;
  clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, size, options, NULL);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
EXPORTED cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                               const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                               void *data) {
  if (has_fault("FAULT_COMPILE_ERROR", options))
    return CL_BUILD_PROGRAM_FAILURE;
  if (has_fault("FAULT_ASSEMBLER_ERROR", options))
    return CL_INVALID_BINARY;
  __typeof__(clBuildProgram) *real = NULL;
  *(void **)&real = dlsym(RTLD_NEXT, "clBuildProgram");
  return real(program, count, devices, options, notify, data);
}

EXPORTED cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                         cl_kernel_work_group_info key, size_t size, void *value,
                                         size_t *used) {
  __typeof__(clGetKernelWorkGroupInfo) *real = NULL;
  *(void **)&real = dlsym(RTLD_NEXT, "clGetKernelWorkGroupInfo");
  const cl_int error = real(kernel, device, key, size, value, used);
  char options[2048] = "";
  read_options(device, kernel, options, sizeof options);
  if (key == CL_KERNEL_WORK_GROUP_SIZE && value && has_fault("FAULT_NO_ROOM", options))
    *(size_t *)value = 0;
  return error;
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                       const size_t *offset, const size_t *global,
                                       const size_t *local, cl_uint wait_count,
                                       const cl_event *wait_list, cl_event *event) {
  char options[2048] = "";
  cl_device_id device = NULL;
  clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
  read_options(device, kernel, options, sizeof options);
  if (has_fault("FAULT_CRASH", options))
    raise(SIGSEGV);
  // As from outside: every time, or only until the file that FAULT_KILL_ONCE names exists.
  const char *mark = getenv("FAULT_KILL_ONCE");
  if (has_fault("FAULT_KILL", options) && (!mark || open(mark, O_CREAT | O_EXCL, 0600) >= 0))
    raise(SIGKILL);
  // The first launch passes, as a compile worker's would otherwise take its longer deadline.
  static int launches;
  while (has_fault("FAULT_HANG", options) && ++launches > 1)
    pause();
  if (has_fault("FAULT_WRONG", options))
    return clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event);
  if (has_fault("FAULT_SLOW", options))
    nanosleep(&(struct timespec){.tv_nsec = 60000000}, NULL);
  __typeof__(clEnqueueNDRangeKernel) *real = NULL;
  *(void **)&real = dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel");
  return real(queue, kernel, dimensions, offset, global, local, wait_count, wait_list, event);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
