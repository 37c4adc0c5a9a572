// The split mode's promise: its error is at most twice that of plain SGEMM, on any data, and the
// same elements are infinite or NaN. The split mode writes c, and plain SGEMM e.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "check/dot_products.h"
#include "check/products.h"
#include "check/views.h"
#include "device.h"

// Fewer results would make the comparison one of luck.
enum { SHORTEST_SIDE = 64 };

static const check_range ranges[] = {{HN_ON_ANY, .m = {64, 300}, .n = {64, 300}, .k = {1, 300}},
                                     {HN_ON_ANY, .m = {64, 100}, .n = {64, 100}, .k = {2048, 6000}},
                                     {HN_ON_ANY, .m = {64, 300}, .n = {64, 300}, .k = {16, 100}},
                                     {HN_ON_ANY, .m = {257, 600}, .n = {257, 400}, .k = {100, 600}},
                                     {HN_ON_ANY, .m = {64, 200}, .n = {64, 200}, .k = {500, 1100}},
                                     {0}};

typedef enum data {
  RANDOM,
  SCALED_LINES,
  POSITIVE, // errors of one sign add up here
  SCALED_TERMS,
  SCATTERED,
  NEAR_OVERFLOW,
  SUBNORMAL_INPUTS,
  SUBNORMAL_RESULTS,
  SPECIAL,
  KINDS_OF_DATA
} data;

static data data_of(const check_trial *trial) {
  return (data)(trial->index % KINDS_OF_DATA);
}

static void lay_out(check_trial *trial) {
  static const char *const names[KINDS_OF_DATA] = {
      "random",           "scaled rows and columns", "positive",
      "scaled along k",   "scattered exponents",     "near overflow",
      "subnormal inputs", "subnormal results",       "infinities and NaNs"};
  trial->m = hn_max(trial->m, SHORTEST_SIDE);
  trial->n = hn_max(trial->n, SHORTEST_SIDE);
  trial->whole = false;
  trial->special = data_of(trial) == SPECIAL;
  check_note(trial, " (%s)", names[data_of(trial)]);
  check_draw_layout(trial);
  check_add_general_factors(trial, check_matrix(trial, "C", trial->m, trial->n));
  check_output(trial, &trial->e, check_matrix(trial, "plain C", trial->m, trial->n), &check_unread);
}

// From -reach to reach, and the same wherever `line` is.
static int exponent_of(int64_t line, int reach) {
  return (int)cli_between(&(cli_random){(uint64_t)line}, -reach, reach);
}

// The value at step `step` of a row of op(A) or a column of op(B). One factor `leads`, and the
// other makes up for it.
static double draw_value(check_trial *trial, bool leads, int64_t line, int64_t step) {
  const double x = cli_uniform(&trial->random);
  switch (data_of(trial)) {
  case SCALED_LINES:
    return ldexp(x, exponent_of(2 * line + leads, 50));
  case POSITIVE:
    return fabs(x);
  case SCALED_TERMS:
    return ldexp(x, exponent_of(step, 100) * (leads ? 1 : -1));
  case SCATTERED:
    return ldexp(x, (int)cli_between(&trial->random, -30, 30));
  case NEAR_OVERFLOW:
    return leads ? FLT_MAX * (fabs(x) > 0.9 ? copysign(1, x) : x) : ldexp(x, -16);
  case SUBNORMAL_INPUTS:
    return ldexp(x, leads ? -130 + exponent_of(line, 15) : 100);
  case SUBNORMAL_RESULTS:
    return ldexp(x, -66 + exponent_of(2 * line + leads, 4));
  default:
    return x;
  }
}

static void plant_factor(check_trial *trial, check_operand *operand, bool lines_are_rows,
                         bool leads) {
  for (int64_t j = 0; j < operand->cols; j++)
    for (int64_t i = 0; i < operand->rows; i++)
      check_set(
          operand, i, j, 0,
          hone_real(draw_value(trial, leads, lines_are_rows ? i : j, lines_are_rows ? j : i)));
}

static void plant(check_trial *trial) {
  const bool a_leads = cli_one_in(&trial->random, 2);
  plant_factor(trial, &trial->a, !trial->left.transposed, a_leads);
  plant_factor(trial, &trial->b, trial->right.transposed, !a_leads);
  check_plant_special_values(trial);
  // Cutting this NaN's low bits would leave an infinity.
  const uint32_t faint_nan = 0x7f800001;
  if (trial->special && trial->k > 0)
    memcpy(trial->a.before + check_address(&trial->a, 0, 0, 0) * sizeof faint_nan, &faint_nan,
           sizeof faint_nan);
}

// Plain SGEMM is the tiled solver with each sum in one piece. Its tile does not change the result,
// so it shrinks until the device can run it.
static hone_status run_plain(hone_handle handle, hone_view a, hone_view b, hone_view c,
                             cl_uint wait_count, const cl_event *wait_list) {
  static const char *const pins[] = {"tiled tile_m=32 tile_n=32 fill=0",
                                     "tiled tile_m=16 tile_n=16 fill=0",
                                     "tiled tile_m=4 tile_n=4 tile_k=4 lanes_m=1 fill=0"};
  hone_status status = HONE_UNSUPPORTED;
  for (int i = 0; i < HN_COUNT(pins) && (status == HONE_UNSUPPORTED || cli_exceeds_limits(status));
       i++) {
    status = hn_pin_precision(handle, HN_GEMM, hn_precision_of(HONE_F32), pins[i]);
    if (status == HONE_SUCCESS)
      status = hone_gemm(handle, HN_ONE, a, b, HN_ZERO, c, wait_count, wait_list, NULL);
  }
  return status;
}

hone_status check_call_accuracy(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  const hone_view a = check_factor_view(t->left);
  const hone_view b = check_factor_view(t->right);
  const hone_math math = hone_get_math(handle);
  hn_pin kept;
  const bool was_pinned = hn_pins_get(&handle->pins, HN_GEMM, hn_precision_of(HONE_F32), &kept);
  const unsigned taken = handle->pins.taken[HN_GEMM];
  hone_set_math(handle, HONE_MATH_DEFAULT);
  const hone_status status = run_plain(handle, a, b, check_view(&t->e), wait_count, wait_list);
  hone_set_math(handle, math);
  handle->pins.taken[HN_GEMM] = taken;
  hn_pins_set(&handle->pins, HN_GEMM, hn_precision_of(HONE_F32), was_pinned ? &kept : NULL);
  HN_TRY(status);
  clFinish(hone_queue(handle));
  return hone_gemm(handle, HN_ONE, a, b, HN_ZERO, check_view(&t->c), 0, NULL, event);
}

// Each error counts relative to the sum of its terms' magnitudes.
typedef struct errors {
  double squares, largest;
} errors;

static double take_result(const check_operand *output, int64_t i, int64_t j, check_value exact,
                          errors *seen) {
  const double got = check_element(output, output->after, i, j, 0).real;
  const double error = fabs(got - (double)exact.real) / fmax(exact.magnitude, FLT_MIN);
  check_accept(output, check_address(output, i, j, 0));
  if (isfinite(error)) {
    seen->squares += error * error;
    seen->largest = fmax(seen->largest, error);
  }
  return got;
}

static bool are_alike(double a, double b) {
  return isfinite(a) ? isfinite(b) : isnan(a) ? isnan(b) : a == b;
}

static void judge(check_trial *trial) {
  check_factor columns = trial->right;
  columns.transposed = !columns.transposed;
  const check_rows left = check_expand(trial, trial->left, trial->a.before, 0);
  const check_rows right = check_expand(trial, columns, trial->b.before, 0);
  errors split = {0}, plain = {0};
  for (int64_t j = 0; j < trial->n && !trial->failure[0]; j++)
    for (int64_t i = 0; i < trial->m; i++) {
      const check_value exact = check_dot(trial, &left, i, &right, j);
      const double got = take_result(&trial->c, i, j, exact, &split);
      const double wanted = take_result(&trial->e, i, j, exact, &plain);
      if (!are_alike(got, wanted))
        check_fail(trial, "C(%lld, %lld) is %g, and plain SGEMM gives %g", (long long)i,
                   (long long)j, got, wanted);
    }
  free(left.real);
  free(right.real);
  if (split.squares > 4 * plain.squares || split.largest > 2 * plain.largest)
    check_fail(trial,
               "the errors are %.3g times plain SGEMM's in their root mean square and %.3g times "
               "in their largest, and may be twice",
               sqrt(split.squares / plain.squares), split.largest / plain.largest);
}

const check_form check_form_accuracy = {lay_out, plant, judge, ranges, 2};
