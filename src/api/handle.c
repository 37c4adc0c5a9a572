#include "api/handle.h"

#include <stdlib.h>

#include "api/record_call.h"
#include "base/log.h"
#include "base/text.h"
#include "runtime/counters.h"
#include "runtime/seats.h"
#include "tuning/record.h"

#define TEXT(value) #value
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *hone_version(void) {
  return VERSION_TEXT(HONE_VERSION_MAJOR, HONE_VERSION_MINOR, HONE_VERSION_PATCH);
}

static hone_status math_of_environment(hone_math *math) {
  static const char *const names[] = {[HONE_MATH_DEFAULT] = "default",
                                      [HONE_MATH_TF32] = "tf32",
                                      [HONE_MATH_SPLIT] = "split",
                                      [HONE_MATH_HALF] = "half",
                                      [HONE_MATH_NARROW] = "narrow"};
  const char *setting = hn_variable("HONE_MATH");
  for (*math = HONE_MATH_DEFAULT; (int)*math < HN_COUNT(names); ++*math)
    if (!setting || hn_equal_nocase(setting, names[*math]))
      return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_ARGUMENT, NULL,
                 "HONE_MATH is \"%.64s\", and must be default, tf32, split, half or narrow",
                 setting);
}

hone_status hone_create(cl_command_queue queue, hone_handle *handle) {
  HN_TRY(handle ? HONE_SUCCESS : hn_check_handle(NULL));
  *handle = NULL;
  if (!queue)
    return hn_fail(HONE_INVALID_ARGUMENT, "queue", "queue is null");
  hone_math math = HONE_MATH_DEFAULT;
  HN_TRY(math_of_environment(&math));
  HN_TRY(hn_check_disabled_features());
  cl_context context = NULL;
  cl_device_id device = NULL;
  cl_int error = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
  if (error == CL_SUCCESS)
    error = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
  if (error != CL_SUCCESS)
    return hn_fail_opencl(error, "describe the queue");

  hone_handle made = calloc(1, sizeof *made);
  if (!made)
    return hn_fail_memory();
  hone_status status = hn_planner_acquire(context, device, &made->planner);
  if (status != HONE_SUCCESS)
    goto free_handle;
  status = hn_launcher_init(&made->launcher, queue, context, &made->planner->device);
  if (status != HONE_SUCCESS)
    goto release_planner;
  if (!made->launcher.out_of_order)
    status = hn_create_seats(context, &made->planner->device, &made->seats);
  if (status != HONE_SUCCESS)
    goto destroy_launcher;
  hn_pins_init(&made->pins);
  const bool cooperates =
      made->planner->device.profile.quirks.groups_cooperate && !made->launcher.out_of_order;
  made->counters = cooperates ? hn_create_counters(context) : NULL;
  atomic_init(&made->math, math);
  *handle = made;
  return HONE_SUCCESS;

destroy_launcher:
  hn_launcher_destroy(&made->launcher);
release_planner:
  hn_planner_release(made->planner);
free_handle:
  free(made);
  return status;
}

hone_status hn_create_on_device(cl_device_id device, hone_handle *handle) {
  cl_int error = CL_SUCCESS;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  if (!context)
    return hn_fail_opencl(error, "create a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
  const hone_status status =
      queue ? hone_create(queue, handle) : hn_fail_opencl(error, "create a queue");
  if (queue)
    clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return status;
}

hone_status hone_create_default(hone_handle *handle) {
  HN_TRY(handle ? HONE_SUCCESS : hn_check_handle(NULL));
  *handle = NULL;
  cl_device_id device = NULL;
  HN_TRY(hone_find_device(NULL, &device));
  return hn_create_on_device(device, handle);
}

void hone_destroy(hone_handle handle) {
  if (!handle)
    return;
  if (handle->counters)
    clReleaseMemObject(handle->counters);
  if (handle->seats)
    clReleaseMemObject(handle->seats);
  hn_recent_destroy(&handle->recent);
  hn_pins_destroy(&handle->pins);
  hn_launcher_destroy(&handle->launcher);
  hn_planner_release(handle->planner);
  free(handle);
}

cl_command_queue hone_queue(hone_handle handle) {
  return handle ? handle->launcher.queue : NULL;
}

cl_context hone_context(hone_handle handle) {
  return handle ? handle->planner->context : NULL;
}

cl_device_id hone_device(hone_handle handle) {
  return handle ? handle->planner->device.id : NULL;
}

hone_status hone_set_math(hone_handle handle, hone_math math) {
  HN_TRY(hn_check_handle(handle));
  if ((unsigned)math > HONE_MATH_NARROW)
    return hn_fail(HONE_INVALID_ARGUMENT, "math", "math is %d, which is no hone_math", (int)math);
  atomic_store(&handle->math, math);
  return HONE_SUCCESS;
}

hone_math hone_get_math(hone_handle handle) {
  return handle ? atomic_load(&handle->math) : HONE_MATH_DEFAULT;
}

hone_status hone_start_timer(hone_handle handle) {
  HN_TRY(hn_check_handle(handle));
  return hn_timer_start(&handle->launcher.timer, handle->launcher.queue);
}

hone_status hone_stop_timer(hone_handle handle, double *seconds) {
  HN_TRY(hn_check_handle(handle));
  if (!seconds)
    return hn_fail(HONE_INVALID_ARGUMENT, "seconds", "seconds is null");
  return hn_timer_stop(&handle->launcher.timer, seconds);
}

hone_status hn_check_handle(hone_handle handle) {
  return handle ? HONE_SUCCESS : hn_fail(HONE_INVALID_ARGUMENT, "handle", "handle is null");
}

static hone_status check_wait_list(hn_events events) {
  if (events.wait_count > 0 && !events.wait_list)
    return hn_fail(HONE_INVALID_ARGUMENT, "wait_list", "wait_list is null, and wait_count is %u",
                   events.wait_count);
  for (cl_uint i = 0; i < events.wait_count; i++)
    if (!events.wait_list[i])
      return hn_fail(HONE_INVALID_ARGUMENT, "wait_list", "wait_list[%u] is null", i);
  return HONE_SUCCESS;
}

void hn_start_plan(hone_handle handle, hn_plan *plan) {
  hn_plan_init(plan, handle->planner, handle->explained ? &handle->explained->pins : &handle->pins);
  plan->counters = handle->counters;
  plan->seats = handle->seats;
  plan->explanation = handle->explanation;
  plan->deferred = handle->deferred;
  plan->record = hn_is_recording() && !handle->explanation ? hn_record_call : NULL;
}

// The caller destroys the plan, also after a failure.
static hone_status make_plan(hone_handle handle, hn_routine routine, const hn_problem *problem,
                             hn_plan *plan) {
  hn_start_plan(handle, plan);
  HN_TRY(hn_device_require(&handle->planner->device, problem->compute));
  const bool empty = problem->batch == 0 || (hn_is_empty(&problem->c) && !problem->info.type);
  return empty ? HONE_SUCCESS : hn_plan_routine(plan, routine, problem);
}

static hone_status launch_if_planned(hone_handle handle, hone_status planned, hn_plan *plan,
                                     const hn_memory *memories, hn_events events) {
  plan->steps.memories = memories;
  const hone_status status = planned == HONE_SUCCESS && !plan->explanation
                                 ? hn_launch(&handle->launcher, &plan->steps, events)
                                 : planned;
  if (status == HONE_BUILD_FAILED)
    hn_kernel_cache_forgive(&handle->planner->kernels);
  return status;
}

hone_status hn_run(hone_handle handle, hn_routine routine, const hn_problem *problem,
                   const hn_memory *memories, hn_events events) {
  HN_TRY(check_wait_list(events));
  hn_plan plan;
  const hone_status status = launch_if_planned(handle, make_plan(handle, routine, problem, &plan),
                                               &plan, memories, events);
  hn_plan_destroy(&plan);
  return status;
}

hone_status hn_run_again(hone_handle handle, hn_routine routine, const hn_problem *problem,
                         const hn_memory *memories, hn_events events) {
  HN_TRY(check_wait_list(events));
  // Pins may change at any time, and a trace shows the choices of every call.
  const bool reusable = !problem->window && !handle->pins.used && !handle->explanation &&
                        !hn_log_enabled(HN_LOG_TRACE);
  hn_recent_plan *entry =
      reusable ? hn_recent_take(&handle->recent, routine, problem, memories) : NULL;
  if (!entry)
    return hn_run(handle, routine, problem, memories, events);

  hn_plan *plan = &entry->plan;
  hone_status status = entry->routine ? HONE_SUCCESS : make_plan(handle, routine, problem, plan);
  status = launch_if_planned(handle, status, plan, memories, events);
  hn_recent_give_back(&handle->recent, entry, status == HONE_SUCCESS ? routine : NULL);
  return status;
}
