// The C side of python_overhead.py, which compiles and loads it.
#include <time.h>

#include "hone.h"

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// The seconds that `calls` products c = a b of order n take, or -1 after a failure.
double time_gemm(hone_handle handle, const cl_mem buffers[3], hone_type type, int n, int calls,
                 int finish_each, int with_event) {
  const hone_view a = hone_matrix(buffers[0], type, HONE_ROW_MAJOR, n, n);
  const hone_view b = hone_matrix(buffers[1], type, HONE_ROW_MAJOR, n, n);
  const hone_view c = hone_matrix(buffers[2], type, HONE_ROW_MAJOR, n, n);
  const double start = now();
  for (int i = 1; i <= calls; i++) {
    cl_event event = NULL;
    if (hone_gemm(handle, hone_real(1), a, b, hone_real(0), c, 0, NULL,
                  with_event ? &event : NULL) != HONE_SUCCESS)
      return -1;
    if (event)
      clReleaseEvent(event);
    if (finish_each || i == calls)
      clFinish(hone_queue(handle));
  }
  return now() - start;
}
