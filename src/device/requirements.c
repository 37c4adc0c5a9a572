#include "device/requirements.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// From OpenCL 3.0, and the least that the full profile allows.
enum { OPENCL_C_FEATURES = 0x106F, FULL_PARAMETER_BYTES = 1024 };

static bool answers(cl_device_id device, cl_device_info key, size_t size, void *value) {
  return clGetDeviceInfo(device, key, size, value, NULL) == CL_SUCCESS;
}

static bool says(cl_device_id device, cl_device_info key, bool answer) {
  cl_bool value = CL_FALSE;
  return answers(device, key, sizeof value, &value) && (value != CL_FALSE) == answer;
}

// The answer may be a string, or an array of records that hold strings.
static bool mentions(cl_device_id device, cl_device_info key, const char *text) {
  const size_t length = strlen(text);
  size_t size = 0;
  char *answer =
      clGetDeviceInfo(device, key, 0, NULL, &size) == CL_SUCCESS ? calloc(size + 1, 1) : NULL;
  bool found = false;
  if (answer && answers(device, key, size, answer))
    for (size_t i = 0; !found && i + length <= size; i++)
      found = memcmp(answer + i, text, length) == 0;
  free(answer);
  return found;
}

static bool starts_with(cl_device_id device, cl_device_info key, const char *start) {
  char answer[1024] = "";
  return answers(device, key, sizeof answer - 1, answer) &&
         strncmp(answer, start, strlen(start)) == 0;
}

// The embedded profile may leave out what the full one promises.
static const char *unmet_if_embedded(cl_device_id device) {
  if (!mentions(device, CL_DEVICE_EXTENSIONS, "cles_khr_int64") &&
      !mentions(device, OPENCL_C_FEATURES, "__opencl_c_int64"))
    return "its embedded profile has no 64-bit integers";
  const cl_device_fp_config needed = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
  cl_device_fp_config arithmetic = 0;
  if (answers(device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof arithmetic, &arithmetic) &&
      (arithmetic & needed) != needed)
    return "its embedded profile lacks rounding to nearest, or infinity and NaN";
  size_t bytes = 0;
  if (answers(device, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof bytes, &bytes) &&
      bytes < FULL_PARAMETER_BYTES)
    return "its embedded profile allows a kernel fewer than 1024 bytes of arguments";
  return NULL;
}

const char *hn_unmet_requirement(cl_device_id device) {
  const bool host_is_little_endian = *(const unsigned char *)&(const cl_uint){1};
  if (says(device, CL_DEVICE_AVAILABLE, false))
    return "its driver reports it as not available";
  if (says(device, CL_DEVICE_COMPILER_AVAILABLE, false))
    return "its driver has no compiler";
  if (starts_with(device, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.1"))
    return "it has OpenCL C 1.1, and Hone needs 1.2";
  if (starts_with(device, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.0"))
    return "it has OpenCL C 1.0, and Hone needs 1.2";
  if (starts_with(device, CL_DEVICE_VERSION, "OpenCL 1.1"))
    return "it has OpenCL 1.1, and Hone needs 1.2";
  if (starts_with(device, CL_DEVICE_VERSION, "OpenCL 1.0"))
    return "it has OpenCL 1.0, and Hone needs 1.2";
  if (says(device, CL_DEVICE_ENDIAN_LITTLE, !host_is_little_endian))
    return "its byte order is not the host's";
  return starts_with(device, CL_DEVICE_PROFILE, "EMBEDDED_PROFILE") ? unmet_if_embedded(device)
                                                                    : NULL;
}
