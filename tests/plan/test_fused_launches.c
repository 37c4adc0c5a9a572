// The kernels that the products of networks launch, on the mock driver.
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "runtime/variant.h"
#include "support/mock_setup.h"
#include "support/support.h"

typedef struct launches {
  char kernels[128]; // a star marks one that can apply the epilogue
  char last_options[HN_OPTIONS_BYTES];
} launches;

static void note_launch(const mock_launch *launch, void *context) {
  launches *seen = context;
  const bool fused = strstr(launch->options, "SMOOTH_ACTIVATION=2") != NULL;
  hn_append(seen->kernels, sizeof seen->kernels, "%s%s%s", seen->kernels[0] ? " " : "",
            launch->kernel, fused ? "*" : "");
  seen->last_options[0] = '\0';
  hn_append(seen->last_options, sizeof seen->last_options, "%s", launch->options);
}

static hone_view matrix_of(hone_handle handle, int64_t rows, int64_t cols) {
  cl_mem buffer = clCreateBuffer(hone_context(handle), CL_MEM_READ_WRITE, (size_t)(2 * rows * cols),
                                 NULL, NULL);
  assert_non_null(buffer);
  return hone_matrix(buffer, HONE_F16, HONE_COL_MAJOR, rows, cols);
}

// Releases the buffers of a and b.
static launches launch_fused(hone_handle handle, hone_view a, hone_view b) {
  const hone_view c = matrix_of(handle, a.rows, b.cols);
  const hone_epilogue epilogue = {.bias = matrix_of(handle, 1, b.cols),
                                  .activation = HONE_ACTIVATION_GELU};
  launches seen = {0};
  mock_watch(note_launch, &seen);
  assert_success(
      hone_gemm_fused(handle, hone_real(1), a, b, hone_real(0), c, &epilogue, NO_EVENTS));
  mock_watch(NULL, NULL);
  const cl_mem buffers[] = {a.buffer, b.buffer, c.buffer, epilogue.bias.buffer};
  for (int i = 0; i < HN_COUNT(buffers); i++)
    clReleaseMemObject(buffers[i]);
  return seen;
}

static void one_column_or_row_runs_on_gemv(void **state) {
  const mock_device gpu = mock_roomy_gpu(), h100 = mock_h100(), cpu = mock_cpu();
  const struct {
    const mock_device *device;
    hone_structure structure;
    int64_t m, n, k;
    const char *kernels;
  } cases[] = {{&gpu, HONE_GENERAL, 4096, 1, 64, "gemv_n*"},
               {&gpu, HONE_GENERAL, 1, 4096, 512, "gemv_t*"},
               {&gpu, HONE_GENERAL, 64, 1, 65536, "gemv_n* combine*"},
               {&gpu, HONE_SYMMETRIC, 1024, 1, 1024, "symv_tiled* combine*"},
               {&h100, HONE_GENERAL, 4096, 1, 4096, "gemv_n*"},
               {&h100, HONE_GENERAL, 1, 4096, 4096, "gemv_t*"},
               {&cpu, HONE_GENERAL, 1, 4096, 4096, "cpu_gemv*"},
               {&cpu, HONE_GENERAL, 64, 1, 65536, "cpu_gemv* cpu_combine*"},
               {&cpu, HONE_SYMMETRIC, 64, 1, 64, "cpu_symv cpu_combine*"}};
  (void)state;
  for (int i = 0; i < HN_COUNT(cases); i++) {
    hone_handle handle = open_mock(*cases[i].device);
    assume_cooperation(handle);
    const hone_view a =
        hone_structured(matrix_of(handle, cases[i].m, cases[i].k), cases[i].structure, HONE_LOWER);
    const launches seen = launch_fused(handle, a, matrix_of(handle, cases[i].k, cases[i].n));
    hone_destroy(handle);
    assert_string_equal(seen.kernels, cases[i].kernels);
  }
}

static void mma_keeps_its_fast_store(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  assert_success(
      hone_pin(handle, "gemm", HONE_F16, "mma tile_m=128 tile_n=128 warp_m=64 warp_n=64"));
  const launches seen =
      launch_fused(handle, matrix_of(handle, 2048, 256), matrix_of(handle, 256, 2048));
  hone_destroy(handle);
  assert_string_equal(seen.kernels, "gemm_mma*");
  assert_non_null(strstr(seen.last_options, "-DC_RUN=4 -DONLY_RUNS=1"));
}

static launches launch_plain(hone_handle handle, hone_view a, hone_view b, hone_view c) {
  launches seen = {0};
  mock_watch(note_launch, &seen);
  assert_success(hone_gemm(handle, hone_real(1), a, b, hone_real(0), c, NO_EVENTS));
  mock_watch(NULL, NULL);
  clReleaseMemObject(a.buffer);
  clReleaseMemObject(b.buffer);
  clReleaseMemObject(c.buffer);
  return seen;
}

// Weights by rows, times columns of floats.
static launches launch_layer(hone_handle handle, hone_type type, int64_t tokens) {
  enum { SIDE = 2048 };
  return launch_plain(
      handle,
      hone_matrix(matrix_of(handle, 2 * SIDE, SIDE).buffer, type, HONE_ROW_MAJOR, SIDE, SIDE),
      hone_matrix(matrix_of(handle, 2 * SIDE, tokens).buffer, HONE_F32, HONE_COL_MAJOR, SIDE,
                  tokens),
      hone_matrix(matrix_of(handle, 2 * SIDE, tokens).buffer, HONE_F32, HONE_COL_MAJOR, SIDE,
                  tokens));
}

static void hopper_adds_the_planes_of_many_columns_itself(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  assert_success(hone_pin(handle, "gemm", HONE_F16, "wgmma tile_m=128"));
  const launches few = launch_layer(handle, HONE_F16, 256);
  const launches many = launch_layer(handle, HONE_F16, 1024);
  hone_destroy(handle);
  assert_string_equal(few.kernels, "split_columns gemm_wgmma join_planes*");
  assert_string_equal(many.kernels, few.kernels);
  assert_non_null(strstr(few.last_options, "-DSUMS=3"));
  assert_non_null(strstr(many.last_options, "-DSUMS=1"));
}

// The weights are decoded to floats, but the program did not give floats.
static void the_modes_of_floats_do_not_hold_for_quantised_weights(void **state) {
  (void)state;
  hone_handle handle = open_mock(mock_h100());
  assert_success(hone_set_math(handle, HONE_MATH_TF32));
  assert_success(hone_pin(handle, "gemm", HONE_F32, "mma tile_m=64 tile_n=64 fill=0"));
  const launches floats = launch_layer(handle, HONE_F32, 1024);
  const launches quantised = launch_layer(handle, HONE_Q4_0, 1024);
  hone_destroy(handle);
  assert_non_null(strstr(floats.last_options, "-DTF32=1"));
  assert_non_null(strstr(quantised.last_options, "-DTF32=0"));
}

// Eight heads of keys, each for four heads of queries.
static void heads_that_share_keys_take_one_launch(void **state) {
  enum { KEYS = 500, DEPTH = 128, SHARING = 4, HEADS = 8 };
  (void)state;
  hone_handle handle = open_mock(mock_roomy_gpu());
  for (int64_t queries = 1; queries <= 100; queries *= 100) {
    const int64_t all = queries * SHARING * HEADS;
    const hone_view k =
        hone_block(matrix_of(handle, DEPTH, (int64_t)KEYS * HEADS), 0, 0, DEPTH, KEYS);
    const hone_view q = hone_block(matrix_of(handle, DEPTH, all), 0, 0, DEPTH, queries);
    const hone_view s = hone_block(matrix_of(handle, KEYS, all), 0, 0, KEYS, queries);
    const launches seen =
        launch_plain(handle, hone_outer_batched(hone_transposed(k), HEADS, (int64_t)KEYS * DEPTH),
                     hone_outer_batched(hone_batched(q, SHARING, queries * DEPTH), HEADS,
                                        queries * DEPTH * SHARING),
                     hone_outer_batched(hone_batched(s, SHARING, queries * KEYS), HEADS,
                                        queries * KEYS * SHARING));
    assert_true(seen.kernels[0] && !strchr(seen.kernels, ' '));
  }
  hone_destroy(handle);
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {
      mock_test(one_column_or_row_runs_on_gemv),
      mock_test(hopper_adds_the_planes_of_many_columns_itself),
      mock_test(the_modes_of_floats_do_not_hold_for_quantised_weights),
      mock_test(heads_that_share_keys_take_one_launch), mock_test(mma_keeps_its_fast_store)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
