// Configurations that a program has chosen in place of the database's.
#ifndef HONE_PLAN_PINS_H
#define HONE_PLAN_PINS_H

#include <stdatomic.h>

#include "base/system.h"
#include "base/types.h"
#include "tuning/space.h"

typedef struct hn_pin {
  hn_config config;
  bool solver_only; // the config's values serve only where the database has none for the solver
} hn_pin;

typedef struct hn_pins {
  atomic_bool used; // spares the lock in programs that pin nothing
  // How many problems a pinned solver has taken, and not declined. hone check reports it.
  atomic_uint taken[HN_FAMILY_COUNT];
  hn_mutex lock;
  hn_pin pins[HN_FAMILY_COUNT][HN_TYPE_END][HN_MODE_COUNT];
} hn_pins;

void hn_pins_init(hn_pins *pins);
void hn_pins_destroy(hn_pins *pins);

// NULL removes the pin. Mixed types share the pin of their sums, or in gemm_few that of their
// columns' type.
void hn_pins_set(hn_pins *pins, hn_family family, hn_precision precision, const hn_pin *pin);
bool hn_pins_get(hn_pins *pins, hn_family family, hn_precision precision, hn_pin *pin);

#endif
