// Memory stays flat over many calls, shapes, kernels and contexts. It runs on the mock driver, or
// with the argument "device" on the default device, which takes minutes.
#include <string.h>

#include "api/handle.h"
#include "base/integer.h"
#include "clblast/clblast_c.h"
#include "support/planning.h"
#include "support/rehearsal.h"

// AddressSanitizer has a heap of its own, and finds a leak in fewer calls.
#ifdef __SANITIZE_ADDRESS__
enum { CALLS = 20000 };
#else
enum { CALLS = 1000000 };
#endif
enum { SHAPES = 10000, CONTEXTS = 1000, MAX_CASES = 512 };

static bool on_device;

typedef struct usage {
  int64_t heap;
  mock_census driver;
} usage;

static usage measure(void) {
  return (usage){heap_bytes(), mock_count()};
}

// A real driver has caches of its own. Even its allowance is under 9 bytes for each of the calls.
static void assert_flat(const char *what, usage settled) {
  const usage now = measure();
  print_message("%s: the heap grew by %lld bytes, to %lld\n", what,
                (long long)(now.heap - settled.heap), (long long)now.heap);
  assert_true(now.heap - settled.heap <= (on_device ? 8 << 20 : 8 << 10));
  assert_true(now.driver.objects <= settled.driver.objects + 2 * HN_SCRATCH_BLOCKS);
}

static void a_million_calls_take_no_memory(void **state) {
  (void)state;
  check_trial *cases = test_calloc(MAX_CASES, sizeof *cases);
  hone_handle handles[] = {open_default(), NULL};
  handles[1] = open_sibling(handles[0], CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  check_setting setting = setting_for(handles[0]);
  setting.max_work = on_device ? 2000 : setting.max_work;
  int count = 0;
  for (typed_routine at = {0}; next_routine(&setting, &at) && count < MAX_CASES;) {
    if (on_device && !hn_same_precision(at.precision, plainest_precision(at.routine)))
      continue;
    check_draw(&cases[count], &setting, at.routine, at.precision, count, UNALIGNED);
    assert_true(bind_case(&cases[count++], hone_context(handles[0])));
  }

  usage settled = {0};
  for (int call = 0, round = 0; call < CALLS; round++) {
    hone_handle handle = handles[handles[1] ? round % 2 : 0];
    for (int i = 0; i < count; i++, call++) {
      cl_event event = NULL;
      assert_success(cases[i].routine->call(handle, &cases[i], 0, NULL, call % 3 ? NULL : &event));
      if (event)
        clReleaseEvent(event);
    }
    assert_int_equal(clFinish(hone_queue(handle)), CL_SUCCESS);
    if (round == 20)
      settled = measure();
  }
  assert_flat("a million calls", settled);
  while (count > 0)
    unbind_case(&cases[--count]);
  test_free(cases);
  assert_true(mock_count().buffer_bytes <= 2 * handles[0]->launcher.scratch.cap + (1 << 20));
  hone_destroy(handles[0]);
  hone_destroy(handles[1]);
}

static void multiply_shape(hone_handle handle, const cl_mem buffers[2], int64_t index) {
  const int64_t m = 1 + index % 199, n = 1 + index % 101, k = 1 + index % 67;
  const hone_view a = hone_matrix(buffers[0], HONE_F32, HONE_COL_MAJOR, m, k);
  const hone_view b = hone_matrix(buffers[0], HONE_F32, HONE_COL_MAJOR, k, n);
  const hone_view c = hone_matrix(buffers[1], HONE_F32, HONE_COL_MAJOR, m, n);
  assert_success(hone_gemm(handle, hone_real(1), a, b, hone_real(0), c, NO_EVENTS));
  assert_success(hone_reduce(handle, HONE_ASUM, hone_vector(buffers[0], HONE_F32, 1 + index),
                             hone_vector(buffers[1], HONE_F32, 1), NO_EVENTS));
  assert_int_equal(clFinish(hone_queue(handle)), CL_SUCCESS);
}

// The first as many meet every class of shape and alignment, and so every kernel.
static void ten_thousand_shapes_take_no_memory(void **state) {
  (void)state;
  hone_handle handle = open_default();
  const cl_mem buffers[] = {buffer_filled(handle, HONE_F32, 200 * 200, 1),
                            buffer_filled(handle, HONE_F32, 200 * 200, 0)};
  for (int i = 0; i < SHAPES; i++)
    multiply_shape(handle, buffers, 2 * i + i / 2 % 2);
  const usage settled = measure();
  for (int i = 0; i < SHAPES; i++)
    multiply_shape(handle, buffers, 2 * i + 1 - i / 2 % 2);
  assert_flat("ten thousand shapes", settled);
  release_buffers();
  hone_destroy(handle);
}

static void multiply_through_clblast(cl_device_id device) {
  enum { ORDER = 40 };
  static float zeros[ORDER * ORDER];
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
  cl_mem c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
  assert_int_equal(CLBlastSgemm(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeNo,
                                ORDER, ORDER, ORDER, 1, a, 0, ORDER, a, 0, ORDER, 0, c, 0, ORDER,
                                &queue, NULL),
                   CLBlastSuccess);
  assert_int_equal(clFinish(queue), CL_SUCCESS);
  clReleaseMemObject(a);
  clReleaseMemObject(c);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

static void a_thousand_contexts_take_no_memory(void **state) {
  (void)state;
  cl_device_id device = NULL;
  assert_success(hone_find_device(NULL, &device));
  for (int i = 0; i < CONTEXTS / 10; i++)
    multiply_through_clblast(device);
  const usage settled = measure();
  for (int i = 0; i < CONTEXTS; i++)
    multiply_through_clblast(device);
  assert_flat("a thousand contexts", settled);
  assert_in_range(mock_count().contexts, 0, 1);
  assert_int_equal(CLBlastClearCache(), CLBlastSuccess);
}

static void pin_at_random(hone_handle handle, cli_random *random) {
  const hn_space *space = hn_space_find(hn_all_spaces(), HN_GEMM, "tiled");
  char text[HN_CONFIG_TEXT_BYTES];
  do {
    const hn_config config = random_config(space, random);
    hn_config_format(&config, text);
  } while (hone_pin(handle, "gemm", HONE_F32, text) != HONE_SUCCESS);
}

static void kernels_that_go_unused_are_released(void **state) {
  (void)state;
  if (on_device)
    skip(); // it would compile for an hour
  hone_handle handle = open_default();
  const check_setting setting = setting_for(handle);
  check_trial product, sum;
  assert_true(find_case(&product, &setting, check_find_routine("gemm"), hn_precision_of(HONE_F32),
                        0, is_ordinary));
  assert_true(find_case(&sum, &setting, check_find_routine("axpy"), hn_precision_of(HONE_F32), 0,
                        is_ordinary));
  const uint64_t first = rehearse_once(handle, &product).digest;
  const mock_census start = mock_count();
  cli_random random = {1};
  while (mock_count().compiled < start.compiled + HN_MAX_KERNELS + 100) {
    pin_at_random(handle, &random);
    assert_success(rehearse_once(handle, &product).status);
    assert_pin_ran(handle, "gemm");
    assert_success(rehearse_once(handle, &sum).status);
    assert_in_range(mock_count().kernels, 1, HN_MAX_KERNELS);
  }

  // The kernel that stayed in use is still there, and the first comes back from the disk.
  const int64_t loaded = mock_count().loaded;
  assert_success(rehearse_once(handle, &sum).status);
  assert_int_equal(mock_count().loaded, loaded);
  assert_success(hone_pin(handle, "gemm", HONE_F32, NULL));
  assert_int_equal(rehearse_once(handle, &product).digest, first);
  assert_true(mock_count().loaded > loaded);
  hone_destroy(handle);
}

int main(int argc, char **argv) {
  on_device = argc == 2 && strcmp(argv[1], "device") == 0;
  if (!on_device)
    use_mock_driver();
  const struct CMUnitTest tests[] = {mock_test(a_million_calls_take_no_memory),
                                     mock_test(ten_thousand_shapes_take_no_memory),
                                     mock_test(a_thousand_contexts_take_no_memory),
                                     mock_test(kernels_that_go_unused_are_released)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
