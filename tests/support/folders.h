// Cache and data folders of a test's own, and files in them.
#ifndef HONE_TESTS_FOLDERS_H
#define HONE_TESTS_FOLDERS_H

#include "base/system.h"
#include "support/support.h"

// Points the cache and data folders into a new, empty one, and returns that. It is removed at exit,
// or by the next call.
const char *use_empty_folders(void);

// The same, as a fixture.
int with_empty_folders(void **state);

// For tests that make thousands of kernels, and are not about the disk cache.
void do_without_disk_cache(void);

// Removes a file, or a folder with all that it holds.
void remove_tree(const char *path);

// Writes a file in the user's folder of results. The path that it returns lasts to the next call.
const char *write_user_bytes(const char *name, const char *bytes, size_t size);
const char *write_user_file(const char *name, const char *text);

void assert_file_holds(const char *path, const char *text);

#endif
