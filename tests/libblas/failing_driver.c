// Preloaded before OpenCL, this makes a device fail. FAIL_IN names a function. Once FAIL_AFTER of
// its calls have passed, the next FAIL_COUNT (or all) return FAIL_WITH (or CL_OUT_OF_RESOURCES). A
// FAIL_WITH of 1 crashes instead. It prints the device memory that the worker holds whenever that
// is the most so far. With OWN_MEMORY the device says that it does not share the host's.
// FAIL_IN=host_pointer fails the buffers that are made over the worker's memory.
#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <CL/cl.h>

#define EXPORTED __attribute__((visibility("default")))
#define REAL(function) (__extension__(__typeof__(function) *) dlsym(RTLD_NEXT, #function))

static size_t held, most_held;

static long setting(const char *name, long otherwise) {
  const char *value = getenv(name);
  return value ? strtol(value, NULL, 10) : otherwise;
}

static cl_int failure(const char *function) {
  static long calls;
  const char *chosen = getenv("FAIL_IN");
  if (!chosen || strcmp(chosen, function) != 0)
    return CL_SUCCESS;
  const long failed = calls++ - setting("FAIL_AFTER", 0);
  if (failed < 0 || failed >= setting("FAIL_COUNT", LONG_MAX))
    return CL_SUCCESS;
  if (setting("FAIL_WITH", 0) == 1)
    abort();
  return (cl_int)setting("FAIL_WITH", CL_OUT_OF_RESOURCES);
}

// The bytes of device memory in a buffer, if `caller` lies in the worker itself.
static size_t bytes_of_worker(cl_mem buffer, const void *caller) {
  Dl_info library;
  cl_mem_flags flags = 0;
  size_t size = 0;
  if (!buffer || !dladdr(caller, &library) || !strstr(library.dli_fname, "blas-worker"))
    return 0;
  clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
  clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
  return flags & CL_MEM_ALLOC_HOST_PTR ? 0 : size;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
EXPORTED cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                               cl_int *error) {
  const bool is_operand = !(flags & CL_MEM_COPY_HOST_PTR); // unlike what a new handle makes
  if (is_operand && ((*error = failure(__func__)) || (host && (*error = failure("host_pointer")))))
    return NULL;
  cl_mem buffer = REAL(clCreateBuffer)(context, flags, size, host, error);
  held += bytes_of_worker(buffer, __builtin_return_address(0));
  if (held > most_held)
    fprintf(stderr, "held %zu\n", most_held = held);
  return buffer;
}

EXPORTED cl_int clReleaseMemObject(cl_mem buffer) {
  held -= bytes_of_worker(buffer, __builtin_return_address(0));
  return REAL(clReleaseMemObject)(buffer);
}

EXPORTED cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                               cl_command_queue_properties properties,
                                               cl_int *error) {
  *error = failure(__func__);
  return *error ? NULL : REAL(clCreateCommandQueue)(context, device, properties, error);
}

EXPORTED cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                     size_t offset, size_t size, const void *from, cl_uint count,
                                     const cl_event *waits, cl_event *event) {
  const cl_int error = failure(__func__);
  return error ? error
               : REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, from, count,
                                            waits, event);
}

EXPORTED cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                    size_t offset, size_t size, void *to, cl_uint count,
                                    const cl_event *waits, cl_event *event) {
  const cl_int error = failure(__func__);
  return error ? error
               : REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, to, count, waits,
                                           event);
}

EXPORTED void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                  cl_map_flags flags, size_t offset, size_t size, cl_uint count,
                                  const cl_event *waits, cl_event *event, cl_int *error) {
  *error = failure(__func__);
  return *error ? NULL
                : REAL(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, size, count,
                                           waits, event, error);
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                                size_t *written) {
  const cl_int error = REAL(clGetDeviceInfo)(device, name, size, value, written);
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && value && getenv("OWN_MEMORY"))
    *(cl_bool *)value = CL_FALSE;
  return error;
}

static cl_event failed_kernel;

// With FAIL_IN=kernel the launch succeeds, nothing runs, and only the event tells.
EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                       const size_t *offset, const size_t *global,
                                       const size_t *local, cl_uint count, const cl_event *waits,
                                       cl_event *event) {
  if (event && !failed_kernel && failure("kernel")) {
    clEnqueueMarkerWithWaitList(queue, count, waits, event);
    return clRetainEvent(failed_kernel = *event);
  }
  const cl_int error = failure(__func__);
  return error ? error
               : REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local,
                                              count, waits, event);
}

EXPORTED cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value,
                               size_t *written) {
  const cl_int error = REAL(clGetEventInfo)(event, name, size, value, written);
  if (event == failed_kernel && name == CL_EVENT_COMMAND_EXECUTION_STATUS)
    *(cl_int *)value = CL_OUT_OF_RESOURCES;
  return error;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
