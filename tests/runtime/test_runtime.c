// Threads, contexts and scratch memory.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

#include "api/handle.h"
#include "base/integer.h"
#include "plan/solver.h"
#include "support/cases.h"

enum { THREADS = 8 };

typedef struct race {
  pthread_barrier_t start;
  atomic_int started, right;
  hone_handle shared;
  bool own_queues;
  check_setting setting;
} race;

// All threads run the same kernels at the same time, each on sizes and values of its own.
static void *run_cases(void *argument) {
  static const char *const names[] = {"gemm", "dot", "axpy", "trsv"};
  race *r = argument;
  const int thread = r->started++;
  pthread_barrier_wait(&r->start);
  hone_handle handle = r->own_queues ? open_sibling(r->shared, 0) : r->shared;
  bool right = handle != NULL;
  for (int i = 0; i < 10 * HN_COUNT(names) && right; i++) {
    check_trial trial;
    check_draw(&trial, &r->setting, check_find_routine(names[i % HN_COUNT(names)]),
               hn_precision_of(HONE_F32), 100 * thread + i / HN_COUNT(names), UNALIGNED);
    right = check_run(&trial, handle);
    if (!right)
      fprintf(stderr, "%s\n", trial.failure);
    check_release(&trial);
  }
  r->right += right;
  if (r->own_queues)
    hone_destroy(handle);
  return NULL;
}

static void assert_race_right(hone_handle handle, bool own_queues) {
  race r = {.shared = handle, .own_queues = own_queues, .setting = setting_for(handle)};
  r.setting.max_work = 1000000;
  pthread_barrier_init(&r.start, NULL, THREADS);
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, run_cases, &r), 0);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  pthread_barrier_destroy(&r.start);
  assert_int_equal(r.right, THREADS);
}

// This comes first, so that the threads make the first calls of the process.
static void threads_with_their_own_handles_start_cold(void **state) {
  assert_race_right(*state, true);
}

static void threads_that_share_a_handle_start_cold(void **state) {
  assert_race_right(*state, false);
}

enum { GROWTH_STEPS = 32, GROWTH = 1 << 16 };

typedef struct grower {
  hone_handle handle;
  cl_mem x;
  atomic_int *calls;
  bool failed;
} grower;

static void *negate_ever_longer_vectors(void *argument) {
  grower *own = argument;
  for (int i = 0; i < GROWTH_STEPS && !own->failed; i++) {
    const int64_t n = (int64_t)++ * own->calls * GROWTH / THREADS;
    own->failed = hone_sscal(own->handle, n, -1, own->x, 0, 1, NO_EVENTS) != HONE_SUCCESS ||
                  clFinish(hone_queue(own->handle)) != CL_SUCCESS;
  }
  return NULL;
}

// PoCL aborts the process here unless every grid has the same width.
static void queues_share_a_kernel_at_growing_sizes(void **state) {
  atomic_int calls = 0;
  grower growers[THREADS];
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    growers[i] = (grower){open_sibling(*state, 0),
                          buffer_filled(*state, HONE_F32, GROWTH_STEPS * GROWTH, 3), &calls, false};
  for (int i = 0; i < THREADS; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, negate_ever_longer_vectors, &growers[i]), 0);
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    assert_false(growers[i].failed);
    assert_true(read_value(growers[i].handle, growers[i].x, HONE_F32) == 3);
    hone_destroy(growers[i].handle);
  }
  release_buffers();
}

static void multiply_in_a_new_context(void) {
  enum { ORDER = 96 };
  hone_handle handle = open_default();
  cl_mem ones = buffer_filled(handle, HONE_F32, ORDER * ORDER, 1);
  cl_mem c = buffer_filled(handle, HONE_F32, ORDER * ORDER, 0);
  assert_success(hone_sgemm(handle, HONE_COL_MAJOR, HONE_NO_TRANS, HONE_NO_TRANS, ORDER, ORDER,
                            ORDER, 1, ones, 0, ORDER, ones, 0, ORDER, 0, c, 0, ORDER, NO_EVENTS));
  assert_true(read_value(handle, c, HONE_F32) == ORDER);
  release_buffers();
  hone_destroy(handle);
}

// The driver may give a new context the address of an old one.
static void contexts_come_and_go(void **state) {
  (void)state;
  for (int i = 0; i < 20; i++)
    multiply_in_a_new_context();
  const int64_t settled = heap_bytes();
  for (int i = 0; i < 80; i++)
    multiply_in_a_new_context();
  const int64_t growth = heap_bytes() - settled;
  print_message("the heap grew by %lld bytes\n", (long long)growth);
  assert_true(growth <= 16 << 20);
}

static cl_uint references_to(cl_context context) {
  cl_uint count = 0;
  assert_int_equal(
      clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL),
      CL_SUCCESS);
  return count;
}

static void the_last_handle_lets_go_of_its_context(void **state) {
  (void)state;
  hone_handle handle = open_default();
  cl_context context = hone_context(handle);
  clRetainContext(context);
  assert_family_right(handle, (check_sweep){.family = HN_REDUCE,
                                            .precision = hn_precision_of(HONE_F32),
                                            .cases = 9,
                                            .variants = 1});
  hone_destroy(handle);
  // A driver's own threads may drop their references a little later.
  for (int tries = 0; tries < 1000 && references_to(context) > 1; tries++)
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
  assert_int_equal(references_to(context), 1);
  clReleaseContext(context);
}

static int64_t planned_scratch(hone_handle handle, int64_t k) {
  const hn_shape shape = {HN_GEMM, hn_precision_of(HONE_F32), 400, 400, k, 1, false, true};
  const hn_problem problem = hn_problem_from_shape(&shape, (const cl_mem[3]){NULL, NULL, NULL});
  hn_plan plan;
  hn_plan_init(&plan, handle->planner, &handle->pins);
  assert_success(hn_choose(&plan, &problem));
  const int64_t bytes = plan.steps.scratch_bytes;
  hn_plan_destroy(&plan);
  return bytes;
}

static void scratch_keeps_to_its_cap_for_any_k(void **state) {
  enum { DEPTH = 1100000, ORDER = 8 };
  hone_handle handle = *state;
  int ran = 0;
  for (const hn_space *const *space = hn_all_spaces(); *space; space++) {
    if ((*space)->family != HN_GEMM)
      continue;
    const hone_status pinned = hone_pin(handle, "gemm", HONE_F32, (*space)->name);
    if (pinned == HONE_UNSUPPORTED) // a solver for another device
      continue;
    assert_success(pinned);
    for (int64_t k = DEPTH; k < INT32_MAX; k *= 32)
      assert_in_range(planned_scratch(handle, k), 0, hn_scratch_cap(&handle->planner->device));

    cl_mem ones = buffer_filled(handle, HONE_F32, ORDER * DEPTH, 1);
    cl_mem c = buffer_filled(handle, HONE_F32, ORDER * ORDER, 0);
    assert_success(hone_sgemm(handle, HONE_COL_MAJOR, HONE_NO_TRANS, HONE_TRANS, ORDER, ORDER,
                              DEPTH, 1, ones, 0, ORDER, ones, 0, ORDER, 0, c, 0, ORDER, NO_EVENTS));
    assert_true(read_value(handle, c, HONE_F32) == DEPTH);
    // Solvers for small products decline these.
    ran += atomic_exchange(&handle->pins.taken[HN_GEMM], 0) > 0;
  }
  assert_true(ran >= 2);
}

#define with_new_handle(test) cmocka_unit_test_setup_teardown(test, open_handle, close_handle)

int main(void) {
  const struct CMUnitTest tests[] = {with_new_handle(threads_with_their_own_handles_start_cold),
                                     with_new_handle(threads_that_share_a_handle_start_cold),
                                     with_new_handle(queues_share_a_kernel_at_growing_sizes),
                                     with_new_handle(contexts_come_and_go),
                                     cmocka_unit_test(the_last_handle_lets_go_of_its_context),
                                     with_new_handle(scratch_keeps_to_its_cap_for_any_k)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
