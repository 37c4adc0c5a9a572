#include "device/device.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/integer.h"
#include "base/system.h"
#include "base/text.h"
#include "base/types.h"
#include "device/requirements.h"

// From cl_nv_device_attribute_query and cl_amd_device_attribute_query.
enum { NVIDIA_CAPABILITY_MAJOR = 0x4000, NVIDIA_CAPABILITY_MINOR = 0x4001, AMD_BOARD = 0x4038 };

// A run of queries that stops at the first failure, so that it is checked once.
typedef struct inquiry {
  cl_device_id device;
  cl_platform_id platform; // asked in place of the device, once set
  cl_int error;
} inquiry;

static void ask_sized(inquiry *from, cl_uint key, size_t size, void *value, size_t *needed) {
  if (from->error != CL_SUCCESS)
    return;
  from->error = from->platform ? clGetPlatformInfo(from->platform, key, size, value, needed)
                               : clGetDeviceInfo(from->device, key, size, value, needed);
}

static cl_uint ask_uint(inquiry *from, cl_uint key) {
  cl_uint value = 0;
  ask_sized(from, key, sizeof value, &value, NULL);
  return value;
}

static cl_ulong ask_ulong(inquiry *from, cl_uint key) {
  cl_ulong value = 0;
  ask_sized(from, key, sizeof value, &value, NULL);
  return value;
}

// The caller frees the result, which is NULL after a failure.
static char *ask_string(inquiry *from, cl_uint key) {
  size_t size = 0;
  ask_sized(from, key, 0, NULL, &size);
  char *string = from->error == CL_SUCCESS ? calloc(size + 1, 1) : NULL;
  if (string)
    ask_sized(from, key, size, string, NULL);
  else if (from->error == CL_SUCCESS)
    from->error = CL_OUT_OF_HOST_MEMORY;
  return string;
}

static void ask_name(inquiry *from, cl_uint key, char name[HN_NAME_BYTES]) {
  char *string = ask_string(from, key);
  size_t length = 0;
  for (const char *c = string ? string + strspn(string, " ") : ""; *c; c++)
    if (length + 1 < HN_NAME_BYTES)
      name[length++] = (char)((unsigned char)*c < ' ' || *c == 0x7f ? ' ' : *c);
  while (length > 0 && name[length - 1] == ' ')
    length--;
  name[length] = '\0';
  free(string);
}

static void ask_extensions(inquiry *from, hn_device *device) {
  char *extensions = ask_string(from, CL_DEVICE_EXTENSIONS);
  if (!extensions)
    return;
  device->has_fp64 = strstr(extensions, "cl_khr_fp64") != NULL;
  // A driver that lists a vendor's extension may still refuse a query; it then goes unanswered.
  inquiry optional = *from;
  if (strstr(extensions, "cl_nv_device_attribute_query")) {
    const cl_uint major = ask_uint(&optional, NVIDIA_CAPABILITY_MAJOR);
    device->compute_capability = (int)(10 * major + ask_uint(&optional, NVIDIA_CAPABILITY_MINOR));
  }
  if (strstr(extensions, "cl_amd_device_attribute_query"))
    ask_name(&optional, AMD_BOARD, device->board);
  free(extensions);
}

// Every kernel has one-dimensional work-groups, so the first dimension's limit counts too.
static int ask_group_size(inquiry *from) {
  size_t total = 0;
  size_t dimensions[16] = {0};
  ask_sized(from, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof total, &total, NULL);
  ask_sized(from, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof dimensions, dimensions, NULL);
  return (int)hn_clamp(hn_min((int64_t)total, (int64_t)dimensions[0]), 1, 1 << 16);
}

hone_status hn_device_describe(cl_device_id id, hn_device *device) {
  inquiry from = {.device = id};
  *device = (hn_device){.id = id};

  const cl_device_type type = ask_ulong(&from, CL_DEVICE_TYPE);
  device->is_also_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
  device->kind = type & CL_DEVICE_TYPE_GPU   ? HN_GPU
                 : type & CL_DEVICE_TYPE_CPU ? HN_CPU
                                             : HN_ACCELERATOR;
  ask_name(&from, CL_DEVICE_NAME, device->name);
  ask_name(&from, CL_DEVICE_VENDOR, device->vendor);
  ask_name(&from, CL_DEVICE_VERSION, device->version);
  ask_name(&from, CL_DRIVER_VERSION, device->driver);
  ask_extensions(&from, device);

  device->compute_units = (int)hn_clamp(ask_uint(&from, CL_DEVICE_MAX_COMPUTE_UNITS), 1, 1 << 16);
  device->max_group_size = ask_group_size(&from);
  device->vector_floats = (int)ask_uint(&from, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  device->local_bytes = (int64_t)ask_ulong(&from, CL_DEVICE_LOCAL_MEM_SIZE);
  device->global_bytes = (int64_t)ask_ulong(&from, CL_DEVICE_GLOBAL_MEM_SIZE);
  device->max_buffer_bytes = (int64_t)ask_ulong(&from, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  const cl_device_fp_config arithmetic = ask_ulong(&from, CL_DEVICE_SINGLE_FP_CONFIG);
  device->has_exact_division = (arithmetic & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;

  cl_platform_id platform = NULL;
  ask_sized(&from, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  from.platform = platform;
  ask_name(&from, CL_PLATFORM_NAME, device->platform);
  ask_name(&from, CL_PLATFORM_VERSION, device->platform_version);
  hn_add_quirks(device);
  hn_estimate_profile(device);
  device->unmet = from.error == CL_SUCCESS ? hn_unmet_requirement(id) : NULL;
  return from.error == CL_SUCCESS ? HONE_SUCCESS : hn_fail_opencl(from.error, "describe a device");
}

hone_status hn_device_require(const hn_device *device, hone_type type) {
  if (hn_is_double(type) && !device->has_fp64)
    return hn_fail(HONE_UNSUPPORTED, NULL, "%s precision needs cl_khr_fp64, which %s lacks",
                   hn_type_name(type), device->name);
  return HONE_SUCCESS;
}

hone_status hn_device_require_tunable(const hn_device *device) {
  if (device->profile.quirks.cuts_long_loops)
    return hn_fail(
        HONE_UNSUPPORTED, NULL,
        "llvmpipe cuts long loops short, so it runs only the parameters that Hone ships");
  return HONE_SUCCESS;
}

const char *hn_device_kind_name(hn_device_kind kind) {
  return kind == HN_GPU ? "gpu" : kind == HN_CPU ? "cpu" : "accelerator";
}
