// A module whose function ends by jumping to LAPACK, and so leaves no return address of its own.
#include <stddef.h>

int dpotrf_(const char *uplo, const int *n, double *a, const int *lda, int *info, size_t length);

// GCC makes no such jump from a function that it knows as main.
__attribute__((visibility("default"))) int factorise(void) __asm__("main");

int factorise(void) {
  static const int one = 1;
  static double a = 4;
  static int info;
  return dpotrf_("L", &one, &a, &one, &info, 1);
}
