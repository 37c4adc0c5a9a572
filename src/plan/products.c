// GEMM and its structured relatives.
#include "plan/cost_model.h"
#include "plan/routines.h"

enum { SMALL_ORDER = 128 }; // of a matrix that a tile or two can hold

// A CPU packs its factors anyway. But in place its cores share out only the columns, and each packs
// the whole triangle.
static bool pays_uncopied(const hn_device *device, const hn_problem *problem) {
  enum { COLUMNS_PER_CORE = 32 };
  const int64_t order = problem->a.rows;
  if (device->kind == HN_CPU)
    return !problem->in_place || order <= SMALL_ORDER ||
           hn_product(problem->c.cols, problem->batch) / COLUMNS_PER_CORE >= device->profile.cores;
  const int64_t work =
      hn_product(hn_product(order, order), hn_product(problem->c.cols, problem->batch));
  return problem->in_place ? order <= SMALL_ORDER : (double)work <= hn_launch_work(device) / 4;
}

hone_status hn_multiply_uncopied(hn_plan *plan, const hn_problem *problem) {
  if (!pays_uncopied(plan->device, problem) || hn_is_general(&problem->a))
    return HONE_UNSUPPORTED;
  hn_problem product = *problem;
  product.family = HN_GEMM;
  const hone_status status = hn_choose(plan, &product);
  return status == HONE_BUILD_FAILED ? HONE_UNSUPPORTED : status;
}

// Whether GEMV can do the product, and should. Its work-groups do not share a batch's matrices.
static bool is_matrix_times_vector(const hn_problem *problem) {
  return problem->c.cols == 1 && hn_is_general(&problem->b) && hn_is_general(&problem->c) &&
         !problem->items && hn_is_floating(problem->compute) && !hn_is_tiny_batch(problem);
}

static hone_type copied_type(const hn_problem *problem) {
  return hn_decodes(problem) ? hn_decoded_type_of_a(problem) : problem->a.type;
}

static hone_status multiply_copied_rows(hn_plan *plan, const hn_problem *problem, int64_t first,
                                        int64_t count) {
  hn_problem part = hn_product_rows(problem, first, count);
  HN_TRY(
      hn_replace_by_copy(plan, problem, copied_type(problem), !hn_is_by_columns(&part.a), &part.a));
  return hn_plan_gemm(plan, &part);
}

hone_status hn_multiply_copy_of_a(hn_plan *plan, const hn_problem *problem) {
  return hn_in_pieces(plan, problem, problem->a.rows, problem->a.cols, copied_type(problem),
                      multiply_copied_rows);
}

// A kernel that mirrors A as it reads is slower. This tells if writing A out would cost more still.
static bool is_dear_to_copy(const hn_device *device, const hn_problem *problem) {
  const hn_profile *profile = &device->profile;
  const double elements =
      (double)problem->a.rows * (double)problem->a.cols * (double)problem->batch;
  const double copying =
      profile->launch_seconds + 2.5 * elements * hn_size(problem->a.type) / profile->bandwidth;
  const double multiplying =
      elements * (double)problem->c.cols / hn_rate_in(profile->rate, problem->compute);
  return copying > multiplying / 3;
}

static hone_status multiply_mirrored(hn_plan *plan, const hn_problem *problem) {
  hone_status status = hn_multiply_uncopied(plan, problem);
  if (status == HONE_UNSUPPORTED && is_dear_to_copy(plan->device, problem))
    status = hn_choose_if_best_takes(plan, problem);
  return status == HONE_UNSUPPORTED ? hn_multiply_copy_of_a(plan, problem) : status;
}

// Solvers want any structure in A, and failing that, C stored by columns.
static hn_problem as_solvers_want(const hn_problem *problem) {
  const bool a_stays = !hn_is_general(&problem->a);
  const bool turn = !a_stays && (!hn_is_general(&problem->b) || !hn_is_by_columns(&problem->c));
  hn_problem product = turn ? hn_transposed_product(problem) : *problem;
  product.family = HN_GEMM;
  return product;
}

static hone_status multiply(hn_plan *plan, const hn_problem *problem) {
  const hone_status status = hn_multiply_weights(plan, problem);
  if (status != HONE_UNSUPPORTED)
    return status;
  if (is_matrix_times_vector(problem))
    return hn_plan_gemv(plan, problem);
  if (problem->c.rows == 1) {
    const hn_problem turned = hn_transposed_product(problem);
    if (is_matrix_times_vector(&turned))
      return hn_plan_gemv(plan, &turned);
  }
  const hn_problem product = as_solvers_want(problem);
  const bool is_mirrored = product.a.at.mirrored && !hn_is_general(&product.a);
  return is_mirrored ? multiply_mirrored(plan, &product) : hn_choose(plan, &product);
}

hone_status hn_plan_gemm(hn_plan *plan, const hn_problem *problem) {
  if (problem->a.cols == 0 || hn_is_zero(problem->alpha))
    return hn_is_fused(&problem->epilogue) ? hn_add_epilogue(plan, problem)
                                           : hn_add_scaling(plan, problem, problem->beta);
  if (problem->batch == 1)
    return multiply(plan, problem);
  const hn_problem merged = hn_merge_batch(problem);
  return multiply(plan, &merged);
}

static hn_operand adjoint_for(const hn_operand *c, hn_operand operand) {
  return hn_transpose(c->at.hermitian ? hn_conjugated(operand) : operand);
}

// c may be some of C's columns, which its diagonal tells; a and b are whole.
hn_problem hn_product_of_rank_2k(const hn_problem *problem, bool is_second) {
  const hn_operand *c = &problem->c;
  const hn_operand *right = is_second ? &problem->a : &problem->b;
  hn_problem product = *problem;
  product.a = is_second ? problem->b : problem->a;
  product.b = adjoint_for(c, hn_block(*right, -c->at.main_diagonal, 0, c->cols, right->cols));
  product.alpha = is_second && c->at.hermitian ? hn_conjugate(problem->alpha) : problem->alpha;
  product.beta = is_second ? HN_ONE : problem->beta;
  return product;
}

static hone_status add_both_products(hn_plan *plan, const hn_problem *problem) {
  const hn_problem first = hn_product_of_rank_2k(problem, false);
  const hn_problem second = hn_product_of_rank_2k(problem, true);
  HN_TRY(hn_plan_gemm(plan, &first));
  return hn_plan_gemm(plan, &second);
}

static hone_status rank_2k_columns(hn_plan *plan, const hn_problem *problem, int64_t first,
                                   int64_t count) {
  hn_problem part = *problem;
  part.c = hn_block(problem->c, 0, first, problem->c.rows, count);
  part.beta = HN_ONE;
  return hn_round_once(plan, &part, problem->beta, add_both_products);
}

// A kernel can add both products to the same sums if they differ only in where the factors lie.
static hone_status add_in_one_launch(hn_plan *plan, const hn_problem *problem) {
  const hn_operand *a = &problem->a;
  const hn_operand *b = &problem->b;
  if (hn_has_two_alphas(problem) || a->type != b->type || a->at.conjugate != b->at.conjugate ||
      hn_is_by_columns(a) != hn_is_by_columns(b) || hn_min(a->rows, a->cols) == 1)
    return HONE_UNSUPPORTED;
  hn_problem both = *problem;
  both.b = adjoint_for(&problem->c, *b);
  both.is_rank_2k = true;
  const hn_problem product = as_solvers_want(&both);
  return hn_choose_if_best_takes(plan, &product);
}

hone_status hn_plan_rank_2k(hn_plan *plan, const hn_problem *problem) {
  if (problem->a.cols == 0 || hn_is_zero(problem->alpha))
    return hn_add_scaling(plan, problem, problem->beta);
  const hone_status status = add_in_one_launch(plan, problem);
  if (status != HONE_UNSUPPORTED)
    return status;
  if (problem->c.type == problem->compute)
    return add_both_products(plan, problem);
  return hn_in_pieces(plan, problem, problem->c.cols, problem->c.rows, problem->compute,
                      rank_2k_columns);
}
