// The products that networks run: weights of a coded or a narrow type, times activations. A column
// of those is a token.
#include "plan/few.h"
#include "plan/routines.h"

enum {
  WIDEST_VECTOR = 16,
  // A solver may take this many, in several passes, if that beats decoding the weights for a GEMM.
  SOME_COLUMNS = 96,
  // Smaller weights stay in the cache, and their product takes no longer than its launch.
  LEAST_WEIGHTS = 1 << 16,
  // No sum of so many products of int8 leaves 32 bits.
  LONGEST_INTEGER_SUM = (1 << 17) - 1
};

static bool lies_along_k(const hn_operand *a) {
  return a->at.col_stride == 1 && !hn_is_by_columns(a);
}

// GEMV and GEMM are as good for the rest. A GPU's matrix units take equal narrow types as they are.
static bool gains_from_few(const hn_device *device, const hn_problem *problem) {
  const hone_type type = problem->a.type;
  const int64_t n = problem->c.cols;
  if (hn_is_coded(type))
    return true;
  if (n == 1 || hn_product(problem->a.rows, problem->a.cols) < LEAST_WEIGHTS)
    return false;
  if (device->kind == HN_CPU)
    return hn_is_narrow(type) || n <= HN_FEW_COLUMNS / 2;
  return hn_is_narrow(type) && (type != problem->b.type ||
                                (!device->profile.matrix_rate[HN_FP16] && n <= HN_FEW_COLUMNS / 2));
}

// Only a CPU also takes weights that lie across K.
static bool suits_few(const hn_device *device, const hn_problem *problem) {
  const hn_operand *a = &problem->a;
  const bool is_laid_out =
      lies_along_k(a) || (device->kind == HN_CPU && a->at.row_stride == 1 &&
                          a->rows >= WIDEST_VECTOR && !hn_is_quantised(a->type));
  return problem->compute == HONE_F32 && is_laid_out && a->cols <= INT32_MAX && hn_is_general(a) &&
         hn_is_general(&problem->b) && hn_is_general(&problem->c) &&
         !hn_is_quantised(problem->b.type) && !hn_is_tiny_batch(problem);
}

bool hn_has_few_columns(const hn_device *device, const hn_problem *problem) {
  return problem->c.cols <= HN_FEW_COLUMNS && suits_few(device, problem) &&
         gains_from_few(device, problem);
}

hone_status hn_prepare_few_columns(hn_plan *plan, hn_problem *problem) {
  hn_operand *b = &problem->b;
  problem->family = HN_FEW;
  if (hn_few_reads(b))
    return HONE_SUCCESS;
  return hn_replace_by_copy(plan, problem, hn_is_coded(b->type) ? HONE_F16 : b->type, false, b);
}

static hone_status multiply_few(hn_plan *plan, const hn_problem *problem, int64_t first,
                                int64_t count) {
  hn_problem part = hn_product_columns(problem, first, count);
  HN_TRY(hn_prepare_few_columns(plan, &part));
  return hn_choose(plan, &part);
}

static hone_status multiply_some(hn_plan *plan, const hn_problem *problem) {
  if (problem->c.cols > SOME_COLUMNS || !hn_is_coded(problem->a.type) ||
      !hn_few_reads(&problem->b) || !suits_few(plan->device, problem))
    return HONE_UNSUPPORTED;
  hn_problem some = *problem;
  some.family = HN_FEW;
  return hn_choose_if_best_takes(plan, &some);
}

static hone_status multiply_rounded(hn_plan *plan, const hn_problem *problem, int64_t first,
                                    int64_t count) {
  hn_problem part = hn_product_columns(problem, first, count);
  const hone_type type = problem->a.type == HONE_BF16 ? HONE_BF16 : HONE_F16;
  HN_TRY(hn_replace_by_copy(plan, problem, type, !hn_is_by_columns(&part.b), &part.b));
  return hn_plan_gemm(plan, &part);
}

static bool gains_from_rounding(const hn_device *device, const hn_problem *problem) {
  return problem->math == HONE_MATH_NARROW && problem->compute == HONE_F32 &&
         problem->b.type == HONE_F32 && hn_is_narrow(problem->a.type) &&
         hn_is_general(&problem->a) && hn_is_general(&problem->b) && hn_is_general(&problem->c) &&
         problem->c.cols > HN_FEW_COLUMNS && device->profile.matrix_rate[HN_FP16] > 0;
}

static hone_status multiply_integers(hn_plan *plan, const hn_problem *problem, int64_t first,
                                     int64_t count) {
  const hn_problem part = hn_product_columns(problem, first, count);
  const hn_problem sums = {.compute = HONE_I32,
                           .batch = part.batch,
                           .alpha = HN_ONE,
                           .a = part.a,
                           .b = part.b,
                           .c = hn_scratch(plan, HONE_I32, part.c.rows, count, part.batch, true)};
  HN_TRY(hn_plan_gemm(plan, &sums));
  return hn_finish_sums(plan, &part, &sums.c);
}

// A GPU has faster instructions for int8 than for what it decodes to.
static bool suits_integers(const hn_device *device, const hn_problem *problem) {
  return problem->a.type == HONE_I8 && problem->b.type == HONE_I8 && device->kind != HN_CPU &&
         problem->compute == HONE_F32 && problem->a.cols <= LONGEST_INTEGER_SUM &&
         hn_is_general(&problem->c);
}

// The matrix units keep about 14 bits of a sum of fp8's products, which only a narrow C hides.
static hone_status multiply_fp8(hn_plan *plan, const hn_problem *problem) {
  if (!hn_is_fp8(problem->a.type) || problem->b.type != problem->a.type ||
      problem->compute != HONE_F32 || !hn_is_narrow(problem->c.type))
    return HONE_UNSUPPORTED;
  hn_problem product = *problem;
  product.keeps_fp8 = true;
  return hn_choose_if_best_takes(plan, &product);
}

// A is coded. Solvers read or repack it where it lies, if its blocks run along K.
static hone_status multiply_coded(hn_plan *plan, const hn_problem *problem) {
  const bool is_quantised = hn_is_quantised(problem->a.type);
  const bool is_readable = hn_is_general(&problem->b) && !hn_is_quantised(problem->b.type) &&
                           (!is_quantised || lies_along_k(&problem->a));
  if (!is_readable)
    return hn_multiply_copy_of_a(plan, problem);
  if (!is_quantised && hn_min(problem->c.rows, problem->c.cols) == 1)
    return HONE_UNSUPPORTED; // GEMV reads any plain type
  hn_problem product =
      is_quantised || hn_is_by_columns(&problem->c) ? *problem : hn_transposed_product(problem);
  product.family = HN_GEMM;
  if (suits_integers(plan->device, &product))
    return hn_in_pieces(plan, &product, product.c.cols, product.c.rows, HONE_I32,
                        multiply_integers);
  hone_status status = multiply_fp8(plan, &product);
  if (status == HONE_UNSUPPORTED)
    status = hn_choose_if_best_takes(plan, &product);
  return status == HONE_UNSUPPORTED ? hn_multiply_copy_of_a(plan, problem) : status;
}

// The weights are the factor that is quantised, or else narrower, or else larger.
static bool has_weights_in_b(const hn_problem *problem) {
  const hone_type a = problem->a.type;
  const hone_type b = problem->b.type;
  if (hn_is_quantised(a) != hn_is_quantised(b))
    return hn_is_quantised(b);
  if (!hn_is_quantised(a) && hn_size(a) != hn_size(b))
    return hn_size(b) < hn_size(a);
  return problem->c.cols > problem->c.rows;
}

static hone_status multiply_by_a(hn_plan *plan, const hn_problem *problem) {
  const hn_operand *b = &problem->b;
  if (hn_has_few_columns(plan->device, problem))
    return hn_few_reads(b) ? multiply_few(plan, problem, 0, b->cols)
                           : hn_in_pieces(plan, problem, b->cols, b->rows, HONE_F32, multiply_few);
  if (gains_from_rounding(plan->device, problem))
    return hn_in_pieces(plan, problem, b->cols, 2 * b->rows, HONE_F16, multiply_rounded);
  if (!hn_decodes(problem))
    return HONE_UNSUPPORTED;
  // The modes of the type that A is decoded to do not hold for it.
  hn_problem exact = *problem;
  exact.math = HONE_MATH_DEFAULT;
  const hone_status status = multiply_some(plan, &exact);
  return status == HONE_UNSUPPORTED ? multiply_coded(plan, &exact) : status;
}

hone_status hn_multiply_weights(hn_plan *plan, const hn_problem *problem) {
  const bool is_plain = problem->a.type == problem->compute && problem->b.type == problem->compute;
  if (!hn_is_floating(problem->compute) || (is_plain && plan->device->kind != HN_CPU))
    return HONE_UNSUPPORTED;
  if (!has_weights_in_b(problem))
    return multiply_by_a(plan, problem);
  const hn_problem turned = hn_transposed_product(problem);
  return multiply_by_a(plan, &turned);
}
