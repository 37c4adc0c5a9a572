// A device that allows only small work-groups: PoCL or Oclgrind, when told so.
#include <stdlib.h>

#include "base/integer.h"
#include "device.h"
#include "support/cases.h"

enum { MAX_GROUP_SIZE = 16 };

static int open_limited(void **state) {
  setenv("POCL_MAX_WORK_GROUP_SIZE", "16", 1);
  return open_handle(state);
}

static hone_handle limited(void **state) {
  if (cli_device_of(*state)->max_group_size > MAX_GROUP_SIZE)
    skip();
  return *state;
}

static void larger_work_groups_are_refused(void **state) {
  assert_refused(hone_pin(limited(state), "map", HONE_F32, "blocks threads=32"), HONE_UNSUPPORTED,
                 "work-group");
}

static void a_wide_im2col_runs(void **state) {
  hone_handle handle = limited(state);
  const int64_t side = is_simulated(handle) ? 7 : 112;
  const hone_window window = {32, side, side, 3, 3, 1, 1, 1, 1, 1, 1, .flip = 0};
  const int64_t count = 32 * 9 * side * side;
  cl_mem patches = buffer_filled(handle, HONE_F32, count, -1);
  assert_success(hone_sim2col(handle, &window, buffer_filled(handle, HONE_F32, count / 9, 1), 0,
                              patches, 0, NO_EVENTS));

  double *wanted = calloc((size_t)count, sizeof *wanted);
  assert_non_null(wanted);
  for (int64_t i = 0; i < count; i++) {
    const int64_t tap = i / (side * side) % 9;
    const int64_t y = i / side % side + tap / 3 - 1;
    const int64_t x = i % side + tap % 3 - 1;
    wanted[i] = y >= 0 && y < side && x >= 0 && x < side;
  }
  assert_buffer(handle, patches, HONE_F32, count, wanted);
  free(wanted);
}

static void a_flat_gemm_runs(void **state) {
  hone_handle handle = limited(state);
  static const int64_t simulated[] = {3, 130, 64, 1}, real[] = {3, 1000, 2048, 1};
  assert_right_at(handle, "gemm", HONE_F32, is_simulated(handle) ? simulated : real);
}

// The simulator's local memory is too small for Jacobi's method, even at this order.
static void small_spectra_are_found(void **state) {
  assert_right_at(limited(state), "heev", HONE_F32, (int64_t[]){9, 9, 1, 2});
  assert_right_at(limited(state), "gesvd", HONE_F32, (int64_t[]){9, 9, 1, 2});
}

static void every_family_runs(void **state) {
  for (hn_family family = 0; family < HN_FAMILY_COUNT; family++)
    assert_family_right(limited(state), (check_sweep){.family = family,
                                                      .precision = hn_precision_of(HONE_F32),
                                                      .cases = 3,
                                                      .first_variant = UNALIGNED,
                                                      .variants = 1});
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(larger_work_groups_are_refused), cmocka_unit_test(a_wide_im2col_runs),
      cmocka_unit_test(a_flat_gemm_runs), cmocka_unit_test(small_spectra_are_found),
      cmocka_unit_test(every_family_runs)};
  return cmocka_run_group_tests(tests, open_limited, close_handle);
}
