#include "tuning/advisor.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/system.h"
#include "base/types.h"
#include "tuning/lookup.h"
#include "tuning/sections.h"
#include "tuning/stored_profile.h"

// Candidates after the first serve only when it does not compile, or declines the problem.
enum { ENOUGH_CANDIDATES = 4 };

// Set once, under the lock, and read without it.
typedef _Atomic(hn_advice *) answer;

typedef struct exact_slot {
  hn_shape shape; // of type 0 in an empty slot
  answer advice;
} exact_slot;

struct hn_advisor {
  const hn_device *device;
  hn_identity identity;
  hn_database database;
  hone_type twins[HN_PRECISION_END];
  hn_mutex lock;
  answer by_class[HN_FAMILY_COUNT][HN_PRECISION_END][HN_CLASS_COUNT];
  // The shapes that the user has tuned: an open hash table, at most half full, or NULL.
  exact_slot *by_shape;
  size_t slot_count; // a power of two
};

// The shape's slot, or the empty one where it would go.
static exact_slot *slot_of(const hn_advisor *advisor, const hn_shape *shape) {
  for (size_t place = hn_hash_slot(hn_shape_hash(shape), advisor->slot_count);; place++) {
    exact_slot *slot = &advisor->by_shape[place & (advisor->slot_count - 1)];
    if (!slot->shape.type || hn_shape_equal(&slot->shape, shape))
      return slot;
  }
}

// A shape that was tuned also serves the precisions whose twin it is. Returns how many it serves.
static size_t enter_shape(hn_advisor *advisor, const hn_shape *tuned) {
  size_t count = 0;
  hn_shape served = *tuned;
  for (served.type = HONE_F16; served.type <= HN_SPLIT; served.type++) {
    if (served.type != tuned->type &&
        (!hn_family_has(served.family, served.type) || advisor->twins[served.type] != tuned->type))
      continue;
    count++;
    if (advisor->by_shape)
      slot_of(advisor, &served)->shape = served;
  }
  return count;
}

// Counts the device's exact shapes, and enters them in the table if there is one yet.
static size_t visit_exact_shapes(hn_advisor *advisor) {
  size_t count = 0;
  for (int i = 0; i < advisor->database.count; i++) {
    const hn_device_file *file = &advisor->database.entries[i].file;
    if (!hn_same_device(&file->identity, &advisor->identity))
      continue;
    for (int j = 0; j < file->section_count; j++) {
      hn_case tuned;
      if (hn_case_of(&file->sections[j]->heading, file->identity.kind, &tuned) && tuned.exact)
        count += enter_shape(advisor, tuned.problems);
    }
  }
  return count;
}

static hone_status index_exact_shapes(hn_advisor *advisor) {
  const size_t count = visit_exact_shapes(advisor);
  if (count == 0)
    return HONE_SUCCESS;
  size_t slot_count = 2;
  while (slot_count < 2 * count)
    slot_count *= 2;
  advisor->by_shape = calloc(slot_count, sizeof *advisor->by_shape);
  if (!advisor->by_shape)
    return hn_fail_memory();
  advisor->slot_count = slot_count;
  visit_exact_shapes(advisor);
  return HONE_SUCCESS;
}

hone_status hn_advisor_open(const hn_device *device, hn_spaces spaces, hn_advisor **advisor) {
  hn_advisor *made = calloc(1, sizeof *made);
  if (!made)
    return hn_fail_memory();
  made->device = device;
  made->identity = hn_identify(device);
  for (hone_type type = HONE_F16; type <= HN_SPLIT; type++)
    made->twins[type] = hn_twin_precision(spaces, device, type);
  hn_mutex_init(&made->lock);
  made->database.spaces = spaces;
  // See hn_device_require_tunable.
  hone_status status = device->profile.quirks.cuts_long_loops
                           ? hn_database_add_shipped(&made->database, hn_shipped_files)
                           : hn_database_open(spaces, &made->database);
  hn_database_adopt(&made->database, &made->identity);
  if (status == HONE_SUCCESS)
    status = index_exact_shapes(made);
  if (status == HONE_SUCCESS)
    *advisor = made;
  else
    hn_advisor_close(made);
  return status;
}

void hn_advisor_close(hn_advisor *advisor) {
  for (int family = 0; family < HN_FAMILY_COUNT; family++)
    for (int type = 0; type < HN_PRECISION_END; type++)
      for (int shape_class = 0; shape_class < HN_CLASS_COUNT; shape_class++)
        free(advisor->by_class[family][type][shape_class]);
  for (size_t i = 0; i < advisor->slot_count; i++)
    free(advisor->by_shape[i].advice);
  free(advisor->by_shape);
  hn_database_close(&advisor->database);
  hn_mutex_destroy(&advisor->lock);
  free(advisor);
}

hone_status hn_advise_profile(const hn_advisor *advisor, hn_device *device) {
  return hn_use_stored_profile(&advisor->database, device);
}

static hone_status look_up_once(hn_advisor *advisor, const hn_shape *shape, bool exact,
                                answer *remembered) {
  hn_case wanted = hn_exact_case(shape, advisor->device->kind);
  wanted.exact = exact;
  wanted.shape_class = hn_classify_on(advisor->device, shape);
  hn_lock(&advisor->lock);
  hn_advice *advice = *remembered;
  const hone_status status =
      advice ? HONE_SUCCESS
             : hn_look_up(&advisor->database, advisor->device, &advisor->identity, &wanted,
                          ENOUGH_CANDIDATES, &advice);
  *remembered = advice;
  hn_unlock(&advisor->lock);
  return status;
}

hone_status hn_advise(hn_advisor *advisor, const hn_shape *shape, const hn_advice **advice) {
  exact_slot *slot = advisor->by_shape ? slot_of(advisor, shape) : NULL;
  const bool exact = slot && slot->shape.type;
  answer *remembered =
      exact
          ? &slot->advice
          : &advisor->by_class[shape->family][shape->type][hn_classify_on(advisor->device, shape)];
  if (!*remembered)
    HN_TRY(look_up_once(advisor, shape, exact, remembered));
  *advice = *remembered;
  return HONE_SUCCESS;
}
