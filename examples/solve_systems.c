// Solves a batch of small systems by LU with partial pivoting. One of them is singular: its `info`
// says so, and the others are solved all the same.
#include <float.h>
#include <math.h>
#include <string.h>

#include "common.h"

enum { COUNT = 10000, N = 8, SINGULAR = 1234 };

static float a[COUNT][N][N], b[COUNT][N], x[COUNT][N];
static int32_t info[COUNT];

// COUNT matrices, one after the other in a buffer.
static hone_view new_batch(hone_handle hone, hone_type type, int64_t rows, int64_t cols,
                           void *values) {
  cl_mem buffer = new_matrix(hone, COUNT * rows, cols, values).buffer;
  return hone_batched(hone_matrix(buffer, type, HONE_ROW_MAJOR, rows, cols), COUNT, rows * cols);
}

// A stable solve leaves a residual that is a few roundings of |A| |x|.
static int is_solved(int system) {
  double residual = 0, size = 0;
  for (int i = 0; i < N; i++) {
    double rest = b[system][i];
    for (int j = 0; j < N; j++) {
      rest -= (double)a[system][i][j] * x[system][j];
      size += fabs((double)a[system][i][j] * x[system][j]);
    }
    residual += fabs(rest);
  }
  return residual <= N * FLT_EPSILON * size;
}

int main(void) {
  for (int system = 0; system < COUNT; system++)
    for (int i = 0; i < N; i++) {
      b[system][i] = (float)i;
      for (int j = 0; j < N; j++)
        a[system][i][j] = (float)sin((system + i + 1.0) * (j + 1.0) * (i + j));
    }
  memset(a[SINGULAR][2], 0, sizeof a[SINGULAR][2]);

  hone_handle hone = create_with_profiling();
  const hone_view A = new_batch(hone, HONE_F32, N, N, a);
  const hone_view B = new_batch(hone, HONE_F32, N, 1, b);
  const hone_view pivots = new_batch(hone, HONE_I32, N, 1, NULL);
  const hone_view failures = new_batch(hone, HONE_I32, 1, 1, info);
  double seconds = 0;
  check(hone_start_timer(hone));
  check(hone_getrf(hone, A, pivots, failures, 0, NULL, NULL));
  check(hone_getrs(hone, HONE_NO_TRANS, A, pivots, B, 0, NULL, NULL));
  check(hone_stop_timer(hone, &seconds));
  download(hone, B, x);
  download(hone, failures, info);
  const cl_mem buffers[] = {A.buffer, B.buffer, pivots.buffer, failures.buffer};
  for (int i = 0; i < 4; i++)
    clReleaseMemObject(buffers[i]);
  hone_destroy(hone);

  int solved = 0;
  for (int system = 0; system < COUNT; system++) {
    if (info[system] != 0)
      printf("system %d is singular: its pivot %d is zero\n", system, (int)info[system]);
    else
      solved += is_solved(system);
  }
  printf("%s: %d of %d systems are solved\n", solved == COUNT - 1 ? "verified" : "WRONG", solved,
         COUNT);
  printf("the device spent %.2f ms\n", 1e3 * seconds);
  return solved == COUNT - 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
