// Multiplies two matrices on the default device, verifies every element, and prints the speed.
#include <float.h>
#include <hone_blas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 1024 };

static float a[N][N], b[N][N], c[N][N];

static void check(hone_status status) {
  if (status != HONE_SUCCESS) {
    fprintf(stderr, "demo: %s\n", hone_error_message());
    exit(EXIT_FAILURE);
  }
}

static void check_opencl(cl_int error, const char *action) {
  if (error != CL_SUCCESS) {
    fprintf(stderr, "demo: OpenCL failed to %s, with error %d\n", action, error);
    exit(EXIT_FAILURE);
  }
}

static double now(void) {
  struct timespec moment;
  timespec_get(&moment, TIME_UTC);
  return (double)moment.tv_sec + 1e-9 * (double)moment.tv_nsec;
}

static void randomize(float matrix[N][N]) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      matrix[i][j] = (float)(2.0 * rand() / RAND_MAX - 1);
}

static cl_mem upload(hone_handle hone, float matrix[N][N]) {
  cl_int error = CL_SUCCESS;
  cl_mem buffer =
      clCreateBuffer(hone_context(hone), CL_MEM_COPY_HOST_PTR, sizeof(float[N][N]), matrix, &error);
  check_opencl(error, "create a buffer");
  return buffer;
}

// C = A B, `calls` times over. A call only enqueues its work, so the clock waits for the queue.
static double seconds_to_multiply(hone_handle hone, cl_mem A, cl_mem B, cl_mem C, int calls) {
  const double start = now();
  for (int i = 0; i < calls; i++)
    check(hone_sgemm(hone, HONE_ROW_MAJOR, HONE_NO_TRANS, HONE_NO_TRANS, N, N, N, 1, A, 0, N, B, 0,
                     N, 0, C, 0, N, 0, NULL, NULL));
  check_opencl(clFinish(hone_queue(hone)), "finish the queue");
  return now() - start;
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
  hone_handle hone = NULL;
  check(hone_create_default(&hone));
  char name[1024] = "";
  check_opencl(clGetDeviceInfo(hone_device(hone), CL_DEVICE_NAME, sizeof name, name, NULL),
               "name the device");
  printf("device      %s\n", name);
  printf("problem     C = A B in single precision, %d x %d x %d\n", N, N, N);

  randomize(a);
  randomize(b);
  cl_mem A = upload(hone, a);
  cl_mem B = upload(hone, b);
  cl_mem C = upload(hone, c);
  printf("first call  %.0f ms, with kernels to compile or load\n",
         1e3 * seconds_to_multiply(hone, A, B, C, 1));

  int calls = 1;
  double seconds = 0;
  while ((seconds = seconds_to_multiply(hone, A, B, C, calls)) < 0.25)
    calls *= 2;
  printf("speed       %.1f GFLOP/s, %.3f ms a call\n", 2e-9 * N * N * N * calls / seconds,
         1e3 * seconds / calls);

  check_opencl(clEnqueueReadBuffer(hone_queue(hone), C, CL_TRUE, 0, sizeof c, c, 0, NULL, NULL),
               "read the result");
  const int wrong = count_wrong_elements();
  if (wrong == 0)
    printf("result      verified: every element is within the rounding bound of the host's\n");
  else
    printf("result      WRONG: %d elements are beyond the rounding bound\n", wrong);

  clReleaseMemObject(A);
  clReleaseMemObject(B);
  clReleaseMemObject(C);
  hone_destroy(hone);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
