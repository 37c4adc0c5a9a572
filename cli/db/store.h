// Devices' files on disk.
#ifndef HONE_CLI_DB_STORE_H
#define HONE_CLI_DB_STORE_H

#include "base/system.h"
#include "db/edits.h"
#include "db/writer.h"

// The folder of the user's results, which need not exist.
hone_status db_store_user_folder(char folder[HN_PATH_BYTES]);

hone_status db_store_path(const char *folder, const hn_identity *identity,
                          char path[HN_PATH_BYTES]);

// Replaces the path's contents whole, or not at all.
hone_status db_store_write(const char *path, const hn_device_file *file);

// The folder's file for a device. If there is none yet, it starts with what the folder has under a
// former identity of the device.
hone_status db_store_load(const char *folder, const hn_identity *identity, hn_device_file *file);

// Makes the folder, and fails if its file for the device could not be written.
hone_status db_store_prepare(const char *folder, const hn_identity *identity);

// Merges `changes` into the folder's file for their device, under the folder's lock, and gives the
// result. A file that cannot be read, or that they do not change, is left as it is.
hone_status db_store_merge(const char *folder, const hn_device_file *changes,
                           hn_device_file *merged);

#endif
