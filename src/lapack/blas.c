#include "lapack/blas.h"

#include "plan/split.h"

// The terms in a piece of a long sum, and how many times the result's sides such a sum is.
enum { PIECE = 512, TALL = 16 };

hn_operand hn_general(hn_operand operand) {
  const hn_operand model = hn_dense(NULL, operand.type, 1, 1);
  return hn_structured_like(operand, &model);
}

hn_operand hn_triangle(hn_operand operand, hone_triangle triangle, bool is_unit) {
  operand = hn_general(operand);
  *(triangle == HONE_UPPER ? &operand.at.first_diagonal : &operand.at.last_diagonal) = 0;
  operand.at.unit_diagonal = is_unit;
  return operand;
}

hn_operand hn_strict_triangle(hn_operand operand, hone_triangle triangle) {
  const int64_t order = operand.rows - 1;
  return hn_triangle(
      hn_block(operand, triangle == HONE_LOWER, triangle == HONE_UPPER, order, order), triangle,
      false);
}

hn_operand hn_hermitian(hn_operand operand) {
  operand = hn_triangle(operand, HONE_LOWER, false);
  operand.at.mirrored = true;
  operand.at.hermitian = hn_is_complex(operand.type);
  return operand;
}

static hone_status add_call(hn_plan *plan, const hn_problem *outer, hn_routine routine,
                            hn_problem call) {
  if (hn_is_empty(&call.c))
    return HONE_SUCCESS;
  const int64_t scratch_used = plan->scratch_used;
  call.compute = call.c.type;
  call.batch = outer->batch;
  HN_TRY(routine(plan, &call));
  plan->scratch_used = scratch_used;
  return HONE_SUCCESS;
}

hone_status hn_gemm(hn_plan *plan, const hn_problem *problem, double alpha, hn_operand a,
                    hn_operand b, double beta, hn_operand c) {
  return add_call(plan, problem, hn_plan_gemm,
                  (hn_problem){.alpha = {alpha, 0}, .beta = {beta, 0}, .a = a, .b = b, .c = c});
}

// The columns of `a` in `count` pieces, which become the first axis of its batch.
static hn_operand in_pieces(hn_operand a, int64_t count) {
  a = hn_columns(a, 0, a.cols / count);
  a.at.outer = (hn_outer_axis){.stride = a.at.batch_stride, .inner_count = (cl_uint)count};
  a.at.batch_stride = a.cols * a.at.col_stride;
  return a;
}

static hone_status multiply_pieces(hn_plan *plan, const hn_problem *problem) {
  const hn_operand a = problem->a, b = hn_transpose(problem->b);
  const int64_t count = hn_min(a.cols / PIECE, hn_most_pieces(plan, problem) / 2);
  if (count < 2)
    return hn_plan_gemm(plan, problem);
  const int64_t covered = a.cols / count / HN_WIDEST_ALIGNMENT * HN_WIDEST_ALIGNMENT * count;
  hn_split split;
  hn_split_into(plan, problem, count, &split);
  HN_TRY(hn_gemm(plan, &(hn_problem){.batch = problem->batch * count}, 1,
                 in_pieces(hn_columns(a, 0, covered), count),
                 hn_transpose(in_pieces(hn_columns(b, 0, covered), count)), 0, split.pass.c));
  HN_TRY(hn_combine(plan, problem, &split));
  return hn_gemm(plan, problem, 1, hn_trailing(a, 0, covered), hn_trailing(problem->b, covered, 0),
                 1, problem->c);
}

hone_status hn_gemm_in_pieces(hn_plan *plan, const hn_problem *problem, hn_operand a, hn_operand b,
                              double beta, hn_operand c) {
  // A GPU's solvers cut such a product anyway, until each core has a piece.
  const int64_t cores = plan->device->kind == HN_CPU ? 1 : plan->device->profile.cores;
  const bool cuts = hn_real_type(c.type) == HONE_F32 && a.cols >= TALL * hn_max(c.rows, c.cols) &&
                    a.cols > PIECE * hn_max(2, cores / problem->batch);
  return add_call(plan, problem, cuts ? multiply_pieces : hn_plan_gemm,
                  (hn_problem){.alpha = HN_ONE, .beta = {beta, 0}, .a = a, .b = b, .c = c});
}

hone_status hn_subtract_rank_1(hn_plan *plan, const hn_problem *problem, hn_operand x, hn_operand y,
                               hn_operand c) {
  return add_call(
      plan, problem, hn_plan_rank,
      (hn_problem){.operation = HN_OP_RANK_1, .alpha = {-1, 0}, .a = x, .b = y, .c = c});
}

hone_status hn_subtract_rank_2k(hn_plan *plan, const hn_problem *problem, hn_operand a,
                                hn_operand b, hn_operand c) {
  return add_call(plan, problem, hn_plan_rank_2k,
                  (hn_problem){.alpha = {-1, 0}, .beta = HN_ONE, .a = a, .b = b, .c = c});
}

hone_status hn_trmm(hn_plan *plan, const hn_problem *problem, double alpha, hn_operand a,
                    hn_operand c) {
  return add_call(plan, problem, hn_plan_trmm, (hn_problem){.alpha = {alpha, 0}, .a = a, .c = c});
}

hone_status hn_trsm(hn_plan *plan, const hn_problem *problem, hn_operand a, hn_operand c) {
  if (a.rows == 1 && a.at.unit_diagonal)
    return HONE_SUCCESS;
  return add_call(plan, problem, hn_plan_trsm, (hn_problem){.alpha = HN_ONE, .a = a, .c = c});
}

hone_status hn_trmm_right(hn_plan *plan, const hn_problem *problem, double alpha, hn_operand c,
                          hn_operand a) {
  return hn_trmm(plan, problem, alpha, hn_transpose(a), hn_transpose(c));
}

hone_status hn_trsm_right(hn_plan *plan, const hn_problem *problem, hn_operand c, hn_operand a) {
  return hn_trsm(plan, problem, hn_transpose(a), hn_transpose(c));
}

hone_status hn_copy(hn_plan *plan, const hn_problem *problem, hn_operand from, hn_operand to) {
  return add_call(plan, problem, hn_plan_copy, (hn_problem){.alpha = HN_ONE, .a = from, .c = to});
}

hone_status hn_set_zero(hn_plan *plan, const hn_problem *problem, hn_operand c) {
  return add_call(plan, problem, hn_plan_copy, (hn_problem){.a = c, .c = c});
}

// A band that is only a unit diagonal stores nothing, and a copy pads it with zeros.
hone_status hn_set_identity(hn_plan *plan, const hn_problem *problem, hn_operand c) {
  const int64_t order = hn_min(c.rows, c.cols);
  hn_operand identity = hn_triangle(hn_block(c, 0, 0, order, order), HONE_LOWER, true);
  identity.at.first_diagonal = 0;
  return hn_copy(plan, problem, identity, c);
}

hn_operand hn_workspace(hn_plan *plan, hone_type type, int64_t rows, int64_t cols, int64_t batch) {
  const int64_t before = plan->scratch_used;
  const int64_t room = hn_scratch_room(plan);
  const hn_operand operand = hn_scratch(plan, type, rows, cols, batch, true);
  if (plan->scratch_used - before > room / 2)
    plan->scratch_uncapped += plan->scratch_used - before;
  return operand;
}

hone_status hn_in_batches(hn_plan *plan, const hn_problem *problem, int64_t elements,
                          hn_routine routine) {
  // The other half is left to the routines that it calls.
  const int64_t room = hn_scratch_room(plan) / 2 / hn_size(problem->compute);
  const int64_t step = hn_max(1, room / hn_max(elements, 1));
  const int64_t scratch_used = plan->scratch_used;
  const int64_t scratch_uncapped = plan->scratch_uncapped;
  for (int64_t item = 0; item < problem->batch; item += step) {
    const hn_problem part = hn_problem_batch(problem, item, hn_min(step, problem->batch - item));
    HN_TRY(routine(plan, &part));
    plan->scratch_used = scratch_used;
    plan->scratch_uncapped = scratch_uncapped;
  }
  return HONE_SUCCESS;
}
