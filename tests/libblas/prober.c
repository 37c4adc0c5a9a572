// A program, or a module, with no BLAS. It prints which names it finds, and calls those that its
// weak references offer.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

typedef int64_t wide;
__attribute__((weak)) void scipy_dgesv_64_(wide *n, wide *count, double *a, wide *lda, wide *pivots,
                                           double *b, wide *ldb, wide *info);
__attribute__((weak)) void scipy_dsyevd_64_(const char *job, const char *uplo, wide *n, double *a,
                                            wide *lda, double *values, double *work, wide *lwork,
                                            wide *iwork, wide *liwork, wide *info);
__attribute__((weak)) void cblas_dgemm(int layout, int transa, int transb, int m, int n, int k,
                                       double alpha, double *a, int lda, double *b, int ldb,
                                       double beta, double *c, int ldc);

enum { COL_MAJOR = 102, NO_TRANS = 111 };

__attribute__((visibility("default"))) int main(void) {
  static const char *const names[] = {"dgemm_", "dgesv_", "dgesv_64_", "scipy_cblas_dgemm64_"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (dlsym(RTLD_DEFAULT, names[i]))
      printf("found %s\n", names[i]);
  double a = 2, b = 6, c = 0;
  wide one = 1, pivot = 0, info = 77;
  if (cblas_dgemm) {
    cblas_dgemm(COL_MAJOR, NO_TRANS, NO_TRANS, 1, 1, 1, 1, &a, 1, &b, 1, 0, &c, 1);
    printf("product %g\n", c);
  }
  if (scipy_dgesv_64_) {
    scipy_dgesv_64_(&one, &one, &a, &one, &pivot, &b, &one, &info);
    printf("solution %g, info %d\n", b, (int)info);
  }
  if (scipy_dsyevd_64_) {
    wide n = 10, query = -1, integers = 0;
    scipy_dsyevd_64_("V", "L", &n, &a, &n, &b, &c, &one, &integers, &query, &info);
    printf("workspaces %g and %d, info %d\n", c, (int)integers, (int)info);
  }
  return 0;
}
