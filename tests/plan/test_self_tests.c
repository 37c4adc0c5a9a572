// Self-tests: of solvers made here around the one that the device would use, and of cooperation.
#include <stdio.h>

#include "api/handle.h"
#include "matrix_units/self_test.h"
#include "plan/emit.h"
#include "plan/self_test.h"
#include "support/support.h"

static int trials;

static hone_status plan_right(hn_plan *plan, const hn_problem *problem, const int *values) {
  (void)values;
  trials++;
  plan->pinned = false;
  return hn_choose(plan, problem);
}

static hone_status plan_short_sums(hn_plan *plan, const hn_problem *problem, const int *values) {
  hn_problem part = *problem;
  part.a.cols--;
  part.b.rows--;
  return plan_right(plan, &part, values);
}

static hone_status plan_missing_column(hn_plan *plan, const hn_problem *problem,
                                       const int *values) {
  hn_problem part = *problem;
  part.b.cols--;
  part.c.cols--;
  return plan_right(plan, &part, values);
}

// Each test's source is new, so that no earlier run's verdict is found.
static hn_source new_source(char text[64]) {
  snprintf(text, 64, "%.9f", hn_now());
  return (hn_source){.name = "toy", .digest = text, .text = text};
}

static hone_status prove(hone_handle handle, const hn_solver *solver, const hn_source *source,
                         hn_precision precision) {
  const hn_shape shape = {HN_GEMM, precision, 1001, 1003, 1005, 1, true, false};
  const hn_problem problem = hn_problem_from_shape(&shape, (cl_mem[3]){NULL});
  hn_plan plan;
  hn_start_plan(handle, &plan);
  const hone_status status = hn_require_gemm_self_test(
      &plan, &problem, &(hn_tested_kernel){&solver->space, (int[1]){0}, source, 0, 1});
  assert_int_equal(plan.steps.count, 0);
  hn_plan_destroy(&plan);
  return status;
}

static void a_right_solver_is_tried_once_in_each_precision(void **state) {
  static const hn_solver right = {{.name = "right"}, .plan = plan_right};
  static const hone_type precisions[] = {HONE_F32, HONE_C32, HONE_BF16, HONE_I8};
  char text[64];
  const hn_source source = new_source(text);
  trials = 0;
  for (int i = 0; i < 2 * HN_COUNT(precisions); i++)
    assert_success(
        prove(*state, &right, &source, hn_precision_of(precisions[i % HN_COUNT(precisions)])));
  assert_int_equal(trials, HN_COUNT(precisions));

  hone_handle other_context = open_default();
  assert_success(prove(other_context, &right, &source, hn_precision_of(HONE_F32)));
  assert_int_equal(trials, HN_COUNT(precisions));
  hone_destroy(other_context);
}

static void a_wrong_solver_stands_down(void **state) {
  static const hn_solver wrong[] = {{{.name = "short"}, .plan = plan_short_sums},
                                    {{.name = "narrow"}, .plan = plan_missing_column}};
  char text[64];
  const hn_source source = new_source(text);
  for (int i = 0; i < HN_COUNT(wrong); i++)
    assert_refused(prove(*state, &wrong[i], &source, hn_precision_of(HONE_F32)), HONE_UNSUPPORTED,
                   "of a trial product is wrong");
}

// The first ticket is gone, so the first group of a chain never starts.
static void the_trial_of_cooperation_ends_when_a_group_waits_in_vain(void **state) {
  enum { GROUPS = 8, GROUP_SIZE = 4, TICKETS = 0, STALLS = 2, TALLY = 4 };
  hone_handle handle = *state;
  cl_uint words[TALLY + GROUPS * GROUP_SIZE] = {[TICKETS] = 1};
  cl_mem buffer =
      clCreateBuffer(hone_context(handle), CL_MEM_COPY_HOST_PTR, sizeof words, words, NULL);
  hn_variant variant;
  hn_variant_init(&variant, &hn_cooperation_test_source, HONE_F32, GROUP_SIZE);
  hn_define(&variant, "links", GROUPS);
  hn_define(&variant, "patience", 1000);
  const hn_argument arguments[] = {HN_UINT(GROUPS), HN_VALUE(buffer)};
  hn_attempt attempt;
  hn_start_plan(handle, &attempt.plan);
  assert_success(hn_emit(&attempt.plan, &variant, GROUPS - 1, arguments, HN_COUNT(arguments)));
  assert_success(hn_launch_attempt(&attempt, buffer, sizeof words, words));
  assert_true(words[STALLS] >= GROUP_SIZE);
  hn_plan_destroy(&attempt.plan);
  clReleaseMemObject(buffer);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_right_solver_is_tried_once_in_each_precision),
      cmocka_unit_test(a_wrong_solver_stands_down),
      cmocka_unit_test(the_trial_of_cooperation_ends_when_a_group_waits_in_vain)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
