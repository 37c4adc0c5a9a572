// The checker's oracles for the factorisations, with no device: they must pass a host LAPACK,
// notice results that are made wrong, and draw the cases that they promise.
#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "check/factorisations.h"
#include "check/hard_matrices.h"
#include "plan/solver.h"
#include "support/cases.h"
#include "support/host_lapack.h"

static const check_setting setting = {
    .seed = 5, .kind = HN_CPU, .has_fp64 = true, .max_work = 400000};

static void run_on_host(check_trial *trial) {
  if (!host_has_lapack())
    skip();
  if (trial->a.output) // where LAPACK scales a system, it leaves R and the residual scaled
    trial->a.scale = trial->c.scale = 1;
  assert_true(check_prepare(trial));
  host_run_lapack(trial);
}

// With no right-hand side LAPACK returns at once, and with no unknowns it sets B to zero.
static bool differs_from_lapack(const check_trial *trial) {
  return trial->a.output && (trial->k == 0 || trial->n == 0);
}

static void the_host_lapack_meets_every_bound(void **state) {
  (void)state;
  int routines = 0, failures = 0;
  for (const check_routine *r = check_routines; r < check_routines + check_routine_count; r++) {
    if (!check_has(r, CHECK_LAPACK))
      continue;
    routines++;
    for (hone_type type = HONE_F32; type <= HONE_C64; type++)
      for (int index = 0; index < 30; index++) {
        check_trial trial;
        check_draw(&trial, &setting, r, hn_precision_of(type), index, index);
        if (differs_from_lapack(&trial))
          continue;
        run_on_host(&trial);
        if (!check_judge(&trial)) {
          print_error("%s\n", trial.failure);
          failures++;
        }
        check_release(&trial);
      }
  }
  assert_int_equal(failures, 0);
  assert_int_equal(routines, 16);
}

static void run(check_trial *trial, const char *name, hone_type type,
                bool (*suits)(const check_trial *trial)) {
  draw_case(trial, &setting, name, type, suits);
  run_on_host(trial);
}

static hone_scalar result_at(const check_operand *x, int64_t i, int64_t j, int64_t b) {
  return hn_load_scalar(x->type, x->after, check_address(x, i, j, b));
}

static void set_result(const check_operand *x, int64_t i, int64_t j, int64_t b, hone_scalar value) {
  hn_store_scalar(x->type, x->after, check_address(x, i, j, b), value);
}

static void multiply(const check_operand *x, int64_t i, int64_t j, int64_t b, hone_scalar factor) {
  set_result(x, i, j, b, check_scalar_product(result_at(x, i, j, b), factor));
}

static void assert_fault(check_trial *trial, const char *words) {
  const bool is_right = check_judge(trial);
  check_release(trial);
  if (is_right || !strstr(trial->failure, words))
    fail_msg("%s%s: wanted \"%s\" in: %s", trial->routine->name, trial->arguments, words,
             trial->failure);
}

static bool is_sound(const check_trial *trial) {
  return is_ordinary(trial) && trial->flaw.info == 0 && trial->m > 3 && trial->m <= 24 &&
         trial->diag != HONE_UNIT && trial->determinant <= HONE_DETERMINANT;
}

static bool is_sound_and_tall(const check_trial *trial) {
  return is_sound(trial) && trial->n > 3 && trial->m > trial->n;
}

static bool is_sound_and_wide(const check_trial *trial) {
  return is_sound(trial) && trial->n > trial->m + 3;
}

static bool has_one_flaw_among_several(const check_trial *trial) {
  return trial->flaw.info > 2 && trial->flaw.member < trial->batch - 1;
}

static void scale_last_member(const check_trial *trial, double factor) {
  const check_operand *c = &trial->c;
  for (int64_t j = 0; j < c->cols; j++)
    for (int64_t i = 0; i < c->rows; i++)
      if (check_address(c, i, j, trial->batch - 1) != CHECK_NOWHERE)
        multiply(c, i, j, trial->batch - 1, hone_real(factor));
}

static void a_small_error_or_a_nan_is_noticed(void **state) {
  (void)state;
  for (const check_routine *r = check_routines; r < check_routines + check_routine_count; r++)
    for (hone_type type = HONE_F32; type <= HONE_C64 && check_has(r, CHECK_LAPACK); type++) {
      check_trial trial;
      run(&trial, r->name, type, is_sound);
      scale_last_member(&trial, 1 + 0x1p14 * hn_roundoff(type));
      assert_fault(&trial, "problem");

      run(&trial, r->name, type, is_sound);
      set_result(&trial.c, 0, 0, trial.batch - 1, hone_real(NAN));
      assert_fault(&trial, "problem");
    }
}

static void a_wrong_info_is_noticed(void **state) {
  (void)state;
  static const char *const names[] = {"potrf", "potri", "trtri", "getrf", "getri", "gels"};
  for (int i = 0; i < HN_COUNT(names); i++)
    for (int neighbour = 0; neighbour < 2; neighbour++) {
      check_trial trial;
      run(&trial, names[i], HONE_F32, has_one_flaw_among_several);
      assert_int_equal(result_at(&trial.d, 0, 0, trial.flaw.member).real, trial.flaw.info);
      set_result(&trial.d, 0, 0, trial.flaw.member + neighbour,
                 hone_real((double)trial.flaw.info - 1));
      assert_fault(&trial, "the info of problem");
    }
}

static void what_lies_beside_a_flaw_is_judged(void **state) {
  (void)state;
  check_trial trial;
  run(&trial, "potrf", HONE_F32, has_one_flaw_among_several);
  multiply(&trial.c, trial.flaw.info - 2, trial.flaw.info - 2, trial.flaw.member, hone_real(1.01));
  assert_fault(&trial, "A - L L'");

  run(&trial, "getri", HONE_F32, has_one_flaw_among_several);
  scale_last_member(&trial, 1.01);
  assert_fault(&trial, "X A - I");
}

static void factors_must_be_lapacks(void **state) {
  (void)state;
  check_trial t;
  run(&t, "potrf", HONE_C32, is_sound);
  multiply(&t.c, t.m - 1, t.m - 1, 0, hone_real(-1));
  assert_fault(&t, "not real and positive");

  // The last reflector of a wide matrix may only turn the sign of R's last row.
  run(&t, "geqrf", HONE_F32, is_sound_and_wide);
  set_result(&t.b, t.m - 1, 0, 0, hone_real(2));
  for (int64_t j = t.m - 1; j < t.n; j++)
    multiply(&t.c, t.m - 1, j, 0, hone_real(-1));
  assert_fault(&t, "lacks LAPACK's sign");

  run(&t, "getrf", HONE_F32, is_sound_and_tall);
  set_result(&t.c, t.m - 1, t.n - 1, 0, hone_real(1.001));
  assert_fault(&t, "its pivot was not the largest");
}

static bool has_pivots_from_one(const check_trial *trial) {
  return is_sound_and_tall(trial) && trial->b.type == HONE_I32;
}

static void wrong_pivots_are_noticed(void **state) {
  (void)state;
  check_trial t;
  run(&t, "getrf", HONE_F32, has_pivots_from_one);
  set_result(&t.b, 1, 0, 0, hone_real(1));
  assert_fault(&t, "names row 0");

  run(&t, "getrf", HONE_F32, has_pivots_from_one);
  set_result(&t.b, 0, 0, 0, hone_real(result_at(&t.b, 0, 0, 0).real == 1 ? 2 : 1));
  assert_fault(&t, "P A - L U");
}

// As if the last row were missing from the norm of a column of 5000.
static void one_lost_row_of_a_high_panel_is_noticed(void **state) {
  (void)state;
  check_setting high = setting;
  high.sizes = (int64_t[]){5000, 1, 1, 1};
  high.max_work = HN_HUGE;
  check_trial t;
  check_draw(&t, &high, check_find_routine("geqrf"), hn_precision_of(HONE_F32), 0, ALIGNED);
  run_on_host(&t);
  multiply(&t.c, 0, 0, 0, hone_real(sqrt(1 - 1.0 / 5000)));
  assert_fault(&t, "A - Q R");
}

static void a_wrong_op_is_noticed(void **state) {
  (void)state;
  static const char *const names[] = {"getrs", "laswp", "unmqr"};
  for (int i = 0; i < HN_COUNT(names); i++) {
    check_trial t;
    draw_case(&t, &setting, names[i], HONE_C32, is_sound_and_tall);
    const hone_transpose op = t.transa;
    t.transa = op == HONE_NO_TRANS ? HONE_TRANS : HONE_NO_TRANS;
    run_on_host(&t);
    t.transa = op;
    assert_fault(&t, "problem 0");
  }
}

// The first column of such an A is zero, so no residual depends on the first unknown.
static int64_t member_without_full_rank(const check_trial *trial) {
  for (int64_t b = 0; b < trial->batch; b++)
    if (result_at(&trial->d, 0, 0, b).real < (double)hn_min(trial->m, trial->n))
      return b;
  fail_msg("every member has full rank");
  return 0;
}

static bool is_large_batch(const check_trial *trial) {
  return is_sound(trial) && trial->batch > 8;
}

static void least_squares_are_judged_in_full(void **state) {
  (void)state;
  check_trial t;
  run(&t, "gelsy", HONE_F64, is_large_batch);
  set_result(&t.c, 0, 0, member_without_full_rank(&t), hone_real(1e-8));
  assert_fault(&t, "null space");

  run(&t, "gelsy", HONE_F64, is_large_batch);
  set_result(&t.d, 0, 0, member_without_full_rank(&t), hone_real((double)hn_min(t.m, t.n)));
  assert_fault(&t, "the rank of problem");

  run(&t, "gels", HONE_F64, is_sound_and_tall);
  multiply(&t.c, t.m - 1, 0, 0, hone_real(2));
  assert_fault(&t, "the residual's norm");

  run(&t, "gels", HONE_F64, is_sound_and_tall);
  multiply(&t.a, 1, 1, 0, hone_real(1 + 1e-8));
  assert_fault(&t, "A' A - R' R");
}

static bool has_both_sides(const check_trial *trial) {
  return is_sound(trial) && trial->k > 3 && trial->b.name &&
         (trial->e.name || trial->a.structure != HONE_GENERAL) &&
         !strcmp(check_hard_kind(trial, 0), "random");
}

static bool has_only_u(const check_trial *trial) {
  return is_sound(trial) && trial->k > 3 && trial->b.name && !trial->e.name &&
         !strcmp(check_hard_kind(trial, 0), "geometric");
}

static bool has_square_u(const check_trial *trial) {
  return is_sound_and_tall(trial) && trial->b.cols == trial->m;
}

static bool has_only_repeated_values(const check_trial *trial) {
  return is_sound(trial) && trial->k > 3 && !trial->b.name && !trial->e.name &&
         !strcmp(check_hard_kind(trial, 0), "repeated");
}

static void exchange_columns(const check_operand *x, int64_t j, int64_t other) {
  for (int64_t i = 0; i < x->rows; i++) {
    const hone_scalar kept = result_at(x, i, j, 0);
    set_result(x, i, j, 0, result_at(x, i, other, 0));
    set_result(x, i, other, 0, kept);
  }
}

static void spectra_are_judged_in_full(void **state) {
  (void)state;
  static const char *const names[] = {"heev", "gesvd"};
  check_trial t;
  for (int i = 0; i < HN_COUNT(names); i++) {
    run(&t, names[i], HONE_C64, has_both_sides);
    exchange_columns(&t.b, 0, 1);
    assert_fault(&t, "S V'");

    run(&t, names[i], HONE_F64, has_only_repeated_values);
    multiply(&t.c, 0, 0, 0, hone_real(1 + 1e-12));
    assert_fault(&t, "should be within");

    run(&t, names[i], HONE_F32, has_one_flaw_among_several);
    set_result(&t.c, t.k - 1, 0, t.flaw.member, HN_ZERO);
    assert_fault(&t, "should be NaN");
  }
  run(&t, "gesvd", HONE_F64, has_only_repeated_values);
  set_result(&t.c, 0, 0, 0, hone_real(nextafter(result_at(&t.c, 1, 0, 0).real, 0)));
  assert_fault(&t, "out of order");

  // These two values are so small that their squares tell nothing.
  run(&t, "gesvd", HONE_F64, has_only_u);
  exchange_columns(&t.b, (t.k + 1) / 2, t.k - 1);
  assert_fault(&t, "stretches");

  run(&t, "gesvd", HONE_F64, has_square_u);
  set_result(&t.b, 0, t.m - 1, 0, hone_real(result_at(&t.b, 0, t.m - 1, 0).real + 1e-10));
  assert_fault(&t, "U' U - I");
}

static void the_other_triangle_must_be_untouched(void **state) {
  (void)state;
  static const char *const names[] = {"potrf", "potri", "trtri"};
  for (int i = 0; i < HN_COUNT(names); i++) {
    check_trial t;
    run(&t, names[i], HONE_F32, is_sound);
    check_operand whole = t.c;
    whole.structure = HONE_GENERAL;
    set_result(&whole, t.uplo == HONE_UPPER, t.uplo != HONE_UPPER, 0, HN_ZERO);
    assert_fault(&t, "of A was written");
  }
}

static void a_round_has_every_op_kind_of_pivots_and_scale(void **state) {
  (void)state;
  const check_routine *getrs = check_find_routine("getrs"), *gels = check_find_routine("gels");
  unsigned ops = 0, pivots = 0, scales = 0, flaws = 0;
  for (int index = 0; index < check_round(&setting, getrs); index++) {
    check_trial t;
    check_draw(&t, &setting, getrs, hn_precision_of(HONE_F32), index, index);
    ops |= 1U << (t.transa - HONE_NO_TRANS);
    pivots |= 1U << (t.b.type == HONE_U32);
    flaws |= 1U << (t.flaw.info > 0);
    check_draw(&t, &setting, gels, hn_precision_of(HONE_F32), index, index);
    scales |= t.a.scale > 1e30 ? 4 : t.a.scale < 1e-30 ? 2 : 1;
  }
  assert_true(ops == 7 && pivots == 3 && scales == 7 && flaws == 3);
}

static void a_sweep_has_high_panels_and_passes_a_block(void **state) {
  (void)state;
  hn_config config;
  assert_success(
      hn_config_parse(hn_all_spaces(), HN_GETRF, "tiled threads=256 width=32 block=128", &config));
  check_sweep sweep = {.family = HN_GETRF, .precision = hn_precision_of(HONE_F32)};
  check_aim_sweep(&sweep, &config);
  const check_setting focused = {.kind = HN_GPU, .max_work = 10000000, .focus = &sweep};
  bool is_high = false, passes_block = false, has_flaw = false;
  for (int index = 0; index < CHECK_SWEEP_CYCLE; index++) {
    check_trial t;
    check_draw(&t, &focused, check_sweep_routine(&sweep, 0), sweep.precision, index, 0);
    is_high |= t.m >= 3 * 256 && t.n >= 31;
    passes_block |= hn_min(t.m, t.n) > 128;
    has_flaw |= t.flaw.info > 0;
  }
  assert_true(is_high && passes_block && has_flaw);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_host_lapack_meets_every_bound),
      cmocka_unit_test(a_small_error_or_a_nan_is_noticed),
      cmocka_unit_test(a_wrong_info_is_noticed),
      cmocka_unit_test(what_lies_beside_a_flaw_is_judged),
      cmocka_unit_test(factors_must_be_lapacks),
      cmocka_unit_test(wrong_pivots_are_noticed),
      cmocka_unit_test(one_lost_row_of_a_high_panel_is_noticed),
      cmocka_unit_test(a_wrong_op_is_noticed),
      cmocka_unit_test(least_squares_are_judged_in_full),
      cmocka_unit_test(spectra_are_judged_in_full),
      cmocka_unit_test(the_other_triangle_must_be_untouched),
      cmocka_unit_test(a_round_has_every_op_kind_of_pivots_and_scale),
      cmocka_unit_test(a_sweep_has_high_panels_and_passes_a_block)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
