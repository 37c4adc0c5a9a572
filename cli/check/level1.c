// The forms of the vector routines.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "check/dot_products.h"
#include "check/form.h"

// The root, and a scaling on the way in and out.
enum { NORM_ROUNDINGS = 10 };

static const check_range lengths[] = {{HN_ON_ANY, .m = {1, 40}},
                                      {HN_ON_ANY, .m = {41, 1030}},
                                      {HN_ON_ANY, .m = {4000, 70000}},
                                      {HN_ON_CPU, .m = {131073, 200000}},
                                      {HN_ON_GPU, .m = {2097153, 2200000}},
                                      {0}};

static const check_range batched_lengths[] = {
    {HN_ON_ANY, .m = {1, 40}, .batch = {1, CHECK_MAX_LIST}},
    {HN_ON_ANY, .m = {41, 9000}, .batch = {2, 9}},
    {0}};

static void start(check_trial *trial, double absent_beta) {
  trial->n = trial->m;
  check_note(trial, " n=%" PRId64, trial->n);
  check_draw_scalars(trial, absent_beta);
}

static check_operand vector(const check_trial *trial, const char *name) {
  return check_vector(trial, name, trial->n);
}

// ---- c = alpha a + beta c, or alpha a b + beta c

static void lay_out_map(check_trial *trial) {
  const bool product = check_has(trial->routine, CHECK_TWO_TERMS);
  start(trial, check_has(trial->routine, CHECK_ALPHA) ? 1 : 0);
  check_input(trial, &trial->a, vector(trial, "x"), trial->alpha);
  if (product)
    check_input(trial, &trial->b, vector(trial, "y"), trial->alpha);
  check_operand output = vector(trial, product ? "z" : "y");
  const bool in_place =
      product && trial->a.ld != 0 && !trial->zero_alpha && cli_one_in(&trial->random, 4);
  output.ld = in_place ? trial->a.ld : 0;
  check_output(trial, &trial->c, output, trial->beta);
  if (in_place)
    check_overlay(trial);
}

static void judge_map(check_trial *trial) {
  for (int64_t b = 0; b < trial->batch; b++)
    for (int64_t i = 0; i < trial->n; i++) {
      check_value value = check_scaled(&trial->a, i, 0, b, trial->alpha[b]);
      if (trial->b.name && !hn_is_zero(trial->alpha[b]))
        value = check_times(value, check_element(&trial->b, trial->b.before, i, 0, b));
      value = check_plus(value, check_scaled(&trial->c, i, 0, b, trial->beta[b]));
      check_expect(trial, &trial->c, i, 0, b, value);
    }
}

// ---- c = alpha a / b + beta c

// No quotient overflows, and one is 0 / 0.
static void plant_divisors(check_trial *trial) {
  if (hn_is_zero(trial->alpha[0]))
    return;
  for (int64_t i = 0; i < trial->n; i++) {
    const double real = cli_near_one(&trial->random);
    check_set(&trial->b, i, 0, 0, hone_complex(real, 2 * cli_uniform(&trial->random)));
  }
  if (trial->n > 0 && trial->a.ld != 0 && trial->b.ld != 0) {
    check_set(&trial->a, trial->n / 2, 0, 0, HN_ZERO);
    check_set(&trial->b, trial->n / 2, 0, 0, HN_ZERO);
  }
}

static check_value quotient(const check_trial *trial, check_value x, check_value y) {
  const long double square = y.real * y.real + y.imag * y.imag;
  if (square == 0)
    return check_exactly(check_has(trial->routine, CHECK_NO_NAN) ? HN_ZERO
                                                                 : hone_complex(NAN, NAN));
  return (check_value){(x.real * y.real + x.imag * y.imag) / square,
                       (x.imag * y.real - x.real * y.imag) / square,
                       x.magnitude * y.magnitude / (double)square, CHECK_DIVISION_ROUNDINGS, 0};
}

static void judge_div(check_trial *trial) {
  for (int64_t i = 0; i < trial->n; i++) {
    check_value value = check_scaled(&trial->c, i, 0, 0, trial->beta[0]);
    if (!hn_is_zero(trial->alpha[0]))
      value = check_plus(value, check_times(quotient(trial, check_given(&trial->a, i, 0, 0),
                                                     check_given(&trial->b, i, 0, 0)),
                                            trial->alpha[0]));
    check_expect(trial, &trial->c, i, 0, 0, value);
  }
}

// ---- c = alpha c

static void lay_out_scal(check_trial *trial) {
  start(trial, 0);
  check_output(trial, &trial->c, vector(trial, "x"), NULL);
}

static void plant_scal(check_trial *trial) {
  if (trial->zero_alpha)
    check_set(&trial->c, trial->n / 2, 0, 0, hone_complex(NAN, NAN));
}

static void judge_scal(check_trial *trial) {
  for (int64_t i = 0; i < trial->n; i++)
    check_expect(trial, &trial->c, i, 0, 0,
                 check_times(check_given(&trial->c, i, 0, 0), trial->alpha[0]));
}

// ---- (a, c) = H (a, c): an exchange, a rotation, or a modified rotation with its parameters in b

static void lay_out_pair(check_trial *trial) {
  start(trial, 0);
  check_output(trial, &trial->a, vector(trial, "x"), NULL);
  check_output(trial, &trial->c, vector(trial, "y"), NULL);
}

static void lay_out_rotm(check_trial *trial) {
  lay_out_pair(trial);
  check_operand param = check_vector(trial, "param", 5);
  param.ld = 1;
  check_input(trial, &trial->b, param, NULL);
}

// The elements of H, by columns, that each flag from -2 to 1 implies. NaN stands for a stored one.
static const double implied[4][4] = {
    {1, 0, 0, 1}, {NAN, NAN, NAN, NAN}, {1, NAN, NAN, 1}, {NAN, -1, 1, NAN}};

static void plant_rotm(check_trial *trial) {
  const int64_t flag = cli_between(&trial->random, -2, 1);
  check_note(trial, ", flag %" PRId64, flag);
  check_set(&trial->b, 0, 0, 0, hone_real((double)flag));
  for (int i = 0; i < 4; i++)
    if (!isnan(implied[flag + 2][i]))
      check_set(&trial->b, i + 1, 0, 0, hone_real(NAN));
}

static void judge_pair(check_trial *trial, const hone_scalar h[4]) {
  const check_operand *const pair[] = {&trial->a, &trial->c};
  for (int64_t i = 0; i < trial->n; i++)
    for (int row = 0; row < 2; row++)
      check_expect(trial, pair[row], i, 0, 0,
                   check_plus(check_scaled(pair[0], i, 0, 0, h[row]),
                              check_scaled(pair[1], i, 0, 0, h[row + 2])));
}

static void judge_swap(check_trial *trial) {
  judge_pair(trial, (hone_scalar[]){HN_ZERO, HN_ONE, HN_ONE, HN_ZERO});
}

// The cosine is drawn as beta, and the sine as alpha.
static void judge_rot(check_trial *trial) {
  const hone_scalar c = trial->beta[0];
  const hone_scalar s = trial->alpha[0];
  judge_pair(trial, (hone_scalar[]){c, {-s.real, s.imag}, s, c});
}

static void judge_rotm(check_trial *trial) {
  const int flag = (int)check_given(&trial->b, 0, 0, 0).real;
  hone_scalar h[4];
  for (int i = 0; i < 4; i++)
    h[i] = isnan(implied[flag + 2][i]) ? check_element(&trial->b, trial->b.before, i + 1, 0, 0)
                                       : hone_real(implied[flag + 2][i]);
  judge_pair(trial, h);
}

// ---- Reductions of a, or of a and b, to c

static void add_result(check_trial *trial, hone_type type) {
  check_operand result = check_vector(trial, "result", 1);
  result.type = type;
  result.ld = 1;
  check_output(trial, &trial->c, result, &check_unread);
}

static void lay_out_dot(check_trial *trial) {
  start(trial, 0);
  check_input(trial, &trial->a, vector(trial, "x"), NULL);
  check_input(trial, &trial->b, vector(trial, "y"), NULL);
  const bool wide_result =
      check_has(trial->routine, CHECK_WIDE) && !check_has(trial->routine, CHECK_BETA);
  add_result(trial, wide_result ? HONE_F64 : trial->type);
}

static void judge_dot(check_trial *trial) {
  const bool conjugated = check_has(trial->routine, CHECK_CONJUGATES);
  const check_rows x =
      check_expand(trial, (check_factor){&trial->a, true, conjugated}, trial->a.before, 0);
  const check_rows y =
      check_expand(trial, (check_factor){&trial->b, true, false}, trial->b.before, 0);
  if (x.real && y.real)
    check_expect(trial, &trial->c, 0, 0, 0,
                 check_plus(check_dot(trial, &x, 0, &y, 0), check_exactly(trial->beta[0])));
  free(x.real);
  free(y.real);
}

// A power of two: for a norm one whose square leaves the type, and for a long sum of halves one
// that keeps it finite.
static double draw_scale(check_trial *trial) {
  if (trial->type == HONE_F16)
    return trial->n > 8192 ? 0x1p-8 : 1;
  const int exponent = hn_is_double(trial->type) ? 700 : 80;
  const bool norm = trial->routine->reduction == HONE_NRM2;
  return norm ? ldexp(1, exponent * (int)cli_between(&trial->random, -1, 1)) : 1;
}

static void lay_out_sum(check_trial *trial) {
  start(trial, 0);
  check_operand x = vector(trial, "x");
  x.scale = draw_scale(trial);
  check_input(trial, &trial->a, x, NULL);
  check_note(trial, " scaled by %g", x.scale);
  add_result(trial, hn_real_type(trial->type));
}

static void judge_sum(check_trial *trial) {
  const hone_reduction reduction = trial->routine->reduction;
  const double scale = trial->a.scale;
  check_value sum = {.roundings = trial->n * (hn_is_complex(trial->type) ? 2 : 1)};
  for (int64_t i = 0; i < trial->n; i++) {
    const check_value x = check_given(&trial->a, i, 0, 0);
    const long double parts[] = {x.real / scale, x.imag / scale};
    for (int p = 0; p < 2; p++) {
      const long double term = reduction == HONE_NRM2   ? parts[p] * parts[p]
                               : reduction == HONE_ASUM ? fabsl(parts[p])
                                                        : parts[p];
      sum.real += term;
      sum.magnitude += fabs((double)term);
    }
  }
  if (reduction == HONE_NRM2) {
    const bool exact_squares = trial->whole && sum.magnitude * hn_roundoff(trial->compute) <= 1;
    sum.real = sqrtl(sum.real);
    sum.magnitude = (double)sum.real;
    sum.roundings = NORM_ROUNDINGS + (exact_squares ? 0 : sum.roundings);
    trial->whole = false; // the root of an integer is none
  }
  sum.real *= scale;
  sum.magnitude *= scale;
  check_expect(trial, &trial->c, 0, 0, 0, sum);
}

static void lay_out_index(check_trial *trial) {
  start(trial, 0);
  check_input(trial, &trial->a, vector(trial, "x"), NULL);
  add_result(trial, HONE_U64);
}

// Each extreme stands twice, for a tie, beside one that would win by sign or by modulus.
static void plant_extremes(check_trial *trial) {
  static const hone_scalar extremes[] = {{5, -5}, {-9, 0}, {0.25, 0.25}, {-0.375, 0}, {NAN, 0}};
  cli_random *random = &trial->random;
  for (int64_t i = 0; i < trial->n; i++) {
    const double real = cli_near_one(random);
    check_set(&trial->a, i, 0, 0, hone_complex(real, cli_near_one(random)));
  }
  for (int i = 0; i < 9 && i < trial->n; i++)
    check_set(&trial->a, cli_between(random, 0, trial->n - 1), 0, 0, extremes[i / 2]);
}

// The largest real part stands three times, and the largest value twice. Some cases have NaNs.
static void plant_argmax(check_trial *trial) {
  static const hone_scalar rivals[] = {{-9, 9}, {5, -3}, {5, 1}, {5, 1}, {1, NAN}, {NAN, 1}};
  cli_random *random = &trial->random;
  const int count = HN_COUNT(rivals) - (cli_one_in(random, 3) ? 0 : 2);
  for (int i = 0; i < count && i < trial->n; i++)
    check_set(&trial->a, cli_between(random, 0, trial->n - 1), 0, 0, rivals[i]);
}

static int64_t find_argmax(const check_trial *trial) {
  int64_t wanted = 0;
  check_value best = {0};
  for (int64_t i = 0; i < trial->n; i++) {
    const check_value x = check_given(&trial->a, i, 0, 0);
    if (isnan(x.magnitude))
      return i;
    if (i == 0 || x.real > best.real || (x.real == best.real && x.imag > best.imag)) {
      best = x;
      wanted = i;
    }
  }
  return wanted;
}

static int64_t find_extreme(const check_trial *trial) {
  const hone_reduction reduction = trial->routine->reduction;
  const bool by_magnitude =
      reduction == HONE_IAMAX || reduction == HONE_IAMIN || hn_is_complex(trial->type);
  const double sign = reduction == HONE_IAMAX || reduction == HONE_IMAX ? 1 : -1;
  int64_t wanted = 0;
  double best = 0;
  for (int64_t i = 0; i < trial->n; i++) {
    const check_value x = check_given(&trial->a, i, 0, 0);
    const double key = sign * (by_magnitude ? x.magnitude : (double)x.real);
    if (i == 0 || key > best) {
      best = key;
      wanted = i;
    }
  }
  return wanted;
}

static void judge_index(check_trial *trial) {
  const int64_t wanted =
      trial->routine->reduction == HONE_ARGMAX ? find_argmax(trial) : find_extreme(trial);
  uint64_t got = 0;
  memcpy(&got, trial->c.after + trial->c.offset * sizeof got, sizeof got);
  check_accept(&trial->c, (int64_t)trial->c.offset);
  if (got != (uint64_t)wanted)
    check_fail(trial, "the index is %" PRIu64 ", and should be %" PRId64, got, wanted);
}

const check_form check_form_map = {lay_out_map, NULL, judge_map, lengths, 2};
const check_form check_form_map_batch = {lay_out_map, NULL, judge_map, batched_lengths, 2};
const check_form check_form_div = {lay_out_map, plant_divisors, judge_div, lengths, 2};
const check_form check_form_scal = {lay_out_scal, plant_scal, judge_scal, lengths, 2};
const check_form check_form_swap = {lay_out_pair, NULL, judge_swap, lengths, 2};
const check_form check_form_rot = {lay_out_pair, NULL, judge_rot, lengths, 2};
const check_form check_form_rotm = {lay_out_rotm, plant_rotm, judge_rotm, lengths, 2};
const check_form check_form_dot = {lay_out_dot, NULL, judge_dot, lengths, 2};
const check_form check_form_sum = {lay_out_sum, NULL, judge_sum, lengths, 2};
const check_form check_form_index = {lay_out_index, plant_extremes, judge_index, lengths, 2};
const check_form check_form_argmax = {lay_out_index, plant_argmax, judge_index, lengths, 2};
