// Operands that other OpenCL BLAS libraries accept or refuse wrongly. Each test has the known
// input, and then every routine that the same kind of fault could touch.
#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "support/cases.h"

#define COL HONE_COL_MAJOR
#define PLAIN HONE_NO_TRANS

// Spoils one argument in a copy of the case; returns false if that operand has no such argument.
static bool (*spoil)(check_trial *copy, check_operand *operand);
static int refusals;

static hone_status call_spoilt(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  for (int i = 0; i < CHECK_OPERANDS; i++) {
    check_trial copy;
    copy_trial(&copy, t);
    if (!t->operands[i].name || !spoil(&copy, &copy.operands[i]))
      continue;
    if (original_call(handle, &copy, NO_EVENTS) == HONE_SUCCESS || !*hone_error_argument())
      fail_msg("%s%s: a bad %s is not refused by name", t->routine->name, t->arguments,
               t->operands[i].name);
    refusals++;
  }
  assert_int_equal(original_call(NULL, t, NO_EVENTS), HONE_INVALID_ARGUMENT);
  clEnqueueMarkerWithWaitList(hone_queue(handle), wait_count, wait_list, event);
  return HONE_SUCCESS;
}

static void expect_refusals(check_trial *trial) {
  intercept(trial, call_spoilt);
  trial->idle = true; // so nothing may be written
}

static bool has_several_of_each(const check_trial *trial) {
  const bool batched = check_has(trial->routine, CHECK_LIST | CHECK_STRIDED);
  return is_ordinary(trial) && !trial->c.in_place && (trial->m > 1 || trial->d.name) &&
         (!batched || trial->batch > 1);
}

// Returns how many calls were refused.
static int refuse_in_each_routine(hone_handle handle,
                                  bool (*how)(check_trial *copy, check_operand *operand)) {
  spoil = how;
  refusals = 0;
  assert_int_equal(assert_each_routine(handle, has_several_of_each, expect_refusals),
                   routines_with_a_plainest_type());
  return refusals / 2; // a case runs twice
}

static bool wrap_offset(check_trial *copy, check_operand *operand) {
  operand->offset = operand->offsets[operand->listed ? copy->batch - 1 : 0] = UINT64_MAX;
  return true;
}

static bool wrap_spacing(check_trial *copy, check_operand *operand) {
  const int64_t lines =
      operand->vector || operand->layout == HONE_ROW_MAJOR ? operand->rows : operand->cols;
  const bool passed = copy->window.channels == 0 && operand->storage != HONE_PACKED &&
                      strcmp(operand->name, "param") != 0;
  operand->ld = (int64_t)1 << 62;
  return passed && lines > 1 &&
         (operand->storage != HONE_BAND || hn_min(operand->rows, operand->cols) > 1);
}

static bool wrap_stride(check_trial *copy, check_operand *operand) {
  operand->stride = INT64_MAX;
  return check_has(copy->routine, CHECK_STRIDED);
}

static void sizes_that_wrap_are_refused(void **state) {
  hone_handle handle = *state;
  cl_mem x = buffer_filled(handle, HONE_F32, 4, 1);
  cl_mem y = buffer_filled(handle, HONE_F32, 4, 7);
  assert_refused(hone_saxpy(handle, 2, 1, x, 0, 1, y, SIZE_MAX, 1, NO_EVENTS),
                 HONE_BUFFER_TOO_SMALL, "y");
  assert_refused(hone_sgemm(handle, COL, PLAIN, PLAIN, 2, 2, 2, 1, x, 0, 2, x, 0, 2, 0, y, 0,
                            (int64_t)1 << 62, NO_EVENTS),
                 HONE_BUFFER_TOO_SMALL, "C");
  assert_buffer(handle, y, HONE_F32, 4, ((double[]){7, 7, 7, 7}));

  assert_true(refuse_in_each_routine(handle, wrap_offset) > 2 * routines_with_a_plainest_type());
  assert_true(refuse_in_each_routine(handle, wrap_spacing) > routines_with_a_plainest_type());
  assert_int_equal(refuse_in_each_routine(handle, wrap_stride), 56);
}

static bool remove_buffer(check_trial *copy, check_operand *operand) {
  operand->buffer = NULL;
  return !copy->side || operand != &copy->d; // a bias may be absent
}

static void null_arguments_are_refused(void **state) {
  hone_handle made = *state;
  assert_refused(hone_create(NULL, &made), HONE_INVALID_ARGUMENT, "queue");
  assert_null(made);
  assert_refused(hone_create(hone_queue(*state), NULL), HONE_INVALID_ARGUMENT, "handle");
  assert_true(refuse_in_each_routine(*state, remove_buffer) > 2 * routines_with_a_plainest_type());
}

// The corners of a band or a triangle are not referenced, so those may hang over the end.
static bool overrun_by_one(check_trial *copy, check_operand *operand) {
  operand->offset = operand->offsets[0] =
      (uint64_t)(operand->count + 1 -
                 (operand->listed ? check_extent(operand) : check_span(operand)));
  (void)copy;
  return operand->storage != HONE_BAND && operand->structure != HONE_UNIT_TRIANGULAR;
}

static void a_buffer_one_element_short_is_refused(void **state) {
  assert_true(refuse_in_each_routine(*state, overrun_by_one) > 2 * routines_with_a_plainest_type());
}

static bool overlap_outputs(check_trial *copy, check_operand *operand) {
  operand->stride = 0;
  return operand->output && check_has(copy->routine, CHECK_STRIDED);
}

static void overlapping_outputs_are_refused(void **state) {
  assert_int_equal(refuse_in_each_routine(*state, overlap_outputs), 36);
}

static void remove_guards(check_trial *trial) {
  for (int i = 0; i < CHECK_OPERANDS; i++) {
    check_operand *operand = &trial->operands[i];
    if (operand->name)
      operand->count = (int64_t)operand->offset + check_span(operand);
  }
}

static bool is_tall_band(const check_trial *trial) {
  return is_ordinary(trial) && trial->m > trial->n + trial->a.kl;
}

static void buffers_of_exactly_the_needed_size_are_accepted(void **state) {
  assert_int_equal(assert_each_routine(*state, has_several_of_each, remove_guards),
                   routines_with_a_plainest_type());

  const check_setting setting = setting_for(*state);
  bool seen[2] = {false, false};
  for (int variant = UNALIGNED; !seen[0] || !seen[1]; variant += 2) {
    check_trial trial;
    assert_true(find_case(&trial, &setting, check_find_routine("gbmv"), hn_precision_of(HONE_F32),
                          variant, is_tall_band));
    seen[trial.layout == HONE_ROW_MAJOR] = true;
    remove_guards(&trial);
    assert_right(*state, &trial);
  }
}

// Every vector gets an increment of its own, and every operand an odd offset.
static void spread_out(check_trial *trial) {
  static const int increments[] = {1, 3, -2};
  for (int i = 0; i < HN_COUNT(increments); i++) {
    check_operand *operand = &trial->operands[i];
    if (operand->name && operand->vector && strcmp(operand->name, "param") != 0 &&
        operand->rows > 1)
      operand->ld = check_has(trial->routine, CHECK_FORWARD) ? 3 : increments[i];
    operand->offset |= 1;
  }
  remove_guards(trial);
}

static bool is_single_problem(const check_trial *trial) {
  return has_several_of_each(trial) && trial->batch == 1 && !trial->d.name;
}

static void increments_and_offsets_are_independent(void **state) {
  assert_true(assert_each_routine(*state, is_single_problem, spread_out) >= 60);
}

// Zeros need no conversion, which is when a compiler is freest to choose an aligned store.
static void halves_are_zeroed_at_an_odd_offset(void **state) {
  enum { LENGTH = 64 };
  cl_mem x = buffer_filled(*state, HONE_F16, LENGTH, 1);
  cl_mem y = buffer_filled(*state, HONE_F16, 1 + LENGTH, 1);
  assert_success(hone_haxpby(*state, LENGTH, 0, x, 0, 1, 0, y, 1, 1, NO_EVENTS));
  assert_buffer(*state, y, HONE_F16, 1 + LENGTH, ((double[1 + LENGTH]){1}));
}

static void batches_may_interleave(void **state) {
  enum { K = 40, BATCH = 261, LDA = 2560, LDB = 160, COUNT = K * BATCH };
  hone_handle handle = *state;
  static double values[COUNT];
  for (int i = 0; i < COUNT; i++)
    values[i] = i % 7 - 3;
  uint64_t a_offsets[BATCH];
  uint64_t b_offsets[BATCH];
  uint64_t c_offsets[BATCH];
  float ones[BATCH];
  float zeros[BATCH] = {0};
  double wanted[BATCH] = {0};
  for (int b = 0; b < BATCH; b++) {
    a_offsets[b] = (uint64_t)b * K;
    b_offsets[b] = c_offsets[b] = (uint64_t)b;
    ones[b] = 1;
    for (int l = 0; l < K; l++)
      wanted[b] += values[b * K + l] * values[b + l];
  }
  cl_mem in = buffer_of(handle, HONE_F32, COUNT, values);
  cl_mem c = buffer_filled(handle, HONE_F32, BATCH, NAN);
  assert_success(hone_sgemm_batched(handle, HONE_ROW_MAJOR, PLAIN, HONE_TRANS, 1, 1, K, ones, in,
                                    a_offsets, LDA, in, b_offsets, LDB, zeros, c, c_offsets, BATCH,
                                    BATCH, NO_EVENTS));
  assert_buffer(handle, c, HONE_F32, BATCH, wanted);

  c = buffer_filled(handle, HONE_F32, BATCH, NAN);
  assert_success(hone_sgemm_strided_batched(handle, HONE_ROW_MAJOR, PLAIN, HONE_TRANS, 1, 1, K, 1,
                                            in, 0, LDA, K, in, 0, LDB, 1, 0, c, 0, BATCH, 1, BATCH,
                                            NO_EVENTS));
  assert_buffer(handle, c, HONE_F32, BATCH, wanted);
}

static bool is_batch_of_vectors(const check_trial *trial) {
  return has_several_of_each(trial) && trial->c.vector && trial->batch > 1;
}

// Element i of problem b moves to b + i * batch.
static void interleave_outputs(check_trial *trial) {
  check_operand *y = &trial->c;
  y->ld = y->batch;
  y->stride = 1;
  for (int64_t b = 0; b < y->batch && y->listed; b++)
    y->offsets[b] = y->offset + (uint64_t)b;
  y->count = (int64_t)y->offset + y->rows * y->batch;
}

static void batches_of_vectors_may_interleave(void **state) {
  assert_int_equal(assert_each_routine(*state, is_batch_of_vectors, interleave_outputs), 5);
}

static bool has_no_rows(const check_trial *trial) {
  return trial->m == 0;
}

static bool has_no_columns_or_batch(const check_trial *trial) {
  return trial->m > 0 && (trial->n == 0 || trial->batch == 0);
}

static bool has_no_terms(const check_trial *trial) {
  return trial->k == 0 && !trial->idle;
}

static void empty_problems_return(void **state) {
  assert_int_equal(assert_each_routine(*state, has_no_rows, NULL), routines_with_a_plainest_type());
  assert_true(assert_each_routine(*state, has_no_columns_or_batch, NULL) >= 18);
  assert_true(assert_each_routine(*state, has_no_terms, NULL) >= 8);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sizes_that_wrap_are_refused),
      cmocka_unit_test(null_arguments_are_refused),
      cmocka_unit_test(a_buffer_one_element_short_is_refused),
      cmocka_unit_test(overlapping_outputs_are_refused),
      cmocka_unit_test(buffers_of_exactly_the_needed_size_are_accepted),
      cmocka_unit_test(increments_and_offsets_are_independent),
      cmocka_unit_test(halves_are_zeroed_at_an_odd_offset),
      cmocka_unit_test(batches_may_interleave),
      cmocka_unit_test(batches_of_vectors_may_interleave),
      cmocka_unit_test(empty_problems_return)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
