// Routines reduce a valid call, with a non-empty output, to problems for the kernel families: they
// settle special scalars, turn operands the way that solvers want them, and cut work to fit
// scratch. They set the family themselves.
#ifndef HONE_PLAN_ROUTINES_H
#define HONE_PLAN_ROUTINES_H

#include "plan/plan.h"

// c = alpha a b + beta c, where one of the three may be structured.
hone_status hn_plan_gemm(hn_plan *plan, const hn_problem *problem);

// The same for each of the problem's groups of rows, with its matrix of the batch b.
hone_status hn_plan_grouped(hn_plan *plan, const hn_problem *given);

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

// c = alpha a b + beta c, for the patches a of call->convolution
hone_status hn_plan_convolution(hn_plan *plan, const hn_problem *call);

// The image c = beta c + the patches a
hone_status hn_plan_col2im(hn_plan *plan, const hn_problem *problem);

// Steps that routines have in common. They take the batch and the compute type from `problem`.

// Tries a product whose A is mirrored, or that is in place, with no copy of any operand. On a GPU
// that pays only where the copy would be much of the work; HONE_UNSUPPORTED otherwise.
hone_status hn_multiply_uncopied(hn_plan *plan, const hn_problem *problem);

// Whether a product belongs to gemm_few, with its a as the weights.
bool hn_has_few_columns(const hn_device *device, const hn_problem *problem);

// Makes it a problem of that family, with a copy of b if that is not in the form that it takes.
hone_status hn_prepare_few_columns(hn_plan *plan, hn_problem *problem);

// Plans the products that networks run: see plan/weights.c. HONE_UNSUPPORTED leaves any other to
// the plain routine.
hone_status hn_multiply_weights(hn_plan *plan, const hn_problem *problem);

// Writes a mirrored or a coded A out in full, a panel at a time, which lets every solver serve.
hone_status hn_multiply_copy_of_a(hn_plan *plan, const hn_problem *problem);

// The same product with fewer and larger matrices, if those along an axis of the batch share a
// factor, and the others follow each other as their columns or their rows do.
hn_problem hn_merge_batch(const hn_problem *problem);

// to = factor from
hone_status hn_add_copy(hn_plan *plan, const hn_problem *problem, hone_scalar factor,
                        const hn_operand *from, const hn_operand *to);

// c = factor c: not read if the factor is 0, and not touched if it is 1.
hone_status hn_add_scaling(hn_plan *plan, const hn_problem *problem, hone_scalar factor);

// Runs `routine` on a copy of c in the compute type, if that is wider, so that a result made in
// several passes is rounded once. The copy starts as `factor` times c.
hone_status hn_round_once(hn_plan *plan, const hn_problem *problem, hone_scalar factor,
                          hn_routine routine);

// Copies an input to scratch memory, as a general matrix in `type`, and makes it that copy. One
// that the batch shares is copied once.
hone_status hn_replace_by_copy(hn_plan *plan, const hn_problem *problem, hone_type type,
                               bool by_rows, hn_operand *input);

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
