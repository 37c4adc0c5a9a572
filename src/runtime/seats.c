#include "runtime/seats.h"

enum { MOST_SEATS = 256 };

// backends/cpu/parts/seats.cl declares it too.
typedef struct seating {
  cl_uint count, arrivals;
  cl_uint threads[MOST_SEATS], tickets[MOST_SEATS];
} seating;

cl_mem hn_create_seats(cl_context context, const hn_device *device) {
  const int cores = device->profile.cores;
  if (!device->profile.quirks.shuffles_groups || cores < 2 || cores > MOST_SEATS)
    return NULL;
  seating empty = {.count = (cl_uint)cores};
  return clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof empty, &empty,
                        NULL);
}
