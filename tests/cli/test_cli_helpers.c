// What the commands share: option values, operands, timing, and the comparison of results.
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "bench/defaults.h"
#include "bench/sample.h"
#include "options.h"
#include "random.h"
#include "support/support.h"
#include "tuning/shape_text.h"
#include "work.h"

static hn_shape shape_of(const char *text) {
  hn_shape shape = {0};
  assert_success(hn_shape_parse(text, &shape));
  return shape;
}

static hn_spec spec_of(const char *text) {
  hn_spec spec = {0};
  assert_success(hn_spec_parse(text, &spec));
  return spec;
}

static void durations_are_read_or_refused(void **state) {
  (void)state;
  static const struct {
    const char *text;
    double seconds;
  } good[] = {{"90", 90}, {"0.5s", 0.5}, {"1.5M", 90}, {"2h", 7200}, {"1h30m", 5400}};
  static const char *const bad[] = {"",    "0",    "-5",  "m",     "5x",    "5ms",
                                    "nan", "0x10", "1e3", "1.2.3", "99999h"};
  double seconds = 0;
  for (int i = 0; i < HN_COUNT(good); i++) {
    assert_success(cli_parse_duration(good[i].text, &seconds));
    assert_true(seconds == good[i].seconds);
  }
  for (int i = 0; i < HN_COUNT(bad); i++)
    assert_refused(cli_parse_duration(bad[i], &seconds), HONE_INVALID_ARGUMENT, "no duration");
}

static void precisions_are_read_or_refused(void **state) {
  (void)state;
  static const char *const spellings[] = {"sz", "S,Z", "single, double-complex"};
  for (int i = 0; i < HN_COUNT(spellings); i++) {
    hn_precisions chosen = {0};
    assert_success(cli_parse_precisions(spellings[i], &chosen));
    assert_int_equal(chosen.count, 2);
    assert_true(hn_same_precision(chosen.items[0], hn_precision_of(HONE_F32)));
    assert_true(hn_same_precision(chosen.items[1], hn_precision_of(HONE_C64)));
  }
  hn_precisions chosen = {0};
  assert_refused(cli_parse_precisions("s,quad", &chosen), HONE_INVALID_ARGUMENT, "\"quad\"");
  assert_refused(cli_parse_precisions("", &chosen), HONE_INVALID_ARGUMENT, "no precision");
}

static void work_is_counted(void **state) {
  (void)state;
  static const struct {
    const char *problem;
    double flops, bytes;
  } cases[] = {{"sgemm 2 3 5 batch=7", 420, 868},
               {"zgemm 2 3 5", 240, 496},
               {"dgemv 2 3 t", 12, 88},
               {"sger 2 3", 12, 68},
               {"strsm 4 3", 48, 120},
               {"haxpy 5", 10, 30},
               {"sdot 5", 10, 44},
               {"somatcopy 2 3 t", 0, 48},
               {"sgemm 2 3 5 beta=1 gap=9", 60, 148},
               {"hgemm 2 3 5 batch=2 strideb=0 typec=s", 120, 118},
               {"sgemm_fused 2 3 5 bias=row", 60, 136},
               {"ssyrk 4 3", 60, 88},
               {"cher2k 4 3", 480, 272},
               {"ssymm 4 3 ru", 72, 120},
               {"strmm 4 3 rlnn", 36, 120},
               {"sgbmv 4 3 1 0", 12, 52},
               {"ssbmv 4 1", 20, 60},
               {"sspr2 3", 24, 72},
               {"stpsv 4 unn inc=2", 16, 72},
               {"cscal 5", 30, 80},
               {"scopy 5", 0, 40},
               {"sswap 5", 0, 80},
               {"srot 5", 30, 80},
               {"dznrm2 5", 20, 88},
               {"isamax 5", 0, 28},
               {"spotrf 6", 72, 176},
               {"cpotrs 6 2", 576, 360},
               {"spotri 6", 144, 176},
               {"sgetrf 6 3", 45, 176},
               {"sgetri 3", 36, 92},
               {"sgeqrf 3 6", 90, 168},
               {"sormqr 2 6 3 rn", 108, 180},
               {"sorgqr 6 3 3", 90, 156},
               {"sgels 6 3 1", 153, 200},
               {"slaswp 9 2 1", 0, 36},
               {"sconvgemm 2 4 4 3 3 5", 720, 568},
               {"sconvgemm 2 4 4 3 3 6 groups=2", 432, 440},
               {"q4_0xhgemm 3 2 64 tn", 768, 108 + 256 + 12},
               {"sgemm 2 1 4 batch=3 outer=5 stridea=0", 240, 160 + 240 + 120},
               {"sgemm_fused 2 3 4 with=rowscale+gate", 48, 32 + 48 + 24 + 8 + 24},
               {"sgemm_grouped 2 3 4 8 by=indices", 48, 32 + 2 * 48 + 24 + 8}};
  for (int i = 0; i < HN_COUNT(cases); i++) {
    const hn_spec spec = spec_of(cases[i].problem);
    const cli_work work = cli_work_of(&spec);
    if (work.flops != cases[i].flops || work.bytes != cases[i].bytes)
      fail_msg("%s: %g operations and %g bytes", cases[i].problem, work.flops, work.bytes);
  }
}

static void assert_defaults_suit(const hn_device *device, bool as_sweeps) {
  workload problems = {0};
  assert_success(cli_default_problems(device, as_sweeps, &problems));
  unsigned families = 0;
  for (int i = 0; i < problems.count; i++) {
    families |= 1U << workload_shape(&problems, i).family;
    assert_false(hn_is_double(workload_shape(&problems, i).precision.sum));
  }
  assert_int_equal(families, (1U << HN_FAMILY_COUNT) - 1);
  workload_free(&problems);
}

static void default_problems_cover_every_family_and_suit_the_device(void **state) {
  (void)state;
  for (hn_device_kind kind = HN_GPU; kind <= HN_ACCELERATOR; kind++) {
    const hn_device device = {.kind = kind, .global_bytes = 1 << 30, .max_buffer_bytes = 1 << 28};
    assert_defaults_suit(&device, false);
    assert_defaults_suit(&device, true);
  }
}

static void named_routines_get_their_familys_sizes(void **state) {
  (void)state;
  const hn_device cpu = {.kind = HN_CPU, .global_bytes = 1 << 30, .max_buffer_bytes = 1 << 28};
  workload problems = {0};
  char *const words[] = {"dgemm", "nrm2,hscal", "tbsv", "hemv", "rank", "rotg", "potrs"};
  assert_refused(cli_routine_problems(&cpu, false, 1, words, &problems), HONE_UNSUPPORTED, "none");
  assert_success(cli_routine_problems(&cpu, false, HN_COUNT(words), words, &problems));
  static const char *const wanted[] = {"snrm2 16777216", "hscal 16777216", "stbsv 1024 32",
                                       "stbsv 4096 32",  "chemv 4096",     "sger 4096 4096",
                                       "srotg",          "spotrs 1024 1",  "spotrs 32 1 batch=512"};
  assert_int_equal(problems.count, HN_COUNT(wanted));
  for (int i = 0; i < HN_COUNT(wanted); i++)
    assert_true(hn_spec_equal(&problems.specs[i], (hn_spec[]){spec_of(wanted[i])}));
  workload_free(&problems);
}

static void quantised_weights_get_a_layers_sizes(void **state) {
  (void)state;
  const hn_device cpu = {.kind = HN_CPU, .global_bytes = 1 << 30, .max_buffer_bytes = 1 << 28};
  static const char *const cases[][2] = {{"gemm_few", "q4_0xhgemm_few 4096 1 4096 tn"},
                                         {"q6_kxsgemm", "q6_kxsgemm 4096 1 4096 tn"},
                                         {"hgemm_grouped", "hgemm_grouped 256 256 256 8"}};
  for (int i = 0; i < HN_COUNT(cases); i++) {
    workload problems = {0};
    assert_success(
        cli_routine_problems(&cpu, false, 1, (char *const[]){(char *)cases[i][0]}, &problems));
    assert_true(hn_spec_equal(&problems.specs[0], (hn_spec[]){spec_of(cases[i][1])}));
    workload_free(&problems);
  }
}

static void assert_buffer_follows_pattern(hone_handle handle, const cli_operand *operand) {
  const size_t bytes = cli_operand_bytes(operand);
  char *on_device = test_malloc(bytes);
  char *on_host = test_malloc(bytes);
  assert_int_equal(clEnqueueReadBuffer(hone_queue(handle), operand->buffer, CL_TRUE, 0, bytes,
                                       on_device, 0, NULL, NULL),
                   CL_SUCCESS);
  cli_operand_copy(operand, on_host);
  assert_memory_equal(on_device, on_host, bytes);
  for (int64_t i = 0; i < operand->elements; i++) {
    const double value = hn_load_scalar(operand->type, on_device, i).real;
    assert_true(value != 0 && value == cli_operand_element(operand, i).real);
  }
  test_free(on_device);
  test_free(on_host);
}

static void the_host_knows_every_element_as_shapes_change(void **state) {
  static const char *const problems[] = {"sgemm 5 6 7", "sgemm 500 600 700",   "strsm 300 2",
                                         "sger 9 9",    "hdot 100003 batch=3", "cgemv 400 400"};
  cli_workbench bench = {.handle = *state};
  for (int i = 0; i < HN_COUNT(problems); i++) {
    const hn_shape shape = shape_of(problems[i]);
    assert_success(cli_workbench_prepare(&bench, &shape));
    for (cli_role role = CLI_A; role < CLI_ROLES; role++)
      if (bench.operands[role].elements > 0)
        assert_buffer_follows_pattern(bench.handle, &bench.operands[role]);
  }
  cli_workbench_destroy(&bench);
}

enum { CALLS_PER_RESET = 3 };

static hone_status count_call(void *calls) {
  return ++*(int *)calls <= CALLS_PER_RESET ? HONE_SUCCESS
                                            : hn_fail(HONE_UNSUPPORTED, NULL, "one call too many");
}

static hone_status forget_calls(void *calls) {
  *(int *)calls = 0;
  return HONE_SUCCESS;
}

static hone_status do_nothing(void *calls) {
  (void)calls;
  return HONE_SUCCESS;
}

static void timing_resets_in_time_and_passes_failures_on(void **state) {
  (void)state;
  int calls = CALLS_PER_RESET;
  cli_subject subject = {count_call, do_nothing, forget_calls, &calls, CALLS_PER_RESET};
  const cli_schedule schedule = {.warm_seconds = 0.001, .batch_seconds = 0.01};
  double seconds = -1;
  assert_success(cli_time(&subject, schedule, &seconds));
  assert_true(seconds >= 0);
  assert_int_equal(calls, CALLS_PER_RESET);
  subject.calls_per_reset = 0;
  assert_refused(cli_time(&subject, schedule, &seconds), HONE_UNSUPPORTED, "one call too many");
}

static void the_middle_mean_leaves_out_both_ends(void **state) {
  (void)state;
  assert_true(cli_middle_mean((double[]){5}, 1) == 5);
  assert_true(cli_middle_mean((double[]){900, 1, 4}, 3) == 4);
  assert_true(cli_middle_mean((double[]){900, 3, 0, 4, 800, 1, 5, 8}, 8) == 5);
}

static void a_shuffle_gives_each_every_place(void **state) {
  (void)state;
  enum { COUNT = 4, ROUNDS = 4000 };
  int taken[COUNT][COUNT] = {{0}};
  cli_random random = {0};
  for (int round = 0; round < ROUNDS; round++) {
    int order[COUNT];
    unsigned seen = 0;
    cli_shuffle(&random, order, COUNT);
    for (int place = 0; place < COUNT; place++) {
      seen |= 1U << order[place];
      taken[order[place]][place]++;
    }
    assert_int_equal(seen, (1U << COUNT) - 1);
  }
  for (int i = 0; i < COUNT * COUNT; i++)
    assert_in_range(taken[i / COUNT][i % COUNT], 900, 1100);
}

static double disagreement(float first, float second) {
  cli_workbench bench = {0};
  assert_success(hn_spec_call_init(&bench.call, (hn_spec[]){spec_of("sgemm 1 1 4096")}));
  bench.formula = cli_formula_of(&bench.call);
  return cli_disagreement(&bench, &(cli_sample){.count = 1, .elements = &first},
                          &(cli_sample){.count = 1, .elements = &second});
}

static void results_may_differ_by_rounding_alone(void **state) {
  (void)state;
  assert_true(disagreement(30, 30.0001F) < 1);
  assert_true(disagreement(30, 30 + 1.0F / 16) > 1); // the smallest term there can be
  assert_true(disagreement(30, NAN) > 1);
  assert_true(disagreement(INFINITY, INFINITY) > 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(durations_are_read_or_refused),
      cmocka_unit_test(precisions_are_read_or_refused),
      cmocka_unit_test(work_is_counted),
      cmocka_unit_test(default_problems_cover_every_family_and_suit_the_device),
      cmocka_unit_test(named_routines_get_their_familys_sizes),
      cmocka_unit_test(quantised_weights_get_a_layers_sizes),
      cmocka_unit_test(the_host_knows_every_element_as_shapes_change),
      cmocka_unit_test(timing_resets_in_time_and_passes_failures_on),
      cmocka_unit_test(the_middle_mean_leaves_out_both_ends),
      cmocka_unit_test(a_shuffle_gives_each_every_place),
      cmocka_unit_test(results_may_differ_by_rounding_alone),
  };
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
