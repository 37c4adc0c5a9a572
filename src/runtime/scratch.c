#include "runtime/scratch.h"

#include <string.h>

#include "base/error.h"
#include "base/integer.h"
#include "base/text.h"

enum { LARGEST_CAP = 256 << 20, SMALLEST_BLOCK = 64 << 10 };

int64_t hn_scratch_cap(const hn_device *device) {
  return hn_min(LARGEST_CAP, hn_min(device->max_buffer_bytes, device->global_bytes / 16));
}

void hn_scratch_init(hn_scratch_pool *pool, cl_context context, const hn_device *device) {
  *pool = (hn_scratch_pool){
      .context = context, .cap = hn_scratch_cap(device), .largest = device->max_buffer_bytes};
  hn_mutex_init(&pool->lock);
}

// OpenCL frees the memory only once the commands that use it are done.
void hn_scratch_discard(hn_scratch_block block) {
  clReleaseMemObject(block.buffer);
  if (block.last_use)
    clReleaseEvent(block.last_use);
}

void hn_scratch_destroy(hn_scratch_pool *pool) {
  for (int i = 0; i < pool->count; i++)
    hn_scratch_discard(pool->blocks[i]);
  hn_mutex_destroy(&pool->lock);
}

static hn_scratch_block take(hn_scratch_pool *pool, int index) {
  const hn_scratch_block block = pool->blocks[index];
  pool->count--;
  memmove(&pool->blocks[index], &pool->blocks[index + 1],
          (size_t)(pool->count - index) * sizeof block);
  return block;
}

static bool has_room(const hn_scratch_pool *pool, int64_t bytes) {
  for (int i = 0; i < pool->count; i++)
    bytes += pool->blocks[i].bytes;
  return pool->count < HN_SCRATCH_BLOCKS && bytes <= pool->cap;
}

// A negative state is an error.
static cl_int state_of(const hn_scratch_block *block) {
  cl_int state = block->last_use ? CL_QUEUED : CL_COMPLETE;
  if (block->last_use)
    clGetEventInfo(block->last_use, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  return state;
}

// Whatever waited for a failed command would fail too.
static void drop_failed(hn_scratch_pool *pool) {
  for (int i = pool->count - 1; i >= 0; i--)
    if (state_of(&pool->blocks[i]) < 0)
      hn_scratch_discard(take(pool, i));
}

// Whether a call with this wait list loses nothing by waiting for the block.
static bool is_free(const hn_scratch_block *block, cl_uint wait_count, const cl_event *wait_list) {
  for (cl_uint i = 0; i < wait_count; i++)
    if (wait_list[i] == block->last_use)
      return true;
  return state_of(block) == CL_COMPLETE;
}

// A free block, or, when the pool is full, one in use that is sure to come free. Queueing behind a
// gated one could deadlock: what it waits for may be waiting for this call.
static int find(const hn_scratch_pool *pool, int64_t bytes, int64_t new_bytes, cl_uint wait_count,
                const cl_event *wait_list) {
  int in_use = -1;
  for (int i = 0; i < pool->count; i++) {
    const hn_scratch_block *block = &pool->blocks[i];
    if (block->bytes < bytes)
      continue;
    if (is_free(block, wait_count, wait_list))
      return i;
    if (in_use < 0 && !block->gated)
      in_use = i;
  }
  return has_room(pool, new_bytes) ? -1 : in_use;
}

static cl_int allocate(const hn_scratch_pool *pool, int64_t bytes, hn_scratch_block *block) {
  cl_int error = CL_INVALID_BUFFER_SIZE;
  *block = (hn_scratch_block){.bytes = bytes};
  if ((uint64_t)bytes <= SIZE_MAX)
    block->buffer = clCreateBuffer(pool->context, CL_MEM_READ_WRITE, (size_t)bytes, NULL, &error);
  return error;
}

// When the device is full: gives it back what the pool holds, and asks for no more than is needed.
static hone_status allocate_frugally(hn_scratch_pool *pool, int64_t bytes,
                                     hn_scratch_block *block) {
  hn_lock(&pool->lock);
  while (pool->count > 0)
    hn_scratch_discard(take(pool, 0));
  hn_unlock(&pool->lock);
  const cl_int error = allocate(pool, bytes, block);
  if (error == CL_SUCCESS)
    return HONE_SUCCESS;
  char action[64] = "";
  hn_append(action, sizeof action, "find room for %lld bytes of scratch memory", (long long)bytes);
  hn_set_opencl_error(error, action);
  return HONE_OUT_OF_MEMORY;
}

hone_status hn_scratch_borrow(hn_scratch_pool *pool, int64_t bytes, cl_uint wait_count,
                              const cl_event *wait_list, hn_scratch_block *block) {
  if (bytes > pool->largest)
    return hn_fail(HONE_OUT_OF_MEMORY, NULL,
                   "the call needs %lld bytes of scratch memory, and the device's largest buffer "
                   "holds %lld",
                   (long long)bytes, (long long)pool->largest);
  // Powers of two, so that slowly growing problems allocate seldom.
  const int64_t size =
      hn_max(bytes, hn_min(hn_power_of_two_from(hn_max(bytes, SMALLEST_BLOCK)), pool->cap));

  hn_lock(&pool->lock);
  drop_failed(pool);
  const int index = find(pool, bytes, size, wait_count, wait_list);
  if (index >= 0)
    *block = take(pool, index);
  hn_unlock(&pool->lock);
  if (index >= 0 || allocate(pool, size, block) == CL_SUCCESS)
    return HONE_SUCCESS;
  return allocate_frugally(pool, bytes, block);
}

void hn_scratch_return(hn_scratch_pool *pool, hn_scratch_block block) {
  if (block.bytes > pool->cap) {
    hn_scratch_discard(block);
    return;
  }
  hn_lock(&pool->lock);
  while (!has_room(pool, block.bytes))
    hn_scratch_discard(take(pool, 0));
  pool->blocks[pool->count++] = block;
  hn_unlock(&pool->lock);
}
