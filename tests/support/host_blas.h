// A host BLAS, through CBLAS, as a second opinion on the checker's cases.
#ifndef HONE_TESTS_HOST_BLAS_H
#define HONE_TESTS_HOST_BLAS_H

#include "check/trial.h"

bool host_has(const check_routine *routine, hone_type type);

// Whether the host has the routine, and can be trusted with this prepared case.
bool host_covers(const check_trial *trial);

// Runs a prepared case on the host and leaves the result in `after`, for check_judge. Host BLASes
// may read what they need not, so every NaN in `before` is first replaced.
void host_run(check_trial *trial);

#endif
