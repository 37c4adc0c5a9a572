// Configurations that a program has chosen in place of the database's.
#ifndef HONE_PLAN_PINS_H
#define HONE_PLAN_PINS_H

#include <stdatomic.h>

#include "base/system.h"
#include "base/types.h"
#include "tuning/space.h"

typedef struct hn_pins {
  atomic_bool used; // spares the lock in programs that pin nothing
  hn_mutex lock;
  hn_config configs[HN_FAMILY_COUNT][HN_PRECISION_END];
} hn_pins;

void hn_pins_init(hn_pins *pins);
void hn_pins_destroy(hn_pins *pins);

// A NULL config removes the pin.
void hn_pins_set(hn_pins *pins, hn_family family, hone_type type, const hn_config *config);
bool hn_pins_get(hn_pins *pins, hn_family family, hone_type type, hn_config *config);

#endif
