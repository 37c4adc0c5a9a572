#include "runtime/timer.h"

#include <stdlib.h>

#include "base/error.h"

struct hn_timed_call {
  cl_event first, last; // NULL if they could not be retained
  hn_timed_call *next;
};

// Releases a call, and returns the one after it.
static hn_timed_call *release(hn_timed_call *call) {
  hn_timed_call *next = call->next;
  if (call->first)
    clReleaseEvent(call->first);
  if (call->last)
    clReleaseEvent(call->last);
  free(call);
  return next;
}

static void reset(hn_timer *timer) {
  while (timer->oldest)
    timer->oldest = release(timer->oldest);
  timer->nanoseconds = 0;
  timer->error = CL_SUCCESS;
}

void hn_timer_init(hn_timer *timer) {
  atomic_init(&timer->running, false);
  hn_mutex_init(&timer->lock);
  timer->oldest = NULL;
}

void hn_timer_destroy(hn_timer *timer) {
  reset(timer);
  hn_mutex_destroy(&timer->lock);
}

hone_status hn_timer_start(hn_timer *timer, cl_command_queue queue) {
  cl_command_queue_properties properties = 0;
  const cl_int error =
      clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
  if (error != CL_SUCCESS)
    return hn_fail_opencl(error, "describe the queue");
  if (!(properties & CL_QUEUE_PROFILING_ENABLE))
    return hn_fail(HONE_INVALID_ARGUMENT, "handle",
                   "handle has a queue without CL_QUEUE_PROFILING_ENABLE, which the timer needs");
  hn_lock(&timer->lock);
  reset(timer);
  atomic_store(&timer->running, true);
  hn_unlock(&timer->lock);
  return HONE_SUCCESS;
}

// Adds the time of a call that has ended.
static cl_int add_time(const hn_timed_call *call, uint64_t *nanoseconds) {
  cl_ulong start = 0;
  cl_ulong end = 0;
  cl_int error =
      clGetEventProfilingInfo(call->first, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
  if (error == CL_SUCCESS)
    error = clGetEventProfilingInfo(call->last, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
  if (error == CL_SUCCESS && end > start)
    *nanoseconds += end - start;
  return error;
}

// A negative state is an error.
static bool has_ended(const hn_timed_call *call) {
  cl_int state = CL_QUEUED;
  clGetEventInfo(call->last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  return state <= CL_COMPLETE;
}

static cl_int append(hn_timer *timer, cl_event first, cl_event last) {
  hn_timed_call *call = calloc(1, sizeof *call);
  if (!call)
    return CL_OUT_OF_HOST_MEMORY;
  *(timer->oldest ? &timer->newest->next : &timer->oldest) = call;
  timer->newest = call;
  cl_int error = clRetainEvent(first);
  call->first = error == CL_SUCCESS ? first : NULL;
  if (error == CL_SUCCESS)
    error = clRetainEvent(last);
  call->last = error == CL_SUCCESS ? last : NULL;
  return error;
}

// Calls that have ended go into the total, so that a timer which runs for long holds few events.
void hn_timer_add(hn_timer *timer, cl_event first, cl_event last) {
  hn_lock(&timer->lock);
  while (timer->error == CL_SUCCESS && timer->oldest && has_ended(timer->oldest)) {
    timer->error = add_time(timer->oldest, &timer->nanoseconds);
    timer->oldest = release(timer->oldest);
  }
  if (timer->error == CL_SUCCESS && atomic_load(&timer->running))
    timer->error = append(timer, first, last);
  hn_unlock(&timer->lock);
}

// It waits outside the lock, since the calls may be waiting for what another thread has yet to do.
hone_status hn_timer_stop(hn_timer *timer, double *seconds) {
  hn_lock(&timer->lock);
  const bool was_running = atomic_exchange(&timer->running, false);
  hn_timed_call *call = timer->oldest;
  uint64_t nanoseconds = timer->nanoseconds;
  cl_int error = timer->error;
  timer->oldest = NULL;
  hn_unlock(&timer->lock);
  if (!was_running)
    return hn_fail(HONE_INVALID_ARGUMENT, "handle", "handle has no timer running");
  for (; call; call = release(call)) {
    if (error == CL_SUCCESS)
      error = clWaitForEvents(1, &call->last);
    if (error == CL_SUCCESS)
      error = add_time(call, &nanoseconds);
  }
  if (error != CL_SUCCESS)
    return hn_fail_opencl(error, "time a call");
  *seconds = 1e-9 * (double)nanoseconds;
  return HONE_SUCCESS;
}
