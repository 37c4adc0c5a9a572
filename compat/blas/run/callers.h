// Finds the library that a caller's symbol would have been bound to without `hone run`. Each module
// of a process may have its own, and one for each naming.
#ifndef HONE_BLAS_CALLERS_H
#define HONE_BLAS_CALLERS_H

#include "host/host.h"

// Applies `_` to the index, the prefix and the suffix of each naming: the usual one, that of
// libraries with 64-bit integers, and those of the OpenBLAS in SciPy's and in NumPy's wheels.
#define BLAS_EACH_NAMING(_, ...)                                                                   \
  _(0, , , __VA_ARGS__)                                                                            \
  _(1, , 64_, __VA_ARGS__) _(2, scipy_, , __VA_ARGS__) _(3, scipy_, 64_, __VA_ARGS__)

// A symbol.
typedef struct blas_wanted {
  int naming;
  bool is_cblas;
  int routine;
} blas_wanted;

// The host of the code at this address. It lacks the symbol only if every library does.
const blas_host *blas_host_of_caller(const void *caller, blas_wanted wanted);

#endif
