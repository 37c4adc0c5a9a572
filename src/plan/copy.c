// Copying, padding, scaling and transposing.
#include "plan/emit.h"
#include "plan/routines.h"

enum { FEW_LINES = 8 };

static bool is_vector_copy(const hn_problem *copy) {
  return copy->c.cols == 1 && copy->a.cols == 1 && copy->a.rows == copy->c.rows && !copy->window &&
         hn_is_general(&copy->a) && hn_is_general(&copy->c);
}

// Whether the copy reads across the lines that it writes. A GPU's cache bridges a few lines by
// itself, where square tiles would be all but empty.
static bool turns(const hn_plan *plan, const hn_problem *copy) {
  const hn_operand *a = &copy->a;
  const bool on_gpu = plan->device->kind != HN_CPU;
  if (copy->window || hn_is_zero(copy->alpha) || !hn_is_general(&copy->c) ||
      (on_gpu && hn_min(copy->c.rows, copy->c.cols) <= FEW_LINES))
    return false;
  if (hn_is_general(a))
    return !hn_is_by_columns(a);
  return on_gpu && a->at.mirrored && hn_is_dense(a);
}

// The tuned kernels give each matrix a work-group at least, and these would take many waves of
// them.
static bool has_many_tiny_copies(const hn_plan *plan, const hn_problem *copy) {
  enum { MOST_ELEMENTS = 256, LEAST_PER_CORE = 16 };
  return plan->device->kind != HN_CPU && !copy->window &&
         hn_product(copy->c.rows, copy->c.cols) <= MOST_ELEMENTS &&
         copy->batch / LEAST_PER_CORE >= plan->device->profile.cores;
}

static hone_status add_tiny(hn_plan *plan, const hn_problem *copy, const void *unused,
                            int group_size) {
  (void)unused;
  const hn_operand *a = &copy->a;
  const hn_operand *c = &copy->c;
  hn_variant variant;
  hn_start_variant(&variant, &hn_copy_tiny_source, copy, NULL, NULL, group_size);
  const hn_argument arguments[] = {
      HN_LONG(copy->batch), HN_UINT(c->rows),
      HN_UINT(c->cols),     HN_UINT(hn_is_zero(copy->alpha) ? 0 : a->rows),
      HN_UINT(a->cols),     HN_NUMBER(copy->compute, copy->alpha),
      HN_OPERAND(*a),       HN_OPERAND(*c)};
  return hn_emit(plan, &variant,
                 hn_ceil_div(hn_product(c->rows * c->cols, copy->batch), group_size), arguments,
                 HN_COUNT(arguments));
}

// See kernels/dequantise.cl. A CPU's threads take wide slices, and many each.
static hone_status add_dequantising(hn_plan *plan, const hn_problem *copy, const void *unused,
                                    int group_size) {
  (void)unused;
  const bool on_cpu = plan->device->kind == HN_CPU;
  const int words = on_cpu ? 4 : 2;
  const int64_t slices = copy->a.cols / 8 / words;
  const int64_t all = hn_product(hn_product(slices, copy->a.rows), copy->batch);
  const int64_t share = on_cpu ? 1024 : 2;
  const hn_operand lines = hn_transpose(copy->c);
  hn_variant variant;
  hn_start_variant(&variant, &hn_dequantise_source, copy, NULL, NULL, group_size);
  hn_define(&variant, "words", words);
  hn_define(&variant, "block_alignment", hn_block_alignment(copy, &copy->a));
  hn_define(&variant, "c_run", hn_run_length(copy, &lines, 4 * words));
  const hn_argument arguments[] = {HN_LONG(copy->a.rows),
                                   HN_LONG(slices),
                                   HN_LONG(all),
                                   HN_UINT(share),
                                   HN_NUMBER(copy->compute, copy->alpha),
                                   HN_OPERAND(copy->a),
                                   HN_OPERAND(copy->c)};
  return hn_emit(plan, &variant, hn_ceil_div(all, share * group_size), arguments,
                 HN_COUNT(arguments));
}

static hone_status pad(hn_plan *plan, hn_problem copy, int64_t row, int64_t col, int64_t cols) {
  copy.c = hn_block(copy.c, row, col, copy.c.rows - row, cols);
  return hn_is_empty(&copy.c) ? HONE_SUCCESS : hn_add_scaling(plan, &copy, HN_ZERO);
}

static hone_status dequantise(hn_plan *plan, hn_problem copy) {
  if (hn_is_by_columns(&copy.a)) {
    copy.a = hn_transpose(copy.a);
    copy.c = hn_transpose(copy.c);
  }
  HN_TRY(hn_add_helper_of(plan, &copy, NULL, add_dequantising, 256));
  HN_TRY(pad(plan, copy, copy.a.rows, 0, copy.a.cols));
  return pad(plan, copy, 0, copy.a.cols, copy.c.cols - copy.a.cols);
}

hone_status hn_plan_copy(hn_plan *plan, const hn_problem *problem) {
  hn_problem copy = *problem;
  copy.b = (hn_operand){0};
  if (hn_is_zero(copy.alpha) || hn_is_empty(&copy.a)) {
    // All padding: nothing is read.
    copy.alpha = HN_ZERO;
    copy.window = NULL;
    copy.a = copy.c;
  }
  if (hn_is_quantised(copy.a.type))
    return dequantise(plan, copy);
  if (!copy.window && copy.c.cols > 1 && (copy.c.rows == 1 || !hn_is_by_columns(&copy.c))) {
    copy.a = hn_transpose(copy.a);
    copy.c = hn_transpose(copy.c);
  }

  if (has_many_tiny_copies(plan, &copy))
    return hn_add_helper(plan, &copy, NULL, add_tiny);
  if (is_vector_copy(&copy)) {
    copy.family = HN_MAP;
    copy.operation = HN_OP_AXPBY;
    copy.beta = HN_ZERO;
    return hn_choose(plan, &copy);
  }
  copy.family = turns(plan, &copy) ? HN_TRANSPOSE : HN_COPY;
  if (hn_is_zero(copy.alpha))
    copy.a.rows = copy.a.cols = 0;
  return hn_choose(plan, &copy);
}

hone_status hn_add_copy(hn_plan *plan, const hn_problem *problem, hone_scalar factor,
                        const hn_operand *from, const hn_operand *to) {
  const hn_problem copy = {
      .compute = problem->compute, .batch = problem->batch, .alpha = factor, .a = *from, .c = *to};
  return hn_plan_copy(plan, &copy);
}

hone_status hn_add_scaling(hn_plan *plan, const hn_problem *problem, hone_scalar factor) {
  if (hn_is_one(factor))
    return HONE_SUCCESS;
  return hn_add_copy(plan, problem, factor, &problem->c, &problem->c);
}

static hone_status add_col2im(hn_plan *plan, const hn_problem *problem, const void *unused,
                              int group_size) {
  (void)unused;
  const int64_t groups = hn_ceil_div(problem->c.rows, group_size);
  hn_variant variant;
  hn_start_variant(&variant, &hn_col2im_source, problem, NULL, NULL, group_size);
  const hn_argument arguments[] = {
      HN_LONG(problem->c.rows), HN_UINT(groups),        HN_NUMBER(problem->compute, problem->beta),
      HN_OPERAND(problem->a),   HN_OPERAND(problem->c), HN_VALUE(*problem->window)};
  return hn_emit(plan, &variant, hn_product(groups, problem->batch), arguments,
                 HN_COUNT(arguments));
}

hone_status hn_plan_col2im(hn_plan *plan, const hn_problem *problem) {
  return hn_add_helper(plan, problem, NULL, add_col2im);
}
