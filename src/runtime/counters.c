#include "runtime/counters.h"

cl_mem hn_create_counters(cl_context context) {
  static cl_uint zeros[HN_COUNTERS];
  return clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros,
                        NULL);
}
