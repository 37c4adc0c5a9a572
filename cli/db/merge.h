// Merges a device's file into a folder, and tells which rows and defaults that changed.
#ifndef HONE_CLI_DB_MERGE_H
#define HONE_CLI_DB_MERGE_H

#include "base/system.h"
#include "json.h"
#include "tuning/device_file.h"

// In each of these, a NULL `folder` is the user's.

hone_status db_destination(const char *folder, const hn_identity *identity,
                           char path[HN_PATH_BYTES]);

// The changes are added to the list `files`, or printed if that is NULL.
hone_status db_merge(const char *folder, const hn_device_file *file, json_t *files);

#endif
