// A product through the drop-in for CLBlast, held to the exact result.
#include "clblast/clblast_c.h"
#include "expect.h"

enum { N = 37 };

int main(void) {
  static float a[N][N], c[N][N];
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = (float)((3 * i + 5 * j) % 7 - 3);

  hone_handle hone = NULL;
  EXPECT_SUCCESS(hone_create_default(&hone));
  cl_command_queue queue = hone_queue(hone);
  cl_mem A = clCreateBuffer(hone_context(hone), CL_MEM_COPY_HOST_PTR, sizeof a, a, NULL);
  cl_mem C = clCreateBuffer(hone_context(hone), 0, sizeof c, NULL, NULL);
  EXPECT(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, N, N, N, 1, A,
                      0, N, A, 0, N, 0, C, 0, N, &queue, NULL) == CLBlastSuccess);
  EXPECT(clEnqueueReadBuffer(queue, C, CL_TRUE, 0, sizeof c, c, 0, NULL, NULL) == CL_SUCCESS);
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++) {
      float sum = 0;
      for (int k = 0; k < N; k++)
        sum += a[i][k] * a[k][j];
      EXPECT(c[i][j] == sum);
    }
  }
  printf("verified: CLBlastSgemm of order %d is exact\n", N);
  clReleaseMemObject(A);
  clReleaseMemObject(C);
  hone_destroy(hone);
  return 0;
}
