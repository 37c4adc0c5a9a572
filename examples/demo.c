// Multiplies two matrices on the default device, verifies every element, and prints the speed.
#include <float.h>
#include <math.h>
#include <time.h>

#include "common.h"

enum { N = 1024 };

static float a[N][N], b[N][N], c[N][N];

static double now(void) {
#ifdef TIME_UTC
  struct timespec moment;
  timespec_get(&moment, TIME_UTC);
  return (double)moment.tv_sec + 1e-9 * (double)moment.tv_nsec;
#else
  return (double)clock() / CLOCKS_PER_SEC; // Windows's older C library, where this is wall time
#endif
}

static void randomize(float matrix[N][N]) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      matrix[i][j] = (float)(2.0 * rand() / RAND_MAX - 1);
}

// C = A B, `calls` times over. Returns the time that the device spent on them.
static double seconds_to_multiply(hone_handle hone, hone_view A, hone_view B, hone_view C,
                                  int calls) {
  double seconds = 0;
  check(hone_start_timer(hone));
  for (int i = 0; i < calls; i++)
    check(hone_gemm(hone, hone_real(1), A, B, hone_real(0), C, 0, NULL, NULL));
  check(hone_stop_timer(hone, &seconds));
  return seconds;
}

// In any order, rounding moves a sum of N products by at most gamma times the sum of their
// magnitudes, where gamma = N u / (1 - N u) and u is the unit roundoff.
static int count_wrong_elements(void) {
  const double gamma = N * (FLT_EPSILON / 2.0) / (1 - N * (FLT_EPSILON / 2.0));
  int wrong = 0;
  for (int i = 0; i < N; i++) {
    double sums[N] = {0};
    double magnitudes[N] = {0};
    for (int k = 0; k < N; k++) {
      for (int j = 0; j < N; j++) {
        const double product = (double)a[i][k] * b[k][j];
        sums[j] += product;
        magnitudes[j] += fabs(product);
      }
    }
    for (int j = 0; j < N; j++)
      wrong += isnan(c[i][j]) || fabs(c[i][j] - sums[j]) > gamma * magnitudes[j];
  }
  return wrong;
}

int main(void) {
  hone_handle hone = create_with_profiling();
  char name[1024] = "";
  check_opencl(clGetDeviceInfo(hone_device(hone), CL_DEVICE_NAME, sizeof name, name, NULL),
               "name the device");
  printf("device      %s\n", name);
  printf("problem     C = A B in single precision, %d x %d x %d\n", N, N, N);

  randomize(a);
  randomize(b);
  const hone_view A = new_matrix(hone, N, N, a);
  const hone_view B = new_matrix(hone, N, N, b);
  const hone_view C = new_matrix(hone, N, N, c);
  const double start = now();
  seconds_to_multiply(hone, A, B, C, 1);
  printf("first call  %.0f ms, with kernels to compile or load\n", 1e3 * (now() - start));

  int calls = 1;
  double seconds = 0;
  while ((seconds = seconds_to_multiply(hone, A, B, C, calls)) < 0.25)
    calls *= 2;
  printf("speed       %.1f GFLOP/s, %.3f ms a call\n", 2e-9 * N * N * N * calls / seconds,
         1e3 * seconds / calls);

  download(hone, C, c);
  const int wrong = count_wrong_elements();
  if (wrong == 0)
    printf("result      verified: every element is within the rounding bound of the host's\n");
  else
    printf("result      WRONG: %d elements are beyond the rounding bound\n", wrong);

  clReleaseMemObject(A.buffer);
  clReleaseMemObject(B.buffer);
  clReleaseMemObject(C.buffer);
  hone_destroy(hone);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
