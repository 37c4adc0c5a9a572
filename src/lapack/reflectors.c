// A block of reflectors takes V Y from C. Applied one after the other, they give each row of Y as
//   y_j = tau_j (vj' C - the sum of vj' vi y_i over those applied before),
// which is a triangular solve with diag(tau) V' V. So LAPACK's matrix T is never formed.
#include "lapack/reflectors.h"

#include "lapack/blas.h"
#include "lapack/elements.h"
#include "lapack/routines.h"

hn_reflectors hn_some_reflectors(hn_reflectors all, int64_t first, int64_t count) {
  return (hn_reflectors){hn_block(all.v, first, first, all.v.rows - first, count),
                         hn_rows(all.tau, first, count)};
}

// V as GEMM can take it: a copy of its first rows, with their ones and zeros, and the rest where
// they lie.
typedef struct written_out {
  hn_operand top, rest;
} written_out;

static hone_status write_out(hn_plan *plan, const hn_problem *problem, hn_operand v, int64_t rows,
                             written_out *result) {
  const hn_operand top = hn_triangle(hn_rows(v, 0, rows), HONE_LOWER, true);
  *result = (written_out){hn_scratch_like(plan, problem, &top, top.type), hn_trailing(v, rows, 0)};
  return hn_copy(plan, problem, top, result->top);
}

// Whether to copy all of V, which saves the three products with its rest.
static bool is_cheap_to_copy(const hn_plan *plan, const hn_problem *problem, hn_operand v) {
  const hn_profile *profile = &plan->device->profile;
  const int64_t bytes = hn_bytes_of(v.type, hn_product(hn_product(v.rows, v.cols), problem->batch));
  return bytes <= hn_scratch_room(plan) / 4 &&
         2 * (double)bytes / profile->bandwidth < 4 * profile->launch_seconds;
}

// w = V' c, for a c in the same two parts.
static hone_status multiply_adjoint(hn_plan *plan, const hn_problem *problem, written_out v,
                                    written_out c, hn_operand w) {
  HN_TRY(hn_gemm_in_pieces(plan, problem, hn_adjoint(v.top), c.top, 0, w));
  return hn_gemm_in_pieces(plan, problem, hn_adjoint(v.rest), c.rest, 1, w);
}

// `work` has room for V' V on the left, and W on the right, which becomes Y.
static hone_status solve_for_y(hn_plan *plan, const hn_problem *problem, written_out v,
                               hn_operand tau, bool is_adjoint, hn_operand work) {
  const hn_operand products = hn_columns(work, 0, work.rows);
  HN_TRY(multiply_adjoint(plan, problem, v, v, products));
  HN_TRY(hn_scale_rows(plan, problem, work, is_adjoint ? hn_conjugated(tau) : tau));
  return hn_trsm(plan, problem, hn_triangle(products, is_adjoint ? HONE_LOWER : HONE_UPPER, true),
                 hn_trailing(work, 0, work.rows));
}

// The problem has V in a and tau in b, and is transposed for Q'.
static hone_status apply_to_batch(hn_plan *plan, const hn_problem *problem) {
  const hn_operand *c = &problem->c;
  const int64_t k = problem->a.cols;
  const int64_t top = is_cheap_to_copy(plan, problem, problem->a) ? c->rows : k;
  written_out v;
  HN_TRY(write_out(plan, problem, problem->a, top, &v));
  const int64_t fitting =
      hn_scratch_room(plan) / 4 * 3 / hn_bytes_of(c->type, k * problem->batch) - k;
  const int64_t step = hn_min(c->cols, hn_max(fitting, k));
  const hn_operand room = hn_scratch(plan, c->type, k, k + step, problem->batch, true);
  for (int64_t first = 0; first < c->cols; first += step) {
    const hn_operand some = hn_columns(*c, first, hn_min(step, c->cols - first));
    const written_out target = {hn_rows(some, 0, top), hn_trailing(some, top, 0)};
    const hn_operand y = hn_columns(room, k, some.cols);
    HN_TRY(multiply_adjoint(plan, problem, v, target, y));
    HN_TRY(solve_for_y(plan, problem, v, problem->b, problem->is_transposed,
                       hn_columns(room, 0, k + some.cols)));
    HN_TRY(hn_gemm(plan, problem, -1, v.top, y, 1, target.top));
    HN_TRY(hn_gemm(plan, problem, -1, v.rest, y, 1, target.rest));
  }
  return HONE_SUCCESS;
}

hone_status hn_apply_block(hn_plan *plan, const hn_problem *problem, hn_reflectors block,
                           bool is_adjoint, hn_operand c) {
  if (hn_is_empty(&c))
    return HONE_SUCCESS;
  const hn_problem product = {.compute = problem->compute,
                              .batch = problem->batch,
                              .a = block.v,
                              .b = block.tau,
                              .c = c,
                              .is_transposed = is_adjoint};
  const int64_t k = block.v.cols;
  return hn_in_batches(plan, &product, hn_product(hn_aligned_stride(k), 2 * k + c.cols),
                       apply_to_batch);
}

// V' V grows with the square of the block, so few columns get small blocks.
static int64_t block_for(const hn_plan *plan, int64_t cols) {
  return hn_min(hn_round_up(cols, 32), plan->device->kind == HN_CPU ? 96 : 256);
}

hone_status hn_apply_q(hn_plan *plan, const hn_problem *problem, hn_reflectors q, bool is_adjoint,
                       hn_operand c) {
  const int64_t k = q.tau.rows;
  const int64_t size = block_for(plan, hn_max(c.cols, 1));
  const int64_t blocks = hn_ceil_div(k, size);
  for (int64_t i = 0; i < blocks; i++) {
    const int64_t first = (is_adjoint ? i : blocks - 1 - i) * size;
    HN_TRY(hn_apply_block(plan, problem, hn_some_reflectors(q, first, hn_min(size, k - first)),
                          is_adjoint, hn_trailing(c, first, 0)));
  }
  return HONE_SUCCESS;
}

// The transpose of Q is the adjoint of its conjugate.
hone_status hn_plan_unmqr(hn_plan *plan, const hn_problem *problem) {
  const hn_reflectors q = {problem->a, problem->b};
  const hn_reflectors conjugate = {hn_conjugated(q.v), hn_conjugated(q.tau)};
  return hn_apply_q(plan, problem, problem->is_transposed ? conjugate : q, problem->is_transposed,
                    problem->c);
}

// Replaces the block in c, with tau in b, by its first columns of Q. For those of the identity, W
// is the adjoint of V's triangle, and Y is a triangle too. So the rest of V is multiplied in place.
static hone_status form_block(hn_plan *plan, const hn_problem *problem) {
  const int64_t k = problem->c.cols;
  const hn_operand top = hn_rows(problem->c, 0, k);
  written_out v;
  HN_TRY(write_out(plan, problem, problem->c, k, &v));
  const hn_operand work = hn_scratch(plan, top.type, k, 2 * k, problem->batch, true);
  const hn_operand y = hn_columns(work, k, k);
  HN_TRY(hn_copy(plan, problem, hn_adjoint(v.top), y));
  HN_TRY(solve_for_y(plan, problem, v, problem->b, false, work));
  HN_TRY(hn_trmm_right(plan, problem, -1, v.rest, hn_triangle(y, HONE_UPPER, false)));
  HN_TRY(hn_set_identity(plan, problem, top));
  return hn_gemm(plan, problem, -1, v.top, y, 1, top);
}

// From the last block to the first, so that each meets only the columns from its own on.
hone_status hn_plan_ungqr(hn_plan *plan, const hn_problem *problem) {
  const hn_operand a = problem->c;
  const int64_t k = problem->b.rows;
  const int64_t size = block_for(plan, a.cols);
  HN_TRY(hn_set_zero(plan, problem, hn_block(a, 0, k, k, a.cols - k)));
  HN_TRY(hn_set_identity(plan, problem, hn_trailing(a, k, k)));
  for (int64_t first = hn_round_up(k, size) - size; first >= 0; first -= size) {
    const int64_t count = hn_min(size, k - first);
    const hn_reflectors block = hn_some_reflectors((hn_reflectors){a, problem->b}, first, count);
    const hn_problem forming = {
        .compute = problem->compute, .batch = problem->batch, .b = block.tau, .c = block.v};
    HN_TRY(hn_apply_block(plan, problem, block, false, hn_trailing(a, first, first + count)));
    HN_TRY(hn_in_batches(plan, &forming, 3 * count * hn_aligned_stride(count), form_block));
    HN_TRY(hn_set_zero(plan, problem, hn_block(a, 0, first, first, count)));
  }
  return HONE_SUCCESS;
}
