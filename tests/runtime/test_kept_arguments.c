// Setting a buffer as a kernel's argument costs a driver's time, and a long call has thousands.
#include <string.h>

#include "support/rehearsal.h"

typedef struct tally {
  int launches, kept_by_first, kept_by_rest;
} tally;

static void count_kept(const mock_launch *launch, void *context) {
  tally *found = context;
  if (strcmp(launch->kernel, "reduce_step_and_dots") == 0)
    *(found->launches++ ? &found->kept_by_rest : &found->kept_by_first) += launch->kept_buffers;
}

static void each_call_sets_its_buffers_once(void **state) {
  enum { N = 200, BUFFERS = 7 };
  (void)state;
  hone_handle handle = open_mock(mock_roomy_gpu());
  cl_mem buffers[3];
  for (int i = 0; i < HN_COUNT(buffers); i++)
    buffers[i] = clCreateBuffer(hone_context(handle), 0, sizeof(float) * N * N, NULL, NULL);
  const hone_view a = hone_structured(hone_matrix(buffers[0], HONE_F32, HONE_COL_MAJOR, N, N),
                                      HONE_SYMMETRIC, HONE_LOWER);
  for (int call = 0; call < 2; call++) {
    tally found = {0};
    mock_watch(count_kept, &found);
    assert_success(hone_heev(handle, a, hone_vector(buffers[1], HONE_F32, N), NULL,
                             hone_vector(buffers[2], HONE_I32, 1), NO_EVENTS));
    mock_watch(NULL, NULL);
    assert_in_range(found.launches, N - 1, 2 * N);
    assert_int_equal(found.kept_by_first, 0);
    assert_int_equal(found.kept_by_rest, BUFFERS * (found.launches - 1));
  }
  for (int i = 0; i < HN_COUNT(buffers); i++)
    clReleaseMemObject(buffers[i]);
  hone_destroy(handle);
}

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {mock_test(each_call_sets_its_buffers_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
