// The configurations that the database hands to a search.
#ifndef HONE_CLI_DB_SEEDS_H
#define HONE_CLI_DB_SEEDS_H

#include "tuning/database.h"

// Distinct configurations that fit a device, for a case. It takes no more once it is full.
typedef struct db_seeds {
  const hn_device *device;
  const hn_case *tuned;
  hn_config *configs;
  int count, room;
} db_seeds;

// The presets, and the default of each group that the device belongs to.
void db_seed_common_set(db_seeds *seeds, const hn_database *database, const hn_identity *identity);

// `own` is the user's file for the device, with what is not yet saved.
void db_seed_starts(db_seeds *seeds, const hn_database *database, const hn_device_file *own);

#endif
