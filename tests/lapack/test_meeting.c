// The parts of a high panel give the same bits whether they meet within a launch, or take one for
// each column.
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "plan/cooperation.h"
#include "random.h"
#include "runtime/counters.h"
#include "support/support.h"

enum { COLS = 4, MOST_ROWS = 150 };

typedef struct factors {
  double a[MOST_ROWS * COLS], pivots_or_tau[COLS];
  size_t steps;
} factors;

static void factorise(hone_handle handle, bool is_lu, int64_t rows, factors *result) {
  cli_random random = {1};
  for (int64_t i = 0; i < rows * COLS; i++)
    result->a[i] = cli_uniform(&random);
  const hone_type type = is_lu ? HONE_I32 : HONE_F32;
  const hone_view a = hone_matrix(buffer_of(handle, HONE_F32, rows * COLS, result->a), HONE_F32,
                                  HONE_ROW_MAJOR, rows, COLS);
  const hone_view second = hone_vector(buffer_filled(handle, type, COLS, 0), type, COLS);
  const hone_view info = hone_vector(buffer_filled(handle, HONE_I32, 1, 0), HONE_I32, 1);
  assert_success(is_lu ? hone_getrf(handle, a, second, info, NO_EVENTS)
                       : hone_geqrf(handle, a, second, NO_EVENTS));
  read_buffer(handle, a.buffer, HONE_F32, rows * COLS, result->a);
  read_buffer(handle, second.buffer, type, COLS, result->pivots_or_tau);
  assert_success(
      hone_explain_steps(handle, is_lu ? "sgetrf 150 4" : "sgeqrf 150 4", 0, NULL, &result->steps));
}

static bool may_meet(hone_handle handle) {
  hn_plan plan;
  hn_start_plan(handle, &plan);
  const bool may = hn_may_meet(&plan);
  hn_plan_destroy(&plan);
  return may;
}

static void compare(hone_handle handle, bool is_lu) {
  static factors met, launched;
  static const cl_uint zeros[HN_COUNTERS];
  cl_uint counts[HN_COUNTERS];
  if (!may_meet(handle))
    skip();
  cl_mem counters = handle->counters;
  assert_success(hone_pin(handle, is_lu ? "getrf" : "geqrf", HONE_F32, "tiled threads=16 width=4"));
  // On three cores, parts of one tile and of several.
  for (int64_t rows = 45; rows <= MOST_ROWS; rows += MOST_ROWS - 45) {
    factorise(handle, is_lu, rows, &met);
    handle->counters = NULL;
    factorise(handle, is_lu, rows, &launched);
    handle->counters = counters;
    assert_int_equal(met.steps, 1);
    assert_int_equal(launched.steps, COLS + 1);
    assert_memory_equal(met.a, launched.a, sizeof met.a);
    assert_memory_equal(met.pivots_or_tau, launched.pivots_or_tau, sizeof met.pivots_or_tau);
  }
  assert_int_equal(clEnqueueReadBuffer(hone_queue(handle), counters, CL_TRUE, 0, sizeof counts,
                                       counts, 0, NULL, NULL),
                   CL_SUCCESS);
  assert_memory_equal(counts, zeros, sizeof zeros);
}

static void lu_is_the_same(void **state) {
  compare(*state, true);
}

static void qr_is_the_same(void **state) {
  compare(*state, false);
}

// PoCL gives each work-group a thread of its own if it has more threads than groups.
static int open_with_counters(void **state) {
  setenv("POCL_MAX_PTHREAD_COUNT", "4", 1);
  const int status = open_handle(state);
  hone_handle handle = *state;
  if (status == 0 && handle->planner->device.profile.quirks.shuffles_groups) {
    handle->planner->device.profile.cores = 3;
    handle->counters = hn_create_counters(hone_context(handle));
  }
  return status;
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(lu_is_the_same),
                                     cmocka_unit_test(qr_is_the_same)};
  return cmocka_run_group_tests(tests, open_with_counters, close_handle);
}
