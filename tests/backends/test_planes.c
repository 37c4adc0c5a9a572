// Floats that half precision cannot hold, through the solver "planes". It needs matrix units, so
// scripts/check-emulated runs it too.
#include <float.h>
#include <math.h>

#include "base/integer.h"
#include "support/support.h"

// Each is a column. Their ranges are wider than three halves can span.
enum { SIZE = 4 };
static const double columns[][SIZE] = {{1 + 0x1p-23, -3 - 0x1p-22, 0x1.fffffep-1, 0},
                                       {FLT_MAX, 1 + 0x1p-23, -FLT_MIN, 0x1.234568p90},
                                       {1, 0x1.000002p-30, 0x1.000002p-45, 0x1.000002p-70},
                                       {FLT_MIN, 0x1.000002p-126, 0x1.fffffep-120, 0},
                                       {0, 0, 0, 0}};

// So small a product would otherwise not reach them.
static void pin_matrix_units(hone_handle handle, hone_type type) {
  static const char *const solvers[] = {"wgmma", "mma", "dpas", "mfma", "wmma"};
  for (int i = 0; i < HN_COUNT(solvers); i++)
    if (hone_pin(handle, "gemm", type, solvers[i]) == HONE_SUCCESS)
      return;
}

static void multiply(hone_handle handle, hone_type type, const double *weights,
                     const double *values, int64_t count, const double *wanted) {
  static const char *const pins[] = {"planes launches=0", "planes launches=0 side_by_side=0"};
  const hone_view a =
      hone_matrix(buffer_of(handle, type, SIZE * SIZE, weights), type, HONE_ROW_MAJOR, SIZE, SIZE);
  const hone_view b = hone_matrix(buffer_of(handle, HONE_F32, SIZE * count, values), HONE_F32,
                                  HONE_COL_MAJOR, SIZE, count);
  pin_matrix_units(handle, type);
  for (int i = 0; i < HN_COUNT(pins); i++) {
    if (hone_pin(handle, "gemm", HONE_F32, pins[i]) == HONE_UNSUPPORTED)
      skip();
    hone_view c = b;
    c.buffer = buffer_filled(handle, HONE_F32, SIZE * count, 7);
    assert_success(hone_gemm(handle, hone_real(1), a, b, hone_real(0), c, NO_EVENTS));
    assert_pin_ran(handle, "gemm");
    assert_buffer(handle, c.buffer, HONE_F32, SIZE * count, wanted);
  }
}

static void the_identity_keeps_every_bit(void **state) {
  static const double identity[SIZE * SIZE] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
  const double *values = (const double *)columns;
  multiply(*state, HONE_F16, identity, values, HN_COUNT(columns), values);
  multiply(*state, HONE_BF16, identity, values, HN_COUNT(columns), values);
}

// An infinity less its first plane is NaN, and so is an infinite weight times an empty plane.
static void infinities_stay_infinite(void **state) {
  static const double weights[] = {1, 1, 1, 1, -1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, INFINITY};
  static const double values[] = {INFINITY, 1, 1, 1, 1, 1, 1, 1};
  static const double wanted[] = {INFINITY, -INFINITY, NAN, INFINITY, 4, 2, 3, INFINITY};
  multiply(*state, HONE_F16, weights, values, 2, wanted);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_identity_keeps_every_bit),
                                     cmocka_unit_test(infinities_stay_infinite)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
