#include "tuning/advisor.h"

#include <stdlib.h>

#include "base/system.h"
#include "base/text.h"
#include "base/types.h"

enum { MAX_CANDIDATES = 16 };

struct hn_advisor {
  const hn_device *device;
  hn_spaces spaces;
  hn_mutex lock;
  hn_advice *by_class[HN_FAMILY_COUNT][HN_PRECISION_END][HN_CLASS_COUNT];
};

hone_status hn_advisor_open(const hn_device *device, hn_spaces spaces, hn_advisor **advisor) {
  *advisor = calloc(1, sizeof **advisor);
  if (!*advisor)
    return hn_fail_memory();
  (*advisor)->device = device;
  (*advisor)->spaces = spaces;
  hn_mutex_init(&(*advisor)->lock);
  return HONE_SUCCESS;
}

void hn_advisor_close(hn_advisor *advisor) {
  for (int family = 0; family < HN_FAMILY_COUNT; family++)
    for (int type = 0; type < HN_PRECISION_END; type++)
      for (int shape_class = 0; shape_class < HN_CLASS_COUNT; shape_class++)
        free(advisor->by_class[family][type][shape_class]);
  hn_mutex_destroy(&advisor->lock);
  free(advisor);
}

static hn_advice *look_up(const hn_advisor *advisor, const hn_shape *shape, hn_class shape_class) {
  hn_config configs[MAX_CANDIDATES];
  const int count = hn_presets(advisor->spaces, advisor->device, shape->family, shape->type,
                               shape_class, configs, MAX_CANDIDATES);
  hn_advice *advice = calloc(1, sizeof *advice + (size_t)count * sizeof advice->candidates[0]);
  for (int i = 0; advice && i < count; i++)
    advice->candidates[advice->count++] = (hn_candidate){configs[i], "built in, unmeasured"};
  return advice;
}

hone_status hn_advise(hn_advisor *advisor, const hn_shape *shape, const hn_advice **advice) {
  const hn_class shape_class = hn_classify(shape, advisor->device->kind);
  hn_advice **slot = &advisor->by_class[shape->family][shape->type][shape_class];
  hn_lock(&advisor->lock);
  if (!*slot)
    *slot = look_up(advisor, shape, shape_class);
  *advice = *slot;
  hn_unlock(&advisor->lock);
  return *advice ? HONE_SUCCESS : hn_fail_memory();
}
