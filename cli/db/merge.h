// Merges a device's file into a folder, and tells which rows and defaults that changed.
#ifndef HONE_CLI_DB_MERGE_H
#define HONE_CLI_DB_MERGE_H

#include "json.h"
#include "tuning/device_file.h"

// Without a `folder`, into the user's. The changes are added to the list `files`, or printed if
// that is NULL.
hone_status db_merge(const char *folder, const hn_device_file *file, json_t *files);

#endif
