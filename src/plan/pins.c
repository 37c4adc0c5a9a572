#include "plan/pins.h"

#include <string.h>

void hn_pins_init(hn_pins *pins) {
  atomic_init(&pins->used, false);
  hn_mutex_init(&pins->lock);
  memset(pins->configs, 0, sizeof pins->configs);
}

void hn_pins_destroy(hn_pins *pins) {
  hn_mutex_destroy(&pins->lock);
}

void hn_pins_set(hn_pins *pins, hn_family family, hone_type type, const hn_config *config) {
  hn_lock(&pins->lock);
  pins->configs[family][type] = config ? *config : (hn_config){0};
  atomic_store(&pins->used, true);
  hn_unlock(&pins->lock);
}

bool hn_pins_get(hn_pins *pins, hn_family family, hone_type type, hn_config *config) {
  if (!atomic_load(&pins->used))
    return false;
  hn_lock(&pins->lock);
  *config = pins->configs[family][type];
  hn_unlock(&pins->lock);
  return config->space != NULL;
}
