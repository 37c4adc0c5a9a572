// Lists the machine's devices and picks one.
#include "base/error.h"
#include "base/integer.h"
#include "base/system.h"
#include "base/text.h"
#include "device/device.h"

enum { MAX_PLATFORMS = 16 };

static hone_status list_devices(cl_device_id ids[HN_MAX_DEVICES], int *count) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint platform_count = 0;
  *count = 0;
  const cl_int error = clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
  if (error == CL_OUT_OF_HOST_MEMORY)
    return hn_fail_opencl(error, "list the platforms");
  if (error != CL_SUCCESS || !platform_count)
    return hn_fail(HONE_NO_DEVICE, NULL,
                   "no OpenCL platform is installed: install your GPU's OpenCL driver, or PoCL to "
                   "run on the CPU");
  for (int p = 0; p < hn_min(platform_count, MAX_PLATFORMS) && *count < HN_MAX_DEVICES; p++) {
    const cl_uint room = (cl_uint)(HN_MAX_DEVICES - *count);
    cl_uint found = 0;
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, room, ids + *count, &found) == CL_SUCCESS)
      *count += (int)hn_min(found, room);
  }
  if (*count == 0)
    return hn_fail(HONE_NO_DEVICE, NULL, "none of the %u OpenCL platforms has a device",
                   platform_count);
  return HONE_SUCCESS;
}

hone_status hn_device_list(cl_device_id ids[HN_MAX_DEVICES], int *count) {
  // Some drivers report no device to a thread that asks while another initialises them.
  static hn_mutex lock = HN_MUTEX_INITIALIZER;
  hn_lock(&lock);
  const hone_status status = list_devices(ids, count);
  hn_unlock(&lock);
  return status;
}

static bool matches(const hn_device *device, const char *part) {
  return hn_find_nocase(device->name, part) || hn_find_nocase(device->board, part) ||
         hn_find_nocase(device->platform, part);
}

// A GPU before an accelerator before a CPU before an emulation; among those, the first with memory
// of its own.
static int preference(const hn_device *device) {
  if (device->profile.quirks.cuts_long_loops)
    return 0;
  return (device->kind == HN_GPU           ? 5
          : device->kind == HN_ACCELERATOR ? 3
                                           : 1) +
         !device->shares_memory;
}

hone_status hone_find_device(const char *selector, cl_device_id *device) {
  if (!device)
    return hn_fail(HONE_INVALID_ARGUMENT, "device", "device is null");
  const char *origin = selector ? "" : "HONE_DEVICE=";
  if (!selector)
    selector = hn_variable("HONE_DEVICE");
  if (!selector)
    selector = "";

  cl_device_id ids[HN_MAX_DEVICES];
  int count = 0;
  HN_TRY(hn_device_list(ids, &count));
  // A long number, such as 4090, is part of a name.
  int64_t index = 0;
  const bool by_index = hn_parse_count(selector, &index) && index < HN_MAX_DEVICES;

  char names[512] = "";
  char refusals[512] = "";
  int best = -1;
  for (int i = 0; i < count; i++) {
    hn_device candidate;
    if (hn_device_describe(ids[i], &candidate) != HONE_SUCCESS)
      continue;
    hn_append(names, sizeof names, "%s%d: %s", names[0] ? ", " : "", i, candidate.name);
    const bool selected = by_index ? i == index : !*selector || matches(&candidate, selector);
    if (selected && candidate.unmet) {
      hn_append(refusals, sizeof refusals, "%s%s cannot run Hone: %s", refusals[0] ? "; " : "",
                candidate.name, candidate.unmet);
    } else if (selected && preference(&candidate) > best) {
      best = preference(&candidate);
      *device = ids[i];
    }
  }
  if (best < 0 && refusals[0])
    return hn_fail(HONE_NO_DEVICE, NULL, "%s", refusals);
  if (best < 0)
    return hn_fail(HONE_NO_DEVICE, NULL, "no device matches %s\"%.64s\"; %s%s", origin, selector,
                   names[0] ? "the devices are " : "none answers", names);
  return HONE_SUCCESS;
}
