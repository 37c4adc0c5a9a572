// Makes any call with the host's Fortran routines, also one that they do not offer as such.
#ifndef HONE_BLAS_CALLS_H
#define HONE_BLAS_CALLS_H

#include "host/host.h"

bool blas_host_serves(const blas_call *call);

// A conjugated call needs memory, and has plain loops without it.
void blas_run_on_host(const blas_call *call);

#endif
