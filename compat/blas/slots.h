// The device's buffers. They stay within the allowance, and last from call to call. During a call
// they remember which regions they hold, so a block that several tiles need is sent once.
#ifndef HONE_BLAS_SLOTS_H
#define HONE_BLAS_SLOTS_H

#include "region.h"

typedef struct hn_slot {
  cl_mem buffer;
  int64_t capacity;
  cl_event last_use; // the next command on the buffer must wait for it; may be NULL
  hn_region holds;   // with null data if nothing
  int users;         // a slot in use keeps its contents
  uint64_t wanted_at;
} hn_slot;

// The most that one block of a tiled call should take.
int64_t hn_tile_bytes(void);

// Both add a user to the slot. The first gives NULL if no slot holds the region.
hn_slot *hn_find_slot(const hn_region *region);
hone_status hn_take_slot(int64_t bytes, hn_slot **slot);

// Ends a call, once its commands are done: the program may change its arrays before the next.
void hn_empty_slots(void);

void hn_free_slots(void);

#endif
