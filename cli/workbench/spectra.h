// How far the results of an eigenproblem or an SVD are from what they must satisfy.
#ifndef HONE_CLI_WORKBENCH_SPECTRA_H
#define HONE_CLI_WORKBENCH_SPECTRA_H

#include "workbench/factors.h"

// A = U diag(values) VH, where A has a norm near 1. Vectors that were not computed have type 0, and
// so has the VH of a Hermitian A.
typedef struct cli_spectrum {
  cli_dense a, values, u, vh;
} cli_spectrum;

// The largest error among the equations that it has the operands for, each applied to a random
// vector. It is infinite if the values are out of order.
hone_status cli_spectrum_residual(cli_spectrum found, uint64_t seed, double *residual);

#endif
