#include "runtime/seats.h"

#include "base/error.h"

enum { MOST_SEATS = 256 };

// backends/cpu/parts/seats.cl declares it too.
typedef struct seating {
  cl_uint count, arrivals, departures;
  cl_uint threads[MOST_SEATS], tickets[MOST_SEATS];
} seating;

hone_status hn_create_seats(cl_context context, const hn_device *device, cl_mem *seats) {
  const int cores = device->profile.cores;
  *seats = NULL;
  if (!device->profile.quirks.shuffles_groups || cores < 2 || cores > MOST_SEATS)
    return HONE_SUCCESS;
  seating empty = {.count = (cl_uint)cores};
  cl_int error = CL_SUCCESS;
  *seats = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof empty, &empty, &error);
  return *seats ? HONE_SUCCESS : hn_fail_opencl(error, "create a buffer");
}
