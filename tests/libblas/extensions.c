// A program for OpenBLAS's libblas.so.3 that uses what the standard lacks. It prints what it gets,
// which must be the same with Hone. All its symbols are bound as it starts.
#include <complex.h>
#include <dlfcn.h>
#include <stdio.h>

enum { N = 200, ROW_MAJOR = 101, COL_MAJOR, NO_TRANS = 111, TRANS, CONJ_NO_TRANS = 114 };

typedef void zgemm(int, int, int, int, int, int, const void *, const void *, int, const void *, int,
                   const void *, void *, int);
zgemm cblas_zgemm, cblas_zgemm3m;
void cblas_zgemv(int, int, int, int, const void *, const void *, int, const void *, int,
                 const void *, void *, int);
void zgemm_(const char *, const char *, const int *, const int *, const int *, const void *,
            const void *, const int *, const void *, const int *, const void *, void *,
            const int *);
void cblas_daxpby(int, double, const double *, int, double, double *, int);
void cblas_domatcopy(int, int, int, int, double, const double *, int, double *, int);
size_t cblas_idamin(int, const double *, int);
double dsum_(const int *, const double *, const int *);
__attribute__((weak)) void cblas_dgeadd(void), cblas_dgemm_batch_strided(void);

int main(void) {
  static double complex a[N * N], c[N * N];
  const double complex one = 1, zero = 0;
  const int n = N, four = 4, step = 1;
  double x[] = {4, -1, 3, 2}, y[] = {1, 1, 1, 1};
  cblas_daxpby(4, 2, x, 1, 3, y, 1);
  printf("%g %zu %g\n", y[1], cblas_idamin(4, x, 1), dsum_(&four, x, &step));
  cblas_domatcopy(ROW_MAJOR, TRANS, 2, 2, 1, x, 2, y, 2);
  printf("%g\n", y[1]);

  for (int i = 0; i < N * N; i++)
    a[i] = i % 5 + I * (i % 3);
  for (int call = 0; call < 6; call++) {
    c[1] = 77;
    if (call == 0)
      cblas_zgemm3m(COL_MAJOR, NO_TRANS, NO_TRANS, N, N, N, &one, a, N, a, N, &zero, c, N);
    else if (call < 3) // a small one, and a large one
      cblas_zgemm(ROW_MAJOR, CONJ_NO_TRANS, NO_TRANS, N, N, call == 1 ? 2 : N, &one, a, N, a, N,
                  &zero, c, N);
    else if (call == 3)
      zgemm_("R", "n", &n, &n, &n, &one, a, &n, a, &n, &zero, c, &n);
    else if (call == 4)
      cblas_zgemv(COL_MAJOR, CONJ_NO_TRANS, N, N, &one, a, N, a, 1, &zero, c, 1);
    else // an error, which the host reports in its own words
      cblas_zgemm(ROW_MAJOR, NO_TRANS, NO_TRANS, N, N, N, &one, a, 1, a, N, &zero, c, N);
    printf("%g %g\n", creal(c[1]), cimag(c[1]));
  }

  void *blas = dlopen("libblas.so.3", RTLD_NOW);
  printf("%d %d %d %d %d\n", cblas_dgeadd != NULL, cblas_dgemm_batch_strided != NULL,
         dlsym(blas, "zimatcopy_") != NULL, dlsym(blas, "openblas_set_num_threads") != NULL,
         dlsym(RTLD_DEFAULT, "cblas_dgemm_batch_strided") != NULL);
  return 0;
}
