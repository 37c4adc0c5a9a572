// Each OpenCL call and allocation fails in turn on a real device, and the results are judged.
#include <stdlib.h>

#include "base/integer.h"
#include "faults/sweep.h"
#include "support/cases.h"
#include "support/folders.h"

static fault next_fault;
static const fault_log *last_log;

static void restore_outputs(cl_command_queue queue, const check_trial *t) {
  assert_int_equal(clFinish(queue), CL_SUCCESS);
  for (const check_operand *operand = t->operands; operand < t->operands + CHECK_OPERANDS;
       operand++)
    if (operand->name && operand->output && !operand->in_place)
      assert_int_equal(clEnqueueWriteBuffer(queue, operand->buffer, CL_TRUE, 0,
                                            check_bytes(operand), operand->before, NO_EVENTS),
                       CL_SUCCESS);
}

// A call that fails is made again. That gives the right result only if it left its outputs alone,
// which it must unless it had begun to enqueue.
static hone_status call_with_fault(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  if (!last_log) {
    fault_arm(next_fault);
    const hone_status status = original_call(handle, t, wait_count, wait_list, event);
    last_log = fault_disarm();
    if (status == HONE_SUCCESS)
      return status;
    if (struck_while_enqueuing(last_log))
      restore_outputs(hone_queue(handle), t);
  }
  return original_call(handle, t, wait_count, wait_list, event);
}

typedef struct subject {
  cl_command_queue queue;
  check_setting setting;
  const char *routine;
} subject;

static bool changes_its_output(const check_trial *trial) {
  return !trial->idle && !trial->zero_alpha;
}

static const fault_log *run_from_the_start(fault planned, void *context) {
  const subject *s = context;
  hone_handle handle = NULL;
  check_trial trial;
  assert_success(hone_create(s->queue, &handle));
  assert_true(find_case(&trial, &s->setting, check_find_routine(s->routine),
                        hn_precision_of(HONE_F32), UNALIGNED, changes_its_output));
  intercept(&trial, call_with_fault);
  next_fault = planned;
  last_log = NULL;
  assert_right(handle, &trial);
  hone_destroy(handle);
  return last_log;
}

static void results_are_right_or_refused(void **state) {
  // A sum in two passes, a product through scratch memory, and a list.
  static const struct {
    const char *routine;
    int64_t sizes[4];
  } cases[] = {
      {"dot", {70000, 1, 1, 1}}, {"trmv", {90, 90, 1, 1}}, {"axpy_batched", {50, 1, 1, 3}}};
  (void)state;
  hone_handle handle = open_default();
  hone_handle unordered = open_sibling(handle, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  subject s = {hone_queue(unordered ? unordered : handle), setting_for(handle), NULL};
  // With no handle left, each run starts without kernels.
  clRetainCommandQueue(s.queue);
  hone_destroy(unordered);
  hone_destroy(handle);
  for (int i = 0; i < HN_COUNT(cases); i++) {
    s.routine = cases[i].routine;
    s.setting.sizes = cases[i].sizes;
    print_message("%s: %d calls failed in turn\n", s.routine,
                  sweep_faults(run_from_the_start, &s, 0));
  }
  clReleaseCommandQueue(s.queue);
}

// A build that is made to fail would be noted in the cache, and other tests would then skip that
// kernel. PoCL's own cache stays shared.
static void keep_refusals_out_of_the_cache(void) {
  const char *shared = getenv("XDG_CACHE_HOME");
  char path[HN_PATH_BYTES];
  if (shared && hn_join_path(shared, "pocl/kcache", path) == HONE_SUCCESS)
    setenv("POCL_CACHE_DIR", path, 0);
  do_without_disk_cache();
}

int main(void) {
  keep_refusals_out_of_the_cache();
  const struct CMUnitTest tests[] = {cmocka_unit_test(results_are_right_or_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
