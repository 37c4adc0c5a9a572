// The device's buffers. They stay within the allowance, and last from call to call. During a call
// they remember which regions they hold, so a block that several tiles need is sent once.
#ifndef HONE_BLAS_SLOTS_H
#define HONE_BLAS_SLOTS_H

#include "common/region.h"

typedef struct blas_slot {
  int64_t capacity;  // 0 with no buffer
  blas_region holds; // with null data if nothing
  int index;
  int users; // a slot in use keeps its contents
  uint64_t wanted_at;
} blas_slot;

// The most that one block of a tiled call should take.
int64_t blas_tile_bytes(void);

// The most that travels at once of an operand that is not cut into tiles.
int64_t blas_piece_bytes(void);

// Both add a user to the slot. The first gives NULL if no slot holds the region.
blas_slot *blas_find_slot(const blas_region *region);
hone_status blas_take_slot(int64_t bytes, blas_slot **slot);

// Ends a call, once its commands are done: the program may change its arrays before the next.
void blas_empty_slots(void);

// For when the worker frees all its buffers.
void blas_forget_slots(void);

#endif
