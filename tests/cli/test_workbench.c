// Every routine on the workbench: its check, and its repeated calls.
#include <math.h>

#include "residual.h"
#include "spot_check.h"
#include "support/support.h"
#include "workload.h"

static void read_every_routine(workload *problems) {
  assert_success(workload_read(HONE_TEST_DATA "/every-routine.workload", problems));
}

static void the_workload_has_every_routine(void **state) {
  (void)state;
  workload problems;
  read_every_routine(&problems);
  for (int form = 0; form < hn_routine_form_count; form++) {
    bool is_listed = false;
    for (int i = 0; i < problems.count; i++)
      is_listed |= problems.specs[i].routine == &hn_routine_forms[form];
    if (!is_listed)
      fail_msg("add %s to every-routine.workload", hn_routine_forms[form].name);
  }
  workload_free(&problems);
}

static bool passes_check(cli_workbench *bench) {
  spot_checker checker = {0};
  bool right = false;
  assert_success(spot_check(&checker, bench, &right));
  spot_checker_destroy(&checker);
  return right;
}

static void fail_at(const hn_spec *spec, const char *fault) {
  char text[HN_SPEC_TEXT_BYTES];
  hn_spec_format(spec, text);
  fail_msg("%s: %s", text, fault);
}

static void the_check_tells_a_call_from_none(void **state) {
  workload problems;
  read_every_routine(&problems);
  cli_workbench bench = {.handle = *state};
  for (const hn_spec *spec = problems.specs; spec < problems.specs + problems.count; spec++) {
    assert_success(cli_workbench_load(&bench, spec));
    if (passes_check(&bench))
      fail_at(spec, "it passes with no call");
    assert_success(cli_workbench_launch(&bench));
    if (!passes_check(&bench))
      fail_at(spec, hone_error_message());
  }
  cli_workbench_destroy(&bench);
  workload_free(&problems);
}

static void assert_repeats_stay_finite(cli_workbench *bench, const hn_spec *spec) {
  enum { MANY_CALLS = 1000 };
  assert_success(cli_workbench_load(bench, spec));
  const int64_t allowed = cli_workbench_subject(bench).calls_per_reset;
  for (int64_t i = 0; i < (allowed ? allowed : MANY_CALLS); i++)
    assert_success(cli_workbench_launch(bench));
  const cli_operand *c = &bench->operands[CLI_C];
  void *result = test_malloc(cli_operand_bytes(c));
  assert_success(cli_workbench_read(bench, CLI_C, 0, c->elements, result));
  for (int64_t i = 0; i < c->elements; i++) {
    const hone_scalar value = cli_load_element(c->type, result, i);
    if (!isfinite(value.real + value.imag))
      fail_at(spec, "its result is not finite");
  }
  test_free(result);

  assert_success(cli_workbench_reset(bench));
  assert_success(cli_workbench_launch(bench));
  if (!passes_check(bench))
    fail_at(spec, "it is wrong after a reset");
}

static void repeated_calls_stay_finite(void **state) {
  char *const in_half[] = {"htrsv 200 lnu", "htrmv 200 utn", "htbsv 200 1 lnn",
                           "hgemm 9 12 4000 alpha=9 beta=1", "hsyrk 9 200000 beta=1"};
  workload problems;
  read_every_routine(&problems);
  assert_success(workload_add_words(&problems, HN_COUNT(in_half), in_half));
  cli_workbench bench = {.handle = *state};
  for (int i = 0; i < problems.count; i++)
    assert_repeats_stay_finite(&bench, &problems.specs[i]);
  cli_workbench_destroy(&bench);
  workload_free(&problems);
}

static void lu_has_to_exchange_most_rows(void **state) {
  enum { STEPS = 13 };
  cli_workbench bench = {.handle = *state};
  hn_spec spec;
  assert_success(hn_spec_parse("cgetrf 21 13 gap=1", &spec));
  assert_success(cli_workbench_load(&bench, &spec));
  assert_success(cli_workbench_launch(&bench));
  int32_t pivots[STEPS];
  assert_success(cli_workbench_read(&bench, CLI_B, 0, STEPS, pivots));
  int exchanges = 0;
  for (int i = 0; i < STEPS; i++)
    exchanges += pivots[i] != i + 1;
  assert_true(exchanges > STEPS / 2);
  cli_workbench_destroy(&bench);
}

static hone_status load(cli_workbench *bench, const char *problem) {
  hn_spec spec;
  assert_success(hn_spec_parse(problem, &spec));
  return cli_workbench_load(bench, &spec);
}

static void blocks_that_cannot_have_values_are_refused(void **state) {
  cli_workbench bench = {.handle = *state};
  assert_refused(load(&bench, "q4_0xsgemm 8 2 64 tn lda=19"), HONE_UNSUPPORTED, "overlap in part");
  assert_refused(load(&bench, "q4_0trsm 32 2 llnn"), HONE_INVALID_ARGUMENT, "A is q4_0");
  cli_workbench_destroy(&bench);
}

static void groups_cover_all_rows_and_use_many_matrices(void **state) {
  enum { ROWS = 21, MATRICES = 5, GROUPS = 8 };
  cli_workbench bench = {.handle = *state};
  assert_success(load(&bench, "sgemm_grouped 21 13 47 5 by=sizes+indices groups=8"));
  int32_t sizes[GROUPS];
  int32_t indices[GROUPS];
  assert_success(cli_workbench_read(&bench, CLI_SIZES, 0, GROUPS, sizes));
  assert_success(cli_workbench_read(&bench, CLI_INDICES, 0, GROUPS, indices));
  int rows = 0;
  unsigned used = 0;
  for (int i = 0; i < GROUPS; i++) {
    assert_in_range(indices[i], 0, MATRICES - 1);
    rows += sizes[i];
    used |= 1U << indices[i];
  }
  assert_int_equal(rows, ROWS);
  assert_int_equal(used, (1U << MATRICES) - 1);
  cli_workbench_destroy(&bench);
}

static cli_role spoilt_role;

// Its first element is a little off, or one higher if it is an integer.
static hone_status read_spoilt(void *bench, cli_role role, int64_t first, int64_t count,
                               void *result) {
  HN_TRY(cli_workbench_read(bench, role, first, count, result));
  const hone_type type = ((cli_workbench *)bench)->operands[role].type;
  hone_scalar value = hn_load_scalar(type, result, 0);
  value.real += role != spoilt_role ? 0 : type == HONE_I32 ? 1 : 0.001;
  hn_store_scalar(type, result, 0, value);
  return HONE_SUCCESS;
}

static void a_residual_shows_one_wrong_element_of_any_output(void **state) {
  workload problems;
  read_every_routine(&problems);
  cli_workbench bench = {.handle = *state};
  for (const hn_spec *spec = problems.specs; spec < problems.specs + problems.count; spec++) {
    if (!hn_is_lapack(spec->routine))
      continue;
    assert_success(cli_workbench_load(&bench, spec));
    assert_success(cli_workbench_launch(&bench));
    for (spoilt_role = CLI_B; spoilt_role <= CLI_VH; spoilt_role++) {
      bool right = false;
      assert_success(cli_check_residual(&bench, read_spoilt, &bench, &right));
      if (right == cli_is_written(&bench, spoilt_role))
        fail_at(spec, right ? "it passes with a wrong element" : hone_error_message());
    }
  }
  cli_workbench_destroy(&bench);
  workload_free(&problems);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_workload_has_every_routine),
      cmocka_unit_test(the_check_tells_a_call_from_none),
      cmocka_unit_test(repeated_calls_stay_finite),
      cmocka_unit_test(blocks_that_cannot_have_values_are_refused),
      cmocka_unit_test(groups_cover_all_rows_and_use_many_matrices),
      cmocka_unit_test(lu_has_to_exchange_most_rows),
      cmocka_unit_test(a_residual_shows_one_wrong_element_of_any_output),
  };
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
