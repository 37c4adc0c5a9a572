// Calls BLAS with integers of the type INTEGER. It is built as a program, and as a module.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef INTEGER integer;
enum { N = 40, ROW_MAJOR = 101, NO_TRANS = 111 };

double ddot_(const integer *, const double *, const integer *, const double *, const integer *);
integer idamax_(const integer *, const double *, const integer *);
void dgemm_(const char *, const char *, const integer *, const integer *, const integer *,
            const double *, const double *, const integer *, const double *, const integer *,
            const double *, double *, const integer *);
void dgesv_(const integer *, const integer *, double *, const integer *, integer *, double *,
            const integer *, integer *);
double cblas_ddot(integer, const double *, integer, const double *, integer);
void cblas_dgemm(int, int, int, integer, integer, integer, double, const double *, integer,
                 const double *, integer, double, double *, integer);
__attribute__((weak)) void dgemmtr_(const char *, const char *, const char *, const integer *,
                                    const integer *, const double *, const double *,
                                    const integer *, const double *, const integer *,
                                    const double *, double *, const integer *);

static int wrong;

// The module's own handler, which its BLAS must reach.
static int refused;
__attribute__((visibility("default"))) void xerbla_(const char *routine, const integer *position);
void xerbla_(const char *routine, const integer *position) {
  refused = *routine == 'D' ? (int)*position : -1;
}

static void require(bool condition, const char *routine) {
  if (!condition)
    printf("%s is wrong with %d bits\n", routine, 8 * (int)sizeof(integer));
  wrong |= !condition;
}

__attribute__((visibility("default"))) int main(void) {
  // A narrow integer has a neighbour that would spoil a wide reading.
  const struct { integer n, ahead, back, two; } is = {N, 1, -1, 2};
  static double a[N * N], c[N * N];
  const double one = 1, zero = 0, x[] = {1, 2}, y[] = {3, 4};
  for (int i = 0; i < N * N; i++)
    a[i] = c[i] = 1;
  require(ddot_(&is.two, x, &is.back, y, &is.ahead) == 10, "ddot");
  require(cblas_ddot(2, x, -1, y, 1) == 10, "cblas_ddot");
  require(idamax_(&is.two, x, &is.ahead) == 2, "idamax");
  if (sizeof(integer) == 8) { // negative, and so empty, only if all of it is read
    const integer beyond = (integer)(INT64_MIN + 2);
    require(ddot_(&beyond, x, &is.ahead, y, &is.ahead) == 0 && cblas_ddot(beyond, x, 1, y, 1) == 0,
            "an empty ddot");
  }
  dgemm_("N", "N", &is.n, &is.n, &is.n, &one, a, &is.n, a, &is.n, &zero, c, &is.n);
  require(c[N * N - 1] == N, "dgemm");
  cblas_dgemm(ROW_MAJOR, NO_TRANS, NO_TRANS, N, N, N, 1, a, N, a, N, 1, c, N);
  require(c[N * N - 1] == 2 * N, "cblas_dgemm");
  if (dgemmtr_) {
    dgemmtr_("U", "N", "T", &is.n, &is.two, &one, a, &is.n, a, &is.n, &zero, c, &is.n);
    require(c[N] == 2 && c[1] == 2 * N, "dgemmtr");
  }
  dgemm_("N", "N", &is.n, &is.back, &is.n, &one, a, &is.n, a, &is.n, &zero, c, &is.n);
  require(refused == 4, "the error");
  double matrix[] = {0, 2, 1, 0}, solution[] = {3, 4};
  integer pivots[] = {-1, -1}, info = -1;
  dgesv_(&is.two, &is.ahead, matrix, &is.two, pivots, solution, &is.two, &info);
  require(info == 0 && pivots[0] == 2 && pivots[1] == 2 && solution[0] == 2, "dgesv");
  return wrong;
}
