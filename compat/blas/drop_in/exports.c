#include "drop_in/exports.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "drop_in/start.h"
#include "host/loader.h"

// Callers in C often leave a name's length out, and end the name with a zero.
enum { LONGEST_NAME = 32 };

int RowMajorStrg;
int CBLAS_CallFromC;
const char hone_blas_drop_in = 1;

void xerbla_(const char *routine, const void *position, size_t length) {
  const blas_host *host = blas_host_of(__builtin_return_address(0));
  if (host->xerbla) {
    ((__typeof__(xerbla_) *)host->xerbla)(routine, position, length);
    return;
  }
  size_t shown = strnlen(routine, length < LONGEST_NAME ? length : LONGEST_NAME);
  while (shown > 0 && routine[shown - 1] == ' ')
    shown--;
  fprintf(stderr, " ** On entry to %.*s parameter number %2d had an illegal value\n", (int)shown,
          routine, (int)blas_read_integer(host, position));
}

// An error that this library has found ends in xerbla_, so that a program which replaces only that
// one hears of it. The host's cblas_xerbla may exit where its routines would not.
void cblas_xerbla(intptr_t position, const char *routine, const char *format, ...) {
  const void *caller = __builtin_return_address(0);
  const blas_host *host = blas_host_of(caller);
  char details[256];
  va_list values;
  va_start(values, format);
  vsnprintf(details, sizeof details, format, values);
  va_end(values);
  const blas_integer number = blas_host_integer(host, (int)position);
  if (host->cblas_xerbla && blas_object_at(caller) != blas_own_name()) {
    ((__typeof__(cblas_xerbla) *)host->cblas_xerbla)((int)position, routine, "%s", details);
    return;
  }
  fputs(details, stderr);
  if ((int)position != 0)
    xerbla_(routine, &number, strlen(routine));
}

void xerbla_array_(const char *routine, const void *length, const void *position, size_t one) {
  const blas_host *host = blas_host_of(__builtin_return_address(0));
  if (host->xerbla_array) {
    ((__typeof__(xerbla_array_) *)host->xerbla_array)(routine, length, position, one);
    return;
  }
  char name[LONGEST_NAME];
  memset(name, ' ', sizeof name);
  memcpy(name, routine,
         (size_t)blas_max(0, blas_min((int)blas_read_integer(host, length), LONGEST_NAME)));
  xerbla_(name, position, sizeof name);
}

void blas_report(const blas_entry *entry, const blas_call *call, int position) {
  const char *routine = call->routine->name;
  char name[32];
  if (entry->interface == BLAS_CBLAS) {
    snprintf(name, sizeof name, "cblas_%s", routine);
    // The position is the caller's own, so a handler must not exchange rows and columns in it.
    RowMajorStrg = 0;
    cblas_xerbla(position, name, "");
    return;
  }
  snprintf(name, sizeof name, "%-6s", routine);
  for (int i = 0; name[i]; i++)
    name[i] = (char)blas_capital(name[i]);
  const blas_integer number = blas_host_integer(entry->host, position);
  xerbla_(name, &number, strlen(name));
}

intptr_t lsame_(const char *left, const char *right) {
  return blas_capital(*left) == blas_capital(*right);
}

float cblas_scabs1(const float *number) {
  return scabs1_(number);
}

double cblas_dcabs1(const double *number) {
  return dcabs1_(number);
}

float scabs1_(const float *number) {
  return fabsf(number[0]) + fabsf(number[1]);
}

double dcabs1_(const double *number) {
  return fabs(number[0]) + fabs(number[1]);
}

void scabs1sub_(const float *number, float *result) {
  *result = scabs1_(number);
}

void dcabs1sub_(const double *number, double *result) {
  *result = dcabs1_(number);
}
