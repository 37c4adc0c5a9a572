#include "lapack/elements.h"

#include "lapack/blas.h"
#include "plan/emit.h"

// kernels/lapack/parts/elements.cl declares it too.
typedef struct element_grid {
  cl_long line_length, elements, share;
  cl_uint groups_each, by_rows;
} element_grid;

// A kernel's arguments start with the grid, c and another operand, and may have three more.
typedef struct element_job {
  const hn_source *source;
  hn_operand c, other;
  hn_argument more[3];
} element_job;

static hone_status add_job(hn_plan *plan, const hn_problem *problem, const void *detail,
                           int group_size) {
  const element_job *job = detail;
  const bool by_rows = !hn_is_by_columns(&job->c);
  const int64_t elements = hn_product(job->c.rows, job->c.cols);
  const int64_t least = plan->device->kind == HN_CPU ? 1 << 14 : 8 * group_size;
  const int64_t share = hn_max(
      least, hn_round_up(elements / (64 * (int64_t)plan->device->profile.cores), group_size));
  const element_grid grid = {by_rows ? job->c.cols : job->c.rows, elements, share,
                             (cl_uint)hn_ceil_div(elements, share), by_rows};
  hn_variant variant;
  hn_variant_init(&variant, job->source, problem->compute, group_size);
  const hn_argument arguments[] = {HN_VALUE(grid), HN_OPERAND(job->c), HN_OPERAND(job->other),
                                   job->more[0],   job->more[1],       job->more[2]};
  int count = HN_COUNT(arguments);
  while (!arguments[count - 1].value)
    count--;
  return hn_emit(plan, &variant, hn_product(grid.groups_each, problem->batch), arguments, count);
}

static hone_status for_each_element(hn_plan *plan, const hn_problem *problem,
                                    const element_job *job) {
  return hn_is_empty(&job->c) ? HONE_SUCCESS : hn_add_helper(plan, problem, job, add_job);
}

hone_status hn_scale_rows(hn_plan *plan, const hn_problem *problem, hn_operand c, hn_operand x) {
  return for_each_element(plan, problem, &(element_job){&hn_scale_rows_source, c, .other = x});
}

hone_status hn_truncate_rows(hn_plan *plan, const hn_problem *problem, hn_operand c,
                             hn_operand rank, hone_scalar diagonal) {
  const element_job job = {
      &hn_truncate_rows_source, c, rank, {HN_NUMBER(problem->compute, diagonal)}};
  return for_each_element(plan, problem, &job);
}

hone_status hn_find_exponent(hn_plan *plan, const hn_problem *problem, hn_operand c,
                             hn_operand exponent) {
  return for_each_element(
      plan, problem, &(element_job){&hn_largest_exponent_source, c, exponent, {HN_UINT(false)}});
}

hone_status hn_rescale(hn_plan *plan, const hn_problem *problem, hn_operand c, hn_operand exponents,
                       int a_power, int b_power) {
  const element_job job = {&hn_rescale_source, c, exponents, {HN_LONG(a_power), HN_LONG(b_power)}};
  return for_each_element(plan, problem, &job);
}

static hone_status scale_by_exponent(hn_plan *plan, const hn_problem *problem, hn_operand c,
                                     hn_operand exponent, bool restores) {
  const element_job job = {
      &hn_normalise_source, c, exponent, {HN_OPERAND(problem->info), HN_UINT(restores)}};
  return for_each_element(plan, problem, &job);
}

hone_status hn_normalise(hn_plan *plan, const hn_problem *problem, hn_operand c,
                         hn_operand exponent) {
  HN_TRY(hn_set_zero(plan, problem, exponent));
  HN_TRY(for_each_element(
      plan, problem, &(element_job){&hn_largest_exponent_source, c, exponent, {HN_UINT(true)}}));
  return scale_by_exponent(plan, problem, c, exponent, false);
}

hone_status hn_restore_values(hn_plan *plan, const hn_problem *problem, hn_operand exponent) {
  return scale_by_exponent(plan, problem, problem->c, exponent, true);
}
