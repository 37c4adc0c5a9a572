// Sixteen threads from a cold start, on the mock driver. scripts/sanitize runs this under
// ThreadSanitizer. Without that, a race shows as a launch with another thread's arguments.
#include <pthread.h>
#include <stdlib.h>

#include "clblast/clblast_c.h"
#include "support/rehearsal.h"

enum { THREADS = 16, MAX_CALLS = 512 };

typedef enum sharing { NOTHING, CONTEXT, QUEUE, HANDLE } sharing;

typedef struct race {
  sharing shared;
  cl_command_queue_properties properties;
  hone_handle handle; // the source of what is shared, or NULL
  pthread_barrier_t start;
} race;

typedef struct runner {
  race *r;
  int index;
  rehearsal seen[MAX_CALLS];
} runner;

static hone_handle open_for(const race *r) {
  hone_handle handle = NULL;
  if (r->shared == NOTHING)
    hone_create_default(&handle);
  else if (r->shared == QUEUE)
    hone_create(hone_queue(r->handle), &handle);
  else
    handle = r->shared == CONTEXT ? open_sibling(r->handle, r->properties) : r->handle;
  return handle;
}

// All threads use the same kernels at about the same time, each on sizes of its own.
static int run_routines(hone_handle handle, int thread, rehearsal seen[MAX_CALLS]) {
  const check_setting setting = setting_for(handle);
  int count = 0;
  for (typed_routine at = {0}; next_routine(&setting, &at) && count < MAX_CALLS;) {
    if (!hn_same_precision(at.precision, plainest_precision(at.routine)))
      continue;
    check_trial trial;
    check_draw(&trial, &setting, at.routine, at.precision, thread, UNALIGNED);
    seen[count++] = rehearse_once(handle, &trial);
    // The pin is on a precision that is not run, so that it changes no launch.
    if (count % THREADS == thread) {
      hone_choice choice;
      hone_pin(handle, "gemm", HONE_F64, count % 3 ? "tiled" : NULL);
      hone_explain(handle, "dgemm 100 100 100", &choice);
      clFinish(hone_queue(handle));
    }
  }
  return count;
}

static void *run_thread(void *argument) {
  runner *own = argument;
  pthread_barrier_wait(&own->r->start);
  hone_handle handle = open_for(own->r);
  if (handle)
    run_routines(handle, own->index, own->seen);
  if (own->r->shared != HANDLE)
    hone_destroy(handle);
  return NULL;
}

static void assert_as_if_alone(const race *r, const runner *raced) {
  static rehearsal alone[MAX_CALLS];
  hone_handle handle = open_for(r);
  const int count = run_routines(handle, raced->index, alone);
  assert_int_equal(count, routines_with_a_plainest_type());
  for (int i = 0; i < count; i++) {
    assert_int_equal(raced->seen[i].status, HONE_SUCCESS);
    if (raced->seen[i].digest != alone[i].digest)
      fail_msg("%s made other launches in thread %d than alone", check_routines[i].name,
               raced->index);
  }
  if (r->shared != HANDLE)
    hone_destroy(handle);
}

static void run_race(sharing shared, cl_command_queue_properties properties) {
  static runner runners[THREADS];
  pthread_t threads[THREADS];
  race r = {.shared = shared, .properties = properties};
  char record[HN_PATH_BYTES];
  assert_success(hn_join_path(use_empty_folders(), "record", record));
  setenv("HONE_RECORD", record, 1);
  if (shared != NOTHING) {
    hone_handle first = open_default();
    r.handle = open_sibling(first, properties);
    hone_destroy(first);
  }

  mock_set_yielding(true);
  pthread_barrier_init(&r.start, NULL, THREADS);
  for (int i = 0; i < THREADS; i++) {
    runners[i] = (runner){.r = &r, .index = i};
    assert_int_equal(pthread_create(&threads[i], NULL, run_thread, &runners[i]), 0);
  }
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  pthread_barrier_destroy(&r.start);
  mock_set_yielding(false);

  for (int i = 0; i < THREADS; i++)
    assert_as_if_alone(&r, &runners[i]);
  hone_destroy(r.handle);
}

// This comes first, so that the threads make the first calls of the process.
static void threads_share_nothing(void **state) {
  (void)state;
  run_race(NOTHING, 0);
}

static void threads_share_a_context(void **state) {
  (void)state;
  mock_set_device(mock_h100());
  run_race(CONTEXT, 0);
}

static void threads_share_a_queue(void **state) {
  (void)state;
  mock_set_device(mock_cpu());
  run_race(QUEUE, 0);
}

static void threads_share_a_handle(void **state) {
  (void)state;
  run_race(HANDLE, 0);
  run_race(HANDLE, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

// Each call brings a new queue, so the drop-in keeps dropping handles that others may be using.
static void *call_clblast(void *argument) {
  race *r = argument;
  cl_context context = hone_context(r->handle);
  cl_mem x = clCreateBuffer(context, 0, 400, NULL, NULL);
  cl_command_queue queues[] = {hone_queue(r->handle), NULL};
  bool failed = false;
  pthread_barrier_wait(&r->start);
  for (int i = 1; i <= 40; i++) {
    queues[1] = clCreateCommandQueue(context, hone_device(r->handle), 0, NULL);
    for (int q = 0; q < 2; q++)
      failed |= CLBlastSscal(100, 2, x, 0, 1, &queues[q], NULL) != CLBlastSuccess;
    failed |= i % 20 == 0 && CLBlastClearCache() != CLBlastSuccess;
    clReleaseCommandQueue(queues[1]);
  }
  clReleaseMemObject(x);
  return failed ? r : NULL;
}

static void threads_share_the_clblast_drop_in(void **state) {
  (void)state;
  race r = {.handle = open_default()};
  pthread_t threads[THREADS];
  pthread_barrier_init(&r.start, NULL, THREADS);
  for (int i = 0; i < THREADS; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, call_clblast, &r), 0);
  for (int i = 0; i < THREADS; i++) {
    void *failure = NULL;
    pthread_join(threads[i], &failure);
    assert_null(failure);
  }
  pthread_barrier_destroy(&r.start);
  assert_int_equal(CLBlastClearCache(), CLBlastSuccess);
  hone_destroy(r.handle);
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {
      mock_test(threads_share_nothing), mock_test(threads_share_a_context),
      mock_test(threads_share_a_queue), mock_test(threads_share_a_handle),
      mock_test(threads_share_the_clblast_drop_in)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
