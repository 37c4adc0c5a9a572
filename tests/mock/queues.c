// Contexts, queues and events.
#include <stdlib.h>

#include "mock/internal.h"

typedef struct queue_object {
  object base;
  cl_command_queue_properties properties;
} queue_object;

typedef struct event_object {
  object base;
  int64_t finishes;  // how many there had been when it was enqueued; the next completes it
  cl_ulong start;    // on a clock by which every command takes a microsecond
  atomic_int status; // CL_QUEUED until clSetUserEventStatus, which here takes any event
} event_object;

static atomic_llong finishes, commands;

#define RETAIN_AND_RELEASE(name, type, kind)                                                       \
  static cl_int retain_##name(type self) {                                                         \
    return mock_retain(self, kind);                                                                \
  }                                                                                                \
  static cl_int release_##name(type self) {                                                        \
    return mock_release(self, kind);                                                               \
  }

RETAIN_AND_RELEASE(context, cl_context, CONTEXT)
RETAIN_AND_RELEASE(queue, cl_command_queue, QUEUE)
RETAIN_AND_RELEASE(event, cl_event, EVENT)

static void destroy_context(void *self) {
  count(&mock_counters.contexts, -1);
  free(self);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint device_count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *error) {
  count(&mock_counters.contexts, 1);
  return reply(mock_start(calloc(1, sizeof(object)), CONTEXT, NULL, destroy_context), CL_SUCCESS,
               error);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *error) {
  if (!mock_is(context, CONTEXT))
    return reply(NULL, CL_INVALID_CONTEXT, error);
  queue_object *queue = mock_start(calloc(1, sizeof *queue), QUEUE, context, free);
  queue->properties = properties;
  return reply(queue, CL_SUCCESS, error);
}

static cl_int describe_queue(cl_command_queue id, cl_command_queue_info key, QUERY) {
  const queue_object *queue = (const queue_object *)id;
  if (!mock_is(queue, QUEUE))
    return CL_INVALID_COMMAND_QUEUE;
  switch (key) {
  case CL_QUEUE_CONTEXT:
    return ANSWER(cl_context, queue->base.parent);
  case CL_QUEUE_DEVICE:
    return ANSWER(cl_device_id, mock_device_id());
  case CL_QUEUE_PROPERTIES:
    return ANSWER(cl_command_queue_properties, queue->properties);
  case CL_QUEUE_REFERENCE_COUNT:
    return ANSWER(cl_uint, atomic_load_explicit(&queue->base.references, memory_order_relaxed));
  default:
    return CL_INVALID_VALUE;
  }
}

static cl_event make_event(void *context, int64_t finishes_before) {
  event_object *event = mock_start(calloc(1, sizeof *event), EVENT, context, free);
  event->finishes = finishes_before;
  event->status = CL_QUEUED;
  return (cl_event)event;
}

static cl_int status_of(cl_event id) {
  const event_object *event = (const event_object *)id;
  const cl_int status = atomic_load_explicit(&event->status, memory_order_relaxed);
  const bool finished = atomic_load_explicit(&finishes, memory_order_relaxed) > event->finishes;
  return status == CL_QUEUED && finished ? CL_COMPLETE : status;
}

cl_int mock_enqueue(cl_command_queue queue, EVENTS) {
  if (!mock_is(queue, QUEUE))
    return CL_INVALID_COMMAND_QUEUE;
  if ((wait_count > 0) != (wait_list != NULL))
    return mock_misuse(CL_INVALID_EVENT_WAIT_LIST, "a wait list and its length disagree");
  for (cl_uint i = 0; i < wait_count; i++) {
    if (!mock_is(wait_list[i], EVENT))
      return CL_INVALID_EVENT_WAIT_LIST;
    if (status_of(wait_list[i]) < 0)
      return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  }
  const int64_t before = atomic_fetch_add_explicit(&commands, 1, memory_order_relaxed);
  if (event) {
    *event = make_event(((object *)queue)->parent,
                        atomic_load_explicit(&finishes, memory_order_relaxed));
    ((event_object *)*event)->start = 1000 * (cl_ulong)before;
  }
  return CL_SUCCESS;
}

static cl_event create_user_event(cl_context context, cl_int *error) {
  return reply(make_event(context, INT64_MAX), CL_SUCCESS, error);
}

static cl_int set_status(cl_event event, cl_int status) {
  ((event_object *)event)->status = status;
  return CL_SUCCESS;
}

static cl_int describe_event(cl_event event, cl_event_info key, QUERY) {
  if (!mock_is(event, EVENT))
    return CL_INVALID_EVENT;
  return key == CL_EVENT_COMMAND_EXECUTION_STATUS ? ANSWER(cl_int, status_of(event))
                                                  : CL_INVALID_VALUE;
}

static cl_int profile_event(cl_event event, cl_profiling_info key, QUERY) {
  if (!mock_is(event, EVENT))
    return CL_INVALID_EVENT;
  if (status_of(event) < 0)
    return CL_PROFILING_INFO_NOT_AVAILABLE;
  const cl_ulong start = ((const event_object *)event)->start;
  return ANSWER(cl_ulong, key == CL_PROFILING_COMMAND_END ? start + 1000 : start);
}

static cl_int flush(cl_command_queue queue) {
  return mock_is(queue, QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

static cl_int finish(cl_command_queue queue) {
  count(&finishes, 1);
  mock_end_transfers(queue, NULL);
  return flush(queue);
}

static cl_int wait_for_events(cl_uint wait_count, const cl_event *wait_list) {
  for (cl_uint i = 0; i < wait_count; i++) {
    if (!mock_is(wait_list[i], EVENT))
      return CL_INVALID_EVENT;
    if (status_of(wait_list[i]) < 0)
      return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    set_status(wait_list[i], CL_COMPLETE);
    mock_end_transfers(NULL, wait_list[i]);
  }
  return CL_SUCCESS;
}

void mock_offer_queues(void) {
  mock_dispatch.clCreateContext = create_context;
  mock_dispatch.clRetainContext = retain_context;
  mock_dispatch.clReleaseContext = release_context;
  mock_dispatch.clCreateCommandQueue = create_queue;
  mock_dispatch.clGetCommandQueueInfo = describe_queue;
  mock_dispatch.clRetainCommandQueue = retain_queue;
  mock_dispatch.clReleaseCommandQueue = release_queue;
  mock_dispatch.clEnqueueMarkerWithWaitList = mock_enqueue;
  mock_dispatch.clFlush = flush;
  mock_dispatch.clFinish = finish;
  mock_dispatch.clWaitForEvents = wait_for_events;
  mock_dispatch.clCreateUserEvent = create_user_event;
  mock_dispatch.clSetUserEventStatus = set_status;
  mock_dispatch.clGetEventInfo = describe_event;
  mock_dispatch.clGetEventProfilingInfo = profile_event;
  mock_dispatch.clRetainEvent = retain_event;
  mock_dispatch.clReleaseEvent = release_event;
}
