// Routines reduce a valid call, with a non-empty output, to problems for the kernel families: they
// settle special scalars, turn operands the way that solvers want them, and cut work to fit
// scratch. They set the family themselves.
#ifndef HONE_PLAN_ROUTINES_H
#define HONE_PLAN_ROUTINES_H

#include "plan/plan.h"

// c = alpha a b + beta c, where one of the three may be structured.
hone_status hn_plan_gemm(hn_plan *plan, const hn_problem *problem);

// c = alpha a b' + alpha' b a' + beta c
hone_status hn_plan_rank_2k(hn_plan *plan, const hn_problem *problem);
hn_problem hn_product_of_rank_2k(const hn_problem *problem, bool is_second);

// Whether a rank-2k update's second product has another alpha, and so a launch of its own.
static inline bool hn_has_two_alphas(const hn_problem *problem) {
  return problem->c.at.hermitian && problem->alpha.imag != 0;
}

// c = alpha a c, and c = alpha inverse(a) c
hone_status hn_plan_trmm(hn_plan *plan, const hn_problem *problem);
hone_status hn_plan_trsm(hn_plan *plan, const hn_problem *problem);

// c = alpha a b + beta c, for vectors b and c
hone_status hn_plan_gemv(hn_plan *plan, const hn_problem *problem);

// HN_OP_RANK_1 or HN_OP_RANK_2
hone_status hn_plan_rank(hn_plan *plan, const hn_problem *problem);

// c = the problem's operation on the vector a, or HN_OP_DOT of a and b
hone_status hn_plan_reduction(hn_plan *plan, const hn_problem *problem);

// c = alpha a, padded with zeros
hone_status hn_plan_copy(hn_plan *plan, const hn_problem *problem);

// The image c = beta c + the patches a
hone_status hn_plan_col2im(hn_plan *plan, const hn_problem *problem);

// Steps that routines have in common. They take the batch and the compute type from `problem`.

// Tries a product whose A is mirrored, or that is in place, with no copy of any operand. On a GPU
// that pays only where the copy would be much of the work; HONE_UNSUPPORTED otherwise.
hone_status hn_multiply_uncopied(hn_plan *plan, const hn_problem *problem);

// to = factor from
hone_status hn_add_copy(hn_plan *plan, const hn_problem *problem, hone_scalar factor,
                        const hn_operand *from, const hn_operand *to);

// c = factor c: not read if the factor is 0, and not touched if it is 1.
hone_status hn_add_scaling(hn_plan *plan, const hn_problem *problem, hone_scalar factor);

// Runs `routine` on a copy of c in the compute type, if that is wider, so that a result made in
// several passes is rounded once. The copy starts as `factor` times c.
hone_status hn_round_once(hn_plan *plan, const hn_problem *problem, hone_scalar factor,
                          hn_routine routine);

// A scratch operand with the sizes and the orientation of `model`, for the whole batch.
hn_operand hn_scratch_like(hn_plan *plan, const hn_problem *problem, const hn_operand *model,
                           hone_type type);

// Adds the steps for `count` lines (rows or columns), from `first` on.
typedef hone_status (*hn_piece)(hn_plan *plan, const hn_problem *problem, int64_t first,
                                int64_t count);

// Cuts the batch, and if need be the `lines`, into pieces whose scratch fits under the cap. A line
// takes `line_elements` of `type`.
hone_status hn_in_pieces(hn_plan *plan, const hn_problem *problem, int64_t lines,
                         int64_t line_elements, hone_type type, hn_piece piece);

#endif
