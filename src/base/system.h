// Everything that the library needs from the operating system. The code for each system is in
// system/. Paths and variables are UTF-8 on Windows too, where "/" also parts names.
#ifndef HONE_BASE_SYSTEM_H
#define HONE_BASE_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

#include "base/system/mutex.h"
#include "hone.h"

// An open file, and the variable that leads to the user's folders.
#ifdef _WIN32
typedef void *hn_file;
#define HN_HOME_VARIABLE "LOCALAPPDATA"
#else
typedef int hn_file;
#define HN_HOME_VARIABLE "HOME"
#endif

// Seconds on a clock that never goes back.
double hn_now(void);

// An environment variable; NULL if it is unset or empty, or if the program runs with more rights
// than the user who set it.
const char *hn_variable(const char *name);

// A function that the process's OpenCL loader may be too old to have; NULL if it is.
void *hn_loader_function(const char *name);

enum { HN_PATH_BYTES = 4096 };

typedef enum hn_folder { HN_DATA_FOLDER, HN_CACHE_FOLDER } hn_folder;

// The path of one of Hone's folders, which need not exist. False if the user has no home.
bool hn_user_folder(hn_folder folder, char path[HN_PATH_BYTES]);

// Makes a folder and its parents, for the user alone.
hone_status hn_make_folder(const char *path);

// The same for a folder that the user has named, with the permissions that the umask leaves.
hone_status hn_make_named_folder(const char *path);

hone_status hn_join_path(const char *folder, const char *name, char path[HN_PATH_BYTES]);

// Whether there is certainly nothing at the path, as opposed to something that cannot be reached.
bool hn_is_absent(const char *path);

// Whether the path can only be written through: a device, a pipe, or an open file such as
// /dev/fd/3.
bool hn_is_stream(const char *path);

// The path of what a symbolic link leads to, which need not exist. Any other path is copied.
hone_status hn_follow_links(const char *path, char target[HN_PATH_BYTES]);

typedef struct hn_file_facts {
  int64_t bytes;
  double changed; // seconds since some fixed day
} hn_file_facts;

// False unless the path leads to a regular file.
bool hn_describe_file(const char *path, hn_file_facts *facts);

// Neither reports a failure. The first makes the file count as changed now.
void hn_touch_file(const char *path);
void hn_remove_file(const char *path);

// Visits the folder's names that end in `suffix`, in the order of strcmp, until a visit fails.
hone_status hn_each_file(const char *folder, const char *suffix,
                         hone_status (*visit)(const char *path, void *context), void *context);

// A lock between threads and processes alike, which ends with its holder. The file is made if need
// be, and stays.
typedef hn_file hn_file_lock;
hone_status hn_lock_file(const char *path, hn_file_lock *lock);
void hn_unlock_file(hn_file_lock lock);

// The same, for a file that is replaced under the lock. That is another file beside it, which lasts
// only while it is held. False if it cannot be had.
typedef struct hn_passing_lock {
  hn_file_lock file;
  char path[HN_PATH_BYTES];
} hn_passing_lock;

bool hn_lock_beside(const char *path, hn_passing_lock *lock);
void hn_unlock_beside(const hn_passing_lock *lock);

// Whether the path exists, is this user's, and can be written by nobody else.
bool hn_is_private(const char *path);

// Reads a regular file of at most `limit` bytes. The caller frees *data, which ends in an added 0.
hone_status hn_read_file(const char *path, size_t limit, char **data, size_t *size);

// The same, if the very file that is opened is private and is no link.
hone_status hn_read_private_file(const char *path, size_t limit, char **data, size_t *size);

// The same from *offset on. If the file has become shorter than that, *offset is set to 0.
hone_status hn_read_file_end(const char *path, size_t limit, size_t *offset, char **data,
                             size_t *size);

// Replaces a file, or the one that a link leads to, whole or not at all. If `durable`, that also
// holds across a loss of power. The file keeps its permissions and, where the user may set them,
// its owner and group; a new one obeys the umask. A read-only file is refused.
hone_status hn_replace_file(const char *path, const void *data, size_t size, bool durable);

// The same, durably, but the file takes its permissions from the one at `model`.
hone_status hn_replace_file_like(const char *path, const char *model, const void *data,
                                 size_t size);

// Puts a file for the user alone in the place of whatever file or link is there.
hone_status hn_replace_private_file(const char *path, const void *data, size_t size);

// Fails as hn_replace_file would, but for a lack of room, and changes nothing.
hone_status hn_check_replaceable(const char *path);

// Adds to a file, which is made if need be. What other processes add does not cut into it, and a
// full disk leaves no part of it.
hone_status hn_append_file(const char *path, const void *data, size_t size);

#endif
