// The least workspaces that LAPACK accepts. The device needs none of them, but a call with less
// must get LAPACK's error.
#ifndef HONE_BLAS_WORKSPACES_H
#define HONE_BLAS_WORKSPACES_H

#include "host/host.h"

blas_workspaces blas_least_workspaces(const blas_call *call);

#endif
