#include "matrix_units/self_test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "plan/self_test.h"

enum { A, B, C, OPERANDS };

typedef struct trial {
  hn_shape shape; // of the arrays
  int64_t gap;    // the product leaves out this many of their last rows and columns
  hn_problem problem;
  cl_mem buffers[OPERANDS];
  void *values[OPERANDS]; // on the host
} trial;

// Weights of int8 stand for all that gemm_few decodes.
static hn_precision tested_precision(const hn_problem *problem) {
  const hn_shape shape = hn_problem_shape(problem);
  return shape.family == HN_FEW ? hn_precision_by(HONE_I8, shape.precision.b)
                                : hn_unmixed(shape.precision);
}

// More than one tile each way, and as well aligned as the problem at hand, so that as a rule the
// kernel that is tested is the one that will run. Sums of so few terms are exact in every type.
static trial trial_like(const hn_problem *problem) {
  hn_shape shape = hn_problem_shape(problem);
  shape.m = 272 + shape.m % 16;
  shape.n = 144 + shape.n % 16;
  shape.k = 128 + shape.k % 16;
  shape.batch = 1;
  shape.precision = tested_precision(problem);
  if (shape.family == HN_FEW) {
    shape.n = hn_min(problem->c.cols, 32);
    shape.k = 1104;
    shape.a_transposed = true;
    shape.b_transposed = false;
  }
  return (trial){.shape = shape};
}

// Aligned arrays, which get the kernels that most calls get, with a ragged edge in every direction.
// In the last, a narrow A is not aligned well enough for 2D reads, so its staging is tested too.
static trial trial_with_edges(hn_precision precision, int transposition) {
  const int64_t k = transposition == 3 ? 208 : 192;
  return (trial){
      .shape = {HN_GEMM, precision, 320, 192, k, 1, transposition / 2, transposition % 2},
      .gap = 20};
}

// The parts of an element are -1, 0 or 1. Lines repeat, so that the host has few sums to check.
enum { A_PERIOD = 37, B_PERIOD = 23, UNTOUCHED = 512 };

static hone_scalar element(const trial *t, int operand, int64_t line, int64_t step) {
  const hn_precision precision = t->shape.precision;
  const int64_t kind = line % (operand == A ? A_PERIOD : B_PERIOD);
  const int64_t place = (step * A_PERIOD + kind) * 2 + operand;
  const uint64_t random = hn_hash_word(hn_hash_word(HN_HASH_START, (uint64_t)place), 0) >> 8;
  // Some matrix units take subnormal halves for zero, which only a mode allows.
  const double scale = kind == 1 && precision.a == HONE_F16 && !precision.math ? 0x1p-20 : 1;
  const double real = scale * ((double)(random % 3) - 1);
  // RDNA3 gets the last bits of a sum wrong if its terms differ in sign. With one sign to a line no
  // sum cancels, so rounding it to 16 bits hides that.
  if (hn_is_floating(precision.a) && hn_is_narrow(precision.a))
    return hone_real(kind % 3 ? fabs(real) : -fabs(real));
  return hone_complex(real, hn_is_complex(precision.sum) ? (double)(random / 3 % 3) - 1 : 0);
}

static hone_scalar expected_sum(const trial *t, int64_t row, int64_t col) {
  hone_scalar sum = HN_ZERO;
  for (int64_t step = 0; step < t->problem.a.cols; step++) {
    const hone_scalar a = element(t, A, row, step);
    const hone_scalar b = element(t, B, col, step);
    sum.real += a.real * b.real - a.imag * b.imag;
    sum.imag += a.real * b.imag + a.imag * b.real;
  }
  double rounded[2];
  hn_store_scalar(t->problem.c.type, rounded, 0, sum);
  return hn_load_scalar(t->problem.c.type, rounded, 0);
}

// `lines` is an operand as lines x K. C starts with a value that no sum has.
static hone_status upload(trial *t, cl_context context, int operand, hn_operand lines) {
  const size_t bytes = (size_t)(lines.rows * lines.cols * hn_size(lines.type));
  if (!(t->values[operand] = malloc(bytes)))
    return hn_fail_memory();
  for (int64_t j = 0; j < lines.cols; j++)
    for (int64_t i = 0; i < lines.rows; i++)
      hn_store_scalar(lines.type, t->values[operand],
                      i * lines.at.row_stride + j * lines.at.col_stride,
                      operand == C ? hone_real(UNTOUCHED) : element(t, operand, i, j));
  cl_int error = CL_SUCCESS;
  t->buffers[operand] =
      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, t->values[operand], &error);
  return t->buffers[operand] ? HONE_SUCCESS : hn_fail_opencl(error, "create a buffer");
}

static hone_status compare(const trial *t) {
  const hn_operand *c = &t->problem.c;
  for (int64_t first = 0; first < (int64_t)A_PERIOD * B_PERIOD; first++) {
    const hone_scalar sum = expected_sum(t, first % A_PERIOD, first / A_PERIOD);
    for (int64_t col = first / A_PERIOD; col < t->shape.n; col += B_PERIOD)
      for (int64_t row = first % A_PERIOD; row < t->shape.m; row += A_PERIOD) {
        const hone_scalar expected = row < c->rows && col < c->cols ? sum : hone_real(UNTOUCHED);
        const hone_scalar found = hn_load_scalar(c->type, t->values[C], row + col * t->shape.m);
        if (found.real != expected.real || found.imag != expected.imag)
          return hn_fail(HONE_UNSUPPORTED, NULL, "element (%d, %d) of a trial product is wrong",
                         (int)row, (int)col);
      }
  }
  return HONE_SUCCESS;
}

static hn_operand without_gap(const trial *t, hn_operand whole) {
  return hn_block(whole, 0, 0, whole.rows - t->gap, whole.cols - t->gap);
}

static hone_status multiply(hn_attempt *attempt, const hn_config *config, trial *t) {
  const hn_problem unbound = hn_problem_from_shape(&t->shape, t->buffers);
  const hn_operand lines[OPERANDS] = {unbound.a, hn_transpose(unbound.b), unbound.c};
  for (int i = 0; i < OPERANDS; i++)
    HN_TRY(upload(t, attempt->plan.planner->context, i, lines[i]));
  t->problem = hn_problem_from_shape(&t->shape, t->buffers);
  t->problem.a = without_gap(t, t->problem.a);
  t->problem.b = without_gap(t, t->problem.b);
  t->problem.c = without_gap(t, t->problem.c);
  HN_TRY(hn_solver_of(config->space)->plan(&attempt->plan, &t->problem, config->values));
  const size_t bytes = (size_t)(t->shape.m * t->shape.n * hn_size(t->problem.c.type));
  HN_TRY(hn_launch_attempt(attempt, t->buffers[C], bytes, t->values[C]));
  return compare(t);
}

static hone_status run_trial(hn_attempt *attempt, const hn_config *config, trial t) {
  attempt->stage = HN_PREPARING;
  attempt->plan.steps.count = attempt->plan.scratch_used = 0;
  const hone_status status = multiply(attempt, config, &t);
  for (int i = 0; i < OPERANDS; i++) {
    if (t.buffers[i])
      clReleaseMemObject(t.buffers[i]);
    free(t.values[i]);
  }
  return status;
}

static hone_status run(hn_attempt *attempt, const hn_self_test *test) {
  if (!hn_solver_of(test->config.space)->is_unproven)
    return run_trial(attempt, &test->config, trial_like(test->detail));
  for (int transposition = 0; transposition < 4; transposition++)
    HN_TRY(run_trial(attempt, &test->config, trial_with_edges(test->precision, transposition)));
  return HONE_SUCCESS;
}

hone_status hn_require_gemm_self_test(hn_plan *plan, const hn_problem *problem,
                                      const hn_tested_kernel *tested) {
  if (plan->pinned)
    return HONE_SUCCESS;
  hn_self_test test = {.config = {.space = tested->space},
                       .precision = tested_precision(problem),
                       .source = tested->source,
                       .local_bytes = tested->local_bytes,
                       .group_size = tested->group_size,
                       .run = run,
                       .detail = problem};
  memcpy(test.config.values, tested->values,
         (size_t)tested->space->parameter_count * sizeof *tested->values);
  HN_TRY(hn_require_self_test(plan, &test));
  hn_note_verdict(plan->explanation, "passed its self-test");
  return HONE_SUCCESS;
}
