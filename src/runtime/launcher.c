#include "runtime/launcher.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/integer.h"
#include "runtime/grid.h"

// The commands of one call so far.
typedef struct chain {
  const hn_launcher *launcher;
  uint64_t serial; // among the calls of several steps in the process; 0 for a single step
  const hn_memory *memories;
  cl_mem scratch;
  cl_uint wait_count; // what the next command waits for
  const cl_event *wait_list;
  cl_event last; // the latest command's event, if it has one; owned
  bool timed;
  cl_event first; // if timed, the first command's event, once it is not the last; owned
} chain;

hone_status hn_launcher_init(hn_launcher *launcher, cl_command_queue queue, cl_context context,
                             const hn_device *device) {
  cl_command_queue_properties properties = 0;
  cl_int error =
      clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
  if (error == CL_SUCCESS)
    error = clRetainCommandQueue(queue);
  if (error != CL_SUCCESS)
    return hn_fail_opencl(error, "retain the queue");
  launcher->queue = queue;
  launcher->out_of_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  launcher->fixed_width = device->profile.quirks.fixed_grid_width;
  launcher->pointers = hn_find_pointer_functions(device);
  hn_scratch_init(&launcher->scratch, context, device);
  hn_timer_init(&launcher->timer);
  return HONE_SUCCESS;
}

void hn_launcher_destroy(hn_launcher *launcher) {
  hn_timer_destroy(&launcher->timer);
  hn_scratch_destroy(&launcher->scratch);
  clReleaseCommandQueue(launcher->queue);
}

// Records a command just enqueued. An in-order queue needs no event to keep the order.
static void advance(chain *commands, cl_event event) {
  if (commands->timed && !commands->first)
    commands->first = commands->last;
  else if (commands->last)
    clReleaseEvent(commands->last);
  commands->last = event;
  commands->wait_count = event ? 1 : 0;
  commands->wait_list = event ? &commands->last : NULL;
}

// A kernel keeps its arguments, so values that have not changed are passed over.
static cl_int set_changed_values(const hn_step *step) {
  hn_kernel *kernel = step->kernel;
  const bool holds_values = kernel->held_step != 0;
  kernel->held_step = 0;
  for (int i = 0, b = 0; i < step->argument_count; i++) {
    if (b < step->buffer_count && step->buffers[b] == i) {
      b++;
      continue;
    }
    const size_t size = step->sizes[i];
    const unsigned char *value = step->values + step->places[i];
    unsigned char *held = kernel->held_values + step->places[i];
    if (holds_values && memcmp(held, value, size) == 0)
      continue;
    memcpy(held, value, size);
    const cl_int error = clSetKernelArg(kernel->object, (cl_uint)i, size, value);
    if (error != CL_SUCCESS)
      return error;
  }
  kernel->held_step = step->serial;
  return CL_SUCCESS;
}

static hn_memory memory_of(const chain *commands, const hn_step *step, int argument) {
  const unsigned char *value = step->values + step->places[argument];
  hn_memory memory = {.kind = HONE_BUFFER, .address = commands->scratch};
  if (step->sizes[argument])
    memcpy(&memory.address, value, sizeof(cl_mem));
  else if (*value != HN_SCRATCH_SLOT)
    memory = commands->memories[*value - HN_FIRST_SLOT];
  return memory;
}

static cl_int set_memory(const chain *commands, cl_kernel kernel, cl_uint index, hn_memory memory) {
  if (memory.kind == HONE_BUFFER)
    return clSetKernelArg(kernel, index, sizeof(cl_mem), &memory.address);
  const hn_pointer_functions *pointers = &commands->launcher->pointers;
  return (memory.kind == HONE_SVM ? pointers->set_svm : pointers->set_usm)(kernel, index,
                                                                           memory.address);
}

static cl_int select_object(const chain *commands, const hn_step *step) {
  uint32_t pointer_arguments = 0;
  for (int b = 0; b < step->buffer_count; b++)
    if (memory_of(commands, step, step->buffers[b]).kind != HONE_BUFFER)
      pointer_arguments |= 1U << step->buffers[b];
  return pointer_arguments == step->kernel->pointer_arguments
             ? CL_SUCCESS
             : hn_kernel_take_pointers(step->kernel, pointer_arguments);
}

// Each call sets its buffers, since one may be new at the address of another since released. Its
// later steps pass over those that have not changed.
static cl_int set_arguments(const chain *commands, const hn_step *step) {
  hn_kernel *kernel = step->kernel;
  cl_int error = select_object(commands, step);
  const bool holds_memories =
      kernel->held_step != 0 && commands->serial != 0 &&kernel->held_call == commands->serial;
  kernel->held_call = 0;
  if (error == CL_SUCCESS && kernel->held_step != step->serial)
    error = set_changed_values(step);
  for (int b = 0; b < step->buffer_count && error == CL_SUCCESS; b++) {
    const cl_uint i = step->buffers[b];
    const hn_memory memory = memory_of(commands, step, (int)i);
    if (!holds_memories || kernel->held_memories[i] != memory.address)
      error = set_memory(commands, kernel->object, i, memory);
    kernel->held_memories[i] = memory.address;
  }
  kernel->held_call = error == CL_SUCCESS ? commands->serial : 0;
  return error;
}

// The caller holds the kernel's lock.
static hone_status enqueue_step(chain *commands, const hn_step *step, bool with_event) {
  const hn_launcher *launcher = commands->launcher;
  hn_kernel *kernel = step->kernel;
  cl_int error = set_arguments(commands, step);
  for (int64_t first = 0; first < step->groups && error == CL_SUCCESS;) {
    const hn_grid grid =
        hn_grid_piece(launcher->fixed_width, kernel->variant.group_size, first, step->groups);
    first += grid.groups;
    const bool has_sequel = launcher->out_of_order && first < step->groups;
    cl_event event = NULL;
    error = clEnqueueNDRangeKernel(launcher->queue, kernel->object, grid.dimensions,
                                   grid.dimensions > 1 ? grid.offset : NULL, grid.global,
                                   grid.local, commands->wait_count, commands->wait_list,
                                   with_event || has_sequel ? &event : NULL);
    if (error == CL_SUCCESS)
      advance(commands, event);
  }
  return error == CL_SUCCESS ? HONE_SUCCESS : hn_fail_opencl(error, "enqueue a kernel");
}

static hone_status enqueue_steps(chain *commands, const hn_steps *steps, bool wants_event) {
  for (int64_t i = 0; i < steps->count; i++) {
    // Events are dear on some drivers, so none is made that nobody needs.
    const bool last = i + 1 == steps->count;
    const bool with_event = (last && wants_event) || (commands->timed && (last || i == 0)) ||
                            (commands->launcher->out_of_order && (!last || commands->scratch));
    const hn_step *step = &steps->items[i];
    hone_status status = hn_kernel_lock(step->kernel);
    if (status == HONE_SUCCESS)
      status = enqueue_step(commands, step, with_event);
    hn_unlock(&step->kernel->lock);
    HN_TRY(status);
  }
  return HONE_SUCCESS;
}

static hone_status enqueue_with_scratch(chain *commands, hn_scratch_pool *pool,
                                        const hn_steps *steps, hn_events events) {
  hn_scratch_block block;
  HN_TRY(
      hn_scratch_borrow(pool, steps->scratch_bytes, events.wait_count, events.wait_list, &block));
  commands->scratch = block.buffer;

  cl_event few[8];
  cl_event *waits = few;
  bool reusable = true;
  hone_status status = HONE_SUCCESS;
  if (block.last_use) {
    if (events.wait_count >= (cl_uint)HN_COUNT(few))
      waits = malloc(((size_t)events.wait_count + 1) * sizeof *waits);
    if (!waits) {
      status = hn_fail_memory();
      goto give_back;
    }
    for (cl_uint i = 0; i < events.wait_count; i++)
      waits[i] = events.wait_list[i];
    waits[commands->wait_count++] = block.last_use;
    commands->wait_list = waits;
  }
  status = enqueue_steps(commands, steps, events.done != NULL);
  commands->wait_list = NULL;

  // Some drivers find out only now that they have no room for the block, so a failure drops it.
  reusable = status == HONE_SUCCESS;
  if (reusable && commands->launcher->out_of_order && commands->last) {
    if (block.last_use)
      clReleaseEvent(block.last_use);
    reusable = clRetainEvent(commands->last) == CL_SUCCESS;
    block.last_use = reusable ? commands->last : NULL;
    block.gated = events.wait_count > 0;
  }
give_back:
  if (waits != few)
    free(waits);
  if (reusable)
    hn_scratch_return(pool, block);
  else
    hn_scratch_discard(block);
  return status;
}

// A call with nothing to do still orders what follows it after its wait list.
static hone_status enqueue_nothing(const hn_launcher *launcher, hn_events events) {
  if (!events.done && events.wait_count == 0)
    return HONE_SUCCESS;
  const cl_int error = clEnqueueMarkerWithWaitList(
      launcher->queue, events.wait_count, events.wait_count ? events.wait_list : NULL, events.done);
  return error == CL_SUCCESS ? HONE_SUCCESS : hn_fail_opencl(error, "enqueue a marker");
}

hone_status hn_launch(hn_launcher *launcher, const hn_steps *steps, hn_events events) {
  if (steps->count == 0)
    return enqueue_nothing(launcher, events);
  static _Atomic(uint64_t) calls;
  chain commands = {.launcher = launcher,
                    .serial = steps->count > 1
                                  ? atomic_fetch_add_explicit(&calls, 1, memory_order_relaxed) + 1
                                  : 0,
                    .memories = steps->memories,
                    .wait_count = events.wait_count,
                    .wait_list = events.wait_count ? events.wait_list : NULL,
                    .timed = atomic_load_explicit(&launcher->timer.running, memory_order_relaxed)};
  const hone_status status =
      steps->scratch_bytes > 0 ? enqueue_with_scratch(&commands, &launcher->scratch, steps, events)
                               : enqueue_steps(&commands, steps, events.done != NULL);
  if (status == HONE_SUCCESS && commands.timed)
    hn_timer_add(&launcher->timer, commands.first ? commands.first : commands.last, commands.last);
  if (commands.first)
    clReleaseEvent(commands.first);
  if (status == HONE_SUCCESS && events.done)
    *events.done = commands.last;
  else if (commands.last)
    clReleaseEvent(commands.last);
  return status;
}
