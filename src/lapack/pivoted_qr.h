// QR with column pivoting, and the rank that it reveals.
#ifndef HONE_LAPACK_PIVOTED_QR_H
#define HONE_LAPACK_PIVOTED_QR_H

#include "lapack/reflectors.h"

// A P = Q R, for an A in `q.v` with no more rows than columns. The pivots count from 0.
hone_status hn_pivoted_qr(hn_plan *plan, const hn_problem *problem, hn_reflectors q,
                          hn_operand pivots);

// Gives the problem's `info` the rank of that R, with its alpha as rcond.
hone_status hn_estimate_rank(hn_plan *plan, const hn_problem *problem, hn_operand r);

#endif
