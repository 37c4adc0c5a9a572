#include "device.h"

#include <fenv.h>
#include <stdio.h>
#include <string.h>

#include "settings.h"
#include "system.h"

enum { MOST_DEVICES = 64, NAME_BYTES = 256 };

struct hn_device hn_device;

static hn_mutex lock = HN_MUTEX_INITIALIZER;
static fenv_t holders_environment;
static atomic_bool touched, lost;
static char trouble[512];
static int sharers = 1; // the MPI ranks on this device

bool hn_hold_device(void) {
  touched = true;
  if (lost) // the child of a fork may have the lock from a thread that it lacks
    return false;
  hn_lock(&lock);
  feholdexcept(&holders_environment);
  if (!lost)
    return true;
  hn_release_device();
  return false;
}

void hn_release_device(void) {
  fesetenv(&holders_environment);
  hn_unlock(&lock);
}

hone_status hn_trouble(hone_status status, const char *reason) {
  snprintf(trouble, sizeof trouble, "%s", reason);
  return status;
}

hone_status hn_from_opencl(cl_int error, const char *action) {
  if (error == CL_SUCCESS)
    return HONE_SUCCESS;
  snprintf(trouble, sizeof trouble, "OpenCL error %d on trying to %s", error, action);
  const bool full = error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY;
  return full ? HONE_OUT_OF_MEMORY : HONE_OPENCL_ERROR;
}

hone_status hn_from_hone(hone_status status) {
  return status == HONE_SUCCESS ? status : hn_trouble(status, hone_error_message());
}

const char *hn_device_trouble(void) {
  return trouble;
}

void hn_lose_device(void) {
  hn_log(HN_LOG_WARNING, "the device is not used from here on: %s", trouble);
  lost = true;
}

bool hn_device_is_lost(void) {
  return lost;
}

void hn_disown_device(void) {
  if (touched && !lost) {
    hn_trouble(HONE_NO_DEVICE, "a process cannot use the device that it had before a fork");
    lost = true;
  }
}

// What makes devices interchangeable. The name counts only where the user chose by it.
typedef struct kind {
  cl_platform_id platform;
  cl_device_type type;
  cl_bool shares_memory;
  char name[NAME_BYTES];
} kind;

static kind kind_of(cl_device_id id) {
  kind of = {0};
  clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof of.platform, &of.platform, NULL);
  clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof of.type, &of.type, NULL);
  clGetDeviceInfo(id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof of.shares_memory, &of.shares_memory,
                  NULL);
  clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof of.name - 1, of.name, NULL);
  of.type &= ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT;
  return of;
}

// Hone finds only the devices that can run it.
static bool can_run_hone(cl_device_id id) {
  cl_device_id found = NULL;
  for (int i = 0; i < MOST_DEVICES && found != id; i++) {
    char index[12];
    snprintf(index, sizeof index, "%d", i);
    hone_find_device(index, &found);
  }
  return found == id;
}

// The devices that are as good as the best, in the driver's order. An index means that one alone.
static int list_peers(cl_device_id best, cl_device_id peers[MOST_DEVICES]) {
  const char *selector = hn_variable("HONE_DEVICE");
  const bool by_index =
      selector && strlen(selector) <= 2 && !selector[strspn(selector, "0123456789")];
  const kind wanted = kind_of(best);
  cl_uint listed = 0;
  if (by_index || !wanted.platform ||
      clGetDeviceIDs(wanted.platform, wanted.type, MOST_DEVICES, peers, &listed))
    listed = 0;
  int count = 0;
  for (int i = 0; i < hn_min(listed, MOST_DEVICES); i++) {
    const kind other = kind_of(peers[i]);
    if (other.shares_memory == wanted.shares_memory &&
        (peers[i] == best || can_run_hone(peers[i])) &&
        (!selector || strcmp(other.name, wanted.name) == 0))
      peers[count++] = peers[i];
  }
  if (count == 0)
    peers[count++] = best;
  return count;
}

hone_status hn_find_device(void) {
  if (hn_device.id)
    return HONE_SUCCESS;
  cl_device_id best = NULL, peers[MOST_DEVICES];
  HN_TRY(hn_from_hone(hone_find_device(NULL, &best)));
  const int count = list_peers(best, peers);
  const int turn = hn_settings.local_rank % count;
  sharers = (int)hn_divide_up(hn_settings.local_ranks - turn, count);
  hn_device.id = peers[turn];
  const kind found = kind_of(hn_device.id);
  hn_device.is_cpu = found.type & CL_DEVICE_TYPE_CPU;
  hn_log(HN_LOG_INFO, "local rank %d takes device %d of %d alike: %s", hn_settings.local_rank, turn,
         count, found.name);
  return HONE_SUCCESS;
}

static hone_status measure_memory(void) {
  cl_ulong total = 0, largest = 0;
  cl_int error =
      clGetDeviceInfo(hn_device.id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof total, &total, NULL);
  if (error == CL_SUCCESS)
    error =
        clGetDeviceInfo(hn_device.id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, NULL);
  HN_TRY(hn_from_opencl(error, "measure the device's memory"));
  const int64_t allowance = hn_settings.device_memory
                                ? hn_min(hn_settings.device_memory, (int64_t)total)
                                : (int64_t)total / 2 / sharers;
  hn_device.allowance = hn_max(allowance, HN_LEAST_DEVICE_MEMORY);
  hn_device.largest_buffer = hn_max((int64_t)largest, HN_LEAST_DEVICE_MEMORY);
  hn_log(HN_LOG_INFO, "operands may take %lld KiB of the device",
         (long long)hn_device.allowance >> 10);
  return HONE_SUCCESS;
}

static hone_status make_queues(void) {
  HN_TRY(hn_find_device());
  HN_TRY(measure_memory());
  cl_int error = CL_SUCCESS;
  hn_device.context = clCreateContext(NULL, 1, &hn_device.id, NULL, NULL, &error);
  for (int lane = 0; lane < HN_LANES && error == CL_SUCCESS; lane++)
    hn_device.queues[lane] = clCreateCommandQueue(hn_device.context, hn_device.id, 0, &error);
  HN_TRY(hn_from_opencl(error, "open the device"));
  return hn_from_hone(hone_create(hn_device.queues[HN_COMPUTE], &hn_device.handle));
}

bool hn_open_device(void) {
  if (hn_device.handle || make_queues() == HONE_SUCCESS)
    return true;
  hn_lose_device();
  hn_close_device();
  return false;
}

void hn_close_device(void) {
  hone_destroy(hn_device.handle);
  for (int lane = 0; lane < HN_LANES; lane++)
    if (hn_device.queues[lane])
      clReleaseCommandQueue(hn_device.queues[lane]);
  if (hn_device.context)
    clReleaseContext(hn_device.context);
  hn_device = (struct hn_device){0};
}

hone_status hn_drain_device(void) {
  hone_status status = HONE_SUCCESS;
  for (int lane = 0; lane < HN_LANES; lane++)
    if (hn_from_opencl(clFinish(hn_device.queues[lane]), "finish a queue") != HONE_SUCCESS)
      status = HONE_OPENCL_ERROR;
  return status;
}

hone_status hn_keep_event(cl_event *kept, cl_event event) {
  HN_TRY(hn_from_opencl(clRetainEvent(event), "retain an event"));
  hn_drop_event(kept);
  *kept = event;
  return HONE_SUCCESS;
}

void hn_drop_event(cl_event *kept) {
  if (*kept)
    clReleaseEvent(*kept);
  *kept = NULL;
}
