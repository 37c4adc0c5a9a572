// Counts what a device's file holds, as this version sees it.
#ifndef HONE_CLI_DB_CENSUS_H
#define HONE_CLI_DB_CENSUS_H

#include "json.h"
#include "tuning/device_file.h"

typedef struct db_census {
  int measured, unmeasured, imported;
  int stale;   // measured with another version of the solver, or under another driver
  int unknown; // of a case, solver, parameter or value that this version lacks
} db_census;

// With "" for `driver`, any driver counts as fresh.
db_census db_count_rows(const hn_device_file *file, const char *driver);

enum { DB_CENSUS_BYTES = 160 };

// "120 measured, 8 stale", leaving out what there is none of.
void db_format_census(db_census census, char text[DB_CENSUS_BYTES]);

json_t *db_pack_census(db_census census);

// Adds those that the file's sections are in.
void db_add_precisions(const hn_device_file *file, hn_precisions *precisions);

#endif
