// The checker's cases of weights, groups and convolution, on each solver that any device can run.
//
// Each recipe costs a compile, so a run takes a sample. HONE_TEST_ALL=1 takes them all.
#include <stdlib.h>
#include <string.h>

#include "support/cases.h"

typedef struct subject {
  hn_family family;
  const char *parameters;
} subject;

static const subject lanes = {HN_FEW, "lanes threads=32 lanes=8 rows=2"};
static const subject streams = {HN_FEW, "streams rows=2"};
static const subject tiled = {HN_GEMM, "tiled tile_m=16 tile_n=16 tile_k=8 vector=4 fill=16"};
static const subject packed = {HN_GEMM, "packed vector=4 tile_vectors=2 tile_n=3"};

static void assert_recipes_right(hone_handle handle, subject solver, const char *routine,
                                 hone_type type, int sampled) {
  const char *family = hn_family_name(solver.family);
  const int variants =
      getenv("HONE_TEST_ALL") ? 2 * check_find_routine(routine)->form->variants : 1;
  assert_success(hone_pin(handle, family, type, solver.parameters));
  for (int variant = sampled; variant < sampled + variants; variant++)
    assert_family_right(handle, (check_sweep){.family = solver.family,
                                              .precision = hn_precision_of(type),
                                              .routine = routine,
                                              .seed = 1,
                                              .cases = CHECK_SWEEP_CYCLE,
                                              .variants = 1,
                                              .first_variant = variant});
  assert_pin_ran(handle, family);
  assert_success(hone_pin(handle, family, type, NULL));
}

static void few_columns_are_right(void **state) {
  assert_recipes_right(*state, lanes, "gemm_few", HONE_F16, 3);
  assert_recipes_right(*state, lanes, "gemm_few", HONE_BF16, 4);
  assert_recipes_right(*state, streams, "gemm_few", HONE_F16, 6);
  assert_recipes_right(*state, streams, "gemm_few", HONE_F32, 11);
}

static void many_columns_are_right(void **state) {
  assert_recipes_right(*state, tiled, "gemm_weights", HONE_F16, 7);
  assert_recipes_right(*state, packed, "gemm_weights", HONE_BF16, 0);
}

static void groups_and_convolutions_are_right(void **state) {
  assert_recipes_right(*state, tiled, "gemm_grouped", HONE_F16, 0);
  assert_recipes_right(*state, packed, "gemm_grouped", HONE_I8, 5);
  assert_recipes_right(*state, tiled, "convgemm_fused", HONE_F16, 1);
}

// Each of these makes a call that is nearly the case's own.
typedef void (*mistake)(check_trial *copy);
static mistake chosen;

static hone_status call_mistaken(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  check_trial copy;
  copy_trial(&copy, t);
  chosen(&copy);
  return original_call(handle, &copy, wait_count, wait_list, event);
}

static void assert_noticed(hone_handle handle, const char *routine, int variant,
                           bool (*suits)(const check_trial *trial), mistake made) {
  const check_setting setting = setting_for(handle);
  check_trial trial;
  if (!find_case(&trial, &setting, check_find_routine(routine), hn_precision_of(HONE_F32), variant,
                 suits))
    fail_msg("no case of %s suits", routine);
  chosen = made;
  intercept(&trial, call_mistaken);
  assert_false(check_run(&trial, handle));
  check_release(&trial);
  if (!strstr(trial.failure, "and should be"))
    fail_msg("no wrong value is found in %s", trial.failure);
}

static bool is_short_and_inexact(const check_trial *trial) {
  return !trial->idle && !trial->zero_alpha && !trial->whole && trial->k <= 128 &&
         trial->m * trial->n >= 30 && trial->batch > 0 && trial->k > 0;
}

static bool has_long_sums(const check_trial *trial) {
  return trial->k > 2048 && trial->m * trial->n >= 8;
}

// By as much as weights that were rounded to half precision.
static void change_alpha(check_trial *copy) {
  copy->alpha[0].real *= 1 + 0x1p-12;
}

static void change_alpha_by_a_unit(check_trial *copy) {
  copy->alpha[0].real *= 1 + 0x1p-23;
}

static void lose_a_block(check_trial *copy) {
  copy->a.cols = copy->b.rows = copy->k - (int64_t)hone_block_length(copy->weights);
}

static void take_the_other_gelu(check_trial *copy) {
  assert_int_equal(copy->activation, HONE_ACTIVATION_GELU_TANH);
  copy->activation = HONE_ACTIVATION_GELU;
}

static void small_mistakes_are_noticed(void **state) {
  assert_noticed(*state, "gemm_few", UNALIGNED, is_short_and_inexact, change_alpha);
  assert_noticed(*state, "gemm_few", UNALIGNED, has_long_sums, lose_a_block);
  assert_noticed(*state, "gemm_grouped", ALIGNED, is_short_and_inexact, change_alpha);
  assert_noticed(*state, "gemm_epilogue", UNALIGNED, is_short_and_inexact, change_alpha);
  assert_noticed(*state, "gemm_epilogue", ALIGNED, is_short_and_inexact, take_the_other_gelu);
  assert_noticed(*state, "dequantise", UNALIGNED, is_short_and_inexact, change_alpha_by_a_unit);
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(few_columns_are_right),
                                     cmocka_unit_test(many_columns_are_right),
                                     cmocka_unit_test(groups_and_convolutions_are_right),
                                     cmocka_unit_test(small_mistakes_are_noticed)};
  if (argc > 1)
    cmocka_set_test_filter(argv[1]);
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
