#include "plan/problem.h"

#include "base/types.h"

// What a GEMM kernel turns a coded factor into. Half precision holds every int8 and fp8, and a
// quantised value is rounded as the other factor is.
static hone_type decoded_type(hone_type type, hone_type other) {
  if (!hn_is_coded(type))
    return type;
  if (hn_is_coded(other))
    return hn_is_quantised(type) || hn_is_quantised(other) ? HONE_F32 : HONE_F16;
  return hn_is_quantised(type) || other == HONE_BF16 ? other : HONE_F16;
}

hone_type hn_decoded_type_of_a(const hn_problem *problem) {
  return decoded_type(problem->a.type, problem->b.type);
}

// Narrow inputs have parameters of their own, since they move fewer bytes for the same arithmetic.
// A mode holds only for the types that it is made for.
static hn_precision precision_of(const hn_problem *problem) {
  hn_precision precision = {problem->a.type, problem->b.type, problem->compute, HONE_MATH_DEFAULT};
  if ((int)problem->math < HN_MODE_COUNT &&
      hn_same_precision(precision, hn_without_mode(hn_precision_in(problem->math))))
    precision.math = problem->math;
  if (problem->family == HN_GEMM && hn_decodes(problem) && !problem->keeps_fp8) {
    precision.a = hn_decoded_type_of_a(problem);
    precision.b = decoded_type(problem->b.type, problem->a.type);
  }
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
    shape.a_transposed =
        hn_patches_in_a(problem) ? problem->window->channels_last : !hn_is_by_columns(&problem->a);
    shape.b_transposed = !problem->has_patches_in_b && !hn_is_by_columns(&problem->b);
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
  part.vectors.left = hn_batch_from(problem->vectors.left, first);
  part.vectors.right = hn_batch_from(problem->vectors.right, first);
  part.epilogue = hn_epilogue_batch_from(problem->epilogue, first);
  return part;
}

bool hn_has_two_axes(const hn_problem *problem) {
  cl_uint counts = problem->a.at.outer.inner_count | problem->b.at.outer.inner_count |
                   problem->c.at.outer.inner_count;
  for (int i = 0; i < HN_EPILOGUE_OPERANDS; i++)
    counts |= problem->epilogue.operands[i].at.outer.inner_count;
  return counts != 0;
}

hn_problem hn_product_rows(const hn_problem *problem, int64_t first, int64_t count) {
  hn_problem part = *problem;
  part.a = hn_block(problem->a, first, 0, count, problem->a.cols);
  part.c = hn_block(problem->c, first, 0, count, problem->c.cols);
  part.epilogue = hn_epilogue_block(problem->epilogue, first, 0, count, problem->c.cols);
  return part;
}

hn_problem hn_product_columns(const hn_problem *problem, int64_t first, int64_t count) {
  hn_problem part = *problem;
  part.b = hn_block(problem->b, 0, first, problem->b.rows, count);
  part.c = hn_block(problem->c, 0, first, problem->c.rows, count);
  part.epilogue = hn_epilogue_block(problem->epilogue, 0, first, problem->c.rows, count);
  return part;
}

void hn_give_unread_factors(hn_problem *problem, hone_type a_type, hone_type b_type) {
  problem->a = hn_dense_in(problem->c.place, a_type, problem->c.rows, 1);
  problem->b = hn_dense_in(problem->c.place, b_type, 1, problem->c.cols);
}

hn_problem hn_transposed_product(const hn_problem *problem) {
  hn_problem result = *problem;
  result.a = hn_transpose(problem->b);
  result.b = hn_transpose(problem->a);
  result.c = hn_transpose(problem->c);
  result.has_patches_in_b = hn_patches_in_a(problem);
  result.epilogue = hn_epilogue_transpose(problem->epilogue);
  return result;
}
