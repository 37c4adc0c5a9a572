// The device that a subcommand is about, which need not be present.
#ifndef HONE_CLI_DB_SUBJECT_H
#define HONE_CLI_DB_SUBJECT_H

#include "tuning/database.h"

typedef struct db_subject {
  hn_device device; // without an id or a driver if it is not present
  hn_identity identity;
} db_subject;

// A present device if the selector picks one; else the database's device with that name or a part
// of it; else whatever the name itself tells.
hone_status db_find_subject(const hn_database *database, const char *selector, db_subject *subject);

hone_status db_present_subject(cl_device_id id, db_subject *subject);

// A device that is not present, with the limits that are usual for its vendor and architecture.
db_subject db_absent_subject(const hn_identity *identity);

#endif
