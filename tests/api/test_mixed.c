// bfloat16, integers, the epilogue and the modes, on known values.
// test_mixed_sweeps has the checker's cases.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "support/support.h"

static hone_view matrix_of(hone_handle handle, hone_type type, int64_t rows, int64_t cols,
                           const double *values) {
  return hone_matrix(buffer_of(handle, type, rows * cols, values), type, HONE_COL_MAJOR, rows,
                     cols);
}

// Each value, and the bfloat16 nearest to it.
static const double roundings[][2] = {
    {1 + 0x1p-8, 1},                    // a tie, down to even
    {1 + 0x3p-8, 1 + 0x1p-6},           // and up
    {1 + 0x1p-8 + 0x1p-20, 1 + 0x1p-7}, // just past a tie
    {1 + 0x1p-8 + 0x1p-40, 1 + 0x1p-7}, // by less than a float can tell
    {-1 - 0x3p-8 + 0x1p-40, -1 - 0x1p-7},
    {2 - 0x1p-9, 2},
    {0x1.fep127, 0x1.fep127},
    {FLT_MAX, INFINITY},
    {-1e300, -INFINITY},
    {INFINITY, INFINITY},
    {NAN, NAN},
    {0x1p-126, 0x1p-126},
    {0, 0}};

static void the_host_rounds_to_bfloat16(void **state) {
  (void)state;
  for (int i = 0; i < HN_COUNT(roundings); i++) {
    const double got = hone_bfloat16_to_double(hone_bfloat16_from_double(roundings[i][0]));
    assert_true(got == roundings[i][1] || (isnan(got) && isnan(roundings[i][1])));
  }
  for (unsigned bits = 0; bits <= UINT16_MAX; bits++) {
    const double value = hone_bfloat16_to_double((cl_ushort)bits);
    assert_true(isnan(value) || hone_bfloat16_from_double(value) == bits);
  }
  assert_int_equal(hone_bfloat16_from_double(0x1p-134), 0);
  assert_int_equal(hone_bfloat16_from_double(0x3p-134), 2);
}

// Long enough for whole vectors, and a tail.
static void the_device_rounds_to_bfloat16_once(void **state) {
  enum { LENGTH = 41 * HN_COUNT(roundings) };
  double given[LENGTH], wanted[LENGTH];
  for (int i = 0; i < LENGTH; i++) {
    given[i] = roundings[i % HN_COUNT(roundings)][0];
    wanted[i] = roundings[i % HN_COUNT(roundings)][1];
  }
  const hone_view narrow = matrix_filled(*state, HONE_BF16, LENGTH, 1, 7);
  const hone_status status = hone_copy(
      *state, hone_real(1), matrix_of(*state, HONE_F64, LENGTH, 1, given), narrow, NO_EVENTS);
  if (status == HONE_UNSUPPORTED)
    skip();
  assert_success(status);
  assert_buffer(*state, narrow.buffer, HONE_BF16, LENGTH, wanted);
}

static void integers_wrap(void **state) {
  const hone_view a = matrix_of(*state, HONE_I8, 2, 2, (double[]){-128, 127, -128, 1});
  const hone_view b = matrix_of(*state, HONE_I8, 2, 1, (double[]){-128, -128});
  const hone_view c = matrix_of(*state, HONE_I32, 2, 1, (double[]){INT32_MAX, 16777217});
  assert_success(hone_gemm(*state, hone_real(3), a, b, hone_real(1), c, NO_EVENTS));
  assert_buffer(*state, c.buffer, HONE_I32, 2,
                ((double[]){INT32_MIN + 3 * 32768.0 - 1, 16777217 - 3 * 16384}));
}

static void integers_are_copied_exactly(void **state) {
  static const struct {
    hone_type type;
    double low, high;
  } kinds[] = {{HONE_I8, INT8_MIN, INT8_MAX}, {HONE_I32, INT32_MIN + 1, INT32_MAX}};
  for (int i = 0; i < HN_COUNT(kinds); i++) {
    const hone_type type = kinds[i].type;
    const double low = kinds[i].low, high = kinds[i].high;
    const hone_view a = matrix_of(*state, type, 2, 2, (double[]){low, -1, 2, high});
    const hone_view b = matrix_filled(*state, type, 3, 2, 9);
    assert_success(hone_copy(*state, hone_real(1), a, b, NO_EVENTS));
    assert_buffer(*state, b.buffer, type, 6, ((double[]){low, -1, 0, 2, high, 0}));
    assert_success(hone_copy(*state, hone_real(1), hone_transposed(a), b, NO_EVENTS));
    assert_buffer(*state, b.buffer, type, 6, ((double[]){low, 2, 0, -1, high, 0}));
    assert_success(hone_copy(*state, hone_real(1), hone_vector(a.buffer, type, 4),
                             hone_vector(b.buffer, type, 4), NO_EVENTS));
    assert_buffer(*state, b.buffer, type, 4, ((double[]){low, -1, 2, high}));
  }
}

// 2048 + 1 + 1 is a half, and neither of its partial sums with the product is.
static void the_epilogue_rounds_once(void **state) {
  const hone_view a = matrix_of(*state, HONE_F16, 3, 1, (double[]){2048, -5, NAN});
  const hone_view c = matrix_filled(*state, HONE_F16, 3, 1, 1);
  const hone_epilogue epilogue = {.bias = matrix_filled(*state, HONE_F32, 1, 1, 1),
                                  .activation = HONE_ACTIVATION_RELU};
  assert_success(hone_gemm_fused(*state, hone_real(1), a, matrix_filled(*state, HONE_F16, 1, 1, 1),
                                 hone_real(1), c, &epilogue, NO_EVENTS));
  assert_buffer(*state, c.buffer, HONE_F16, 3, ((double[]){2050, 0, NAN}));
}

static void an_empty_product_leaves_the_epilogue(void **state) {
  const hone_view c = matrix_filled(*state, HONE_F32, 2, 5, NAN);
  const hone_epilogue epilogue = {
      .bias = matrix_of(*state, HONE_F32, 1, 5, (double[]){-INFINITY, -30, 0, 30, INFINITY}),
      .activation = HONE_ACTIVATION_GELU};
  assert_success(hone_gemm_fused(
      *state, hone_real(1), hone_matrix(NULL, HONE_F32, HONE_COL_MAJOR, 2, 0),
      hone_matrix(NULL, HONE_F32, HONE_COL_MAJOR, 0, 5), hone_real(0), c, &epilogue, NO_EVENTS));
  assert_buffer(*state, c.buffer, HONE_F32, 10,
                ((double[]){0, 0, 0, 0, 0, 0, 30, 30, INFINITY, INFINITY}));
}

static void integers_are_refused_by_name(void **state) {
  const hone_scalar one = hone_real(1);
  const hone_view i8 = matrix_filled(*state, HONE_I8, 1, 1, 1),
                  i32 = matrix_filled(*state, HONE_I32, 1, 1, 1),
                  f32 = matrix_filled(*state, HONE_F32, 1, 1, 1);
  const hone_status bad = HONE_INVALID_ARGUMENT;
  assert_refused(hone_gemv(*state, one, i8, i8, one, i32, NO_EVENTS), bad,
                 "A is int8, and only GEMM");
  assert_refused(hone_scal(*state, one, i32, NO_EVENTS), bad, "x is int32");
  assert_refused(hone_gemm(*state, one, i32, i32, one, f32, NO_EVENTS), bad, "A is int32");
  assert_refused(hone_gemm(*state, one, f32, i8, one, i32, NO_EVENTS), bad,
                 "B is int8 and A is single");
  assert_refused(hone_gemm(*state, one, i32, i8, one, i32, NO_EVENTS), bad, "it must be int8");
  assert_refused(hone_gemm(*state, one, i8, i8, one, i8, NO_EVENTS), bad, "it must be int32");
  assert_refused(hone_copy(*state, one, i8, i32, NO_EVENTS), bad, "B is int32");
  assert_refused(hone_copy(*state, one, f32, i8, NO_EVENTS), bad, "both must be integers");
  static const double factors[] = {0.5, 0x1p31, NAN};
  for (int i = 0; i < HN_COUNT(factors); i++)
    assert_refused(hone_gemm(*state, one, i8, i8, hone_real(factors[i]), i32, NO_EVENTS), bad,
                   "whole number");
  assert_refused(hone_gemm_fused(*state, one, i8, i8, one, i32,
                                 &(hone_epilogue){.activation = HONE_ACTIVATION_GELU}, NO_EVENTS),
                 bad, "GELU");
  assert_refused(
      hone_gemm_fused(*state, one, i8, i8, one, i32, &(hone_epilogue){.bias = f32}, NO_EVENTS), bad,
      "bias is single");
  assert_buffer(*state, i32.buffer, HONE_I32, 1, (double[]){1});
}

static hone_status square_fused(hone_handle handle, hone_view c, hone_epilogue epilogue) {
  const hone_view a = matrix_filled(handle, c.type, c.rows, c.rows, 1);
  return hone_gemm_fused(handle, hone_real(1), a, a, hone_real(0), c, &epilogue, NO_EVENTS);
}

static void bad_epilogues_are_refused(void **state) {
  const hone_view c = matrix_filled(*state, HONE_F32, 2, 2, 5);
  const hone_epilogue relu = {.activation = HONE_ACTIVATION_RELU};
  const hone_status bad = HONE_INVALID_ARGUMENT;
  assert_refused(square_fused(*state, c, (hone_epilogue){.bias = c}), HONE_INVALID_SIZE,
                 "bias is 2 x 2, and must be 2 x 1 or 1 x 2");
  assert_refused(
      square_fused(*state, c,
                   (hone_epilogue){.bias = hone_batched(hone_block(c, 0, 0, 2, 1), 2, 2)}),
      HONE_INVALID_SIZE, "bias is a batch of 2");
  assert_refused(
      square_fused(*state, c, (hone_epilogue){.bias = hone_vector(c.buffer, HONE_C32, 2)}), bad,
      "bias is complex");
  assert_refused(square_fused(*state, c, (hone_epilogue){.activation = (hone_activation)5}), bad,
                 "activation is 5");
  assert_refused(square_fused(*state, c, (hone_epilogue){.reserved = {0, 1}}), bad, "reserved");
  assert_refused(square_fused(*state, hone_structured(c, HONE_SYMMETRIC, HONE_LOWER), relu), bad,
                 "C must be a general matrix");
  assert_refused(square_fused(*state, matrix_filled(*state, HONE_C32, 2, 2, 5), relu), bad,
                 "C must be real");
  assert_buffer(*state, c.buffer, HONE_F32, 4, ((double[]){5, 5, 5, 5}));
}

static hone_math mode_of_new_handle(hone_handle handle, const char *setting) {
  assert_int_equal(setenv("HONE_MATH", setting, 1), 0);
  hone_handle made = open_sibling(handle, 0);
  assert_non_null(made);
  const hone_math math = hone_get_math(made);
  hone_destroy(made);
  return math;
}

static void a_mode_is_set_by_a_call_or_by_the_environment(void **state) {
  assert_int_equal(mode_of_new_handle(*state, "tf32"), HONE_MATH_TF32);
  assert_int_equal(mode_of_new_handle(*state, "SPLIT"), HONE_MATH_SPLIT);
  assert_int_equal(mode_of_new_handle(*state, "half"), HONE_MATH_HALF);
  assert_int_equal(mode_of_new_handle(*state, "default"), HONE_MATH_DEFAULT);
  assert_int_equal(mode_of_new_handle(*state, ""), HONE_MATH_DEFAULT);
  hone_handle made = NULL;
  assert_int_equal(setenv("HONE_MATH", "fast", 1), 0);
  const hone_status status = hone_create(hone_queue(*state), &made);
  assert_int_equal(unsetenv("HONE_MATH"), 0);
  assert_refused(status, HONE_INVALID_ARGUMENT, "HONE_MATH is \"fast\"");

  assert_success(hone_set_math(*state, HONE_MATH_SPLIT));
  assert_refused(hone_set_math(*state, (hone_math)5), HONE_INVALID_ARGUMENT, "math is 5");
  assert_refused(hone_set_math(NULL, HONE_MATH_TF32), HONE_INVALID_ARGUMENT, "handle");
  assert_int_equal(hone_get_math(*state), HONE_MATH_SPLIT);
  assert_success(hone_set_math(*state, HONE_MATH_DEFAULT));
}

static void a_mode_applies_to_products_of_its_own_type_alone(void **state) {
  (void)state;
  const cl_mem none[3] = {NULL};
  hn_shape shape = {.family = HN_GEMM, .m = 3, .n = 4, .k = 5, .batch = 1};
  const hn_precisions all = hn_unmixed_precisions();
  for (int i = 0; i < all.count; i++) {
    shape.precision = all.items[i];
    hn_problem problem = hn_problem_from_shape(&shape, none);
    assert_true(hn_same_precision(hn_problem_shape(&problem).precision, shape.precision));
    problem.math = HONE_MATH_TF32;
    assert_int_equal(hn_problem_shape(&problem).precision.math,
                     problem.a.type == HONE_F32 ? HONE_MATH_TF32 : HONE_MATH_DEFAULT);
    problem.math = HONE_MATH_HALF;
    assert_int_equal(hn_problem_shape(&problem).precision.math,
                     problem.a.type == HONE_F16 ? HONE_MATH_HALF : HONE_MATH_DEFAULT);
    problem.family = HN_COPY;
    assert_true(hn_is_classic_precision(hn_problem_shape(&problem).precision));
  }
  shape.precision = hn_precision_in(HONE_MATH_SPLIT);
  hn_problem problem = hn_problem_from_shape(&shape, none);
  problem.b.type = HONE_BF16;
  assert_string_equal(hn_precision_prefix(hn_problem_shape(&problem).precision).text, "sxbf16");
}

static void a_pin_on_half_holds_in_its_mode_alone(void **state) {
  hone_choice choice;
  assert_success(hone_pin(*state, "gemm", HONE_F16, "packed vector=4 tile_vectors=1 tile_n=2"));
  assert_success(hone_explain(*state, "f16accgemm 9 9 9", &choice));
  assert_string_equal(choice.problem, "f16accgemm 9 9 9 nn");
  assert_non_null(strstr(choice.origin, "pinned"));
  assert_success(hone_explain(*state, "tf32gemm 9 9 9", &choice));
  assert_null(strstr(choice.origin, "pinned"));
  assert_success(hone_pin(*state, "gemm", HONE_F16, NULL));
  assert_success(hone_explain(*state, "f16accgemm 9 9 9", &choice));
  assert_null(strstr(choice.origin, "pinned"));
}

static void a_pin_on_single_holds_in_every_mode(void **state) {
  static const char *const problems[] = {"sgemm 9 9 9", "tf32gemm 9 9 9", "splitgemm 9 9 9",
                                         "hxsgemm 9 9 9"};
  hone_choice choice;
  assert_success(hone_pin(*state, "gemm", HONE_F32, "packed vector=4 tile_vectors=1 tile_n=2"));
  for (int i = 0; i < HN_COUNT(problems); i++) {
    assert_success(hone_explain(*state, problems[i], &choice));
    assert_non_null(strstr(choice.origin, "pinned"));
  }
  assert_success(hone_pin(*state, "gemm", HONE_F32, NULL));
  assert_false(hn_pins_get(&((hone_handle)*state)->pins, HN_GEMM, hn_precision_in(HONE_MATH_SPLIT),
                           &(hn_pin){0}));
  assert_refused(hone_pin(*state, "gemm", (hone_type)HN_TYPE_END, NULL), HONE_INVALID_ARGUMENT,
                 "no precision");
  assert_refused(hone_pin(*state, "map", HONE_I8, NULL), HONE_INVALID_ARGUMENT,
                 "no precision of map");
  assert_success(hone_explain(*state, "bf16gemv 9 9", &choice));
  assert_string_equal(choice.problem, "hgemv 9 9");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_host_rounds_to_bfloat16),
      cmocka_unit_test(the_device_rounds_to_bfloat16_once),
      cmocka_unit_test(integers_wrap),
      cmocka_unit_test(integers_are_copied_exactly),
      cmocka_unit_test(the_epilogue_rounds_once),
      cmocka_unit_test(an_empty_product_leaves_the_epilogue),
      cmocka_unit_test(integers_are_refused_by_name),
      cmocka_unit_test(bad_epilogues_are_refused),
      cmocka_unit_test(a_mode_is_set_by_a_call_or_by_the_environment),
      cmocka_unit_test(a_mode_applies_to_products_of_its_own_type_alone),
      cmocka_unit_test(a_pin_on_half_holds_in_its_mode_alone),
      cmocka_unit_test(a_pin_on_single_holds_in_every_mode)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
