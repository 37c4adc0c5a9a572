// Reads an entry point's arguments into a call, and dispatches it. A bad call is the host's too,
// which may know more flags, and reports errors in its own way. Only for a routine that the host
// lacks is an error reported here, as the reference does.
#ifndef HONE_BLAS_ARGUMENTS_H
#define HONE_BLAS_ARGUMENTS_H

#include "host/host.h"

#define BLAS_EXPORT __attribute__((visibility("default")))

typedef enum blas_interface {
  BLAS_FORTRAN,
  BLAS_FORTRAN_ALONE, // the entry point has no function of the host's to pass the call to
  BLAS_CBLAS
} blas_interface;

typedef struct blas_entry {
  const blas_host *host;
  int routine;
  blas_interface interface;
  int layout;
  void *const *arguments; // the address of each; CBLAS's integers are intptr_t, and its flags int
  void *result;
} blas_entry;

// False if the entry point must pass its arguments on to the host, and then call blas_leave.
bool blas_enter(const blas_entry *entry);
void blas_leave(void);

// Each of the two libraries has its own, for a bad argument that no host will report.
void blas_report(const blas_entry *entry, const blas_call *call, int position);

// Unlike toupper, it does not depend on the locale.
static inline int blas_capital(char letter) {
  return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
}

#endif
