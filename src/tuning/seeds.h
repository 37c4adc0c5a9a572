// The configurations that the database hands to a search.
#ifndef HONE_TUNING_SEEDS_H
#define HONE_TUNING_SEEDS_H

#include "tuning/database.h"

// Distinct configurations that fit a device, for a case. It takes no more once it is full.
typedef struct hn_seeds {
  const hn_device *device;
  const hn_case *tuned;
  hn_config *configs;
  int count, room;
} hn_seeds;

// The presets, and the default of each group that the device belongs to.
void hn_seed_common_set(hn_seeds *seeds, const hn_database *database, const hn_identity *identity);

// `own` is the user's file for the device, with what is not yet saved.
void hn_seed_starts(hn_seeds *seeds, const hn_database *database, const hn_device_file *own);

#endif
