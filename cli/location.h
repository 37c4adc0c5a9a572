// Tells whether two paths lead to one file, which need not exist yet.
#ifndef HONE_CLI_LOCATION_H
#define HONE_CLI_LOCATION_H

#include "base/system.h"
#include "system.h"

typedef struct cli_location {
  bool is_known;
  cli_file_id id;           // of the file, or else of the nearest folder above it that exists
  char rest[HN_PATH_BYTES]; // the way on from that folder, as "/plots/a.svg"; or ""
} cli_location;

cli_location cli_locate(const char *path);

// The same, but "-" is standard input.
cli_location cli_locate_input(const char *path);

cli_location cli_locate_stdout(void);

// Never true of a device, which any number may share.
bool cli_same_location(const cli_location *a, const cli_location *b);

// Whether one of the folder's files whose names end in `suffix` is at the location, or leads there.
bool cli_folder_holds(const char *folder, const char *suffix, const cli_location *location);

// The same for a path, or if writing it would make it so.
bool cli_is_in_folder(const char *path, const char *folder, const char *suffix);

#endif
