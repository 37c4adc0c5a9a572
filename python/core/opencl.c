// The OpenCL functions that the library calls, each passed on to the loader that PyOpenCL uses.
// PyOpenCL's wheels bring a loader of their own, so the system may have none, or one that sees
// other drivers.
#include "core.h"

typedef void(CL_CALLBACK *build_callback)(cl_program, void *);
typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);

// Each ends in X(result, name, parameters, arguments).
#define COUNTED(X, name, type) X(cl_int, name, (type object), (object))
#define DESCRIBES(X, name, type)                                                                   \
  X(cl_int, name, (type object, cl_uint what, size_t room, void *value, size_t *size),             \
    (object, what, room, value, size))
#define DESCRIBES_ON_DEVICE(X, name, type)                                                         \
  X(cl_int, name,                                                                                  \
    (type object, cl_device_id device, cl_uint what, size_t room, void *value, size_t *size),      \
    (object, device, what, room, value, size))

#define FUNCTIONS(X)                                                                               \
  COUNTED(X, clFinish, cl_command_queue)                                                           \
  COUNTED(X, clFlush, cl_command_queue)                                                            \
  COUNTED(X, clReleaseCommandQueue, cl_command_queue)                                              \
  COUNTED(X, clReleaseContext, cl_context)                                                         \
  COUNTED(X, clReleaseEvent, cl_event)                                                             \
  COUNTED(X, clReleaseKernel, cl_kernel)                                                           \
  COUNTED(X, clReleaseMemObject, cl_mem)                                                           \
  COUNTED(X, clReleaseProgram, cl_program)                                                         \
  COUNTED(X, clRetainCommandQueue, cl_command_queue)                                               \
  COUNTED(X, clRetainContext, cl_context)                                                          \
  COUNTED(X, clRetainEvent, cl_event)                                                              \
  DESCRIBES(X, clGetCommandQueueInfo, cl_command_queue)                                            \
  DESCRIBES(X, clGetDeviceInfo, cl_device_id)                                                      \
  DESCRIBES(X, clGetEventInfo, cl_event)                                                           \
  DESCRIBES(X, clGetEventProfilingInfo, cl_event)                                                  \
  DESCRIBES(X, clGetMemObjectInfo, cl_mem)                                                         \
  DESCRIBES(X, clGetPlatformInfo, cl_platform_id)                                                  \
  DESCRIBES(X, clGetProgramInfo, cl_program)                                                       \
  DESCRIBES_ON_DEVICE(X, clGetKernelWorkGroupInfo, cl_kernel)                                      \
  DESCRIBES_ON_DEVICE(X, clGetProgramBuildInfo, cl_program)                                        \
  X(cl_int, clGetPlatformIDs, (cl_uint room, cl_platform_id * found, cl_uint * count),             \
    (room, found, count))                                                                          \
  X(cl_int, clGetDeviceIDs,                                                                        \
    (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id * found,             \
     cl_uint * count),                                                                             \
    (platform, type, room, found, count))                                                          \
  X(cl_context, clCreateContext,                                                                   \
    (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,          \
     context_callback notify, void *data, cl_int *error),                                          \
    (properties, count, devices, notify, data, error))                                             \
  X(cl_command_queue, clCreateCommandQueue,                                                        \
    (cl_context context, cl_device_id device, cl_command_queue_properties properties,              \
     cl_int * error),                                                                              \
    (context, device, properties, error))                                                          \
  X(cl_mem, clCreateBuffer,                                                                        \
    (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error),              \
    (context, flags, size, host, error))                                                           \
  X(cl_program, clCreateProgramWithSource,                                                         \
    (cl_context context, cl_uint count, const char **texts, const size_t *sizes, cl_int *error),   \
    (context, count, texts, sizes, error))                                                         \
  X(cl_program, clCreateProgramWithBinary,                                                         \
    (cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes,          \
     const unsigned char **binaries, cl_int *states, cl_int *error),                               \
    (context, count, devices, sizes, binaries, states, error))                                     \
  X(cl_int, clBuildProgram,                                                                        \
    (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,          \
     build_callback notify, void *data),                                                           \
    (program, count, devices, options, notify, data))                                              \
  X(cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *error),              \
    (program, name, error))                                                                        \
  X(cl_int, clSetEventCallback, (cl_event event, cl_int state, event_callback notify, void *data), \
    (event, state, notify, data))                                                                  \
  X(cl_int, clWaitForEvents, (cl_uint count, const cl_event *events), (count, events))             \
  X(cl_int, clSetKernelArg, (cl_kernel target, cl_uint index, size_t size, const void *value),     \
    (target, index, size, value))                                                                  \
  X(cl_int, clEnqueueMarkerWithWaitList,                                                           \
    (cl_command_queue queue, cl_uint count, const cl_event *waits, cl_event *done),                \
    (queue, count, waits, done))                                                                   \
  X(cl_int, clEnqueueNDRangeKernel,                                                                \
    (cl_command_queue queue, cl_kernel target, cl_uint dimensions, const size_t *offset,           \
     const size_t *grid, const size_t *group, cl_uint count, const cl_event *waits,                \
     cl_event *done),                                                                              \
    (queue, target, dimensions, offset, grid, group, count, waits, done))                          \
  X(cl_int, clEnqueueReadBuffer,                                                                   \
    (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,          \
     void *host, cl_uint count, const cl_event *waits, cl_event *done),                            \
    (queue, buffer, blocking, offset, size, host, count, waits, done))

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define FORWARD(result, name, parameters, arguments)                                               \
  static result(CL_API_CALL *real_##name) parameters;                                              \
  result CL_API_CALL name parameters {                                                             \
    return real_##name arguments;                                                                  \
  }
FUNCTIONS(FORWARD)
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)

static const char set_svm_name[] = "clSetKernelArgSVMPointer";
static void *set_svm; // NULL if the loader is older than OpenCL 2.0
static void *(CL_API_CALL *find_extension)(cl_platform_id platform, const char *name);

// The library asks here for what it does not find among the process's symbols, and PyOpenCL's
// loader is not among those.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void *CL_API_CALL clGetExtensionFunctionAddressForPlatform(cl_platform_id platform,
                                                           const char *name) {
  return strcmp(name, set_svm_name) == 0 ? set_svm : find_extension(platform, name);
}

PyObject *py_bind_opencl(PyObject *Py_UNUSED(module), PyObject *find) {
#define SLOT(result, name, parameters, arguments) {#name, &real_##name},
  static const struct {
    const char *name;
    void *pointer;
  } slots[] = {{set_svm_name, &set_svm},
               {"clGetExtensionFunctionAddressForPlatform", &find_extension},
               FUNCTIONS(SLOT)};
  for (size_t i = 0; i < sizeof slots / sizeof *slots; i++) {
    PyObject *number = PyObject_CallFunction(find, "s", slots[i].name);
    void *address = number ? PyLong_AsVoidPtr(number) : NULL;
    Py_XDECREF(number);
    if (PyErr_Occurred())
      return NULL;
    memcpy(slots[i].pointer, &address, sizeof address);
  }
  Py_RETURN_NONE;
}
