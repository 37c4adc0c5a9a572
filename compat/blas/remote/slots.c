#include "remote/slots.h"

#include "remote/connection.h"

enum {
  LEAST_TILES = 16, // in the allowance
  LEAST_BYTES = 4096,
  LEAST_IN_PLACE = 1 << 20, // below it, a copy costs less than a wait for the worker
  // A product of two such blocks, 4096 on a side, takes as long as a block's way over the bus.
  MOST_TILE_BYTES = 128 << 20
};

static blas_slot slots[BLAS_SLOTS];
static int slot_count; // those from here on have never had a buffer
static int64_t held_bytes;
static uint64_t wants;

int64_t blas_tile_bytes(void) {
  int64_t bytes = MOST_TILE_BYTES;
  while (bytes * LEAST_TILES > blas_device.allowance || bytes > blas_device.largest_buffer)
    bytes /= 2;
  return bytes;
}

int64_t blas_piece_bytes(void) {
  return blas_tile_bytes() / (MOST_TILE_BYTES / BLAS_PARCEL_BYTES);
}

static blas_slot *use(blas_slot *slot) {
  slot->users++;
  slot->wanted_at = ++wants;
  return slot;
}

blas_slot *blas_find_slot(const blas_region *region) {
  for (int i = 0; i < slot_count; i++)
    if (slots[i].holds.data && blas_same_region(&slots[i].holds, region))
      return use(&slots[i]);
  return NULL;
}

static hone_status resize(blas_slot *slot, int64_t capacity) {
  held_bytes += capacity - slot->capacity;
  *slot = (blas_slot){.index = (int)(slot - slots), .capacity = capacity};
  slot_count = (int)blas_max(slot_count, slot->index + 1);
  blas_drop_slot_memory(slot->index);
  const bool in_place =
      blas_device.shares_memory && capacity >= blas_min(LEAST_IN_PLACE, blas_tile_bytes());
  const blas_command order = {
      .verb = in_place ? BLAS_SHARE : BLAS_RESIZE, .slot = slot->index, .bytes = capacity};
  return in_place ? blas_ask(&order, 0) : blas_post(&order);
}

// Few sizes, so that calls of slowly changing shapes reuse the same buffers.
static int64_t capacity_for(int64_t bytes) {
  if (bytes > blas_tile_bytes())
    return bytes;
  int64_t capacity = LEAST_BYTES;
  while (capacity < bytes)
    capacity *= 2;
  return capacity;
}

typedef struct survey {
  blas_slot *vacant;   // with no buffer
  blas_slot *fitting;  // the smallest that is empty and large enough
  blas_slot *oldest;   // of those with no user
  blas_slot *outgrown; // larger than a tile, empty, and yet too small
} survey;

static survey survey_slots(int64_t bytes) {
  survey found = {0};
  for (int i = 0; i < blas_min(slot_count + 1, BLAS_SLOTS); i++) {
    blas_slot *slot = &slots[i];
    if (!slot->capacity && !found.vacant)
      found.vacant = slot;
    if (!slot->capacity || slot->users > 0)
      continue;
    if (!slot->holds.data && slot->capacity >= bytes &&
        (!found.fitting || slot->capacity < found.fitting->capacity))
      found.fitting = slot;
    if (!slot->holds.data && slot->capacity > blas_tile_bytes() && slot->capacity < bytes)
      found.outgrown = slot;
    if (!found.oldest || slot->wanted_at < found.oldest->wanted_at)
      found.oldest = slot;
  }
  return found;
}

hone_status blas_take_slot(int64_t bytes, blas_slot **slot) {
  const int64_t capacity = capacity_for(bytes);
  const bool possible = capacity <= blas_min(blas_device.allowance, blas_device.largest_buffer);
  for (;;) {
    const survey found = survey_slots(bytes);
    // A small block must not take the room that a large one is counted on to find.
    if (found.fitting && found.fitting->capacity <= 2 * capacity) {
      *slot = found.fitting;
    } else if (possible && found.outgrown) { // or growing calls would each leave a buffer behind
      BLAS_TRY(resize(found.outgrown, 0));
      continue;
    } else if (possible && found.vacant && held_bytes + capacity <= blas_device.allowance) {
      BLAS_TRY(resize(found.vacant, capacity));
      *slot = found.vacant;
    } else if (!possible || !found.oldest) {
      return blas_trouble(HONE_BUFFER_TOO_SMALL, "the operands exceed the device memory allowed");
    } else if (found.oldest->capacity == capacity) {
      *slot = found.oldest;
    } else {
      BLAS_TRY(resize(found.oldest, 0));
      continue;
    }
    use(*slot)->holds.data = NULL;
    return blas_back_slot((*slot)->index, bytes);
  }
}

void blas_empty_slots(void) {
  for (int i = 0; i < slot_count; i++) {
    slots[i].holds.data = NULL;
    slots[i].users = 0;
  }
}

void blas_forget_slots(void) {
  while (slot_count > 0)
    slots[--slot_count] = (blas_slot){0};
  held_bytes = 0;
}
