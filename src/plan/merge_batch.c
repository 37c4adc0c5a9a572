// Matrices of a batch that share a factor, as several heads do in grouped-query attention, make one
// wider product, which reads that factor once.
#include "plan/routines.h"

// One operand's two axes.
typedef struct axes {
  int64_t strides[2];
} axes;

// The operands that have c's columns.
enum { WIDENED = 2 + HN_EPILOGUE_OPERANDS };

static hn_operand *widened(hn_problem *problem, int index) {
  return index < HN_EPILOGUE_OPERANDS    ? &problem->epilogue.operands[index]
         : index == HN_EPILOGUE_OPERANDS ? &problem->b
                                         : &problem->c;
}

// The matrices along the first axis; or 0 if the batch is only a part of its axes.
static int64_t inner_count(hn_problem *problem) {
  int64_t count = problem->batch;
  for (int i = 0; i <= WIDENED; i++) {
    const hn_outer_axis *outer = &(i < WIDENED ? widened(problem, i) : &problem->a)->at.outer;
    if (outer->inner_count && (outer->first || problem->batch % outer->inner_count != 0))
      return 0;
    count = outer->inner_count ? outer->inner_count : count;
  }
  return count;
}

static axes axes_of(const hn_operand *operand, int64_t inner) {
  const hn_layout *at = &operand->at;
  return (axes){{at->batch_stride,
                 at->outer.inner_count ? at->outer.stride : hn_product(inner, at->batch_stride)}};
}

static void keep_other_axis(hn_operand *operand, int64_t inner, int axis) {
  operand->at.batch_stride = axes_of(operand, inner).strides[!axis];
  operand->at.outer = (hn_outer_axis){0};
}

// A bias or a row's scale must stay the same along its row.
static bool continues_columns(hn_problem *problem, int index, int64_t inner, int axis) {
  const hn_operand *operand = widened(problem, index);
  const int64_t stride = axes_of(operand, inner).strides[axis];
  if (!operand->type)
    return true;
  if (stride && (index == HN_ROW_SCALE || (index == HN_BIAS_OPERAND && operand->at.row_stride)))
    return false;
  return operand->cols == 1 || stride == hn_product(operand->cols, operand->at.col_stride);
}

static bool merge_into_columns(hn_problem *problem, int64_t inner, int axis) {
  const int64_t count = axis == 0 ? inner : problem->batch / inner;
  if (count == 1 || axes_of(&problem->a, inner).strides[axis] != 0)
    return false;
  for (int i = 0; i < WIDENED; i++)
    if (!continues_columns(problem, i, inner, axis))
      return false;
  for (int i = 0; i < WIDENED; i++) {
    hn_operand *operand = widened(problem, i);
    if (operand->cols == 1)
      operand->at.col_stride = axes_of(operand, inner).strides[axis];
    operand->cols *= count;
    keep_other_axis(operand, inner, axis);
  }
  keep_other_axis(&problem->a, inner, axis);
  problem->batch /= count;
  return true;
}

hn_problem hn_merge_batch(const hn_problem *problem) {
  hn_problem merged = *problem;
  const int64_t inner = inner_count(&merged);
  if (inner == 0 || !hn_is_general(&problem->a) || !hn_is_general(&problem->b) ||
      !hn_is_general(&problem->c))
    return merged;
  for (int turn = 0; turn < 2; turn++) {
    for (int axis = 0; axis < 2 && !hn_is_quantised(merged.b.type); axis++)
      if (merge_into_columns(&merged, inner, axis))
        return merged.batch > 1 ? hn_merge_batch(&merged) : merged;
    merged = hn_transposed_product(&merged);
  }
  return merged;
}
