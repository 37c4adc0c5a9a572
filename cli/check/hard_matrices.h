// Matrices whose eigenvalues or singular values are hard to find.
#ifndef HONE_CLI_CHECK_HARD_MATRICES_H
#define HONE_CLI_CHECK_HARD_MATRICES_H

#include "check/dense.h"

// The members of a batch take the kinds in turn. This names that of member b.
const char *check_hard_kind(const check_trial *trial, int64_t b);

// An m x n matrix of that kind, whose elements are about 1 at most.
check_dense check_draw_hard(check_trial *trial, int64_t b, bool is_hermitian);

#endif
