// The eigenvalues and singular values of a matrix on the host. Householder's reduction and Sturm's
// sequence count them, which shares nothing with how the library finds them.
#ifndef HONE_CLI_CHECK_TRIDIAGONAL_H
#define HONE_CLI_CHECK_TRIDIAGONAL_H

#include "check/dense.h"

// These give a real symmetric tridiagonal matrix as two columns: its diagonal, and the element
// before each of those. The first has the eigenvalues of a Hermitian A. The second has the singular
// values of any A, and their negatives.
check_dense check_tridiagonalise(check_trial *trial, check_dense a);
check_dense check_bidiagonalise(check_trial *trial, check_dense a);

// Its eigenvalue that has `place` others before it. Its norm must be far from overflow.
double check_eigenvalue(check_dense tridiagonal, int64_t place);

#endif
