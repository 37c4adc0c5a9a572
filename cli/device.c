#include "device.h"

#include <string.h>

#include "api/handle.h"

hone_status cli_open_handle(const char *selector, hone_handle *handle) {
  cl_device_id device = NULL;
  *handle = NULL;
  HN_TRY(hone_find_device(selector, &device));
  HN_TRY(hn_create_on_device(device, handle));
  return hone_set_math(*handle, HONE_MATH_DEFAULT);
}

const hn_device *cli_device_of(hone_handle handle) {
  return &handle->planner->device;
}

bool cli_exceeds_limits(hone_status status) {
  return status == HONE_BUILD_FAILED && hone_error_opencl() == CL_SUCCESS &&
         !strstr(hone_error_message(), "does not compile");
}
