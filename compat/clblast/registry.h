// Hone's handles, found by queue, since CLBlast's interface has none.
#ifndef HONE_CLBLAST_REGISTRY_H
#define HONE_CLBLAST_REGISTRY_H

#include <stdatomic.h>

#include "hone.h"

// The most queues that are kept at once.
enum { REGISTRY_CAPACITY = 32 };

typedef struct shared_handle {
  hone_handle handle;
  atomic_int holders; // the registry, while it lists the handle, and each call under way
} shared_handle;

// Finds or makes the queue's handle, which lives until it is given back.
hone_status registry_borrow(cl_command_queue queue, shared_handle **shared);
void registry_give_back(shared_handle *shared);

// Forgets every handle. One that is in use goes when its call ends.
void registry_clear(void);

#endif
