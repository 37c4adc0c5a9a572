// Products with Q = H1 H2 ... Hk, where Hj = I - tau_j vj vj'. The vectors lie below the diagonal
// of `v`, which has k columns, and each starts with a 1 that is not stored.
#ifndef HONE_LAPACK_REFLECTORS_H
#define HONE_LAPACK_REFLECTORS_H

#include "plan/plan.h"

typedef struct hn_reflectors {
  hn_operand v, tau;
} hn_reflectors;

// `count` of them from `first` on, in the rows from there on.
hn_reflectors hn_some_reflectors(hn_reflectors all, int64_t first, int64_t count);

// c = Q c or Q' c, with all the reflectors as one block.
hone_status hn_apply_block(hn_plan *plan, const hn_problem *problem, hn_reflectors block,
                           bool is_adjoint, hn_operand c);

// The same for any number of them, by blocks.
hone_status hn_apply_q(hn_plan *plan, const hn_problem *problem, hn_reflectors q, bool is_adjoint,
                       hn_operand c);

#endif
