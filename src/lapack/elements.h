// Work on each element of a matrix that the BLAS has no routine for. Each function takes the batch
// and the type from `problem`, and does nothing if c is empty.
#ifndef HONE_LAPACK_ELEMENTS_H
#define HONE_LAPACK_ELEMENTS_H

#include "plan/plan.h"

// Multiplies each row by its element of x.
hone_status hn_scale_rows(hn_plan *plan, const hn_problem *problem, hn_operand c, hn_operand x);

// Clears the rows from `rank` on, and gives them this number on the diagonal.
hone_status hn_truncate_rows(hn_plan *plan, const hn_problem *problem, hn_operand c,
                             hn_operand rank, hone_scalar diagonal);

// Notes the exponent of c's largest element in an integer that starts as 0.
hone_status hn_find_exponent(hn_plan *plan, const hn_problem *problem, hn_operand c,
                             hn_operand exponent);

// Multiplies c by powers of the factors by which two such exponents, a and b, lie beyond the safe
// range.
hone_status hn_rescale(hn_plan *plan, const hn_problem *problem, hn_operand c, hn_operand exponents,
                       int a_power, int b_power);

// Scales c by a power of two, so that its largest part is about 1, and notes that in the integer
// `exponent`. If c is not finite, it becomes zeros.
hone_status hn_normalise(hn_plan *plan, const hn_problem *problem, hn_operand c,
                         hn_operand exponent);

// Undoes that for the real values in the problem's c. For a matrix that was not finite, they become
// NaN, and `info` tells it.
hone_status hn_restore_values(hn_plan *plan, const hn_problem *problem, hn_operand exponent);

#endif
