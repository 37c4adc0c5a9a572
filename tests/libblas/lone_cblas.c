// A library that has CBLAS and no Fortran routines, like GSL's; or, with CLIENT, its program.
#include <time.h>

__attribute__((visibility("default"))) void cblas_dgemm(int layout, int transa, int transb, int m,
                                                        int n, int k, double alpha, const double *a,
                                                        int lda, const double *b, int ldb,
                                                        double beta, double *c, int ldc);

#ifdef CLIENT
enum { N = 200, COL_MAJOR = 102, NO_TRANS = 111 };

static int seconds;

// Each reading of the clock is ten seconds after the last, so the library seems slow to Hone.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's are reserved
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *now) {
  (void)clock;
  *now = (struct timespec){.tv_sec = seconds += 10};
  return 0;
}

int main(void) {
  static double a[N * N] = {2}, c[N * N];
  for (int i = 0; i < 2; i++)
    cblas_dgemm(COL_MAJOR, NO_TRANS, NO_TRANS, N, N, N, 1, a, N, a, N, 1, c, N);
  return c[0] != 8;
}
#else
// Right for a client whose only product is the first.
void cblas_dgemm(int layout, int transa, int transb, int m, int n, int k, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c,
                 int ldc) {
  (void)layout, (void)transa, (void)transb, (void)m, (void)n, (void)k;
  (void)lda, (void)ldb, (void)ldc;
  *c = alpha * *a * *b + beta * *c;
}
#endif
