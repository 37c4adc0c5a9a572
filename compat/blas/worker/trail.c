#include "worker/trail.h"

#include <stdlib.h>

hone_status blas_extend_trail(blas_trail *trail, cl_command_queue queue, cl_event event) {
  if (trail->count == trail->capacity) {
    const int capacity = 2 * trail->capacity + 16;
    cl_event *events = realloc(trail->events, (size_t)capacity * sizeof *events);
    if (!events) {
      clReleaseEvent(event);
      return blas_trouble(HONE_OUT_OF_MEMORY, "the host is out of memory");
    }
    trail->events = events;
    trail->capacity = capacity;
  }
  trail->events[trail->count++] = event;
  return blas_from_opencl(clFlush(queue), "start a command");
}

hone_status blas_await_trail(const blas_trail *trail) {
  // The last ends last, so only the first of these waits sleeps.
  for (int i = trail->count - 1; i >= 0; i--) {
    cl_int outcome = CL_COMPLETE;
    cl_int error = clWaitForEvents(1, &trail->events[i]);
    if (error == CL_SUCCESS || error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
      const cl_int asked = clGetEventInfo(trail->events[i], CL_EVENT_COMMAND_EXECUTION_STATUS,
                                          sizeof outcome, &outcome, NULL);
      error = error == CL_SUCCESS ? asked : error;
    }
    BLAS_TRY(blas_from_opencl(outcome < 0 ? outcome : error, "complete a command"));
  }
  return HONE_SUCCESS;
}

void blas_clear_trail(blas_trail *trail) {
  while (trail->count > 0)
    clReleaseEvent(trail->events[--trail->count]);
}

hone_status blas_keep_event(cl_event *kept, cl_event event) {
  BLAS_TRY(blas_from_opencl(clRetainEvent(event), "retain an event"));
  blas_drop_event(kept);
  *kept = event;
  return HONE_SUCCESS;
}

void blas_drop_event(cl_event *kept) {
  if (*kept)
    clReleaseEvent(*kept);
  *kept = NULL;
}
