// What a factor's diagonal tells.
#ifndef HONE_LAPACK_DIAGONAL_H
#define HONE_LAPACK_DIAGONAL_H

#include "plan/plan.h"

// Sets the problem's `info` to the place of the first zero on a factor's diagonal, or to 0.
hone_status hn_find_first_zero(hn_plan *plan, const hn_problem *problem, hn_operand factor);

#endif
