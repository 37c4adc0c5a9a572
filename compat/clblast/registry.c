// Nothing here runs at exit, where drivers may already be gone.
#include "registry.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/mutex.h"

// A handle retains its queue, so no other queue can take the address of one that is listed.
typedef struct entry {
  cl_command_queue queue;
  shared_handle *shared;
} entry;

static struct {
  hn_mutex lock;
  entry entries[REGISTRY_CAPACITY]; // the most recently used first
  int count;
} registry = {.lock = HN_MUTEX_INITIALIZER};

void registry_give_back(shared_handle *shared) {
  if (atomic_fetch_sub(&shared->holders, 1) > 1)
    return;
  hone_destroy(shared->handle);
  free(shared);
}

// Puts an entry first, by moving the `displaced` entries that were before its place.
static void put_first(entry first, int displaced) {
  memmove(&registry.entries[1], &registry.entries[0], (size_t)displaced * sizeof first);
  registry.entries[0] = first;
}

// The caller holds the lock.
static bool borrow_listed(cl_command_queue queue, shared_handle **shared) {
  for (int i = 0; i < registry.count; i++) {
    if (registry.entries[i].queue != queue)
      continue;
    if (i > 0)
      put_first(registry.entries[i], i);
    *shared = registry.entries[0].shared;
    atomic_fetch_add(&(*shared)->holders, 1);
    return true;
  }
  return false;
}

static hone_status make_shared(cl_command_queue queue, shared_handle **shared) {
  shared_handle *made = malloc(sizeof *made);
  if (!made)
    return HONE_OUT_OF_MEMORY;
  const hone_status status = hone_create(queue, &made->handle);
  if (status != HONE_SUCCESS) {
    free(made);
    return status;
  }
  atomic_init(&made->holders, 1);
  *shared = made;
  return HONE_SUCCESS;
}

// Whether the program has released the queue, so that only its handle keeps it and its context.
static bool is_abandoned(cl_command_queue queue) {
  cl_uint references = 0;
  clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof references, &references, NULL);
  return references == 1;
}

// Whether the program has moved to another context on the same device, and may be done with `old`.
static bool is_superseded(hone_handle old, hone_handle newcomer) {
  return hone_device(old) == hone_device(newcomer) && hone_context(old) != hone_context(newcomer);
}

// Unlists the abandoned handles, and the stalest if there is still no room. On some drivers scratch
// memory retains the queue that last used it, which hides that the queue is abandoned. So a
// superseded handle is exchanged for a fresh one, with its kernels and without its scratch.
// The caller holds the lock, and gives the `evicted` back after releasing it. Returns their number.
static int make_room(hone_handle newcomer, shared_handle *evicted[REGISTRY_CAPACITY]) {
  int kept = 0, evicted_count = 0;
  for (int i = 0; i < registry.count; i++) {
    entry listed = registry.entries[i];
    shared_handle *const old = listed.shared;
    const bool stays = kept < REGISTRY_CAPACITY - 1 && !is_abandoned(listed.queue);
    const bool exchanged = stays && is_superseded(old->handle, newcomer) &&
                           make_shared(listed.queue, &listed.shared) == HONE_SUCCESS;
    if (stays)
      registry.entries[kept++] = listed;
    if (!stays || exchanged)
      evicted[evicted_count++] = old;
  }
  registry.count = kept;
  return evicted_count;
}

// The new handle is made before any old one goes, so that it inherits their context's kernels.
static hone_status borrow_new(cl_command_queue queue, shared_handle **shared) {
  shared_handle *made = NULL;
  const hone_status status = make_shared(queue, &made);
  if (status != HONE_SUCCESS)
    return status;

  shared_handle *evicted[REGISTRY_CAPACITY];
  int evicted_count = 0;
  hn_lock(&registry.lock);
  if (borrow_listed(queue, shared)) {
    evicted[evicted_count++] = made; // another thread got there first
  } else {
    evicted_count = make_room(made->handle, evicted);
    put_first((entry){queue, made}, registry.count++);
    borrow_listed(queue, shared);
  }
  hn_unlock(&registry.lock);
  for (int i = 0; i < evicted_count; i++)
    registry_give_back(evicted[i]);
  return HONE_SUCCESS;
}

hone_status registry_borrow(cl_command_queue queue, shared_handle **shared) {
  hn_lock(&registry.lock);
  const bool listed = borrow_listed(queue, shared);
  hn_unlock(&registry.lock);
  return listed ? HONE_SUCCESS : borrow_new(queue, shared);
}

void registry_clear(void) {
  entry cleared[REGISTRY_CAPACITY];
  hn_lock(&registry.lock);
  const int count = registry.count;
  memcpy(cleared, registry.entries, sizeof cleared);
  registry.count = 0;
  hn_unlock(&registry.lock);
  for (int i = 0; i < count; i++)
    registry_give_back(cleared[i].shared);
}
