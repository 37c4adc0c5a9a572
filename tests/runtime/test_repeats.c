// The plans and kernel arguments that a handle keeps must not outlive what they stood for.
#include "api/handle.h"
#include "support/support.h"

enum { N = 40 };

static hone_view filled(hone_handle handle, int64_t length, double value) {
  return hone_vector(buffer_filled(handle, HONE_F32, N, value), HONE_F32, length);
}

// More kinds of call than a handle remembers, and fewer.
static void each_call_gets_its_own_sizes_and_scalars(void **state) {
  hone_handle handle = *state;
  hone_view x = filled(handle, N, 1);
  hone_view y = filled(handle, N, 0);
  double expected[N] = {0};
  for (int kinds = 1; kinds <= 13; kinds += 4)
    for (int call = 0; call < 3 * kinds; call++) {
      const int alpha = call / kinds == 2 ? -3 : 2;
      x.rows = y.rows = N - call % kinds;
      assert_success(hone_axpby(handle, hone_real(alpha), x, hone_real(1), y, NO_EVENTS));
      for (int i = 0; i < y.rows; i++)
        expected[i] += alpha;
    }
  assert_buffer(handle, y.buffer, HONE_F32, N, expected);
}

// A new buffer is likely to get the address of the one just released.
static void a_new_buffer_is_used_and_checked(void **state) {
  hone_handle handle = *state;
  for (int round = 1; round <= 8; round++) {
    const hone_view x = filled(handle, N, round);
    const hone_view y = filled(handle, N, 0);
    assert_success(hone_axpby(handle, hone_real(1), x, hone_real(1), y, NO_EVENTS));
    assert_true(read_value(handle, y.buffer, HONE_F32) == round);
    release_buffers();
  }
  const hone_view x = filled(handle, N, 1);
  const hone_view y = hone_vector(buffer_filled(handle, HONE_F32, N - 1, 0), HONE_F32, N);
  assert_refused(hone_axpby(handle, hone_real(1), x, hone_real(1), y, NO_EVENTS),
                 HONE_BUFFER_TOO_SMALL, "y needs");
}

static void routines_on_the_same_operands_stay_apart(void **state) {
  hone_handle handle = *state;
  const hone_view b = filled(handle, 1, 3);
  const hone_view a = hone_structured(filled(handle, 1, 2), HONE_TRIANGULAR, HONE_LOWER);
  for (int round = 0; round < 2; round++) {
    assert_success(hone_trmm(handle, hone_real(1), a, b, NO_EVENTS));
    assert_true(read_value(handle, b.buffer, HONE_F32) == 6);
    assert_success(hone_trsm(handle, hone_real(1), a, b, NO_EVENTS));
    assert_true(read_value(handle, b.buffer, HONE_F32) == 3);
  }
}

static int64_t most_kept_steps(hone_handle handle) {
  int64_t most = 0;
  for (int i = 0; i < HN_RECENT_PLANS; i++)
    if (handle->recent.entries[i].routine)
      most = hn_max(most, handle->recent.entries[i].plan.steps.count);
  return most;
}

// The Cholesky factor of a matrix whose element (i, j) is 1 + min(i, j) has only ones.
static void a_long_plan_is_kept_for_other_matrices(void **state) {
  enum { LARGEST = 420 };
  static double values[LARGEST * LARGEST];
  hone_handle handle = *state;
  for (int call = 0; call < 2 * (HN_RECENT_PLANS + 2); call++) {
    const int64_t n = LARGEST - call / 2;
    const double scale = 1 << call % 2;
    for (int64_t i = 0; i < n * n; i++)
      values[i] = scale * scale * (double)(1 + hn_min(i % n, i / n));
    const hone_view a =
        hone_matrix(buffer_of(handle, HONE_F32, n * n, values), HONE_F32, HONE_COL_MAJOR, n, n);
    const hone_view info = hone_vector(buffer_filled(handle, HONE_I32, 1, -1), HONE_I32, 1);
    assert_success(
        hone_potrf(handle, hone_structured(a, HONE_HERMITIAN, HONE_LOWER), info, NO_EVENTS));
    read_buffer(handle, a.buffer, HONE_F32, n * n, values);
    for (int64_t j = 0; j < n; j++)
      assert_float_equal(values[n - 1 + j * n], scale, 1e-2);
    assert_true(read_value(handle, info.buffer, HONE_I32) == 0);
    release_buffers();
  }
  assert_true(most_kept_steps(handle) > HN_INLINE_STEPS);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_call_gets_its_own_sizes_and_scalars),
                                     cmocka_unit_test(a_new_buffer_is_used_and_checked),
                                     cmocka_unit_test(routines_on_the_same_operands_stay_apart),
                                     cmocka_unit_test(a_long_plan_is_kept_for_other_matrices)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
