#include "transfer.h"

#include <stdlib.h>

#include "device.h"

enum { STAGE_BYTES = 32 << 20, LEAST_PINNED_BYTES = 64 << 10 };

static struct stage {
  hn_pinned pinned;
  cl_event sent;
} stages[HN_STAGES];
static int next_stage;

void hn_free_pinned(hn_pinned *pinned) {
  cl_command_queue queue = hn_device.queues[HN_UP];
  if (pinned->memory) {
    clEnqueueUnmapMemObject(queue, pinned->buffer, pinned->memory, 0, NULL, NULL);
    clFinish(queue);
  }
  if (pinned->buffer)
    clReleaseMemObject(pinned->buffer);
  *pinned = (hn_pinned){0};
}

hone_status hn_reserve_pinned(hn_pinned *pinned, int64_t bytes) {
  if (bytes <= pinned->capacity)
    return HONE_SUCCESS;
  hn_free_pinned(pinned);
  int64_t capacity = LEAST_PINNED_BYTES;
  while (capacity < bytes)
    capacity *= 2;
  if (capacity > hn_tile_bytes())
    capacity = hn_max(bytes, hn_tile_bytes());
  cl_int error = CL_SUCCESS;
  pinned->buffer = clCreateBuffer(hn_device.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                  (size_t)capacity, NULL, &error);
  if (pinned->buffer)
    pinned->memory =
        clEnqueueMapBuffer(hn_device.queues[HN_UP], pinned->buffer, CL_TRUE,
                           CL_MAP_READ | CL_MAP_WRITE, 0, (size_t)capacity, 0, NULL, NULL, &error);
  pinned->capacity = pinned->memory ? capacity : 0;
  return hn_from_opencl(error, "allocate pinned memory");
}

hone_status hn_extend_trail(hn_trail *trail, cl_command_queue queue, cl_event event) {
  if (trail->count == trail->capacity) {
    const int capacity = 2 * trail->capacity + 16;
    cl_event *events = realloc(trail->events, (size_t)capacity * sizeof *events);
    if (!events) {
      clReleaseEvent(event);
      return hn_trouble(HONE_OUT_OF_MEMORY, "the host is out of memory");
    }
    trail->events = events;
    trail->capacity = capacity;
  }
  trail->events[trail->count++] = event;
  return hn_from_opencl(clFlush(queue), "start a command");
}

// Succeeds once the command has ended, even if it failed.
static hone_status await_end(cl_event event) {
  const cl_int error = clWaitForEvents(1, &event);
  return hn_from_opencl(error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ? CL_SUCCESS : error,
                        "wait for a command");
}

hone_status hn_await_trail(const hn_trail *trail) {
  // The last ends last, so only the first of these waits sleeps.
  for (int i = trail->count - 1; i >= 0; i--) {
    cl_int outcome = CL_COMPLETE;
    cl_int error = clWaitForEvents(1, &trail->events[i]);
    if (error == CL_SUCCESS || error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
      const cl_int asked = clGetEventInfo(trail->events[i], CL_EVENT_COMMAND_EXECUTION_STATUS,
                                          sizeof outcome, &outcome, NULL);
      error = error == CL_SUCCESS ? asked : error;
    }
    HN_TRY(hn_from_opencl(outcome < 0 ? outcome : error, "complete a command"));
  }
  return HONE_SUCCESS;
}

void hn_clear_trail(hn_trail *trail) {
  while (trail->count > 0)
    clReleaseEvent(trail->events[--trail->count]);
}

static hone_status take_stage(int64_t bytes, struct stage **taken) {
  struct stage *stage = *taken = &stages[next_stage];
  next_stage = (next_stage + 1) % HN_STAGES;
  if (stage->sent)
    HN_TRY(await_end(stage->sent)); // if it failed, its trail tells
  hn_drop_event(&stage->sent);
  return hn_reserve_pinned(&stage->pinned, bytes);
}

void hn_free_stages(void) {
  for (int i = 0; i < HN_STAGES; i++) {
    hn_drop_event(&stages[i].sent);
    hn_free_pinned(&stages[i].pinned);
  }
}

static hone_status note(cl_command_queue queue, cl_event event, hn_slot *slot, hn_trail *trail) {
  HN_TRY(hn_extend_trail(trail, queue, event));
  return hn_keep_event(&slot->last_use, event);
}

#define AFTER(slot) (slot)->last_use ? 1 : 0, (slot)->last_use ? &(slot)->last_use : NULL

hone_status hn_upload(cl_command_queue queue, const hn_region *region, hn_slot *slot,
                      hn_trail *trail) {
  const int64_t total = hn_packed_bytes(region);
  for (int64_t offset = 0; offset < total; offset += STAGE_BYTES) {
    const int64_t bytes = hn_min(STAGE_BYTES, total - offset);
    struct stage *stage = NULL;
    cl_event event = NULL;
    HN_TRY(take_stage(bytes, &stage));
    hn_pack(region, offset, bytes, stage->pinned.memory);
    HN_TRY(hn_from_opencl(clEnqueueWriteBuffer(queue, slot->buffer, CL_FALSE, (size_t)offset,
                                               (size_t)bytes, stage->pinned.memory, AFTER(slot),
                                               &event),
                          "send an operand"));
    HN_TRY(note(queue, event, slot, trail));
    HN_TRY(hn_keep_event(&stage->sent, event));
  }
  return HONE_SUCCESS;
}

hone_status hn_download(cl_command_queue queue, hn_slot *slot, int64_t bytes, void *pinned,
                        hn_trail *trail) {
  cl_event event = NULL;
  HN_TRY(hn_from_opencl(clEnqueueReadBuffer(queue, slot->buffer, CL_FALSE, 0, (size_t)bytes, pinned,
                                            AFTER(slot), &event),
                        "fetch a result"));
  return note(queue, event, slot, trail);
}
