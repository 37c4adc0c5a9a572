// Succeeds if there is an OpenCL device. It asks the loader, as a driver's file proves no hardware.
#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

enum { MAX_PLATFORMS = 16 };

int main(void) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
    return 1;
  for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
    cl_uint devices = 0;
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL, &devices) == CL_SUCCESS &&
        devices)
      return 0;
  }
  return 1;
}
