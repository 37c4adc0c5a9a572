// The LAPACK that the host BLAS may bring with it, as a second opinion on the checker's cases.
#ifndef HONE_TESTS_HOST_LAPACK_H
#define HONE_TESTS_HOST_LAPACK_H

#include "check/trial.h"

bool host_has_lapack(void);

// Runs a prepared case with CHECK_LAPACK, and leaves the result in `after`, for check_judge.
void host_run_lapack(check_trial *trial);

#endif
