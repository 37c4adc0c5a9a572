// A host BLAS with two routines, an extension and no CBLAS, whose complex function returns as
// Intel's do.
#include <complex.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int odd_extension(void);
EXPORTED void dgemm_(void);
EXPORTED void zdotu_(double complex *result, const int *n, const double complex *x, const int *incx,
                     const double complex *y, const int *incy);

int odd_extension(void) {
  return 42;
}

// Only its presence matters.
void dgemm_(void) {
  abort();
}

void zdotu_(double complex *result, const int *n, const double complex *x, const int *incx,
            const double complex *y, const int *incy) {
  *result = 0;
  for (long i = 0; i < *n; i++)
    *result += x[i * *incx] * y[i * *incy];
}
