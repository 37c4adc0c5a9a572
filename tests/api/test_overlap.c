// An output that shares memory with an input gets the result of reading the inputs first.
#include <math.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "support/cases.h"

#define COL HONE_COL_MAJOR
#define PLAIN HONE_NO_TRANS

enum { ORDER = 1000, ORIGIN = 1024 }; // floats, at which every device can start a sub-buffer

static double values[ORDER * ORDER + ORIGIN], wanted[ORDER * ORDER + ORIGIN];

// Small whole numbers, whose sums have no rounding error.
static cl_mem pattern(hone_handle handle, int64_t count) {
  cli_random random = {(uint64_t)count};
  for (int64_t i = 0; i < count; i++)
    values[i] = wanted[i] = (double)cli_between(&random, -3, 3);
  return buffer_of(handle, HONE_F32, count, values);
}

static void a_product_may_replace_its_factors(void **state) {
  enum { N = ORDER };
  hone_handle handle = *state;
  cl_mem a = pattern(handle, N * N);
  cl_mem apart = buffer_filled(handle, HONE_F32, N * N, 0);
  for (int trans = PLAIN; trans <= HONE_TRANS; trans++) {
    assert_success(hone_sgemm(handle, COL, trans, PLAIN, N, N, N, 1, a, 0, N, a, 0, N, 0, apart, 0,
                              N, NO_EVENTS));
    read_buffer(handle, apart, HONE_F32, N * N, wanted);
    cl_mem c = buffer_of(handle, HONE_F32, N * N, values);
    assert_success(
        hone_sgemm(handle, COL, trans, PLAIN, N, N, N, 1, a, 0, N, c, 0, N, 0, c, 0, N, NO_EVENTS));
    assert_buffer(handle, c, HONE_F32, N * N, wanted);
    c = buffer_of(handle, HONE_F32, N * N, values);
    assert_success(
        hone_sgemm(handle, COL, trans, PLAIN, N, N, N, 1, c, 0, N, c, 0, N, 0, c, 0, N, NO_EVENTS));
    assert_buffer(handle, c, HONE_F32, N * N, wanted);
  }

  for (int j = 0; j < N; j++) {
    wanted[j] = 0;
    for (int i = 0; i < N; i++)
      wanted[j] += values[i + j * N] * values[i];
  }
  cl_mem x = buffer_of(handle, HONE_F32, N, values);
  assert_success(
      hone_sgemv(handle, COL, HONE_TRANS, N, N, 1, a, 0, N, x, 0, 1, 0, x, 0, 1, NO_EVENTS));
  assert_buffer(handle, x, HONE_F32, N, wanted);
}

static void transpose_into(hone_handle handle, cl_mem whole, cl_mem rest, int n) {
  for (int i = 0; i < n * n; i++)
    wanted[i] = values[i % n * n + i / n];
  assert_success(
      hone_somatcopy(handle, COL, HONE_TRANS, n, n, 1, whole, 0, n, rest, 0, n, NO_EVENTS));
  assert_buffer(handle, rest, HONE_F32, n * n, wanted);
}

static void buffers_are_compared_by_their_memory(void **state) {
  enum { N = 300, COUNT = N * N + 2 * ORIGIN };
  hone_handle handle = *state;
  cl_mem whole = pattern(handle, COUNT);
  transpose_into(handle, whole, sub_buffer_of(whole, ORIGIN * sizeof(float)), N);

  whole = pattern(handle, COUNT);
  memmove(values, values + ORIGIN, (COUNT - ORIGIN) * sizeof *values);
  transpose_into(handle, sub_buffer_of(whole, ORIGIN * sizeof(float)),
                 sub_buffer_of(whole, 2 * sizeof(float) * ORIGIN), N);

  static alignas(ORIGIN * sizeof(float)) float own[COUNT];
  for (int i = 0; i < COUNT; i++)
    own[i] = (float)values[i];
  transpose_into(handle, buffer_over(handle, own, sizeof own),
                 buffer_over(handle, own + ORIGIN, sizeof own - ORIGIN * sizeof(float)), N);
}

static void vectors_may_be_shifted_or_reversed(void **state) {
  enum { N = 100000 };
  hone_handle handle = *state;
  cl_mem x = pattern(handle, N + 1);
  memcpy(wanted + 1, values, N * sizeof *values);
  assert_success(hone_scopy(handle, N, x, 0, 1, x, 1, 1, NO_EVENTS));
  assert_buffer(handle, x, HONE_F32, N + 1, wanted);

  x = pattern(handle, N + 1);
  for (int i = 0; i < N; i++)
    wanted[i + 1] = values[i] * values[i + 1];
  assert_success(hone_shad(handle, N, 1, x, 0, 1, x, 1, 1, 0, x, 1, 1, NO_EVENTS));
  assert_buffer(handle, x, HONE_F32, N + 1, wanted);

  x = pattern(handle, N);
  for (int i = 0; i < N; i++)
    wanted[i] = values[i] + 2 * values[N - 1 - i];
  assert_success(hone_saxpy(handle, N, 2, x, 0, -1, x, 0, 1, NO_EVENTS));
  assert_buffer(handle, x, HONE_F32, N, wanted);
}

static void a_vector_may_be_divided_by_its_own_first_element(void **state) {
  enum { N = 100000 };
  hone_handle handle = *state;
  const hone_view x = hone_vector(buffer_filled(handle, HONE_F32, N, 4), HONE_F32, N);
  const hone_view first = hone_broadcast(hone_block(x, 0, 0, 1, 1), N, 1);
  assert_success(hone_div(handle, HN_ONE, x, first, HN_ZERO, x, NO_EVENTS));
  for (int i = 0; i < N; i++)
    wanted[i] = 1;
  assert_buffer(handle, x.buffer, HONE_F32, N, wanted);
}

// Each row's sum goes to the first element of the next row.
static void a_batch_of_sums_may_land_in_its_vectors(void **state) {
  enum { N = 64 };
  hone_handle handle = *state;
  cl_mem buffer = pattern(handle, N * N + 1);
  for (int row = 0; row < N; row++) {
    wanted[(row + 1) * N] = 0;
    for (int i = 0; i < N; i++)
      wanted[(row + 1) * N] += values[row * N + i];
  }
  hone_view sums = hone_batched(hone_vector(buffer, HONE_F32, 1), N, N);
  sums.offset = N;
  assert_success(hone_reduce(handle, HONE_SUM, hone_batched(hone_vector(buffer, HONE_F32, N), N, N),
                             sums, NO_EVENTS));
  assert_buffer(handle, buffer, HONE_F32, N * N + 1, wanted);
}

static void outputs_that_overlap_each_other_are_refused(void **state) {
  hone_handle handle = *state;
  cl_mem a = buffer_of(handle, HONE_F32, 9, (double[]){0, 1, 2, 3, 4, 5, 6, 7, 8});
  assert_refused(hone_sswap(handle, 3, a, 0, 1, a, 1, 1, NO_EVENTS), HONE_OVERLAPPING_OUTPUT,
                 "y overlaps x, and both are outputs");
  assert_refused(hone_sswap(handle, 3, a, 0, 1, a, 0, -1, NO_EVENTS), HONE_OVERLAPPING_OUTPUT,
                 "y overlaps x");
  assert_refused(hone_srot(handle, 3, a, 1, 3, a, 3, 1, 0, 1, NO_EVENTS), HONE_OVERLAPPING_OUTPUT,
                 "y overlaps x");
  assert_refused(hone_srotg(handle, a, 0, a, 1, a, 2, a, 2, NO_EVENTS), HONE_OVERLAPPING_OUTPUT,
                 "s overlaps c");

  // An element that is swapped with itself is in no doubt.
  assert_success(hone_sswap(handle, 9, a, 0, 1, a, 0, 1, NO_EVENTS));
  assert_success(hone_sswap(handle, 3, a, 1, 3, a, 3, 1, NO_EVENTS));
  assert_buffer(handle, a, HONE_F32, 9, ((double[]){0, 3, 2, 1, 4, 7, 6, 5, 8}));
}

// ---- Every input of every routine

static int pairs;

// Runs the case with two of its operands on these buffers, and the others on fresh ones. Quantised
// inputs and groups keep the case's own.
static void run_on(hone_handle handle, const check_trial *t, const int shared[2],
                   const cl_mem buffers[2], int64_t count) {
  check_trial copy;
  copy_trial(&copy, t);
  for (int i = 0; i < CHECK_OPERANDS; i++) {
    check_operand *operand = &copy.operands[i];
    if (i == shared[0] || i == shared[1])
      operand->buffer = buffers[i == shared[1]];
    else if (operand->name && !hn_is_quantised(operand->type) && operand != &copy.sizes &&
             operand != &copy.indices)
      operand->buffer = buffer_of(handle, operand->type, operand->count, values + count);
  }
  assert_success(original_call(handle, &copy, NO_EVENTS));
}

static void compare_shared_with_apart(hone_handle handle, const check_trial *t, int input,
                                      int output) {
  const size_t bytes =
      hn_max((int64_t)check_bytes(&t->operands[input]), (int64_t)check_bytes(&t->operands[output]));
  const int64_t count = hn_ceil_div((int64_t)bytes, sizeof(float));
  assert_true(8 * count < HN_COUNT(values));
  cli_random random = {(uint64_t)count};
  for (int64_t i = 0; i < HN_COUNT(values) / 2; i++)
    values[i] = (double)cli_between(&random, 1, 4);
  cl_mem apart[] = {buffer_of(handle, HONE_F32, count, values),
                    buffer_of(handle, HONE_F32, count, values)};
  cl_mem both = buffer_of(handle, HONE_F32, count, values);
  run_on(handle, t, (int[]){input, output}, apart, count);
  run_on(handle, t, (int[]){input, output}, (cl_mem[]){sub_buffer_of(both, 0), both}, count);

  read_buffer(handle, apart[1], HONE_F32, count, wanted);
  read_buffer(handle, both, HONE_F32, count, values);
  for (int64_t i = 0; i < count; i++)
    if (values[i] != wanted[i] && !(fabs(values[i] - wanted[i]) <= 1e-4 * fabs(wanted[i])))
      fail_msg("%s%s: with %s over %s, value %lld is %g, and should be %g", t->routine->name,
               t->arguments, t->operands[output].name, t->operands[input].name, (long long)i,
               values[i], wanted[i]);
  release_buffers();
  pairs++;
}

static hone_status call_overlapped(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  for (int input = 0; input < CHECK_OPERANDS; input++)
    for (int output = 0; output < CHECK_OPERANDS; output++)
      if (t->operands[input].name && !t->operands[input].output && t->operands[output].output)
        compare_shared_with_apart(handle, t, input, output);
  return original_call(handle, t, wait_count, wait_list, event);
}

// Each operand starts near the start of its buffer, so that any two of them meet.
static void overlap_in_turn(check_trial *trial) {
  for (int i = 0; i < CHECK_OPERANDS; i++)
    if (!trial->operands[i].listed)
      trial->operands[i].offset = hn_min((int64_t)trial->operands[i].offset, i % 3);
  intercept(trial, call_overlapped);
}

static bool has_several_rows(const check_trial *trial) {
  return is_ordinary(trial) && !trial->c.in_place && (trial->m > 1 || trial->d.name);
}

static void any_input_may_overlap_any_output(void **state) {
  assert_int_equal(assert_each_routine(*state, has_several_rows, overlap_in_turn),
                   routines_with_a_plainest_type());
  assert_true(pairs > 2 * routines_with_a_plainest_type());
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_product_may_replace_its_factors),
      cmocka_unit_test(buffers_are_compared_by_their_memory),
      cmocka_unit_test(vectors_may_be_shifted_or_reversed),
      cmocka_unit_test(a_vector_may_be_divided_by_its_own_first_element),
      cmocka_unit_test(a_batch_of_sums_may_land_in_its_vectors),
      cmocka_unit_test(outputs_that_overlap_each_other_are_refused),
      cmocka_unit_test(any_input_may_overlap_any_output)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
