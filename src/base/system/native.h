// What each system supplies besides base/system.h, for files.c and cli/system to build on.
#ifndef HONE_BASE_SYSTEM_NATIVE_H
#define HONE_BASE_SYSTEM_NATIVE_H

#include "base/error.h"
#include "base/system.h"

// What may part a path's names, and where Hone's folders lie in HN_HOME_VARIABLE's.
#if defined(_WIN32)
#define HN_SEPARATORS "/\\"
#define HN_HOME_CACHE "hone/cache"
#define HN_HOME_DATA "hone/data"
#elif defined(__APPLE__)
#define HN_SEPARATORS "/"
#define HN_HOME_CACHE "Library/Caches/hone"
#define HN_HOME_DATA "Library/Application Support/hone"
#else
#define HN_SEPARATORS "/"
#define HN_HOME_CACHE ".cache/hone"
#define HN_HOME_DATA ".local/share/hone"
#endif

// Says why this thread's last call to the system failed. `action` completes "cannot ... PATH".
HN_COLD void hn_set_system_error(const char *action, const char *path);
#define hn_fail_file(action, path) (hn_set_system_error(action, path), HONE_FILE_ERROR)
#define hn_fail_long_path(path)                                                                    \
  hn_fail(HONE_FILE_ERROR, NULL, "the path %.64s... is too long", path)
#define hn_fail_irregular(path)                                                                    \
  hn_fail(HONE_FILE_ERROR, NULL, "cannot replace %s: it is not a regular file", path)
#define hn_fail_read_only(path)                                                                    \
  hn_fail(HONE_FILE_ERROR, NULL, "cannot replace %s: it is read-only", path)

// How much of an absolute path names its root, such as "/" or "C:\". 0 for any other path.
size_t hn_root_length(const char *path);

// Makes a folder, unless something is there already.
bool hn_make_one_folder(const char *path, bool privately);

// Visits a folder's names but "." and "..", in the order of strcmp, until a visit fails.
hone_status hn_each_name(const char *folder, hone_status (*visit)(const char *name, void *context),
                         void *context);

typedef struct hn_reader {
  hn_file file;
  uint64_t bytes;
  bool is_regular;
  bool is_private; // set only if asked for
} hn_reader;

// Never waits for a pipe's writer. If `privately`, it follows no link.
bool hn_reader_open(hn_reader *reader, const char *path, bool privately);
void hn_reader_close(const hn_reader *reader);

// Reads some of the `size` bytes at `offset`. Returns how many: 0 at the end, and -1 on failure.
int64_t hn_reader_read(const hn_reader *reader, size_t offset, char *data, size_t size);

// Refuses anything but a regular file that the user may write, or nothing at all.
hone_status hn_check_writable(const char *path);

// A file that is written under another name, and then renamed to its own.
typedef struct hn_draft {
  const char *path;
  const char *model; // whose permissions it takes, if that exists; NULL for the user's alone
  const void *data;
  size_t size;
  bool durable;
  bool dry_run; // it is removed, not renamed
} hn_draft;

hone_status hn_write_draft(const hn_draft *draft);

// The path, a dot and six characters that differ from call to call.
hone_status hn_name_draft(const char *path, char name[HN_PATH_BYTES]);

#endif
