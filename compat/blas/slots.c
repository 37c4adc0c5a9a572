#include "slots.h"

#include "device.h"

enum {
  MOST_SLOTS = 256,
  LEAST_TILES = 16, // in the allowance
  LEAST_BYTES = 4096,
  // A product of two such blocks, 4096 on a side, takes as long as a block's way over the bus.
  MOST_TILE_BYTES = 128 << 20
};

static hn_slot slots[MOST_SLOTS];
static int slot_count; // those from here on have never had a buffer
static int64_t held_bytes;
static uint64_t wants;

int64_t hn_tile_bytes(void) {
  int64_t bytes = MOST_TILE_BYTES;
  while (bytes * LEAST_TILES > hn_device.allowance || bytes > hn_device.largest_buffer)
    bytes /= 2;
  return bytes;
}

static hn_slot *use(hn_slot *slot) {
  slot->users++;
  slot->wanted_at = ++wants;
  return slot;
}

hn_slot *hn_find_slot(const hn_region *region) {
  for (int i = 0; i < slot_count; i++)
    if (slots[i].holds.data && hn_same_region(&slots[i].holds, region))
      return use(&slots[i]);
  return NULL;
}

static void free_slot(hn_slot *slot) {
  if (slot->last_use) // until then the driver keeps the memory
    clWaitForEvents(1, &slot->last_use);
  hn_drop_event(&slot->last_use);
  clReleaseMemObject(slot->buffer);
  held_bytes -= slot->capacity;
  *slot = (hn_slot){0};
}

// Few sizes, so that calls of slowly changing shapes reuse the same buffers.
static int64_t capacity_for(int64_t bytes) {
  if (bytes > hn_tile_bytes())
    return bytes;
  int64_t capacity = LEAST_BYTES;
  while (capacity < bytes)
    capacity *= 2;
  return capacity;
}

typedef struct survey {
  hn_slot *vacant;  // with no buffer
  hn_slot *fitting; // the smallest that is empty and large enough
  hn_slot *oldest;  // of those with no user
} survey;

static survey survey_slots(int64_t bytes) {
  survey found = {0};
  for (int i = 0; i < hn_min(slot_count + 1, MOST_SLOTS); i++) {
    hn_slot *slot = &slots[i];
    if (!slot->buffer && !found.vacant)
      found.vacant = slot;
    if (!slot->buffer || slot->users > 0)
      continue;
    if (!slot->holds.data && slot->capacity >= bytes &&
        (!found.fitting || slot->capacity < found.fitting->capacity))
      found.fitting = slot;
    if (!found.oldest || slot->wanted_at < found.oldest->wanted_at)
      found.oldest = slot;
  }
  return found;
}

static hone_status allocate(hn_slot *slot, int64_t capacity) {
  cl_int error = CL_SUCCESS;
  slot->buffer =
      clCreateBuffer(hn_device.context, CL_MEM_READ_WRITE, (size_t)capacity, NULL, &error);
  HN_TRY(hn_from_opencl(error, "allocate a buffer"));
  slot->capacity = capacity;
  held_bytes += capacity;
  slot_count = (int)hn_max(slot_count, slot - slots + 1);
  return HONE_SUCCESS;
}

hone_status hn_take_slot(int64_t bytes, hn_slot **slot) {
  const int64_t capacity = capacity_for(bytes);
  const bool possible = capacity <= hn_min(hn_device.allowance, hn_device.largest_buffer);
  for (;;) {
    const survey found = survey_slots(bytes);
    // A small block must not take the room that a large one is counted on to find.
    if (found.fitting && found.fitting->capacity <= 2 * capacity) {
      *slot = found.fitting;
    } else if (possible && found.vacant && held_bytes + capacity <= hn_device.allowance) {
      HN_TRY(allocate(found.vacant, capacity));
      *slot = found.vacant;
    } else if (!possible || !found.oldest) {
      return hn_trouble(HONE_BUFFER_TOO_SMALL, "the operands exceed the device memory allowed");
    } else if (found.oldest->capacity == capacity) {
      *slot = found.oldest;
    } else {
      free_slot(found.oldest);
      continue;
    }
    use(*slot)->holds.data = NULL;
    return HONE_SUCCESS;
  }
}

void hn_empty_slots(void) {
  for (int i = 0; i < slot_count; i++) {
    hn_drop_event(&slots[i].last_use);
    slots[i].holds.data = NULL;
    slots[i].users = 0;
  }
}

void hn_free_slots(void) {
  for (int i = 0; i < slot_count; i++)
    if (slots[i].buffer)
      free_slot(&slots[i]);
}
