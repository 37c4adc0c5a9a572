#include "plan/problem.h"

#include "base/types.h"

// Narrow inputs have parameters of their own, since they move fewer bytes for the same arithmetic.
// A mode holds only for the types that it is made for.
static hn_precision precision_of(const hn_problem *problem) {
  hn_precision precision = {problem->a.type, problem->b.type, problem->compute, HONE_MATH_DEFAULT};
  if (hn_same_precision(precision, hn_without_mode(hn_precision_in(problem->math))))
    precision.math = problem->math;
  return hn_family_precision(problem->family, precision);
}

static void take_sizes(hn_shape *shape, const hn_operand_form *form, const hn_operand *operand) {
  hn_set_shape_size(shape, form->sizes[0], hn_max(operand->rows, 1));
  hn_set_shape_size(shape, form->sizes[1], operand->cols);
}

hn_shape hn_problem_shape(const hn_problem *problem) {
  const hn_family_traits *family = &hn_families[problem->family];
  hn_shape shape = {.family = problem->family,
                    .precision = precision_of(problem),
                    .m = 1,
                    .n = 1,
                    .k = 1,
                    .batch = problem->batch};
  // c has the last word, since a copy may pad a.
  take_sizes(&shape, &family->a, &problem->a);
  take_sizes(&shape, &family->c, &problem->c);
  if (family->is_general_product) {
    shape.a_transposed = !problem->window && !hn_is_by_columns(&problem->a);
    shape.b_transposed = !hn_is_by_columns(&problem->b);
  }
  return shape;
}

static hn_operand plain_operand(const hn_shape *shape, const hn_operand_form *form, cl_mem buffer,
                                hone_type type, bool transposed) {
  const int64_t m = hn_shape_size(shape, form->sizes[0]);
  const int64_t n = hn_shape_size(shape, form->sizes[1]);
  hn_operand operand = transposed || form->by_rows ? hn_transpose(hn_dense(buffer, type, n, m))
                                                   : hn_dense(buffer, type, m, n);
  if (form->structure != HONE_GENERAL)
    operand.at.last_diagonal = 0;
  operand.at.mirrored = form->structure == HONE_HERMITIAN;
  operand.at.hermitian = operand.at.mirrored && hn_is_complex(type);
  operand.at.unit_diagonal = form->structure == HONE_UNIT_TRIANGULAR;
  return operand;
}

hn_problem hn_problem_from_shape(const hn_shape *shape, const cl_mem buffers[3]) {
  const hn_family_traits *family = &hn_families[shape->family];
  return (hn_problem){
      .family = shape->family,
      .operation = family->operation,
      .compute = shape->precision.sum,
      .math = shape->precision.math,
      .batch = shape->batch,
      .alpha = HN_ONE,
      .beta = family->operation == HN_OP_AXPBY ? HN_ONE : HN_ZERO,
      .a = plain_operand(shape, &family->a, buffers[0], shape->precision.a, shape->a_transposed),
      .b = plain_operand(shape, &family->b, buffers[1], shape->precision.b, shape->b_transposed),
      .c = plain_operand(shape, &family->c, buffers[2], hn_result_type(shape->precision), false)};
}

hn_problem hn_problem_batch(const hn_problem *problem, int64_t first, int64_t count) {
  hn_problem part = *problem;
  part.batch = count;
  part.a = hn_batch_from(problem->a, first);
  part.b = hn_batch_from(problem->b, first);
  part.c = hn_batch_from(problem->c, first);
  part.info = hn_batch_from(problem->info, first);
  part.epilogue = hn_epilogue_batch_from(problem->epilogue, first);
  return part;
}

hn_problem hn_transposed_product(const hn_problem *problem) {
  hn_problem result = *problem;
  result.a = hn_transpose(problem->b);
  result.b = hn_transpose(problem->a);
  result.c = hn_transpose(problem->c);
  result.epilogue = hn_epilogue_transpose(problem->epilogue);
  return result;
}
