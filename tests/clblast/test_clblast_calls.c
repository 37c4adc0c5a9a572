// libclblast.so.1: status codes, events, the calls that are not BLAS, and the life of its handles.
#include <pthread.h>
#include <time.h>

#include "clblast/clblast_c.h"
#include "clblast/registry.h"
#include "support/support.h"

#define COLUMNS CLBlastLayoutColMajor
#define PLAIN CLBlastTransposeNo

enum { THREADS = 8 };

// Squares a 2 x 2 matrix on the queue, and waits for the event alone. Safe in any thread.
static bool squares_a_matrix(cl_context context, cl_command_queue queue) {
  float values[8] = {1, 2, 3, 4};
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  cl_event done = NULL;
  bool right = CLBlastSgemm(COLUMNS, PLAIN, PLAIN, 2, 2, 2, 1, buffer, 0, 2, buffer, 0, 2, 0,
                            buffer, 4, 2, &queue, &done) == CLBlastSuccess;
  if (right) {
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 1, &done, NULL);
    right = values[4] == 7 && values[5] == 10 && values[6] == 15 && values[7] == 22;
    clReleaseEvent(done);
  }
  clReleaseMemObject(buffer);
  return right;
}

static cl_command_queue new_queue(cl_context context, hone_handle handle) {
  return clCreateCommandQueue(context, hone_device(handle), 0, NULL);
}

typedef struct worker {
  hone_handle handle;
  pthread_barrier_t *barrier;
  int index, wrong;
} worker;

static void run_workers(hone_handle handle, void *(*work)(void *)) {
  pthread_barrier_t barrier;
  pthread_t threads[THREADS];
  worker workers[THREADS];
  pthread_barrier_init(&barrier, NULL, THREADS);
  for (int i = 0; i < THREADS; i++) {
    workers[i] = (worker){handle, &barrier, i, 0};
    assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
  }
  int wrong = 0;
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    wrong += workers[i].wrong;
  }
  pthread_barrier_destroy(&barrier);
  assert_int_equal(wrong, 0);
}

static void *call_at_once(void *argument) {
  worker *self = argument;
  pthread_barrier_wait(self->barrier);
  self->wrong = !squares_a_matrix(hone_context(self->handle), hone_queue(self->handle));
  return NULL;
}

// This runs before every other test.
static void test_threads_make_the_first_call(void **state) {
  run_workers(*state, call_at_once);
}

// Between them the workers keep more queues than the registry lists, and one keeps emptying it.
static void *call_on_many_queues(void *argument) {
  enum { QUEUES = REGISTRY_CAPACITY / THREADS + 2, ROUNDS = 10 };
  worker *self = argument;
  cl_context context = hone_context(self->handle);
  cl_command_queue queues[QUEUES];
  for (int i = 0; i < QUEUES; i++)
    queues[i] = new_queue(context, self->handle);
  pthread_barrier_wait(self->barrier);
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < QUEUES; i++)
      self->wrong += !squares_a_matrix(context, queues[i]);
    if (self->index == 0)
      CLBlastClearCache();
  }
  for (int i = 0; i < QUEUES; i++)
    clReleaseCommandQueue(queues[i]);
  return NULL;
}

static void test_handles_are_evicted_while_threads_call(void **state) {
  run_workers(*state, call_on_many_queues);
}

// Whether something other than this test holds the context.
static bool is_held(cl_context context) {
  cl_uint references = 0;
  clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof references, &references, NULL);
  return references > 1;
}

// Releases the contexts that nothing else holds, until at most `most` are left, and returns how
// many are. It tries for some seconds, since a driver's own threads may be slow to let go.
static int release_free(cl_context *contexts, int count, int most) {
  for (int tries = 0; tries < 1000; tries++) {
    for (int i = count - 1; i >= 0; i--) {
      if (is_held(contexts[i]))
        continue;
      clReleaseContext(contexts[i]);
      contexts[i] = contexts[--count];
    }
    if (count <= most)
      break;
    nanosleep(&(const struct timespec){.tv_nsec = 10000000}, NULL);
  }
  return count;
}

static void test_contexts_come_and_go(void **state) {
  enum { MOST_HELD = REGISTRY_CAPACITY / 2 }; // so the capacity alone does not pass this test
  cl_device_id device = hone_device(*state);
  cl_context contexts[MOST_HELD + 1];
  int count = 0;
  for (int i = 0; i < 100; i++) {
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = new_queue(context, *state);
    assert_true(squares_a_matrix(context, queue));
    clReleaseCommandQueue(queue);
    contexts[count] = context;
    count = release_free(contexts, count + 1, MOST_HELD);
    assert_in_range(count, 0, MOST_HELD);
  }
  assert_int_equal(CLBlastClearCache(), CLBlastSuccess);
  assert_int_equal(release_free(contexts, count, 0), 0);
}

static void test_a_released_queue_goes_when_another_comes(void **state) {
  cl_device_id device = hone_device(*state);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue first = new_queue(context, *state);
  // A refused call makes a handle too, and leaves the driver nothing to hold.
  assert_int_equal(CLBlastSscal(1, 2, NULL, 0, 1, &first, NULL), CLBlastInvalidVectorX);
  clReleaseCommandQueue(first);
  assert_true(is_held(context));

  cl_command_queue second = new_queue(hone_context(*state), *state);
  assert_true(squares_a_matrix(hone_context(*state), second));
  assert_false(is_held(context));
  clReleaseCommandQueue(second);
  clReleaseContext(context);
}

static void test_status_codes(void **state) {
  static const double ones[] = {1, 1, 1, 1};
  cl_command_queue queue = hone_queue(*state), no_queue = NULL;
  cl_mem a = buffer_of(*state, HONE_F32, 4, ones), b = buffer_of(*state, HONE_F32, 4, ones),
         c = buffer_of(*state, HONE_F32, 4, ones);
  const size_t zero = 0;
  const float two = 2;
  cl_event event = NULL;
#define REFUSED(code, routine, ...)                                                                \
  assert_int_equal(CLBlast##routine(__VA_ARGS__, &queue, &event), CLBlast##code)
#define GEMM(code, m, n, k, ...)                                                                   \
  REFUSED(code, Sgemm, COLUMNS, PLAIN, PLAIN, m, n, k, 2, __VA_ARGS__)

  assert_int_equal(CLBlastSscal(4, 2, a, 0, 1, NULL, NULL), CLBlastInvalidCommandQueue);
  assert_int_equal(CLBlastSscal(4, 2, a, 0, 1, &no_queue, NULL), CLBlastInvalidCommandQueue);
  REFUSED(InvalidValue, Sgemv, 0, PLAIN, 2, 2, 2, a, 0, 2, b, 0, 1, 0, c, 0, 1);

  GEMM(InvalidDimension, 0, 2, 2, a, 0, 2, b, 0, 2, 0, c, 0, 2);
  GEMM(InvalidDimension, 2, 0, 2, a, 0, 2, b, 0, 2, 0, c, 0, 2);
  GEMM(InvalidDimension, 2, 2, 0, a, 0, 2, b, 0, 2, 0, c, 0, 2);
  GEMM(InvalidLeadDimA, 2, 2, 2, a, 0, 1, b, 0, 2, 0, c, 0, 2);
  GEMM(InvalidLeadDimB, 2, 2, 2, a, 0, 2, b, 0, 1, 0, c, 0, 2);
  GEMM(InvalidLeadDimC, 2, 2, 2, a, 0, 2, b, 0, 2, 0, c, 0, 1);
  GEMM(InvalidMatrixA, 2, 2, 2, NULL, 0, 2, b, 0, 2, 0, c, 0, 2);
  GEMM(InvalidMatrixB, 2, 2, 2, a, 0, 2, NULL, 0, 2, 0, c, 0, 2);
  GEMM(InvalidMatrixC, 2, 2, 2, a, 0, 2, b, 0, 2, 0, NULL, 0, 2);
  GEMM(InsufficientMemoryA, 2, 2, 2, a, 1, 2, b, 0, 2, 0, c, 0, 2);
  GEMM(InsufficientMemoryB, 2, 2, 2, a, 0, 2, b, 0, 3, 0, c, 0, 2);
  GEMM(InsufficientMemoryC, 2, 2, 2, a, 0, 2, b, 0, 2, 0, c, 0, SIZE_MAX);
  REFUSED(InsufficientMemoryA, Sspmv, COLUMNS, CLBlastTriangleUpper, 3, 2, a, 0, b, 0, 1, 0, c, 0,
          1);
  REFUSED(InsufficientMemoryA, Ssymm, COLUMNS, CLBlastSideRight, CLBlastTriangleUpper, 2, 2, 2, a,
          1, 2, b, 0, 2, 0, c, 0, 2);

  REFUSED(InvalidDimension, Saxpy, 0, 2, a, 0, 1, c, 0, 1);
  REFUSED(InvalidIncrementX, Saxpy, 4, 2, a, 0, 0, c, 0, 1);
  REFUSED(InvalidIncrementY, Saxpy, 4, 2, a, 0, 1, c, 0, 0);
  REFUSED(InvalidIncrementX, Sgemv, COLUMNS, PLAIN, 2, 2, 2, a, 0, 2, b, 0, 0, 0, c, 0, 1);
  REFUSED(InvalidIncrementZ, Shad, 4, 2, a, 0, 1, b, 0, 1, 0, c, 0, 0);
  REFUSED(InvalidVectorX, Saxpy, 4, 2, NULL, 0, 1, c, 0, 1);
  REFUSED(InvalidVectorY, Saxpy, 4, 2, a, 0, 1, NULL, 0, 1);
  REFUSED(InvalidVectorZ, Shad, 4, 2, a, 0, 1, b, 0, 1, 0, NULL, 0, 1);
  REFUSED(InsufficientMemoryX, Sscal, SIZE_MAX, 2, c, 0, 1);
  REFUSED(InsufficientMemoryX, Sscal, 2, 2, c, 1, SIZE_MAX);
  REFUSED(InsufficientMemoryX, Snrm2, 2, c, 0, a, 1, SIZE_MAX);
  REFUSED(InsufficientMemoryY, Saxpy, 2, 2, a, 0, 1, c, SIZE_MAX, 1);
  REFUSED(InsufficientMemoryZ, Shad, 4, 2, a, 0, 1, b, 0, 1, 0, c, 1, 1);
  REFUSED(InvalidVectorScalar, Sdot, 4, NULL, 0, a, 0, 1, b, 0, 1);
  REFUSED(InsufficientMemoryScalar, iSamax, 4, c, 4, a, 0, 1);
  REFUSED(InsufficientMemoryScalar, Scnrm2, 2, c, SIZE_MAX / 2 + 1, a, 0, 1);

  REFUSED(InvalidBatchCount, SaxpyBatched, 4, &two, a, &zero, 1, c, &zero, 1, 0);
  REFUSED(InvalidValue, SaxpyBatched, 4, &two, a, NULL, 1, c, &zero, 1, 1);
  REFUSED(InvalidValue, HaxpyBatched, 4, NULL, a, &zero, 1, c, &zero, 1, 1);
  REFUSED(InvalidLeadDimC, SgemmBatched, COLUMNS, PLAIN, PLAIN, 2, 2, 2, &two, a, &zero, 2, b,
          &zero, 2, &two, c, &zero, 1, 1);
  REFUSED(InsufficientMemoryB, SgemmBatched, COLUMNS, PLAIN, PLAIN, 2, 2, 2, &two, a, &zero, 2, b,
          &zero, SIZE_MAX, &two, c, &zero, 2, 1);
  REFUSED(InvalidValue, SgemmBatched, COLUMNS, 0, PLAIN, 2, 2, 2, &two, a, &zero, 2, b, &zero, 2,
          &two, c, &zero, 2, 1);
  REFUSED(InvalidValue, SgemmBatched, COLUMNS, PLAIN, PLAIN, 2, 2, 2, &two, a, &zero, 2, b, &zero,
          2, NULL, c, &zero, 2, 1);
  REFUSED(InvalidDimension, SgemmStridedBatched, COLUMNS, PLAIN, PLAIN, 1, 1, 1, 2, a, 0, 1, 1, b,
          0, 1, 1, 0, c, 0, 1, 0, 2);
  REFUSED(InvalidValue, Sim2col, 0, 1, 2, 2, 1, 1, 0, 0, 1, 1, 1, 1, a, 0, c, 0);
  REFUSED(InvalidDimension, Sim2col, CLBlastKernelModeConvolution, 1, 0, 2, 1, 1, 0, 0, 1, 1, 1, 1,
          a, 0, c, 0);
  REFUSED(InsufficientMemoryC, Sconvgemm, CLBlastKernelModeConvolution, 1, 2, 2, 1, 1, 0, 0, 1, 1,
          1, 1, 2, 1, a, 0, b, 0, c, 0);

  assert_null(event);
  assert_buffer(*state, a, HONE_F32, 4, ones);
  assert_buffer(*state, c, HONE_F32, 4, ones);
}

static void test_omatcopy_transposes_in_place(void **state) {
  cl_command_queue queue = hone_queue(*state);
  cl_mem a = buffer_of(*state, HONE_F32, 6, (const double[]){1, 2, 3, 4, 5, 6});
  assert_int_equal(
      CLBlastSomatcopy(COLUMNS, CLBlastTransposeYes, 2, 3, 2, a, 0, 2, a, 0, 3, &queue, NULL),
      CLBlastSuccess);
  assert_buffer(*state, a, HONE_F32, 6, ((const double[]){2, 6, 10, 4, 8, 12}));
}

static void test_temp_buffer_size_needs_its_pointers(void **state) {
  cl_command_queue queue = hone_queue(*state);
  size_t size = 0;
  assert_int_equal(
      CLBlastSGemmTempBufferSize(COLUMNS, PLAIN, PLAIN, 2, 2, 2, 0, 2, 0, 2, 0, 2, NULL, &size),
      CLBlastInvalidCommandQueue);
  assert_int_equal(
      CLBlastSGemmTempBufferSize(COLUMNS, PLAIN, PLAIN, 2, 2, 2, 0, 2, 0, 2, 0, 2, &queue, NULL),
      CLBlastInvalidValue);
}

static void test_the_temp_buffer_of_a_large_product_can_be_made(void **state) {
  cl_command_queue queue = hone_queue(*state);
  size_t size = 0;
  assert_int_equal(CLBlastZGemmTempBufferSize(COLUMNS, PLAIN, PLAIN, 999, 999, 999, 0, 999, 0, 999,
                                              0, 999, &queue, &size),
                   CLBlastSuccess);
  assert_true(size >= sizeof(cl_double2));
}

// The columns of A are windows that slide along one signal, and those of B are all the same.
static void test_a_batch_by_list_takes_any_leading_dimension_of_its_inputs(void **state) {
  cl_command_queue queue = hone_queue(*state);
  cl_mem signal = buffer_of(*state, HONE_F32, 5, (const double[]){1, 2, 3, 4, 5});
  cl_mem taps = buffer_of(*state, HONE_F32, 2, (const double[]){10, 1});
  cl_mem c = buffer_filled(*state, HONE_F32, 12, 1);
  const float alphas[] = {1, 2}, betas[] = {0, 1};
  const size_t starts[] = {0, 1}, zeros[] = {0, 0}, places[] = {0, 6};
  assert_int_equal(CLBlastSgemmBatched(COLUMNS, PLAIN, PLAIN, 3, 2, 2, alphas, signal, starts, 1,
                                       taps, zeros, 0, betas, c, places, 3, 2, &queue, NULL),
                   CLBlastSuccess);
  assert_buffer(*state, c, HONE_F32, 12,
                ((const double[]){12, 23, 34, 12, 23, 34, 47, 69, 91, 47, 69, 91}));
}

static void test_a_batch_by_list_reads_scalars_of_every_type(void **state) {
  cl_command_queue queue = hone_queue(*state);
  const size_t offsets[] = {0, 1};
#define CHECK_SCALARS(P, type, alphas, inputs, wanted)                                             \
  do {                                                                                             \
    cl_mem a = buffer_of(*state, type, 2, inputs), c = buffer_of(*state, type, 2, inputs);         \
    assert_int_equal(CLBlast##P##gemmBatched(COLUMNS, CLBlastTransposeConjugate, PLAIN, 1, 1, 1,   \
                                             alphas, a, offsets, 1, a, offsets, 1, alphas, c,      \
                                             offsets, 1, 2, &queue, NULL),                         \
                     CLBlastSuccess);                                                              \
    assert_buffer(*state, c, type, 2, wanted);                                                     \
  } while (0)
  const double real[] = {1, 2}, from_real[] = {4, 18};
  const double imaginary[] = {0, 1, 0, 2}, from_imaginary[] = {-1, 3, 4, 22};
  CHECK_SCALARS(H, HONE_F16, ((const cl_half[]){0x4000, 0x4200}), real, from_real);
  CHECK_SCALARS(C, HONE_C32, ((const cl_float2[]){{{1, 2}}, {{3, 4}}}), imaginary, from_imaginary);
  cl_device_fp_config doubles = 0;
  clGetDeviceInfo(hone_device(*state), CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
  if (!doubles)
    return;
  CHECK_SCALARS(D, HONE_F64, ((const double[]){2, 3}), real, from_real);
  CHECK_SCALARS(Z, HONE_C64, ((const cl_double2[]){{{1, 2}}, {{3, 4}}}), imaginary, from_imaginary);
}

static void test_override_checks_names_and_changes_no_result(void **state) {
  cl_device_id device = hone_device(*state);
  const char *names[] = {"WGS2", "WGS1"};
  const size_t values[] = {3, 3}; // CLBlast's own DOT gives wrong sums with these
  const CLBlastPrecision single = CLBlastPrecisionSingle;
  assert_int_equal(CLBlastOverrideParameters(device, "Xdot", single, 1, names, values),
                   CLBlastMissingOverrideParameter);
  assert_int_equal(CLBlastOverrideParameters(device, "Xdots", single, 2, names, values),
                   CLBlastInvalidOverrideKernel);
  assert_int_equal(CLBlastOverrideParameters(device, "Xdot", single, 2, NULL, values),
                   CLBlastInvalidValue);
  assert_int_equal(CLBlastOverrideParameters(device, "Xdot", 33, 2, names, values),
                   CLBlastInvalidValue);
  assert_int_equal(CLBlastOverrideParameters(device, "Xdot", single, 2, names, values),
                   CLBlastSuccess);

  cl_command_queue queue = hone_queue(*state);
  cl_mem x = buffer_filled(*state, HONE_F32, 5000, 2), sum = buffer_filled(*state, HONE_F32, 1, 0);
  assert_int_equal(CLBlastSdot(5000, sum, 0, x, 0, 1, x, 0, 1, &queue, NULL), CLBlastSuccess);
  assert_buffer(*state, sum, HONE_F32, 1, (const double[]){20000});
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_threads_make_the_first_call),
      cmocka_unit_test(test_handles_are_evicted_while_threads_call),
      cmocka_unit_test(test_contexts_come_and_go),
      cmocka_unit_test(test_a_released_queue_goes_when_another_comes),
      cmocka_unit_test(test_status_codes),
      cmocka_unit_test(test_omatcopy_transposes_in_place),
      cmocka_unit_test(test_temp_buffer_size_needs_its_pointers),
      cmocka_unit_test(test_the_temp_buffer_of_a_large_product_can_be_made),
      cmocka_unit_test(test_a_batch_by_list_takes_any_leading_dimension_of_its_inputs),
      cmocka_unit_test(test_a_batch_by_list_reads_scalars_of_every_type),
      cmocka_unit_test(test_override_checks_names_and_changes_no_result),
  };
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
