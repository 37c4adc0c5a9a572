#include "plan/pins.h"

#include <string.h>

void hn_pins_init(hn_pins *pins) {
  atomic_init(&pins->used, false);
  for (int family = 0; family < HN_FAMILY_COUNT; family++)
    atomic_init(&pins->taken[family], 0);
  hn_mutex_init(&pins->lock);
  memset(pins->pins, 0, sizeof pins->pins);
}

void hn_pins_destroy(hn_pins *pins) {
  hn_mutex_destroy(&pins->lock);
}

static hone_type pinned_type(hn_family family, hn_precision precision) {
  return family == HN_FEW ? precision.b : hn_input_type(precision);
}

void hn_pins_set(hn_pins *pins, hn_family family, hn_precision precision, const hn_pin *pin) {
  hn_lock(&pins->lock);
  pins->pins[family][pinned_type(family, precision)][precision.math] = pin ? *pin : (hn_pin){0};
  atomic_store(&pins->used, true);
  hn_unlock(&pins->lock);
}

bool hn_pins_get(hn_pins *pins, hn_family family, hn_precision precision, hn_pin *pin) {
  if (!atomic_load(&pins->used))
    return false;
  hn_lock(&pins->lock);
  *pin = pins->pins[family][pinned_type(family, precision)][precision.math];
  hn_unlock(&pins->lock);
  return pin->config.space != NULL;
}
