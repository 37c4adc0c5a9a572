#include "plan/self_test.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/text.h"
#include "runtime/launcher.h"
#include "runtime/refusals.h"

enum { REPORTED_GROUP_SIZE = 256 };

// Of a test that meets a shortage each time, in one context.
enum { MOST_ATTEMPTS = 8 };

static hone_status launch_on(cl_command_queue queue, hn_attempt *attempt, cl_mem buffer,
                             size_t bytes, void *results) {
  const hn_plan *plan = &attempt->plan;
  hn_launcher launcher;
  HN_TRY(hn_launcher_init(&launcher, queue, plan->planner->context, plan->device));
  hone_status status = hn_launch(&launcher, &plan->steps, (hn_events){0});
  attempt->stage = status == HONE_SUCCESS ? HN_LAUNCHED : HN_ENQUEUING;
  const cl_int error =
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, results, 0, NULL, NULL);
  if (status == HONE_SUCCESS && error != CL_SUCCESS)
    status = hn_fail_opencl(error, "run a trial");
  hn_launcher_destroy(&launcher);
  return status;
}

// The caller's queue may be long, or held back by events.
hone_status hn_launch_attempt(hn_attempt *attempt, cl_mem buffer, size_t bytes, void *results) {
  const hn_planner *planner = attempt->plan.planner;
  cl_int error = CL_SUCCESS;
  cl_command_queue queue = clCreateCommandQueue(planner->context, planner->device.id, 0, &error);
  if (!queue)
    return hn_fail_opencl(error, "create a queue");
  const hone_status status = launch_on(queue, attempt, buffer, bytes, results);
  clReleaseCommandQueue(queue);
  return status;
}

typedef enum ending {
  CONCLUSIVE, // the kernel ran, which speaks for all values of its solver
  REFUSED,    // the driver would not compile or launch these values, or they lost a timing
  DECLINED,   // the solver would not take the trial
  DISTURBED   // by a shortage, which may pass
} ending;

static ending judge(const hn_attempt *attempt, hone_status status) {
  if (status == HONE_OUT_OF_MEMORY)
    return DISTURBED;
  if (attempt->stage != HN_PREPARING)
    return attempt->stage == HN_LAUNCHED ? CONCLUSIVE : REFUSED;
  if (hone_error_opencl() != CL_SUCCESS)
    return DISTURBED;
  return status == HONE_BUILD_FAILED ? REFUSED : DECLINED;
}

static ending attempt_test(const hn_plan *outer, const hn_self_test *test, hn_finding *finding) {
  hn_attempt attempt;
  hn_plan_init(&attempt.plan, outer->planner, outer->pins);
  attempt.plan.depth = outer->depth;
  attempt.plan.pinned = true;
  attempt.stage = HN_PREPARING;
  attempt.finding = finding;
  const hone_status status = test->run(&attempt, test);
  hn_plan_destroy(&attempt.plan);
  if (status != HONE_SUCCESS)
    hn_append(finding->failure, sizeof finding->failure, "%s", hone_error_message());
  return judge(&attempt, status);
}

static void name_subject(const hn_device *device, const hn_self_test *test,
                         char subject[HN_NAME_BYTES]) {
  const hn_space *space = test->config.space;
  subject[0] = '\0';
  hn_append(subject, HN_NAME_BYTES, "%s of %s@%d in %s", test->kind ? test->kind : "self-test",
            space->name, space->version, hn_precision_name(test->precision).text);
  if (test->local_bytes > device->local_bytes)
    hn_append(subject, HN_NAME_BYTES, ", with much local memory");
  if (test->group_size > REPORTED_GROUP_SIZE)
    hn_append(subject, HN_NAME_BYTES, ", with %d threads", test->group_size);
}

// Both keys hold what HONE_DISABLE has turned off, since that may change the kernel that is tested.
static hn_cache_key verdict_key(const hn_device *device, const hn_self_test *test,
                                const char *subject) {
  char request[2 * HN_NAME_BYTES] = "";
  hn_append(request, sizeof request, "%s%s", subject, device->disabled);
  return hn_disk_cache_key(device, test->source->digest, request);
}

static hn_cache_key refusal_key(const hn_device *device, const hn_self_test *test) {
  char request[HN_CONFIG_TEXT_BYTES + HN_NAME_BYTES];
  hn_config_format(&test->config, request);
  hn_append(request, sizeof request, " in %s%s", hn_precision_name(test->precision).text,
            device->disabled);
  return hn_refusal_key(device, test->source->digest, request);
}

static bool load_finding(hn_cache_key key, hn_finding *finding) {
  size_t size = 0;
  unsigned char *stored = hn_disk_cache_load(key, &size);
  const bool is_whole = stored && size == sizeof *finding;
  if (is_whole)
    memcpy(finding, stored, size);
  free(stored);
  return is_whole;
}

// Returns false if another attempt may go better.
static bool reach_verdict(const hn_plan *plan, const hn_self_test *test, hn_finding *finding) {
  char subject[HN_NAME_BYTES];
  name_subject(plan->device, test, subject);
  const hn_cache_key key = verdict_key(plan->device, test, subject);
  if (load_finding(key, finding))
    return true;
  char *failure = finding->failure;
  char *refusal = hn_refusal_load(refusal_key(plan->device, test), &(hone_status){0});
  if (refusal) {
    hn_append(failure, sizeof finding->failure, "%s", refusal);
    free(refusal);
    return true;
  }

  const ending end = attempt_test(plan, test, finding);
  // A solver that is only slow gives no cause for a warning.
  hn_log(*failure && !test->kind ? HN_LOG_WARNING : HN_LOG_INFO, "%s: %s", subject,
         *failure ? failure : "passed");
  if (end == CONCLUSIVE && hn_disk_cache_prepare())
    hn_disk_cache_store(key, (const unsigned char *)finding, sizeof *finding);
  if (end == REFUSED)
    hn_refusal_store(refusal_key(plan->device, test), failure, HONE_SUCCESS);
  return end != DISTURBED;
}

hone_status hn_find_verdict(const hn_plan *plan, const hn_self_test *test,
                            const hn_finding **finding) {
  hn_verdicts *verdicts = &plan->planner->verdicts;
  const hn_verdict *verdict = hn_verdict_find(verdicts, &test->config, test->precision);
  const int attempts = verdict ? verdict->attempts_left : MOST_ATTEMPTS;
  if (attempts > 0) {
    hn_finding found = {"", ""};
    const int left = reach_verdict(plan, test, &found) ? 0 : attempts - 1;
    if (!(verdict = hn_verdict_add(verdicts, &test->config, test->precision, &found, left)))
      return hn_fail_memory();
  }
  *finding = &verdict->finding;
  return HONE_SUCCESS;
}

hone_status hn_require_self_test(const hn_plan *plan, const hn_self_test *test) {
  const hn_finding *finding = NULL;
  HN_TRY(hn_find_verdict(plan, test, &finding));
  if (*finding->failure)
    return hn_fail(HONE_UNSUPPORTED, NULL, "it failed its self-test: %s", finding->failure);
  return HONE_SUCCESS;
}
