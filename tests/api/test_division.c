// Quotients are right across the whole range, in hone_div and on the diagonal of every solver.
#include <float.h>
#include <math.h>

#include "base/integer.h"
#include "base/types.h"
#include "hone_blas.h"
#include "random.h"
#include "support/support.h"

enum { COUNT = 4000, COLUMNS = 24 };

static double x[2 * COUNT], y[2 * COUNT], got[2 * COUNT * COLUMNS];

static hone_view vector_of(hone_handle handle, hone_type type, int64_t count,
                           const double *values) {
  return hone_vector(buffer_of(handle, type, count, values), type, count);
}

static void a_zero_divisor_gives_what_ieee_does_unless_asked(void **state) {
  hone_handle handle = *state;
  const hone_view a = vector_of(handle, HONE_F32, 4, (double[]){0, 1, -1, 6});
  const hone_view b = vector_of(handle, HONE_F32, 4, (double[]){0, 0, 0, 3});
  const hone_view c = vector_of(handle, HONE_F32, 4, (double[4]){0});
  assert_success(hone_div(handle, HN_ONE, a, b, HN_ZERO, c, NO_EVENTS));
  assert_buffer(handle, c.buffer, HONE_F32, 4, ((double[]){NAN, INFINITY, -INFINITY, 2}));
  assert_success(hone_div(handle, HN_ZERO, a, b, HN_ZERO, c, NO_EVENTS));
  assert_buffer(handle, c.buffer, HONE_F32, 4, ((double[4]){0}));
  assert_success(hone_div_no_nan(handle, HN_ONE, a, b, HN_ZERO, c, NO_EVENTS));
  assert_buffer(handle, c.buffer, HONE_F32, 4, ((double[]){0, 0, 0, 2}));

  const hone_view z = vector_of(handle, HONE_C32, 3, (double[]){0, 0, 1, -1, 1, 2});
  const hone_view w = vector_of(handle, HONE_C32, 3, (double[]){0, 0, 0, 0, INFINITY, INFINITY});
  assert_success(hone_div(handle, HN_ONE, z, w, HN_ZERO, z, NO_EVENTS));
  assert_buffer(handle, z.buffer, HONE_C32, 3, ((double[]){NAN, NAN, INFINITY, -INFINITY, 0, 0}));
}

static double largest(hone_type type) {
  return type == HONE_C32 ? FLT_MAX : DBL_MAX;
}

static double least_normal(hone_type type) {
  return type == HONE_C32 ? FLT_MIN : DBL_MIN;
}

// Most parts lie at an end of the normal range.
static double draw_part(cli_random *random, hone_type type) {
  const int most = ilogb(largest(type));
  const int64_t exponents[] = {most - cli_between(random, 0, 2),
                               1 - most + cli_between(random, 0, 2), cli_between(random, -2, 2),
                               cli_between(random, 1 - most, most)};
  const double fraction = (double)cli_between(random, 256, 511) / 256;
  return ldexp(cli_between(random, 0, 1) ? fraction : -fraction,
               (int)exponents[cli_between(random, 0, 3)]);
}

// The exponents of a long double reach further than the squares of any double.
static void exact_quotient(int64_t i, long double quotient[2]) {
  const long double a[] = {x[2 * i], x[2 * i + 1]};
  const long double b[] = {y[2 * i], y[2 * i + 1]};
  const long double square = b[0] * b[0] + b[1] * b[1];
  quotient[0] = (a[0] * b[0] + a[1] * b[1]) / square;
  quotient[1] = (a[1] * b[0] - a[0] * b[1]) / square;
}

// Pairs whose quotients are normal numbers. The first two are the largest of all.
static void draw_pairs(hone_type type) {
  cli_random random = {type};
  x[0] = x[1] = y[0] = y[1] = y[2] = y[3] = largest(type);
  x[2] = x[3] = largest(type) / 4;
  for (int64_t i = 2; i < COUNT;) {
    for (int64_t part = 2 * i; part < 2 * i + 2; part++) {
      x[part] = draw_part(&random, type);
      y[part] = draw_part(&random, type);
    }
    long double quotient[2];
    exact_quotient(i, quotient);
    const long double size = hypotl(quotient[0], quotient[1]);
    i += size < 0.99L * largest(type) && size > least_normal(type) / hn_roundoff(type);
  }
}

static void assert_quotients(hone_handle handle, cl_mem buffer, hone_type type, int columns) {
  read_buffer(handle, buffer, type, (int64_t)COUNT * columns, got);
  for (int64_t index = 0; index < (int64_t)COUNT * columns; index++) {
    const int64_t i = index / columns;
    const double *own = &got[2 * index];
    long double wanted[2];
    exact_quotient(i, wanted);
    if (!(hypotl(own[0] - wanted[0], own[1] - wanted[1]) <=
          8 * hn_roundoff(type) * hypotl(wanted[0], wanted[1])))
      fail_msg("(%a, %a) / (%a, %a) is (%a, %a), and should be (%La, %La)", x[2 * i], x[2 * i + 1],
               y[2 * i], y[2 * i + 1], own[0], own[1], wanted[0], wanted[1]);
  }
}

static void solve_each(hone_handle handle, hone_type type, int columns) {
  for (int64_t part = 0; part < 2LL * COUNT * columns; part++)
    got[part] = x[part / 2 / columns * 2 + part % 2];
  const hone_view a = hone_matrix(buffer_of(handle, type, COUNT, y), type, HONE_COL_MAJOR, 1, 1);
  const hone_view b = hone_matrix(buffer_of(handle, type, (int64_t)COUNT * columns, got), type,
                                  HONE_COL_MAJOR, 1, columns);
  assert_success(hone_trsm(handle, HN_ONE,
                           hone_batched(hone_structured(a, HONE_TRIANGULAR, HONE_LOWER), COUNT, 1),
                           hone_batched(b, COUNT, columns), NO_EVENTS));
  assert_quotients(handle, b.buffer, type, columns);
}

static void divide_everywhere(hone_handle handle, hone_type type) {
  if (LDBL_MAX_EXP <= DBL_MAX_EXP)
    skip();
  draw_pairs(type);
  const hone_view z = vector_of(handle, type, COUNT, x);
  assert_success(
      hone_div(handle, HN_ONE, z, vector_of(handle, type, COUNT, y), HN_ZERO, z, NO_EVENTS));
  assert_quotients(handle, z.buffer, type, 1);
  assert_true(got[0] == 1 && got[1] == 0 && got[2] == 0.25 && got[3] == 0);

  solve_each(handle, type, 1);
  solve_each(handle, type, COLUMNS);
  static const char *const pins[] = {"tiled rows=8 columns=2 panel=4 work_m=2 work_n=1",
                                     "recursive threads=1 columns=1 panel=4"};
  for (int i = 0; i < HN_COUNT(pins); i++) {
    hone_handle pinned = open_sibling(handle, 0);
    assert_success(hone_pin(pinned, "solve", type, pins[i]));
    solve_each(pinned, type, 1);
    assert_pin_ran(pinned, "solve");
    hone_destroy(pinned);
  }
}

static void complex_quotients(void **state) {
  divide_everywhere(*state, HONE_C32);
}

static void double_complex_quotients(void **state) {
  divide_everywhere(*state, HONE_C64);
}

// Smith's method alone loses the smaller part of each of these.
static void a_tiny_part_of_a_quotient_is_kept(void **state) {
  hone_handle handle = *state;
  const hone_view a =
      vector_of(handle, HONE_C64, 2, (double[]){0x1p1023, 0x1p-1023, 0x1p-347, 0x1p-54});
  const hone_view b =
      vector_of(handle, HONE_C64, 2, (double[]){0x1p677, 0x1p-677, 0x1p-1037, 0x1p-1058});
  assert_success(hone_div(handle, HN_ONE, a, b, HN_ZERO, a, NO_EVENTS));
  read_buffer(handle, a.buffer, HONE_C64, 2, got);
  assert_true(got[0] == 0x1p346 && got[1] == -0x1p-1008);
  assert_true(fabs(got[2] / 0x1p962 - 1) < 1e-12 && fabs(got[3] / 0x1p983 - 1) < 1e-12);
}

static void a_rotation_keeps_an_infinity_as_the_reference_does(void **state) {
  hone_handle handle = *state;
  // a and b, and then r, z, c and s.
  static const double cases[][6] = {{INFINITY, 1, INFINITY, 0, NAN, 0},
                                    {1, -INFINITY, -INFINITY, 1, 0, NAN},
                                    {0, INFINITY, INFINITY, 1, 0, 1}};
  for (int i = 0; i < HN_COUNT(cases); i++) {
    cl_mem all = buffer_of(handle, HONE_F32, 4, cases[i]);
    assert_success(hone_srotg(handle, all, 0, all, 1, all, 2, all, 3, NO_EVENTS));
    assert_buffer(handle, all, HONE_F32, 4, &cases[i][2]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_zero_divisor_gives_what_ieee_does_unless_asked),
      cmocka_unit_test(complex_quotients), cmocka_unit_test(double_complex_quotients),
      cmocka_unit_test(a_tiny_part_of_a_quotient_is_kept),
      cmocka_unit_test(a_rotation_keeps_an_infinity_as_the_reference_does)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
