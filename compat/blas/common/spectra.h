// What LAPACK's drivers for eigenvalues and singular values are asked for, and what that takes.
#ifndef HONE_BLAS_SPECTRA_H
#define HONE_BLAS_SPECTRA_H

#include "common/call.h"

// In the letters of GESVD: N for no vectors, S for one for each value, A for a square matrix of
// them, and O for S in the place of A. Eigenvectors count as left ones.
typedef struct blas_jobs {
  int left, right;
} blas_jobs;

blas_jobs blas_jobs_of(const blas_call *call);

// How many vectors a job makes, if each has that length.
int blas_vector_count(const blas_call *call, int job, int length);

// Its multiplications.
double blas_spectrum_work(const blas_call *call);

// The elements that the reduction reads from memory, since each column takes a pass over the rest
// of the matrix. It is 0 for other routines, as is the next.
double blas_elements_streamed(const blas_call *call);

// What the device needs beside the operands.
double blas_workspace_bytes(const blas_call *call);

#endif
