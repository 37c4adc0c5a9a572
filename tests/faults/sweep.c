#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for sched_setaffinity
#include "faults/sweep.h"

#include <sched.h>
#include <string.h>

#include "base/integer.h"
#include "support/support.h"

static int sweep(fault_scenario scenario, void *context, int repeats) {
  static fault_log clean;
  scenario((fault){.index = -1}, context); // fills the caches
  clean = *scenario((fault){.index = -1}, context);
  assert_in_range(clean.calls, 1, HN_COUNT(clean.repeats));
  int count = 0;
  for (int64_t i = 0; i < clean.calls; i++) {
    if (clean.repeats[i] > repeats)
      continue;
    const char *failed = scenario((fault){i, false, CL_OUT_OF_RESOURCES}, context)->failed;
    assert_non_null(failed);
    scenario((fault){i, true, CL_OUT_OF_HOST_MEMORY}, context);
    for (int lasting = 0; lasting < 2 && strcmp(failed, "clBuildProgram") == 0; lasting++)
      scenario((fault){i, lasting, CL_BUILD_PROGRAM_FAILURE}, context);
    count++;
  }
  return count;
}

// On one core the library starts no threads, so its calls come in the same order each time.
int sweep_faults(fault_scenario scenario, void *context, int repeats) {
  cpu_set_t all;
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
  assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
  const int count = sweep(scenario, context, repeats);
  assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
  return count;
}

bool struck_while_compiling(const char *failed) {
  return failed && (strstr(failed, "Program") || strstr(failed, "clCreateKernel") ||
                    strstr(failed, "clGetKernel"));
}

bool struck_while_enqueuing(const fault_log *log) {
  static const char *const starts[] = {"clSetKernelArg", "clEnqueue", "clReleaseEvent"};
  bool struck = false;
  for (int i = 0; log->failed && i < HN_COUNT(starts); i++)
    struck |= strncmp(log->failed, starts[i], strlen(starts[i])) == 0;
  return struck;
}
