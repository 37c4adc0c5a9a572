#include "worker/device.h"

#include <stdio.h>
#include <string.h>

#include "common/log.h"
#include "common/system.h"
#include "worker/host_memory.h"

enum { MOST_DEVICES = 64, NAME_BYTES = 256 };

struct blas_opencl blas_opencl;

static int sharers = 1; // the MPI ranks on this device

hone_status blas_from_opencl(cl_int error, const char *action) {
  if (error == CL_SUCCESS)
    return HONE_SUCCESS;
  const bool full = error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY;
  return blas_trouble(full ? HONE_OUT_OF_MEMORY : HONE_OPENCL_ERROR,
                      "OpenCL error %d on trying to %s", error, action);
}

hone_status blas_from_hone(hone_status status) {
  return status == HONE_SUCCESS ? status : blas_trouble(status, "%s", hone_error_message());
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
  const char *selector = blas_variable("HONE_DEVICE");
  const bool by_index =
      selector && strlen(selector) <= 2 && !selector[strspn(selector, "0123456789")];
  const kind wanted = kind_of(best);
  cl_uint listed = 0;
  if (by_index || !wanted.platform ||
      clGetDeviceIDs(wanted.platform, wanted.type, MOST_DEVICES, peers, &listed))
    listed = 0;
  int count = 0;
  for (int i = 0; i < blas_min(listed, MOST_DEVICES); i++) {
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

hone_status blas_choose_device(void) {
  cl_device_id best = NULL, peers[MOST_DEVICES];
  BLAS_TRY(blas_from_hone(hone_find_device(NULL, &best)));
  const int count = list_peers(best, peers);
  const int turn = blas_settings.local_rank % count;
  sharers = (int)blas_divide_up(blas_settings.local_ranks - turn, count);
  blas_opencl.id = peers[turn];
  const kind found = kind_of(blas_opencl.id);
  blas_opencl.facts.shares_memory = found.shares_memory;
  blas_opencl.facts.is_cpu = found.type & CL_DEVICE_TYPE_CPU;
  blas_log(BLAS_LOG_INFO, "local rank %d takes device %d of %d alike: %s", blas_settings.local_rank,
           turn, count, found.name);
  if (found.shares_memory)
    blas_log(BLAS_LOG_INFO, "the device shares the host's memory");
  return HONE_SUCCESS;
}

static hone_status measure_memory(void) {
  cl_ulong total = 0, largest = 0;
  cl_int error =
      clGetDeviceInfo(blas_opencl.id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof total, &total, NULL);
  if (error == CL_SUCCESS)
    error = clGetDeviceInfo(blas_opencl.id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest,
                            NULL);
  BLAS_TRY(blas_from_opencl(error, "measure the device's memory"));
  // Drivers report the machine's memory, whatever a container allows.
  const int64_t host = blas_host_memory("");
  const int64_t usable =
      blas_opencl.facts.shares_memory ? blas_min((int64_t)total, host) : (int64_t)total;
  const int64_t allowance = blas_settings.device_memory
                                ? blas_min(blas_settings.device_memory, usable)
                                : usable / 2 / sharers;
  blas_opencl.facts.host_memory = host / blas_settings.local_ranks;
  blas_opencl.facts.allowance = blas_max(allowance, BLAS_LEAST_DEVICE_MEMORY);
  blas_opencl.facts.largest_buffer = blas_max((int64_t)largest, BLAS_LEAST_DEVICE_MEMORY);
  blas_log(BLAS_LOG_INFO, "operands may take %lld KiB of the device",
           (long long)blas_opencl.facts.allowance >> 10);
  return HONE_SUCCESS;
}

hone_status blas_make_queues(void) {
  BLAS_TRY(measure_memory());
  cl_int error = CL_SUCCESS;
  blas_opencl.context = clCreateContext(NULL, 1, &blas_opencl.id, NULL, NULL, &error);
  for (int lane = 0; lane < BLAS_LANES && error == CL_SUCCESS; lane++)
    blas_opencl.queues[lane] = clCreateCommandQueue(blas_opencl.context, blas_opencl.id, 0, &error);
  BLAS_TRY(blas_from_opencl(error, "open the device"));
  return blas_from_hone(hone_create(blas_opencl.queues[BLAS_KERNELS], &blas_opencl.handle));
}

hone_status blas_drain_queues(void) {
  hone_status status = HONE_SUCCESS;
  for (int lane = 0; lane < BLAS_LANES; lane++)
    if (blas_from_opencl(clFinish(blas_opencl.queues[lane]), "finish a queue") != HONE_SUCCESS)
      status = HONE_OPENCL_ERROR;
  return status;
}
