// A program for the odd host: it calls that one's extension, and its complex function in its way.
#include <complex.h>

int odd_extension(void);
void zdotu_(double complex *result, const int *n, const double complex *x, const int *incx,
            const double complex *y, const int *incy);

int main(void) {
  const double complex x[] = {1 + 2 * I, 3}, y[] = {I, 2 - I};
  double complex result = 0;
  zdotu_(&result, &(int){2}, x, &(int){1}, y, &(int){1});
  return odd_extension() != 42 || result != 4 - 2 * I;
}
