// The checker itself, with no device: it must pass a host BLAS, notice results that are made wrong,
// and draw the cases that it promises.
#include <string.h>

#include "base/integer.h"
#include "check/oracle.h"
#include "support/cases.h"
#include "support/host_blas.h"

static const check_setting setting = {
    .seed = 5, .kind = HN_CPU, .has_fp64 = true, .max_work = 400000};

static void the_host_blas_meets_every_bound(void **state) {
  (void)state;
  int functions = 0;
  int failures = 0;
  for (int r = 0; r < check_routine_count; r++)
    for (hone_type type = HONE_F32; type <= HONE_C64; type++) {
      if (!host_has(&check_routines[r], type))
        continue;
      functions++;
      bool right = true;
      for (int index = 0; index < 50 && right; index++) {
        check_trial trial;
        check_draw(&trial, &setting, &check_routines[r], hn_precision_of(type), index, index);
        assert_true(check_prepare(&trial));
        if (host_covers(&trial)) {
          host_run(&trial);
          right = check_judge(&trial);
        }
        if (!right)
          print_error("%s\n", trial.failure);
        check_release(&trial);
      }
      failures += !right;
    }
  assert_int_equal(failures, 0);
  assert_int_equal(functions, 142); // all of the original CBLAS
}

static bool is_inexact_with_a_guard(const check_trial *trial) {
  return is_ordinary(trial) && !trial->whole && trial->c.offset > 0 && trial->m > 3 &&
         trial->m <= 40;
}

static void run_on_host(check_trial *trial, const char *name, hone_type type,
                        bool (*suits)(const check_trial *trial)) {
  draw_case(trial, &setting, name, type, suits);
  assert_true(check_prepare(trial));
  host_run(trial);
}

static void add_to(const check_operand *operand, int64_t address, double error) {
  hone_scalar value = hn_load_scalar(operand->type, operand->after, address);
  value.real += error;
  hn_store_scalar(operand->type, operand->after, address, value);
}

static void assert_fault(check_trial *trial, const char *words) {
  assert_false(check_judge(trial));
  check_release(trial);
  if (!strstr(trial->failure, words))
    fail_msg("wanted \"%s\" in: %s", words, trial->failure);
}

static void a_small_error_is_noticed(void **state) {
  (void)state;
  static const char *const names[] = {"axpy", "gemv", "tbmv", "syr2",
                                      "gemm", "syrk", "trsm", "tpsv"};
  for (int i = 0; i < HN_COUNT(names); i++)
    for (hone_type type = HONE_F32; type <= HONE_F64; type++) {
      check_trial trial;
      run_on_host(&trial, names[i], type, is_inexact_with_a_guard);
      add_to(&trial.c, check_address(&trial.c, 0, 0, 0), 0x1p13 * hn_roundoff(type));
      assert_fault(&trial, check_has(trial.routine, CHECK_INEXACT) ? "residual" : "(0, 0)");
    }
}

static bool is_plain_quotient(const check_trial *trial) {
  return is_inexact_with_a_guard(trial) && hn_is_zero(trial->beta[0]) && !trial->c.in_place;
}

// No host BLAS divides, so the quotients are worked out here.
static void a_wrong_quotient_is_noticed(void **state) {
  (void)state;
  for (int wrong = 0; wrong < 2; wrong++) {
    check_trial t;
    assert_true(find_case(&t, &setting, check_find_routine("div"), hn_precision_of(HONE_F32),
                          UNALIGNED, is_plain_quotient));
    assert_true(check_prepare(&t));
    for (const check_operand *operand = t.operands; operand < t.operands + 3; operand++)
      memcpy(operand->after, operand->before, check_bytes(operand));
    for (int64_t i = 0; i < t.n; i++) {
      const double x = (double)check_given(&t.a, i, 0, 0).real;
      const double y = (double)check_given(&t.b, i, 0, 0).real;
      const double z = t.alpha[0].real * x / y * (1 + wrong * 0x1p-18);
      hn_store_scalar(HONE_F32, t.c.after, check_address(&t.c, i, 0, 0), hone_real(z));
    }
    assert_int_equal(check_judge(&t), !wrong);
    check_release(&t);
  }
}

static bool is_long(const check_trial *trial) {
  return trial->n > 4000;
}

static void one_lost_term_of_a_long_sum_is_noticed(void **state) {
  (void)state;
  check_trial trial;
  run_on_host(&trial, "asum", HONE_F32, is_long);
  add_to(&trial.c, (int64_t)trial.c.offset, -1);
  assert_fault(&trial, "within 0 of");
}

static void stray_writes_are_noticed(void **state) {
  (void)state;
  check_trial trial;
  run_on_host(&trial, "gemm", HONE_F32, is_inexact_with_a_guard);
  add_to(&trial.c, (int64_t)trial.c.offset - 1, 1);
  assert_fault(&trial, "of C was written");

  run_on_host(&trial, "gemm", HONE_F32, is_inexact_with_a_guard);
  add_to(&trial.b, (int64_t)trial.b.offset, 1);
  assert_fault(&trial, "of B was written");

  run_on_host(&trial, "syrk", HONE_F32, is_inexact_with_a_guard);
  const bool upper = trial.uplo == HONE_UPPER;
  check_operand whole = trial.c;
  whole.structure = HONE_GENERAL;
  add_to(&trial.c, check_address(&whole, upper, !upper, 0), 1);
  assert_fault(&trial, "of C was written");
}

static void a_round_of_gemm_reaches_every_class_of_shape(void **state) {
  (void)state;
  static const char *const names[] = {"gemm", "gemm_strided_batched"};
  for (hn_device_kind kind = HN_GPU; kind <= HN_CPU; kind++) {
    const check_setting full =
        check_setting_for(&(hn_device){.kind = kind, .global_bytes = HN_HUGE}, 1);
    unsigned reached = 0;
    for (int i = 0; i < HN_COUNT(names); i++) {
      const check_routine *routine = check_find_routine(names[i]);
      for (int index = 0; index < check_round(&full, routine); index++) {
        check_trial t;
        check_draw(&t, &full, routine, hn_precision_of(HONE_F32), index,
                   check_variant(&full, routine, index));
        const bool by_rows = t.layout == HONE_ROW_MAJOR;
        const hn_shape shape = {.family = HN_GEMM,
                                .precision = hn_precision_of(HONE_F32),
                                .m = by_rows ? t.n : t.m,
                                .n = by_rows ? t.m : t.n,
                                .k = t.k,
                                .batch = t.batch};
        reached |= HN_FOR(hn_classify(&shape, kind));
      }
    }
    const unsigned absent = kind == HN_CPU ? HN_FOR(HN_RAGGED) | HN_FOR(HN_SHALLOW) : 0;
    assert_int_equal(reached, HN_FOR_ALL & ~absent);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_host_blas_meets_every_bound),
      cmocka_unit_test(a_small_error_is_noticed),
      cmocka_unit_test(a_wrong_quotient_is_noticed),
      cmocka_unit_test(one_lost_term_of_a_long_sum_is_noticed),
      cmocka_unit_test(stray_writes_are_noticed),
      cmocka_unit_test(a_round_of_gemm_reaches_every_class_of_shape)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
