// libclblast.so.1 passes on calls whose output overlaps an input, and the inputs are read first.
#include "clblast/clblast_c.h"
#include "support/support.h"

#define COLUMNS CLBlastLayoutColMajor
#define PLAIN CLBlastTransposeNo
#define TRANSPOSED CLBlastTransposeYes

enum { N = 1000, ELEMENTS = N * N };

static double initial[ELEMENTS], wanted[ELEMENTS];

// Whole numbers, whose products are exact.
static cl_mem numbered(hone_handle handle, int count) {
  for (int i = 0; i < count; i++)
    initial[i] = wanted[i] = i % 1013;
  return buffer_of(handle, HONE_F32, count, initial);
}

// The matrix that turns a vector upside down.
static cl_mem reversal(hone_handle handle) {
  for (int i = 0; i < ELEMENTS; i++)
    initial[i] = i % N + i / N == N - 1;
  return buffer_of(handle, HONE_F32, ELEMENTS, initial);
}

static void test_gemm_into_its_factor(void **state) {
  cl_command_queue queue = hone_queue(*state);
  cl_mem a = reversal(*state), c = numbered(*state, ELEMENTS);
  assert_int_equal(
      CLBlastSgemm(COLUMNS, PLAIN, PLAIN, N, N, N, 1, a, 0, N, c, 0, N, 0, c, 0, N, &queue, NULL),
      CLBlastSuccess);
  for (int i = 0; i < ELEMENTS; i++)
    wanted[i] = initial[i / N * N + N - 1 - i % N];
  assert_buffer(*state, c, HONE_F32, ELEMENTS, wanted);
}

static void test_gemv_into_its_vector(void **state) {
  cl_command_queue queue = hone_queue(*state);
  cl_mem a = reversal(*state), x = numbered(*state, N);
  assert_int_equal(
      CLBlastSgemv(COLUMNS, TRANSPOSED, N, N, 1, a, 0, N, x, 0, 1, 0, x, 0, 1, &queue, NULL),
      CLBlastSuccess);
  for (int i = 0; i < N; i++)
    wanted[i] = initial[N - 1 - i];
  assert_buffer(*state, x, HONE_F32, N, wanted);
}

static void test_omatcopy_into_a_sub_buffer(void **state) {
  enum { SIDE = 500, START = 4096 };
  cl_command_queue queue = hone_queue(*state);
  cl_mem a = numbered(*state, ELEMENTS);
  const cl_buffer_region region = {START * sizeof(float), SIDE * SIDE * sizeof(float)};
  cl_mem part = clCreateSubBuffer(a, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
  assert_int_equal(
      CLBlastSomatcopy(COLUMNS, TRANSPOSED, SIDE, SIDE, 1, a, 0, SIDE, part, 0, SIDE, &queue, NULL),
      CLBlastSuccess);
  for (int i = 0; i < SIDE * SIDE; i++)
    wanted[START + i] = initial[i % SIDE * SIDE + i / SIDE];
  assert_buffer(*state, a, HONE_F32, ELEMENTS, wanted);
  clReleaseMemObject(part);
}

static void test_copy_one_element_on(void **state) {
  cl_command_queue queue = hone_queue(*state);
  cl_mem x = numbered(*state, N);
  assert_int_equal(CLBlastScopy(N - 1, x, 0, 1, x, 1, 1, &queue, NULL), CLBlastSuccess);
  for (int i = 1; i < N; i++)
    wanted[i] = initial[i - 1];
  assert_buffer(*state, x, HONE_F32, N, wanted);
}

static void test_had_one_element_on(void **state) {
  cl_command_queue queue = hone_queue(*state);
  cl_mem x = numbered(*state, N);
  assert_int_equal(CLBlastShad(N - 1, 1, x, 0, 1, x, 0, 1, 1, x, 1, 1, &queue, NULL),
                   CLBlastSuccess);
  for (int i = 1; i < N; i++)
    wanted[i] += initial[i - 1] * initial[i - 1];
  assert_buffer(*state, x, HONE_F32, N, wanted);
}

// Each product replaces the other's factor.
static void test_a_batch_by_list_into_its_factors(void **state) {
  cl_command_queue queue = hone_queue(*state);
  cl_mem x = buffer_of(*state, HONE_F32, 2, (const double[]){2, 3});
  const float ones[] = {1, 1}, zeros[] = {0, 0};
  const size_t from[] = {0, 1}, to[] = {1, 0};
  assert_int_equal(CLBlastSgemmBatched(COLUMNS, PLAIN, PLAIN, 1, 1, 1, ones, x, from, 1, x, from, 1,
                                       zeros, x, to, 1, 2, &queue, NULL),
                   CLBlastSuccess);
  assert_buffer(*state, x, HONE_F32, 2, ((const double[]){9, 4}));
}

static void test_two_outputs_in_one_place(void **state) {
  cl_command_queue queue = hone_queue(*state);
  cl_mem x = numbered(*state, N);
  assert_int_equal(CLBlastSswap(N, x, 0, 1, x, 0, 1, &queue, NULL), CLBlastSuccess);
  assert_int_equal(CLBlastSswap(N - 1, x, 0, 1, x, 1, 1, &queue, NULL), CLBlastInvalidDimension);
  assert_buffer(*state, x, HONE_F32, N, initial);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_gemm_into_its_factor),
      cmocka_unit_test(test_gemv_into_its_vector),
      cmocka_unit_test(test_omatcopy_into_a_sub_buffer),
      cmocka_unit_test(test_copy_one_element_on),
      cmocka_unit_test(test_had_one_element_on),
      cmocka_unit_test(test_a_batch_by_list_into_its_factors),
      cmocka_unit_test(test_two_outputs_in_one_place),
  };
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
