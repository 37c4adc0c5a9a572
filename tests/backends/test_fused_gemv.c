// A fused product with one column or one row, on each of the GEMV solvers. test_fused_launches
// shows which kernels run.
#include <math.h>
#include <stdlib.h>

#include "api/handle.h"
#include "base/integer.h"
#include "runtime/counters.h"
#include "support/support.h"

enum { BATCH = 2 };

typedef struct product {
  hone_layout layout; // of A, which is m x k
  hone_structure structure;
  int64_t m, k;
  hone_type result;
} product;

static double element_of(const product *p, int64_t i, int64_t j) {
  if (j > i && p->structure != HONE_GENERAL)
    return p->structure == HONE_SYMMETRIC ? (double)((j * 5 + i * 3) % 17) : 0;
  return (double)((i * 5 + j * 3) % 17);
}

// The bias cancels all but a little of each sum, which is too long for a half. So the result is
// exact only if nothing is rounded early, and ReLU is right only if it comes last.
static void assert_right(hone_handle handle, hn_family family, product p, bool as_row) {
  const int64_t results = BATCH * p.m;
  double *a = calloc((size_t)(p.m * p.k + BATCH * p.k + 2 * results), sizeof *a);
  assert_non_null(a);
  double *x = a + p.m * p.k, *bias = x + BATCH * p.k, *wanted = bias + results;
  for (int64_t i = 0; i < p.m; i++)
    for (int64_t j = 0; j < p.k; j++)
      a[p.layout == HONE_COL_MAJOR ? i + j * p.m : i * p.k + j] =
          j > i && p.structure != HONE_GENERAL ? NAN : element_of(&p, i, j);
  for (int64_t j = 0; j < BATCH * p.k; j++)
    x[j] = (double)(j % 11 + 1);
  for (int64_t i = 0; i < results; i++) {
    bias[i] = (double)(i % 7) - 8.5;
    wanted[i] = fmax(bias[i] + 2 * 3, 0);
    for (int64_t j = 0; j < p.k; j++)
      bias[i] -= 3 * element_of(&p, i % p.m, j) * x[i / p.m * p.k + j];
  }

  const hone_view matrix =
      hone_matrix(buffer_of(handle, HONE_F16, p.m * p.k, a), HONE_F16, p.layout, p.m, p.k);
  hone_view views[] = {hone_batched(hone_structured(matrix, p.structure, HONE_LOWER), BATCH, 0),
                       hone_vector(buffer_of(handle, HONE_F16, BATCH * p.k, x), HONE_F16, p.k),
                       hone_vector(buffer_filled(handle, p.result, results, 3), p.result, p.m),
                       hone_vector(buffer_of(handle, HONE_F32, results, bias), HONE_F32, p.m)};
  for (int i = 0; i < HN_COUNT(views); i++) {
    if (i > 0)
      views[i] = hone_batched(views[i], BATCH, views[i].rows);
    if (as_row)
      views[i] = hone_transposed(views[i]);
  }
  const hone_epilogue epilogue = {.bias = views[3], .activation = HONE_ACTIVATION_RELU};
  const int64_t taken = handle->pins.taken[family];
  assert_success(hone_gemm_fused(handle, hone_real(3), views[as_row], views[!as_row], hone_real(2),
                                 views[2], &epilogue, NO_EVENTS));
  assert_true(handle->pins.taken[family] > taken);
  assert_buffer(handle, views[2].buffer, p.result, results, wanted);
  free(a);
}

static void assert_solver_right(hone_handle handle, hn_family family, const char *parameters,
                                product p) {
  const hone_status status = hone_pin(handle, hn_family_name(family), HONE_F16, parameters);
  if (status == HONE_UNSUPPORTED) // a CPU's solver, on a GPU
    skip();
  assert_success(status);
  assert_right(handle, family, p, false);
  assert_right(handle, family, p, true);
}

static const char columns[] = "columns threads_m=4 threads_n=2 fill=32";
static const char dots[] = "dots threads_m=8 threads_n=1 columns=2 fill=32";
static const char symmetric_tiles[] = "tiled tile=16 threads_m=4 threads_n=2";
static const product triangle = {HONE_COL_MAJOR, HONE_TRIANGULAR, 37, 37, HONE_F16};
static const product symmetric = {HONE_COL_MAJOR, HONE_SYMMETRIC, 37, 37, HONE_F16};
static const product long_sums = {HONE_ROW_MAJOR, HONE_GENERAL, 3, 2101, HONE_F16};

static void the_portable_solvers(void **state) {
  assert_solver_right(*state, HN_GEMV_N, columns, triangle);
  assert_solver_right(*state, HN_GEMV_T, dots, long_sums);
  assert_solver_right(*state, HN_SYMV, "halves", symmetric);
}

static void the_last_group_applies_the_epilogue(void **state) {
  hone_handle handle = *state;
  if (!handle->counters && handle->planner->device.kind == HN_CPU)
    handle->counters = hn_create_counters(hone_context(handle));
  assert_solver_right(handle, HN_SYMV, symmetric_tiles, symmetric);
}

static void the_solvers_for_cpus(void **state) {
  assert_solver_right(*state, HN_GEMV_N, "strips", triangle);
  assert_solver_right(*state, HN_GEMV_T, "strips fill=4",
                      (product){HONE_ROW_MAJOR, HONE_GENERAL, 19, 9001, HONE_F32});
  assert_solver_right(*state, HN_SYMV, "strips",
                      (product){HONE_COL_MAJOR, HONE_SYMMETRIC, 37, 37, HONE_F32});
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_portable_solvers),
                                     cmocka_unit_test(the_last_group_applies_the_epilogue),
                                     cmocka_unit_test(the_solvers_for_cpus)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
