#include "plan/problem.h"

#include "base/types.h"

// Narrow inputs have parameters of their own, since they move fewer bytes for the same arithmetic.
static hone_type precision_of(const hn_problem *problem) {
  const hone_type input = problem->a.type;
  const bool product = problem->family == HN_GEMM;
  if (hn_compute_type(input) != problem->compute || (product && problem->b.type != input))
    return problem->compute;
  if (product && input == HONE_F32 && problem->math != HONE_MATH_DEFAULT)
    return problem->math == HONE_MATH_TF32 ? HN_TF32 : HN_SPLIT;
  return hn_family_precision(problem->family, input);
}

hn_shape hn_problem_shape(const hn_problem *problem) {
  const hn_operand *a = &problem->a;
  const hn_operand *c = &problem->c;
  hn_shape shape = {.family = problem->family,
                    .type = precision_of(problem),
                    .m = c->rows,
                    .n = c->cols,
                    .k = 1,
                    .batch = problem->batch};
  if (problem->family == HN_GEMM) {
    shape.k = a->cols;
    shape.a_transposed = !problem->window && !hn_is_by_columns(a);
    shape.b_transposed = !hn_is_by_columns(&problem->b);
  } else if (problem->family == HN_GEMV_N || problem->family == HN_GEMV_T ||
             problem->family == HN_REDUCE) {
    shape.m = hn_max(a->rows, 1);
    shape.n = a->cols;
  }
  return shape;
}

static hn_operand stored(cl_mem buffer, hone_type type, int64_t rows, int64_t cols,
                         bool transposed) {
  return transposed ? hn_transpose(hn_dense(buffer, type, cols, rows))
                    : hn_dense(buffer, type, rows, cols);
}

hn_problem hn_problem_from_shape(const hn_shape *shape, const cl_mem buffers[3]) {
  const int64_t m = shape->m;
  const int64_t n = shape->n;
  const int64_t k = shape->k;
  // The rows and columns of a, b and c.
  const int64_t sizes[HN_FAMILY_COUNT][3][2] = {
      [HN_GEMM] = {{m, k}, {k, n}, {m, n}},   [HN_GEMV_N] = {{m, n}, {n, 1}, {m, 1}},
      [HN_GEMV_T] = {{m, n}, {m, 1}, {n, 1}}, [HN_RANK] = {{m, 1}, {n, 1}, {m, n}},
      [HN_SOLVE] = {{m, m}, {1, 1}, {m, n}},  [HN_MAP] = {{m, 1}, {1, 1}, {m, 1}},
      [HN_REDUCE] = {{m, 1}, {m, 1}, {1, 1}}, [HN_COPY] = {{m, n}, {1, 1}, {m, n}},
      [HN_SYMV] = {{m, m}, {m, 1}, {m, 1}},   [HN_TRANSPOSE] = {{m, n}, {1, 1}, {m, n}},
  };
  static const hn_operation operations[HN_FAMILY_COUNT] = {
      [HN_RANK] = HN_OP_RANK_1, [HN_MAP] = HN_OP_AXPBY, [HN_REDUCE] = HN_OP_DOT};
  const int64_t(*size)[2] = sizes[shape->family];
  const hone_type input = hn_input_type(shape->type);
  hn_problem problem = {
      .family = shape->family,
      .operation = operations[shape->family],
      .compute = hn_compute_type(shape->type),
      .math = hn_math_of(shape->type),
      .batch = shape->batch,
      .alpha = HN_ONE,
      .beta = shape->family == HN_MAP ? HN_ONE : HN_ZERO,
      .a = stored(buffers[0], input, size[0][0], size[0][1],
                  shape->a_transposed || shape->family == HN_TRANSPOSE),
      .b = stored(buffers[1], input, size[1][0], size[1][1], shape->b_transposed),
      .c = stored(buffers[2], hn_result_type(shape->type), size[2][0], size[2][1], false)};
  if (shape->family == HN_SYMV) {
    problem.a.at.last_diagonal = 0;
    problem.a.at.mirrored = true;
    problem.a.at.hermitian = hn_is_complex(input);
  } else if (shape->family == HN_SOLVE) {
    problem.a.at.last_diagonal = 0;
    problem.a.at.unit_diagonal = true;
  }
  return problem;
}

hn_problem hn_problem_batch(const hn_problem *problem, int64_t first, int64_t count) {
  hn_problem part = *problem;
  part.batch = count;
  part.a = hn_batch_from(problem->a, first);
  part.b = hn_batch_from(problem->b, first);
  part.c = hn_batch_from(problem->c, first);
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
