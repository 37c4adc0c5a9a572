// A host BLAS: its functions, and how they are called. The Fortran routines are enough, since not
// every BLAS has CBLAS.
#ifndef HONE_BLAS_HOST_H
#define HONE_BLAS_HOST_H

#include "common/routines.h"

typedef void blas_function(void);

typedef struct blas_binding {
  blas_function *function; // NULL if the host lacks it
  uint64_t below;          // a call with less work goes to it as it came, with no further thought
} blas_binding;

typedef struct blas_host {
  blas_binding fortran[BLAS_ROUTINES], cblas[BLAS_ROUTINES];
  blas_function *xerbla, *xerbla_array, *cblas_xerbla;
  bool wide;               // its integers have 64 bits, and so have its callers'
  bool returns_by_pointer; // complex functions take their result's address first, as Intel's do
  bool named;              // by HONE_HOST_BLAS, so callers were not built for its ways
  bool isolated;           // it does not see the program's error handlers
  bool never_aborts;       // plain loops, or LAPACK's INFO, take over if the device fails too
  uint64_t least_work;     // calls with less are its own in every mode
} blas_host;

// How a library spells its symbols. With "scipy_" and "64_", they are scipy_dgemm_64_ and
// scipy_cblas_dgemm64_.
typedef struct blas_naming {
  const char *prefix, *suffix;
} blas_naming;

typedef struct blas_symbol {
  char text[40];
} blas_symbol;

blas_symbol blas_symbol_of(blas_naming naming, const blas_routine *routine, bool is_cblas);

// Takes those of the scope's routines up to that level which the host lacks, and keeps them loaded.
void blas_bind_routines(void *scope, blas_naming naming, int level, blas_host *host);

// Probes the host once its routines are bound. It may call back into this library.
void blas_settle_host(blas_host *host);

// Both, for the BLAS and the error handlers that have their usual names in the scope.
void blas_bind_host(void *scope, blas_host *host);

// Takes those error handlers that the scope has, in place of the present ones.
void blas_bind_handlers(void *scope, blas_host *host);

// NULL if the symbol is missing from the scope, or is this library's.
blas_function *blas_find_function(void *scope, const char *symbol);

// Calls with less work than this stay on the host, if it has the routine.
uint64_t blas_least_for_device(const blas_host *host, const blas_routine *routine);

// An integer that the host or its caller reads or writes through a pointer.
typedef union blas_integer {
  int32_t narrow;
  int64_t wide;
} blas_integer;

static inline blas_integer blas_host_integer(const blas_host *host, int value) {
  return host->wide ? (blas_integer){.wide = value} : (blas_integer){.narrow = value};
}

static inline int64_t blas_read_integer(const blas_host *host, const void *integer) {
  return host->wide ? *(const int64_t *)integer : *(const int32_t *)integer;
}

static inline void blas_write_integer(const blas_host *host, int64_t value, void *integer) {
  if (host->wide)
    *(int64_t *)integer = value;
  else
    *(int32_t *)integer = (int32_t)value;
}

// The lengths of LAPACK's WORK, RWORK and IWORK.
typedef struct blas_workspaces {
  int64_t work, reals, integers;
} blas_workspaces;

// Writes each to the start of its array, if a query to the routine does so.
void blas_answer_query(const blas_call *call, blas_workspaces lengths);

// Calls the host's Fortran routine, which it must have.
void blas_call_host(const blas_call *call);

#endif
