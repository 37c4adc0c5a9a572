// Every routine in every precision, against the checker's oracle and against a host BLAS.
#include <stdlib.h>

#include "check/huge.h"
#include "support/cases.h"

enum { SIMULATED_CASES = 4 };

// These compile a kernel for most cases. test_weights samples their other precisions.
static bool is_left_out(const check_routine *routine, hone_type type) {
  return check_has(routine, CHECK_RECIPES | CHECK_TWO_AXES) && type != HONE_F32 &&
         !getenv("HONE_TEST_ALL");
}

// A compile takes far longer than a case. So the plainest type of a routine runs both an aligned
// and an unaligned variant, and each other type one of the two.
static void sweep_type(hone_handle handle, hone_type type) {
  const check_setting setting = setting_for(handle);
  for (int r = 0; r < check_routine_count; r++) {
    const check_routine *routine = &check_routines[r];
    if ((check_has(routine, CHECK_LAPACK) && !runs_factorisations(handle)) ||
        is_left_out(routine, type))
      continue;
    const int cases = is_simulated(handle) ? SIMULATED_CASES : check_round(&setting, routine);
    for (int index = 0; index < cases && can_run(&setting, routine, hn_precision_of(type));
         index++) {
      const int variant = type == plainest_precision(routine).a ? index % 2
                          : hn_is_double(type)                  ? ALIGNED
                                                                : UNALIGNED;
      check_trial trial;
      check_draw(&trial, &setting, routine, hn_precision_of(type), index, variant);
      assert_right(handle, &trial);
    }
  }
}

// PoCL and Oclgrind lack cl_khr_fp16, so this also shows that halves do without it.
static void half_precision(void **state) {
  sweep_type(*state, HONE_F16);
}

static void single_precision(void **state) {
  sweep_type(*state, HONE_F32);
}

static void double_precision(void **state) {
  sweep_type(*state, HONE_F64);
}

static void complex_precision(void **state) {
  sweep_type(*state, HONE_C32);
}

static void double_complex_precision(void **state) {
  sweep_type(*state, HONE_C64);
}

static void the_steps_for_huge_operands_pass_on_small_ones(void **state) {
  check_huge_step steps[CHECK_HUGE_STEPS];
  assert_success(check_huge(*state, 13, steps));
  for (int i = 0; i < CHECK_HUGE_STEPS; i++)
    assert_string_equal(steps[i].failure, "");
  assert_refused(check_huge(*state, 50, steps), HONE_OUT_OF_MEMORY, "two buffers");
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(half_precision),
      cmocka_unit_test(single_precision),
      cmocka_unit_test(double_precision),
      cmocka_unit_test(complex_precision),
      cmocka_unit_test(double_complex_precision),
      cmocka_unit_test(the_steps_for_huge_operands_pass_on_small_ones)};
  if (argc > 1)
    cmocka_set_test_filter(argv[1]);
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
