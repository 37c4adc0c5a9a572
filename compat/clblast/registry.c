// Nothing here runs at exit, where drivers may already be gone.
#include "registry.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// A handle retains its queue, so no other queue can take the address of one that is listed.
typedef struct entry {
  cl_command_queue queue;
  shared_handle *shared;
} entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static entry entries[REGISTRY_CAPACITY]; // the most recently used first
static int entry_count;

void registry_give_back(shared_handle *shared) {
  if (atomic_fetch_sub(&shared->holders, 1) > 1)
    return;
  hone_destroy(shared->handle);
  free(shared);
}

// Puts an entry first, by moving the `displaced` entries that were before its place.
static void put_first(entry first, int displaced) {
  memmove(&entries[1], &entries[0], (size_t)displaced * sizeof first);
  entries[0] = first;
}

// The caller holds the lock.
static shared_handle *borrow_listed(cl_command_queue queue) {
  for (int i = 0; i < entry_count; i++) {
    if (entries[i].queue != queue)
      continue;
    put_first(entries[i], i);
    atomic_fetch_add(&entries[0].shared->holders, 1);
    return entries[0].shared;
  }
  return NULL;
}

// Whether the program has released the queue, so that only its handle keeps it and its context.
// Some drivers add references of their own; the registry's capacity is then the only bound.
static bool is_abandoned(cl_command_queue queue) {
  cl_uint references = 0;
  clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof references, &references, NULL);
  return references == 1;
}

// Unlists the abandoned handles, and the stalest if there is still no room. The caller holds the
// lock, and gives the `evicted` back after releasing it. Returns their number.
static int make_room(shared_handle *evicted[REGISTRY_CAPACITY]) {
  int kept = 0, evicted_count = 0;
  for (int i = 0; i < entry_count; i++) {
    if (kept == REGISTRY_CAPACITY - 1 || is_abandoned(entries[i].queue))
      evicted[evicted_count++] = entries[i].shared;
    else
      entries[kept++] = entries[i];
  }
  entry_count = kept;
  return evicted_count;
}

// The new handle is made before any old one goes, so that it inherits their context's kernels.
static hone_status borrow_new(cl_command_queue queue, shared_handle **shared) {
  shared_handle *made = malloc(sizeof *made);
  if (!made)
    return HONE_OUT_OF_MEMORY;
  const hone_status status = hone_create(queue, &made->handle);
  if (status != HONE_SUCCESS) {
    free(made);
    return status;
  }
  atomic_init(&made->holders, 1);

  shared_handle *evicted[REGISTRY_CAPACITY];
  int evicted_count = 0;
  pthread_mutex_lock(&lock);
  *shared = borrow_listed(queue);
  if (*shared) {
    evicted[evicted_count++] = made; // another thread got there first
  } else {
    evicted_count = make_room(evicted);
    put_first((entry){queue, made}, entry_count++);
    *shared = borrow_listed(queue);
  }
  pthread_mutex_unlock(&lock);
  for (int i = 0; i < evicted_count; i++)
    registry_give_back(evicted[i]);
  return HONE_SUCCESS;
}

hone_status registry_borrow(cl_command_queue queue, shared_handle **shared) {
  pthread_mutex_lock(&lock);
  *shared = borrow_listed(queue);
  pthread_mutex_unlock(&lock);
  return *shared ? HONE_SUCCESS : borrow_new(queue, shared);
}

void registry_clear(void) {
  entry cleared[REGISTRY_CAPACITY];
  pthread_mutex_lock(&lock);
  const int count = entry_count;
  memcpy(cleared, entries, sizeof cleared);
  entry_count = 0;
  pthread_mutex_unlock(&lock);
  for (int i = 0; i < count; i++)
    registry_give_back(cleared[i].shared);
}
