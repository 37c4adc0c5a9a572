// What each launch waits for on an out-of-order queue, and what becomes of scratch memory when
// things fail. The mock driver shows this exactly, where a real one only might go wrong.
#include "api/handle.h"
#include "support/rehearsal.h"

enum { MAX_BLOCKS = 4096 };

typedef struct observer {
  cl_event previous; // what the next launch must wait for
  int launches;
  cl_mem scratch; // of this call
  const char *flaw;
  // The last event of each block of scratch memory. Both are retained, so no address is reused.
  int block_count;
  struct {
    cl_mem buffer;
    cl_event last_use;
  } blocks[MAX_BLOCKS];
  cl_event first_waits[2];
} observer;

static bool waits_for(const mock_launch *launch, cl_event event) {
  bool found = false;
  for (cl_uint i = 0; i < launch->wait_count; i++)
    found |= launch->wait_list[i] == event;
  return found;
}

static void see_launch(const mock_launch *launch, void *context) {
  observer *w = context;
  if ((w->previous || w->launches > 0) && !waits_for(launch, w->previous))
    w->flaw = "a launch does not wait for what comes before it";
  for (cl_uint i = 0; w->launches == 0 && i < launch->wait_count && i < 2; i++)
    w->first_waits[i] = launch->wait_list[i];
  w->launches++;
  w->previous = launch->event;
  w->scratch = launch->scratch ? launch->scratch : w->scratch;
}

// Returns whether the call reused a block.
static bool follow_scratch(observer *w) {
  int i = 0;
  while (i < w->block_count && w->blocks[i].buffer != w->scratch)
    i++;
  const bool reused = i < w->block_count;
  assert_true(i < MAX_BLOCKS);
  if (reused) {
    if (w->first_waits[0] != w->blocks[i].last_use && w->first_waits[1] != w->blocks[i].last_use)
      w->flaw = "it does not wait for the last use of its scratch memory";
    clReleaseEvent(w->blocks[i].last_use);
  } else {
    clRetainMemObject(w->blocks[w->block_count++].buffer = w->scratch);
  }
  clRetainEvent(w->blocks[i].last_use = w->previous);
  return reused;
}

static hone_handle open_unordered(void) {
  hone_handle first = open_default();
  hone_handle handle = open_sibling(first, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  hone_destroy(first);
  return handle;
}

// Returns whether the call reused scratch memory.
static bool assert_chained(hone_handle handle, check_trial *trial, cl_event gate, observer *w) {
  cl_event done = NULL;
  w->previous = gate;
  w->launches = 0;
  w->scratch = NULL;
  w->first_waits[0] = w->first_waits[1] = NULL;
  assert_true(bind_case(trial, hone_context(handle)));
  mock_watch(see_launch, w);
  assert_success(trial->routine->call(handle, trial, gate != NULL, gate ? &gate : NULL, &done));
  mock_watch(NULL, NULL);
  if (w->launches > 0 && done != w->previous)
    w->flaw = "its event is not that of its last launch";
  const bool reused = w->scratch && follow_scratch(w);
  if (w->flaw)
    fail_msg("%s%s: %s", trial->routine->name, trial->arguments, w->flaw);
  clReleaseEvent(done);
  unbind_case(trial);
  return reused;
}

// Nothing completes here, so every reuse of scratch memory needs a wait.
static void assert_routines_chained(mock_device device) {
  static observer w;
  device.global_bytes = 1ULL << 44; // the observer keeps every block
  mock_set_device(device);
  hone_handle handle = open_unordered();
  cl_event gate = clCreateUserEvent(hone_context(handle), NULL);
  const check_setting setting = check_setting_for(&handle->planner->device, 1);
  int calls = 0, reuses = 0;
  for (typed_routine at = {0}; next_routine(&setting, &at);)
    for (int index = 0; index < check_round(&setting, at.routine); index++) {
      check_trial trial;
      check_draw(&trial, &setting, at.routine, at.precision, index, index % 2);
      reuses += assert_chained(handle, &trial, ++calls % 7 ? NULL : gate, &w);
    }
  assert_true(reuses > 100);
  while (w.block_count > 0) {
    clReleaseMemObject(w.blocks[--w.block_count].buffer);
    clReleaseEvent(w.blocks[w.block_count].last_use);
  }
  clReleaseEvent(gate);
  hone_destroy(handle);
}

static void every_launch_waits_for_the_one_before(void **state) {
  (void)state;
  assert_routines_chained(mock_roomy_gpu());
  assert_routines_chained(mock_cpu());
}

// A transposition in place holds the whole matrix in scratch memory.
static hone_status transpose(hone_handle handle, cl_mem buffer, int64_t order, cl_event *event) {
  const hone_view a = hone_matrix(buffer, HONE_F32, HONE_COL_MAJOR, order, order);
  return hone_copy(handle, hone_real(1), hone_transposed(a), a, 0, NULL, event);
}

static cl_mem make_buffer(hone_handle handle, size_t bytes) {
  cl_mem buffer = clCreateBuffer(hone_context(handle), CL_MEM_ALLOC_HOST_PTR, bytes, NULL, NULL);
  assert_non_null(buffer);
  return buffer;
}

static void a_failed_command_does_not_fail_later_calls(void **state) {
  (void)state;
  hone_handle handle = open_unordered();
  cl_mem buffer = make_buffer(handle, 1 << 20);
  for (int i = 0; i < 3 * HN_SCRATCH_BLOCKS; i++) {
    cl_event event = NULL;
    assert_success(transpose(handle, buffer, 100, &event));
    clSetUserEventStatus(event, CL_OUT_OF_RESOURCES);
    clReleaseEvent(event);
  }
  clReleaseMemObject(buffer);
  hone_destroy(handle);
}

static void a_full_device_gets_its_scratch_memory_back(void **state) {
  (void)state;
  enum { MIB = 1 << 20 };
  mock_device device = mock_roomy_gpu();
  device.global_bytes = device.buffer_bytes = 1024 * MIB;
  hone_handle handle = open_mock(device);
  cl_mem buffer = make_buffer(handle, (1024 - 40) * MIB);
  assert_success(transpose(handle, buffer, 2048, NULL)); // 16 MiB
  assert_success(transpose(handle, buffer, 3072, NULL)); // 36 MiB
  assert_refused(transpose(handle, buffer, 4096, NULL), HONE_OUT_OF_MEMORY,
                 "67108864 bytes of scratch memory");
  assert_int_equal(hone_error_opencl(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  assert_success(transpose(handle, buffer, 2048, NULL));
  clReleaseMemObject(buffer);
  hone_destroy(handle);
}

int main(void) {
  use_mock_driver();
  do_without_disk_cache();
  const struct CMUnitTest tests[] = {mock_test(every_launch_waits_for_the_one_before),
                                     mock_test(a_failed_command_does_not_fail_later_calls),
                                     mock_test(a_full_device_gets_its_scratch_memory_back)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
