// Wait lists, returned events and out-of-order queues, for every routine.
#include <time.h>

#include "base/integer.h"
#include "device.h"
#include "runtime/grid.h"
#include "support/cases.h"

// Gives the routine its operands only after it has been called and has had time to run: until a
// user event completes, their buffers hold NaNs.
static hone_status call_gated(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  (void)wait_count;
  (void)wait_list;
  hone_handle writer = open_sibling(handle, 0);
  cl_command_queue queue = hone_queue(writer);
  cl_event gate = clCreateUserEvent(hone_context(handle), NULL);
  cl_event written[CHECK_OPERANDS];
  cl_uint count = 0;
  for (int pass = 0; pass < 2; pass++) {
    for (int i = 0; i < CHECK_OPERANDS; i++) {
      const check_operand *operand = &t->operands[i];
      if (!operand->name || operand->in_place)
        continue;
      const size_t bytes = check_bytes(operand);
      const cl_int error =
          pass == 0 ? clEnqueueFillBuffer(queue, operand->buffer, "\xff", 1, 0, bytes, NO_EVENTS)
                    : clEnqueueWriteBuffer(queue, operand->buffer, CL_FALSE, 0, bytes,
                                           operand->before, 1, &gate, &written[count++]);
      assert_int_equal(error, CL_SUCCESS);
    }
    assert_int_equal(pass == 0 ? clFinish(queue) : clFlush(queue), CL_SUCCESS);
  }

  const hone_status status = original_call(handle, t, count, written, event);
  clFlush(hone_queue(handle));
  nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
  cl_int state = CL_QUEUED;
  if (status == HONE_SUCCESS && event)
    clGetEventInfo(*event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);

  clSetUserEventStatus(gate, CL_COMPLETE);
  clFinish(queue);
  clReleaseEvent(gate);
  while (count > 0)
    clReleaseEvent(written[--count]);
  hone_destroy(writer);
  if (state == CL_COMPLETE)
    fail_msg("%s%s: the event completed before the wait list", t->routine->name, t->arguments);
  return status;
}

static void gate(check_trial *trial) {
  intercept(trial, call_gated);
}

static bool does_nothing(const check_trial *trial) {
  return trial->m == 0;
}

// Large enough for a split sum, a blocked solve or a copy in scratch memory.
static bool takes_several_kernels(const check_trial *trial) {
  return !trial->idle && (trial->m > 500 || trial->n > 500 || trial->k > 500 || trial->c.in_place);
}

static void assert_gated(hone_handle handle) {
  assert_int_equal(assert_each_routine(handle, is_ordinary, gate), routines_with_a_plainest_type());
  assert_int_equal(assert_each_routine(handle, does_nothing, gate),
                   routines_with_a_plainest_type());
}

static hone_handle open_unordered(hone_handle handle) {
  hone_handle unordered = open_sibling(handle, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  if (!unordered)
    skip();
  return unordered;
}

static void routines_wait_on_an_ordered_queue(void **state) {
  assert_gated(*state);
}

static void routines_wait_on_an_unordered_queue(void **state) {
  hone_handle unordered = open_unordered(*state);
  assert_gated(unordered);
  hone_destroy(unordered);
}

// check_run reads the results after the returned event alone.
static void the_event_covers_every_kernel_of_a_routine(void **state) {
  hone_handle unordered = open_unordered(*state);
  assert_true(assert_each_routine(unordered, takes_several_kernels, NULL) >= 40);
  hone_destroy(unordered);
}

enum { LENGTH = 300000, CALLS = 24 };

// A long sum goes through scratch memory.
static void sum_ones(hone_handle handle, cl_mem ones, cl_mem sums, int slot, HONE_EVENTS) {
  assert_success(hone_sasum(handle, LENGTH - slot, ones, 0, 1, sums, (uint64_t)slot, wait_count,
                            wait_list, event));
}

static void unordered_calls_keep_their_scratch_apart(void **state) {
  hone_handle unordered = open_unordered(*state);
  cl_mem ones = buffer_filled(*state, HONE_F32, LENGTH, 1);
  cl_mem sums = buffer_filled(*state, HONE_F32, CALLS, 0);
  cl_event held = clCreateUserEvent(hone_context(*state), NULL);
  double wanted[CALLS];
  for (int slot = 0; slot < CALLS; slot++) {
    wanted[slot] = LENGTH - slot;
    sum_ones(unordered, ones, sums, slot, slot % 2, slot % 2 ? &held : NULL, NULL);
  }

  // A call that waits for nothing must not be held up by the scratch of those that are held.
  cl_event done = NULL;
  sum_ones(unordered, ones, sums, 0, 0, NULL, &done);
  clFlush(hone_queue(unordered));
  cl_int progress = CL_QUEUED;
  for (int tries = 0; tries < 6000 && progress != CL_COMPLETE; tries++) {
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
  }
  clSetUserEventStatus(held, CL_COMPLETE);
  assert_buffer(unordered, sums, HONE_F32, CALLS, wanted);
  assert_int_equal(progress, CL_COMPLETE);
  clReleaseEvent(done);
  clReleaseEvent(held);
  hone_destroy(unordered);
}

// A kernel of very many work-groups is enqueued in pieces, and the last must wait like the first.
static void every_piece_of_a_launch_waits(void **state) {
  const hn_device *device = cli_device_of(*state);
  if (!device->profile.quirks.fixed_grid_width)
    skip(); // elsewhere a piece takes gigabytes
  const int64_t count =
      hn_grid_piece(device->profile.quirks.fixed_grid_width, 1, 0, HN_HUGE).groups + 1;
  hone_handle unordered = open_unordered(*state);
  hone_view x = hone_vector(buffer_filled(*state, HONE_F32, count, 1), HONE_F32, 1);
  cl_event held = clCreateUserEvent(hone_context(*state), NULL);
  assert_success(hone_scal(unordered, hone_real(2), hone_batched(x, count, 1), 1, &held, NULL));
  clFlush(hone_queue(unordered));
  nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);

  const size_t last = (size_t)(count - 1) * sizeof(float);
  float early = 0, late = 0;
  clEnqueueReadBuffer(hone_queue(*state), x.buffer, CL_TRUE, last, sizeof early, &early, NO_EVENTS);
  clSetUserEventStatus(held, CL_COMPLETE);
  clFinish(hone_queue(unordered));
  clEnqueueReadBuffer(hone_queue(*state), x.buffer, CL_TRUE, last, sizeof late, &late, NO_EVENTS);
  clReleaseEvent(held);
  hone_destroy(unordered);
  assert_true(early == 1 && late == 2);
}

static void work_outlives_its_handle(void **state) {
  hone_handle brief = open_sibling(*state, 0);
  cl_mem sum = buffer_filled(*state, HONE_F32, 1, 0);
  cl_event held = clCreateUserEvent(hone_context(*state), NULL);
  cl_event done = NULL;
  cl_command_queue queue = hone_queue(brief);
  clRetainCommandQueue(queue);
  sum_ones(brief, buffer_filled(*state, HONE_F32, LENGTH, 1), sum, 0, 1, &held, &done);
  hone_destroy(brief);
  clSetUserEventStatus(held, CL_COMPLETE);
  assert_int_equal(clWaitForEvents(1, &done), CL_SUCCESS);
  assert_true(read_value(*state, sum, HONE_F32) == LENGTH);
  clReleaseEvent(done);
  clReleaseEvent(held);
  clReleaseCommandQueue(queue);
}

static void a_bad_wait_list_is_refused(void **state) {
  cl_mem x = buffer_filled(*state, HONE_F32, 1, 3);
  assert_refused(hone_sscal(*state, 1, 2, x, 0, 1, 1, NULL, NULL), HONE_INVALID_ARGUMENT,
                 "wait_list");
  assert_refused(hone_sscal(*state, 1, 2, x, 0, 1, 1, &(cl_event){NULL}, NULL),
                 HONE_INVALID_ARGUMENT, "wait_list[0]");
  assert_true(read_value(*state, x, HONE_F32) == 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(routines_wait_on_an_ordered_queue),
                                     cmocka_unit_test(routines_wait_on_an_unordered_queue),
                                     cmocka_unit_test(the_event_covers_every_kernel_of_a_routine),
                                     cmocka_unit_test(unordered_calls_keep_their_scratch_apart),
                                     cmocka_unit_test(every_piece_of_a_launch_waits),
                                     cmocka_unit_test(work_outlives_its_handle),
                                     cmocka_unit_test(a_bad_wait_list_is_refused)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
