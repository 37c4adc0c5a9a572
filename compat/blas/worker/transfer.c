#include "worker/transfer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/crew.h"

enum {
  STAGES = 4, // the pinned buffers that uploads and fetches take in turn
  LEAST_BYTES = 64 << 10,
  MOST_DOUBLED_BYTES = 128 << 20,
  PIECE_BYTES = 512 << 10 // below it, a copy costs less than a wait for the driver
};

typedef struct pinned {
  cl_mem buffer;
  char *memory;
  int64_t capacity;
} pinned;

blas_buffer blas_buffers[BLAS_SLOTS];
blas_trail blas_trails[BLAS_FLIGHTS];

// A copy between two ranges of the same form.
typedef struct route {
  char *to;
  const char *from;
  int64_t bytes;
  blas_window window;
} route;

static struct stage {
  pinned pinned;
  cl_event sent;
  route onward; // of what is being fetched, once that has arrived
} stages[STAGES];
static int next_stage;

static struct landing {
  pinned pinned;
  blas_shared shared;
} landings[BLAS_FLIGHTS];

#define AFTER(buffer) (buffer)->last_use ? 1 : 0, (buffer)->last_use ? &(buffer)->last_use : NULL

// ---- Memory ------------------------------------------------------------------------------------

static int64_t capacity_for(int64_t bytes) {
  int64_t capacity = LEAST_BYTES;
  while (capacity < bytes && capacity < MOST_DOUBLED_BYTES)
    capacity *= 2;
  return blas_max(capacity, bytes);
}

// No command may be using the memory. Growing loses the contents.
static hone_status reserve_pinned(pinned *room, int64_t bytes) {
  cl_command_queue queue = blas_opencl.queues[BLAS_UP];
  if (bytes <= room->capacity)
    return HONE_SUCCESS;
  if (room->memory) {
    clEnqueueUnmapMemObject(queue, room->buffer, room->memory, 0, NULL, NULL);
    clFinish(queue);
  }
  if (room->buffer)
    clReleaseMemObject(room->buffer);
  const size_t capacity = (size_t)capacity_for(bytes);
  cl_int error = CL_SUCCESS;
  *room = (pinned){.buffer = clCreateBuffer(blas_opencl.context,
                                            CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, capacity,
                                            NULL, &error)};
  if (room->buffer)
    room->memory = clEnqueueMapBuffer(queue, room->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                      capacity, 0, NULL, NULL, &error);
  room->capacity = room->memory ? (int64_t)capacity : 0;
  return blas_from_opencl(error, "allocate pinned memory");
}

hone_status blas_make_shared(int64_t bytes, blas_shared *shared) {
  const int descriptor = memfd_create("hone", MFD_CLOEXEC);
  void *memory = MAP_FAILED;
  if (descriptor >= 0 && ftruncate(descriptor, bytes) == 0)
    memory = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) {
    blas_trouble(HONE_OUT_OF_MEMORY, "there is no memory to share: %s", strerror(errno));
    close(descriptor);
    return HONE_OUT_OF_MEMORY;
  }
  *shared = (blas_shared){memory, bytes, descriptor};
  return HONE_SUCCESS;
}

static hone_status reserve_shared(blas_shared *shared, int64_t bytes) {
  if (bytes <= shared->bytes)
    return HONE_SUCCESS;
  if (shared->memory) {
    munmap(shared->memory, (size_t)shared->bytes);
    close(shared->descriptor);
  }
  *shared = (blas_shared){0};
  return blas_make_shared(capacity_for(bytes), shared);
}

hone_status blas_resize(int slot, int64_t bytes) {
  blas_buffer *buffer = &blas_buffers[slot];
  if (buffer->is_mapped) {
    cl_command_queue queue = blas_opencl.queues[BLAS_UP];
    clEnqueueUnmapMemObject(queue, buffer->memory, buffer->shared.memory, AFTER(buffer), NULL);
    clFinish(queue);
  }
  if (buffer->last_use) // until then the driver keeps the memory
    clWaitForEvents(1, &buffer->last_use);
  blas_drop_event(&buffer->last_use);
  if (buffer->memory)
    clReleaseMemObject(buffer->memory);
  cl_int error = CL_SUCCESS;
  *buffer = (blas_buffer){.memory = bytes ? clCreateBuffer(blas_opencl.context, CL_MEM_READ_WRITE,
                                                           (size_t)bytes, NULL, &error)
                                          : NULL};
  return blas_from_opencl(error, "allocate a buffer");
}

// A driver may use a buffer's memory for some time after its release.
static void CL_CALLBACK free_with_buffer(cl_mem buffer, void *record) {
  (void)buffer;
  const blas_shared *shared = record;
  munmap(shared->memory, (size_t)shared->bytes);
  free(record);
}

// The buffer owns the memory. NULL if the driver refuses it.
static cl_mem buffer_over(const blas_shared *shared) {
  blas_shared *record = malloc(sizeof *record);
  if (!record)
    return NULL;
  *record = *shared;
  cl_int error = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(blas_opencl.context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                 (size_t)shared->bytes, shared->memory, &error);
  if (buffer && clSetMemObjectDestructorCallback(buffer, free_with_buffer, record) == CL_SUCCESS)
    return buffer;
  if (buffer)
    clReleaseMemObject(buffer);
  free(record);
  return NULL;
}

hone_status blas_share_slot(int slot, int64_t bytes) {
  BLAS_TRY(blas_resize(slot, 0));
  blas_shared shared = {0};
  if (blas_make_shared(bytes, &shared) == HONE_SUCCESS) {
    blas_buffers[slot] = (blas_buffer){.memory = buffer_over(&shared), .shared = shared};
    if (blas_buffers[slot].memory)
      return HONE_SUCCESS;
    munmap(shared.memory, (size_t)bytes);
    close(shared.descriptor);
  }
  return blas_resize(slot, bytes);
}

// ---- Copies ------------------------------------------------------------------------------------

static void copy_piece(void *context, int64_t first, int64_t end) {
  const route *way = context;
  memcpy(way->to + first, way->from + first, (size_t)(end - first));
}

static void copy_columns(void *context, int64_t first, int64_t end) {
  const route *way = context;
  for (int64_t col = first; col < end; col++) {
    const int64_t start = col * way->window.pitch + way->window.first;
    copy_piece(context, start, start + way->window.width);
  }
}

static void copy(route way) {
  if (way.window.pitch)
    blas_share(copy_columns, &way, way.bytes / way.window.pitch,
               blas_divide_up(PIECE_BYTES, way.window.width));
  else
    blas_share(copy_piece, &way, way.bytes, PIECE_BYTES);
}

// Succeeds once the command has ended, even if it failed: its trail tells that.
static hone_status await_end(cl_event event) {
  const cl_int error = clWaitForEvents(1, &event);
  return blas_from_opencl(error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ? CL_SUCCESS
                                                                                : error,
                          "wait for a command");
}

static hone_status clear_stage(struct stage *stage) {
  if (stage->sent)
    BLAS_TRY(await_end(stage->sent));
  blas_drop_event(&stage->sent);
  if (stage->onward.bytes > 0)
    copy(stage->onward);
  stage->onward.bytes = 0;
  return HONE_SUCCESS;
}

static hone_status take_stage(int64_t bytes, struct stage **taken) {
  struct stage *stage = *taken = &stages[next_stage];
  next_stage = (next_stage + 1) % STAGES;
  BLAS_TRY(clear_stage(stage));
  return reserve_pinned(&stage->pinned, bytes);
}

void blas_forget_fetches(void) {
  for (int i = 0; i < STAGES; i++)
    stages[i].onward.bytes = 0;
}

// A single step has nothing to overlap, and is quicker in one queue.
static cl_command_queue queue_of(const blas_command *command, blas_lane lane) {
  return blas_opencl.queues[command->overlapped ? lane : BLAS_KERNELS];
}

static hone_status note(const blas_command *command, blas_lane lane, cl_event event) {
  BLAS_TRY(blas_extend_trail(&blas_trails[command->flight], queue_of(command, lane), event));
  return blas_keep_event(&blas_buffers[command->slot].last_use, event);
}

hone_status blas_unmap(const blas_command *command, blas_lane lane, int slot) {
  blas_buffer *buffer = &blas_buffers[slot];
  if (!buffer->is_mapped)
    return HONE_SUCCESS;
  cl_event event = NULL;
  BLAS_TRY(blas_from_opencl(clEnqueueUnmapMemObject(queue_of(command, lane), buffer->memory,
                                                    buffer->shared.memory, AFTER(buffer), &event),
                            "unmap an operand"));
  buffer->is_mapped = false;
  BLAS_TRY(blas_extend_trail(&blas_trails[command->flight], queue_of(command, lane), event));
  return blas_keep_event(&buffer->last_use, event);
}

// OpenCL maps a buffer at the memory that it was made over. A driver that keeps a copy of its own
// brings the two into step here and in unmapping, so the results are right on any.
static hone_status map(const blas_command *command, blas_lane lane, cl_map_flags flags) {
  blas_buffer *buffer = &blas_buffers[command->slot];
  BLAS_TRY(blas_unmap(command, lane, command->slot));
  cl_int error = CL_SUCCESS;
  cl_event event = NULL;
  const void *mapped = clEnqueueMapBuffer(queue_of(command, lane), buffer->memory, CL_FALSE, flags,
                                          0, (size_t)command->bytes, AFTER(buffer), &event, &error);
  BLAS_TRY(blas_from_opencl(error, "map an operand"));
  buffer->is_mapped = true;
  BLAS_TRY(note(command, lane, event));
  return mapped == buffer->shared.memory
             ? HONE_SUCCESS
             : blas_trouble(HONE_OPENCL_ERROR, "the driver has mapped an operand elsewhere");
}

hone_status blas_fill(const blas_command *command) {
  BLAS_TRY(map(command, BLAS_UP, CL_MAP_WRITE_INVALIDATE_REGION));
  return await_end(blas_buffers[command->slot].last_use);
}

hone_status blas_expose(const blas_command *command) {
  return map(command, BLAS_DOWN, CL_MAP_READ);
}

// A command's window, as the arguments of OpenCL's transfers of rectangles.
#define RECTANGLE(command)                                                                         \
  (size_t[]){(size_t)(command)->window.first,                                                      \
             (size_t)((command)->offset / (command)->window.pitch), 0},                            \
      (size_t[]){(size_t)(command)->window.first, 0, 0},                                           \
      (size_t[]){(size_t)(command)->window.width,                                                  \
                 (size_t)((command)->bytes / (command)->window.pitch), 1},                         \
      (size_t)(command)->window.pitch, 0, (size_t)(command)->window.pitch, 0

hone_status blas_upload(const blas_command *command, const char *from) {
  const blas_buffer *buffer = &blas_buffers[command->slot];
  struct stage *stage = NULL;
  if (!blas_opencl.facts.shares_memory || command->bytes < PIECE_BYTES) {
    BLAS_TRY(take_stage(command->bytes, &stage));
    copy((route){stage->pinned.memory, from, command->bytes, command->window});
    from = stage->pinned.memory;
  }
  cl_command_queue queue = queue_of(command, BLAS_UP);
  cl_event event = NULL;
  const cl_int error =
      command->window.pitch
          ? clEnqueueWriteBufferRect(queue, buffer->memory, CL_FALSE, RECTANGLE(command), from,
                                     AFTER(buffer), &event)
          : clEnqueueWriteBuffer(queue, buffer->memory, CL_FALSE, (size_t)command->offset,
                                 (size_t)command->bytes, from, AFTER(buffer), &event);
  BLAS_TRY(blas_from_opencl(error, "send an operand"));
  BLAS_TRY(note(command, BLAS_UP, event));
  return stage ? blas_keep_event(&stage->sent, event) : await_end(event);
}

// The device fills the later stages while the earliest is copied on.
hone_status blas_fetch(const blas_command *command) {
  const blas_buffer *buffer = &blas_buffers[command->slot];
  blas_shared *landing = &landings[command->flight].shared;
  struct stage *stage = NULL;
  BLAS_TRY(reserve_shared(landing, command->total));
  BLAS_TRY(take_stage(command->bytes, &stage));
  char *to = stage->pinned.memory;
  cl_command_queue queue = queue_of(command, BLAS_DOWN);
  cl_event event = NULL;
  const cl_int error =
      command->window.pitch
          ? clEnqueueReadBufferRect(queue, buffer->memory, CL_FALSE, RECTANGLE(command), to,
                                    AFTER(buffer), &event)
          : clEnqueueReadBuffer(queue, buffer->memory, CL_FALSE, (size_t)command->offset,
                                (size_t)command->bytes, to, AFTER(buffer), &event);
  BLAS_TRY(blas_from_opencl(error, "fetch a result"));
  BLAS_TRY(note(command, BLAS_DOWN, event));
  stage->onward = (route){landing->memory + command->target, to, command->bytes, command->window};
  return blas_keep_event(&stage->sent, event);
}

hone_status blas_download(const blas_command *command) {
  const blas_buffer *buffer = &blas_buffers[command->slot];
  struct landing *landing = &landings[command->flight];
  BLAS_TRY(reserve_shared(&landing->shared, command->total));
  if (!blas_opencl.facts.shares_memory)
    BLAS_TRY(reserve_pinned(&landing->pinned, command->total));
  char *to = blas_opencl.facts.shares_memory ? landing->shared.memory : landing->pinned.memory;
  cl_event event = NULL;
  BLAS_TRY(blas_from_opencl(clEnqueueReadBuffer(queue_of(command, BLAS_DOWN), buffer->memory,
                                                CL_FALSE, 0, (size_t)command->bytes,
                                                to + command->offset, AFTER(buffer), &event),
                            "fetch a result"));
  return note(command, BLAS_DOWN, event);
}

hone_status blas_land(const blas_command *command, blas_shared **landing) {
  struct landing *own = &landings[command->flight];
  blas_trail *trail = &blas_trails[command->flight];
  for (int i = 0; i < STAGES; i++) {
    struct stage *stage = &stages[(next_stage + i) % STAGES];
    if (stage->onward.bytes > 0)
      BLAS_TRY(clear_stage(stage));
  }
  BLAS_TRY(blas_await_trail(trail));
  blas_clear_trail(trail);
  // With nothing in flight, later commands have nothing to wait for.
  bool idle = true;
  for (int flight = 0; flight < BLAS_FLIGHTS; flight++)
    idle &= blas_trails[flight].count == 0;
  for (int slot = 0; idle && slot < BLAS_SLOTS; slot++)
    blas_drop_event(&blas_buffers[slot].last_use);
  if (!blas_opencl.facts.shares_memory && command->total > 0)
    copy((route){own->shared.memory, own->pinned.memory, command->total, {0}});
  *landing = &own->shared;
  return HONE_SUCCESS;
}
