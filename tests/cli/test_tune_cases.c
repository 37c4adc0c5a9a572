// Which cases the tuner visits, for routines, precisions and the lines of a workload.
#include "device.h"
#include "support/support.h"

#include <stdlib.h>

#include "base/integer.h"
#include "base/text.h"
#include "check/routines.h"
#include "check/sweep.h"
#include "options.h"
#include "selection.h"
#include "support/mock_setup.h"
#include "tune/cases.h"
#include "tuning/shape_text.h"

static void test_routines_select_their_family(void **state) {
  (void)state;
  static const struct {
    const char *name;
    hn_family family;
    hone_type type; // 0 for all
  } names[] = {{"gemm", HN_GEMM, 0},          {"SGEMM", HN_GEMM, HONE_F32},
               {"syrk", HN_GEMM, 0},          {"herk", HN_GEMM, 0},
               {"ssyr", HN_RANK, HONE_F32},   {"dot", HN_REDUCE, 0},
               {"ddot", HN_REDUCE, HONE_F64}, {"izamax", HN_REDUCE, HONE_C64},
               {"scal", HN_MAP, 0},           {"scnrm2", HN_REDUCE, HONE_C32},
               {"trsv", HN_SOLVE, 0},         {"hgemv_t", HN_GEMV_T, HONE_F16}};
  for (int i = 0; i < HN_COUNT(names); i++) {
    cli_selection chosen = {0};
    assert_success(cli_selection_add(&chosen, names[i].name));
    for (hn_family family = 0; family < HN_FAMILY_COUNT; family++)
      for (hone_type type = HONE_F16; hn_is_classic(type); type++)
        assert_int_equal(cli_selection_has(&chosen, family, hn_precision_of(type)),
                         family == names[i].family && (!names[i].type || type == names[i].type));
  }
}

static void test_every_routine_with_a_family_has_a_name(void **state) {
  (void)state;
  // The checker's names for further cases of other routines.
  const char *only_checks =
      "gemm_epilogue gemm_two_axes gemm_weights dequantise to_fp8 convgemm_fused";
  for (int i = 0; i < check_routine_count; i++)
    for (hone_type type = HONE_F16; hn_is_classic(type); type++) {
      char name[CHECK_NAME_BYTES];
      check_routine_name(&check_routines[i], hn_precision_of(type), name);
      const bool untuned = hn_has_word("rotg rotmg col2im det laswp", check_routines[i].name) ||
                           hn_has_word(only_checks, check_routines[i].name);
      cli_selection chosen = {0};
      if (check_offers(&check_routines[i], hn_precision_of(type)) && !untuned)
        assert_success(cli_selection_add(&chosen, name));
    }
}

static int classes_in(const char *precisions, const char *prefix) {
  static hn_case cases[CLI_MAX_CLASS_CASES];
  cli_selection chosen = {0};
  assert_success(cli_parse_precisions(precisions, &chosen.precisions));
  const hn_device gpu = {.kind = HN_GPU, .has_fp64 = true};
  int found = 0;
  for (int i = cases_of_classes(&chosen, &gpu, cases) - 1; i >= 0; i--)
    found += cases[i].family == HN_GEMM &&
             hn_equal_nocase(hn_precision_prefix(cases[i].precision).text, prefix);
  return found;
}

static void assert_cases_on(mock_device device, const char *problem, const char *routine,
                            const char *expected) {
  hn_spec spec;
  cli_selection chosen = {0};
  assert_success(hn_spec_parse(problem, &spec));
  if (routine)
    assert_success(cli_selection_add(&chosen, routine));
  hn_case *cases = NULL;
  int count = 0;
  hone_handle handle = open_mock(device);
  assert_success(
      cases_of_workload(&chosen, handle, &(workload){.specs = &spec, .count = 1}, &cases, &count));
  hone_destroy(handle);
  assert_int_equal(mock_count().compiled, 0);
  char names[256] = "";
  for (int i = 0; i < count; i++)
    hn_append(names, sizeof names, "%s%s", i ? ", " : "", case_name(&cases[i]).text);
  free(cases);
  assert_string_equal(names, expected);
}

static void assert_cases(const char *problem, const char *routine, const char *expected) {
  assert_cases_on(mock_roomy_gpu(), problem, routine, expected);
}

static void test_a_solve_brings_the_classes_of_its_products(void **state) {
  (void)state;
  assert_cases("strsm 4096 4096", NULL, "strsm 4096 4096, sgemm large, sgemm medium");
  assert_cases("ztrsm 2048 8", NULL, "ztrsm 2048 8"); // a GPU does not halve it
  assert_cases("htrsm 4096 4096", "solve,gemm", "htrsm 4096 4096, hxsgemm large, hxsgemm medium");
  assert_cases_on(mock_cpu(), "dtrsv 8192", NULL, "dtrsm 8192 1, dgemv_n large, dgemv_t large");
  assert_cases("strsm 32 32 batch=100", NULL, "strsm 32 32 batch=100");
  assert_cases("strsm 4096 4096", "trsm", "strsm 4096 4096");
}

static void test_a_line_tunes_what_its_call_reaches(void **state) {
  (void)state;
  assert_cases("sgemm 4096 1 4096", NULL, "sgemv 4096 4096");
  assert_cases("sgemv 8 8 batch=1000", NULL, "sgemm 8 1 8 nn batch=1000");
  assert_cases("dsyrk 900 300 ut", NULL, "dgemm 900 900 300 tn");
  assert_cases("ssymm 900 800", NULL, "sgemm 900 800 900 nn, somatcopy 900 900 t");
  assert_cases("ssymm 900 800", "gemm", "sgemm 900 800 900 nn");
  assert_cases("isamax 1000", NULL, "sdot 1000");
  // Written as a problem of its own, this product would go to GEMV.
  assert_cases("sgemm_batched 4096 1 4096 batch=2", NULL, "sgemm skinny");
  assert_cases("sgbmv 9000 9000 1 1", NULL, "");
  assert_cases("crotm 8", NULL, "");
}

static void test_a_factorisation_is_exact_and_its_steps_go_by_class(void **state) {
  (void)state;
  assert_cases("dgetrf 2000 2000", "getrf", "dgetrf 2000 2000");
  assert_cases("spotrf 24 u batch=1000", NULL, "spotrf 24 batch=1000");
  assert_cases("dgetrs 500 4 t", NULL, "dtrsm 500 4");
  assert_cases("dgels 9000 300 1", "geqrf,solve", "dgeqrf 9000 300, dsolve medium, dsolve skinny");
  assert_cases("sgetri 700", "solve", "ssolve large, ssolve medium");
  assert_refused(cli_selection_add(&(cli_selection){0}, "hgetrf"), HONE_INVALID_ARGUMENT,
                 "only the precisions s, d, c and z");
}

// Each precision of gemm_few that a run visits, with its number of classes.
static void assert_few_classes(mock_device device, const char *precisions, const char *routine,
                               const char *expected) {
  static hn_case cases[CLI_MAX_CLASS_CASES];
  cli_selection chosen = {0};
  if (precisions)
    assert_success(cli_parse_precisions(precisions, &chosen.precisions));
  if (routine)
    assert_success(cli_selection_add(&chosen, routine));
  hone_handle handle = open_mock(device);
  const int count = cases_of_classes(&chosen, cli_device_of(handle), cases);
  char found[256] = "";
  for (int i = 0, classes = 0; i < count; i++) {
    if (cases[i].family != HN_FEW)
      continue;
    for (int j = 0; j < cases[i].problem_count; j++) {
      const hn_spec spec = hn_shape_spec(&cases[i].problems[j]);
      hn_shape reached;
      assert_success(cli_main_shape(handle, &spec, &reached));
      assert_true(hn_shape_equal(&reached, &cases[i].problems[j]));
    }
    classes++;
    if (i + 1 == count || cases[i + 1].family != HN_FEW ||
        !hn_same_precision(cases[i + 1].precision, cases[i].precision)) {
      hn_append(found, sizeof found, "%s%s %d", *found ? ", " : "",
                hn_precision_prefix(cases[i].precision).text, classes);
      classes = 0;
    }
  }
  hone_destroy(handle);
  assert_string_equal(found, expected);
}

static void test_few_columns_are_tuned_where_calls_reach_them(void **state) {
  (void)state;
  assert_few_classes(mock_h100(), NULL, NULL, "q4_0xh 3, q4_0xs 3, hxs 3");
  assert_few_classes(mock_roomy_gpu(), NULL, NULL, "h 2, q4_0xh 3, q4_0xs 3, hxs 3");
  assert_few_classes(mock_cpu(), "s", NULL, "s 2, q4_0xs 3, hxs 3");
  assert_few_classes(mock_h100(), "q4_kxh", "gemm_few", "q4_kxh 3");
  assert_few_classes(mock_h100(), NULL, "sxq6_kgemm", "q6_kxs 3");
  assert_few_classes(mock_h100(), NULL, "e4m3xhgemm_few", "i8xh 3");
  assert_few_classes(mock_h100(), NULL, "gemm", "");
  assert_int_equal(classes_in("q4_kxh", "q4_kxh"), 0);
}

static void test_every_tunable_precision_has_cases_to_verify_it(void **state) {
  (void)state;
  static const char *const problems[] = {"e4m3gemm 8 8 8", "hxsgemm 8 8 8", "i8xhgemm_few 8 2 8",
                                         "q6_kxsgemm_few 256 2 256"};
  for (int i = 0; i < HN_COUNT(problems); i++) {
    hn_shape shape;
    assert_success(hn_shape_parse(problems[i], &shape));
    const check_sweep sweep = check_sweep_of(shape.family, shape.precision);
    assert_true(check_offers(check_sweep_routine(&sweep, 0), sweep.precision));
    assert_int_equal(sweep.weights, shape.precision.a);
  }
}

static void test_a_layer_tunes_the_shape_that_it_runs(void **state) {
  (void)state;
  assert_cases("hxq4_kgemm 1 4096 1024 tn", NULL, "q4_kxhgemm_few 4096 1 1024 tn");
  assert_cases("q8_0xsgemv 1024 4096 t", NULL, "q8_0xsgemm_few 4096 1 1024 tn");
  assert_cases("q4_0xhgemm 28672 2048 8192 tn", NULL, "hgemm 28672 2048 8192 tn");
  assert_cases_on(mock_h100(), "e4m3gemm 4096 4096 4096 tn", NULL, "e4m3gemm 4096 4096 4096 tn");
}

static void test_no_time_goes_to_what_an_alias_tells(void **state) {
  (void)state;
  assert_int_equal(classes_in("all", "i8"), HN_CLASS_COUNT);
  assert_int_equal(classes_in("all", "bf16"), 0);
  assert_int_equal(classes_in("bf16", "bf16"), HN_CLASS_COUNT);
  assert_int_equal(classes_in("tf32", "tf32"), 0);
  assert_int_equal(classes_in("all", "hxs"), 0);
  assert_int_equal(classes_in("hxs", "hxs"), HN_CLASS_COUNT);
  assert_cases("hxsgemm 9 8 7", NULL, "hxsgemm 9 8 7 nn");
  assert_cases("bf16gemm 9 8 7", NULL, "hgemm 9 8 7 nn");
  assert_cases("bf16gemm 9 8 7", "bf16gemm", "bf16gemm 9 8 7 nn");
  assert_cases("splitgemm 9 8 7", NULL, "sgemm 9 8 7 nn");
  assert_cases("I8GEMM 9 8 7", NULL, "i8gemm 9 8 7 nn");
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_routines_select_their_family),
      cmocka_unit_test(test_every_routine_with_a_family_has_a_name),
      cmocka_unit_test(test_a_solve_brings_the_classes_of_its_products),
      cmocka_unit_test(test_a_line_tunes_what_its_call_reaches),
      cmocka_unit_test(test_a_factorisation_is_exact_and_its_steps_go_by_class),
      cmocka_unit_test(test_few_columns_are_tuned_where_calls_reach_them),
      cmocka_unit_test(test_every_tunable_precision_has_cases_to_verify_it),
      cmocka_unit_test(test_a_layer_tunes_the_shape_that_it_runs),
      cmocka_unit_test(test_no_time_goes_to_what_an_alias_tells)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
