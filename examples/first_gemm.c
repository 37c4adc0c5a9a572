// The shortest way to a product. demo.c adds the error handling that a real program needs.
//   cc first_gemm.c $(pkg-config --cflags --libs hone)
#include <hone_blas.h>
#include <stdio.h>

int main(void) {
  float a[2][3] = {{1, 2, 3}, {4, 5, 6}};
  float b[3][2] = {{7, 8}, {9, 10}, {11, 12}};
  float c[2][2] = {{0}};

  hone_handle hone;
  if (hone_create_default(&hone) != HONE_SUCCESS) {
    fprintf(stderr, "%s\n", hone_error_message());
    return 1;
  }
  cl_mem A = clCreateBuffer(hone_context(hone), CL_MEM_COPY_HOST_PTR, sizeof a, a, NULL);
  cl_mem B = clCreateBuffer(hone_context(hone), CL_MEM_COPY_HOST_PTR, sizeof b, b, NULL);
  cl_mem C = clCreateBuffer(hone_context(hone), CL_MEM_COPY_HOST_PTR, sizeof c, c, NULL);
  const hone_status status = hone_sgemm(hone, HONE_ROW_MAJOR, HONE_NO_TRANS, HONE_NO_TRANS, 2, 2, 3,
                                        1, A, 0, 3, B, 0, 2, 0, C, 0, 2, 0, NULL, NULL);
  clEnqueueReadBuffer(hone_queue(hone), C, CL_TRUE, 0, sizeof c, c, 0, NULL, NULL);

  if (status == HONE_SUCCESS)
    printf("%g %g\n%g %g\n", c[0][0], c[0][1], c[1][0], c[1][1]);
  else
    fprintf(stderr, "%s\n", hone_error_message());
  clReleaseMemObject(A);
  clReleaseMemObject(B);
  clReleaseMemObject(C);
  hone_destroy(hone);
  return status != HONE_SUCCESS;
}
