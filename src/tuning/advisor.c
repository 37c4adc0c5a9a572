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

const hn_advice *hn_find_advice(hn_advice_list *list, hn_precision precision) {
  const hn_advice *advice = *list;
  while (advice && !hn_same_precision(advice->precision, precision))
    advice = advice->next;
  return advice;
}

void hn_keep_advice(hn_advice_list *list, hn_advice *advice) {
  advice->next = *list;
  *list = advice;
}

void hn_free_advice(hn_advice_list *list) {
  for (hn_advice *advice = *list, *next; advice; advice = next) {
    next = advice->next;
    free(advice);
  }
}

typedef struct exact_slot {
  hn_shape shape; // with no precision in an empty slot
  hn_advice_list advice;
} exact_slot;

struct hn_advisor {
  const hn_device *device;
  hn_identity identity;
  hn_database database;
  hn_precision mode_aliases[HN_MODE_COUNT];
  hn_mutex lock;
  hn_advice_list by_class[HN_FAMILY_COUNT][HN_CLASS_COUNT];
  // The shapes that the user has tuned: an open hash table, at most half full, or NULL.
  exact_slot *by_shape;
  size_t slot_count; // a power of two
};

// The shape's slot, or the empty one where it would go.
static exact_slot *slot_of(const hn_advisor *advisor, const hn_shape *shape) {
  for (size_t place = hn_hash_slot(hn_shape_hash(shape), advisor->slot_count);; place++) {
    exact_slot *slot = &advisor->by_shape[place & (advisor->slot_count - 1)];
    if (!slot->shape.precision.a || hn_shape_equal(&slot->shape, shape))
      return slot;
  }
}

// NULL unless the shape was tuned, in its own precision or in the alias of that.
static exact_slot *tuned_slot(const hn_advisor *advisor, hn_shape shape) {
  if (shape.precision.math)
    shape.precision = advisor->mode_aliases[shape.precision.math];
  exact_slot *slot = slot_of(advisor, &shape);
  if (!slot->shape.precision.a && !shape.precision.math) {
    shape.precision =
        hn_alias_precision(advisor->database.spaces, advisor->device, shape.precision);
    slot = slot_of(advisor, &shape);
  }
  return slot->shape.precision.a ? slot : NULL;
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
      if (!hn_case_of(&file->sections[j]->heading, file->identity.kind, &tuned) || !tuned.exact)
        continue;
      count++;
      if (advisor->by_shape)
        slot_of(advisor, tuned.problems)->shape = tuned.problems[0];
    }
  }
  return count;
}

static hone_status index_exact_shapes(hn_advisor *advisor) {
  const size_t count = visit_exact_shapes(advisor);
  if (count == 0)
    return HONE_SUCCESS;
  const size_t slot_count = (size_t)hn_power_of_two_from(2 * (int64_t)count);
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
  for (hone_math math = 0; (int)math < HN_MODE_COUNT; math++)
    made->mode_aliases[math] = hn_alias_precision(spaces, device, hn_precision_in(math));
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
    for (int shape_class = 0; shape_class < HN_CLASS_COUNT; shape_class++)
      hn_free_advice(&advisor->by_class[family][shape_class]);
  for (size_t i = 0; i < advisor->slot_count; i++)
    hn_free_advice(&advisor->by_shape[i].advice);
  free(advisor->by_shape);
  hn_database_close(&advisor->database);
  hn_mutex_destroy(&advisor->lock);
  free(advisor);
}

hone_status hn_advise_profile(const hn_advisor *advisor, hn_device *device) {
  return hn_use_stored_profile(&advisor->database, device);
}

static hone_status look_up_once(hn_advisor *advisor, const hn_shape *shape, bool exact,
                                hn_advice_list *remembered) {
  hn_case wanted = hn_exact_case(shape, advisor->device->kind);
  wanted.exact = exact;
  wanted.shape_class = hn_classify_on(advisor->device, shape);
  hn_lock(&advisor->lock);
  hn_advice *advice = NULL;
  const hone_status status =
      hn_find_advice(remembered, shape->precision)
          ? HONE_SUCCESS
          : hn_look_up(&advisor->database, advisor->device, &advisor->identity, &wanted,
                       ENOUGH_CANDIDATES, &advice);
  if (advice)
    hn_keep_advice(remembered, advice);
  hn_unlock(&advisor->lock);
  return status;
}

hone_status hn_advise(hn_advisor *advisor, const hn_shape *shape, const hn_advice **advice) {
  exact_slot *slot = advisor->by_shape ? tuned_slot(advisor, *shape) : NULL;
  hn_advice_list *remembered =
      slot ? &slot->advice
           : &advisor->by_class[shape->family][hn_classify_on(advisor->device, shape)];
  if (!hn_find_advice(remembered, shape->precision))
    HN_TRY(look_up_once(advisor, shape, slot != NULL, remembered));
  *advice = hn_find_advice(remembered, shape->precision);
  return HONE_SUCCESS;
}
