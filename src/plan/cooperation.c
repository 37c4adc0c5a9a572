#include "plan/cooperation.h"

#include <stdlib.h>

#include "plan/emit.h"
#include "plan/self_test.h"

// More work-groups than a compute unit holds at once, so that some start only as others end.
enum { GROUP_SIZE = 64, LINKS = 16, CHAINS_PER_UNIT = 3 };

// The start of the kernel's buffer: kernels/cooperation_test.cl declares it too.
typedef struct tally {
  cl_uint tickets, arrivals, stalls, sum;
} tally;

static hone_status check_tally(tally found, int64_t groups) {
  if (found.stalls > 0)
    return hn_fail(HONE_UNSUPPORTED, NULL, "a work-group waited in vain for an earlier one");
  if (found.sum != (cl_uint)(groups * GROUP_SIZE * (LINKS + 1) / 2))
    return hn_fail(HONE_UNSUPPORTED, NULL, "the last work-group missed what others had written");
  if (found.tickets != 0 || found.arrivals != 0)
    return hn_fail(HONE_UNSUPPORTED, NULL, "the counters did not return to zero");
  return HONE_SUCCESS;
}

// A look at memory takes a GPU under a microsecond. A CPU's threads may have to wait for a core.
static int patience_of(const hn_device *device) {
  return device->kind == HN_CPU ? 1 << 28 : 1 << 18;
}

static hone_status launch_chains(hn_attempt *attempt, cl_mem buffer, int64_t groups) {
  hn_variant variant;
  hn_variant_init(&variant, &hn_cooperation_test_source, HONE_F32, GROUP_SIZE);
  hn_define(&variant, "links", LINKS);
  hn_define(&variant, "patience", patience_of(attempt->plan.device));
  const hn_argument arguments[] = {HN_UINT(groups), HN_VALUE(buffer)};
  HN_TRY(hn_emit(&attempt->plan, &variant, groups, arguments, HN_COUNT(arguments)));
  tally found = {0};
  HN_TRY(hn_launch_attempt(attempt, buffer, sizeof found, &found));
  return check_tally(found, groups);
}

static hone_status launch_meeting(hn_attempt *attempt, cl_mem buffer, int64_t groups) {
  hn_variant variant;
  hn_variant_init(&variant, &hn_meeting_test_source, HONE_F32, GROUP_SIZE);
  hn_define(&variant, "patience", patience_of(attempt->plan.device));
  hn_define(&variant, "local_words", (int)hn_min(attempt->plan.device->local_bytes, 48 << 10) / 5);
  const hn_argument arguments[] = {HN_UINT(groups), HN_VALUE(buffer)};
  HN_TRY(hn_emit(&attempt->plan, &variant, groups, arguments, HN_COUNT(arguments)));
  cl_uint counts[2] = {0}; // of those that arrived, and that met all
  HN_TRY(hn_launch_attempt(attempt, buffer, sizeof counts, counts));
  if (counts[1] != groups)
    return hn_fail(HONE_UNSUPPORTED, NULL, "%lld work-groups do not all run at once",
                   (long long)groups);
  return HONE_SUCCESS;
}

static hone_status run(hn_attempt *attempt, const hn_self_test *test) {
  const hn_planner *planner = attempt->plan.planner;
  const bool meets = test->source == &hn_meeting_test_source;
  const int64_t groups =
      (int64_t)planner->device.profile.cores * (meets ? 1 : CHAINS_PER_UNIT * LINKS);
  const size_t bytes = sizeof(tally) + (size_t)groups * GROUP_SIZE * sizeof(cl_uint);
  void *zeros = calloc(bytes, 1);
  if (!zeros)
    return hn_fail_memory();
  cl_int error = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(planner->context, CL_MEM_COPY_HOST_PTR, bytes, zeros, &error);
  free(zeros);
  if (!buffer)
    return hn_fail_opencl(error, "create a buffer");
  const hone_status status = (meets ? launch_meeting : launch_chains)(attempt, buffer, groups);
  clReleaseMemObject(buffer);
  return status;
}

static bool passes(const hn_plan *plan, const hn_space *subject, const hn_source *source) {
  const hn_self_test test = {.config = {.space = subject},
                             .precision = {HONE_F32, HONE_F32, HONE_F32, HONE_MATH_DEFAULT},
                             .source = source,
                             .run = run};
  const bool passed = hn_require_self_test(plan, &test) == HONE_SUCCESS;
  if (!passed && plan->explanation)
    hn_note_passed_over(plan->explanation, subject, hone_error_message());
  return passed;
}

bool hn_test_cooperation(const hn_plan *plan) {
  static const hn_space subject = {.name = "cooperation", .version = 1};
  const bool passed = passes(plan, &subject, &hn_cooperation_test_source);
  if (passed)
    plan->planner->cooperates = true;
  return passed;
}

bool hn_may_meet(const hn_plan *plan) {
  static const hn_space subject = {.name = "meeting", .version = 1};
  return hn_may_cooperate(plan) && passes(plan, &subject, &hn_meeting_test_source);
}
