// The plans and kernel arguments that a handle keeps must not outlive what they stood for.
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

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_call_gets_its_own_sizes_and_scalars),
                                     cmocka_unit_test(a_new_buffer_is_used_and_checked),
                                     cmocka_unit_test(routines_on_the_same_operands_stay_apart)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
