// Linux, macOS and other POSIX systems.
#include "base/system/native.h"

#ifndef _WIN32
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"

double hn_now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void hn_set_system_error(const char *action, const char *path) {
  char reason[128] = "unknown error";
  strerror_r(errno, reason, sizeof reason);
  hn_set_error(NULL, "cannot %s %s: %s", action, path, reason);
}

const char *hn_variable(const char *name) {
  const char *value = getenv(name);
  return value && *value && getuid() == geteuid() && getgid() == getegid() ? value : NULL;
}

size_t hn_root_length(const char *path) {
  return path[0] == '/';
}

bool hn_make_one_folder(const char *path) {
  return access(path, F_OK) == 0 || mkdir(path, S_IRWXU) == 0 || errno == EEXIST;
}

bool hn_is_absent(const char *path) {
  struct stat facts;
  return lstat(path, &facts) != 0 && errno == ENOENT;
}

bool hn_describe_file(const char *path, hn_file_facts *facts) {
  struct stat found;
  if (stat(path, &found) != 0 || !S_ISREG(found.st_mode))
    return false;
  *facts = (hn_file_facts){found.st_size, (double)found.st_mtime};
  return true;
}

void hn_touch_file(const char *path) {
  utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW);
}

void hn_remove_file(const char *path) {
  unlink(path);
}

static int name_order(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}

hone_status hn_each_name(const char *folder, hone_status (*visit)(const char *name, void *context),
                         void *context) {
  struct dirent **entries = NULL;
  const int count = scandir(folder, &entries, NULL, name_order);
  if (count < 0)
    return errno == ENOMEM ? hn_fail_memory() : hn_fail_file("list", folder);
  hone_status status = HONE_SUCCESS;
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    if (status == HONE_SUCCESS && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
      status = visit(name, context);
    free(entries[i]);
  }
  free(entries);
  return status;
}

hone_status hn_lock_file(const char *path, hn_file_lock *lock) {
  *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (*lock < 0)
    return hn_fail_file("write", path);
  while (flock(*lock, LOCK_EX) != 0)
    if (errno != EINTR) {
      const hone_status status = hn_fail_file("lock", path);
      close(*lock);
      return status;
    }
  return HONE_SUCCESS;
}

void hn_unlock_file(hn_file_lock lock) {
  // Closing alone would leave the lock with a child that was forked meanwhile.
  flock(lock, LOCK_UN);
  close(lock);
}

static bool is_private(const struct stat *facts) {
  return facts->st_uid == geteuid() && (facts->st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

bool hn_is_private(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && is_private(&facts);
}

bool hn_reader_open(hn_reader *reader, const char *path, bool privately) {
  const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | (privately ? O_NOFOLLOW : 0));
  struct stat facts;
  if (file < 0)
    return false;
  if (fstat(file, &facts) != 0) {
    close(file);
    return false;
  }
  *reader = (hn_reader){file, (uint64_t)facts.st_size, S_ISREG(facts.st_mode), is_private(&facts)};
  return true;
}

void hn_reader_close(const hn_reader *reader) {
  close(reader->file);
}

int64_t hn_reader_read(const hn_reader *reader, size_t offset, char *data, size_t size) {
  ssize_t count = 0;
  do
    count = pread(reader->file, data, size, (off_t)offset);
  while (count < 0 && errno == EINTR);
  return count;
}

// Writing past `ulimit -f` would end the host program with a signal.
static bool may_grow(int file, size_t size) {
  struct rlimit limit;
  struct stat facts;
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ||
         fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode) ||
         (rlim_t)facts.st_size + size <= limit.rlim_cur;
}

static bool write_all(int file, const char *data, size_t size) {
  if (!may_grow(file, size)) {
    errno = EFBIG;
    return false;
  }
  while (size > 0) {
    const ssize_t count = write(file, data, size);
    if (count < 0 && errno != EINTR)
      return false;
    if (count > 0) {
      data += count;
      size -= (size_t)count;
    }
  }
  return true;
}

static bool flush(int file) {
#ifdef F_FULLFSYNC // on macOS, fsync leaves the data in the drive's own cache
  if (fcntl(file, F_FULLFSYNC) == 0)
    return true;
#endif
  return fsync(file) == 0;
}

// Makes a renaming last. Where the file system cannot, the old contents are at least whole.
static void flush_folder_of(char *path) {
  const int folder = open(dirname(path), O_RDONLY | O_CLOEXEC);
  if (folder >= 0) {
    flush(folder);
    close(folder);
  }
}

hone_status hn_replace_file(const char *path, const void *data, size_t size, bool durable) {
  char draft[HN_PATH_BYTES] = "";
  if (!hn_append(draft, sizeof draft, "%s.XXXXXX", path))
    return hn_fail_long_path(path);
  const int file = mkstemp(draft);
  if (file < 0)
    return hn_fail_file("write", path);
  fcntl(file, F_SETFD, FD_CLOEXEC);

  hone_status status = HONE_SUCCESS;
  if (fchmod(file, S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH) != 0 || !write_all(file, data, size) ||
      (durable && !flush(file)))
    status = hn_fail_file("write", path);
  if (close(file) != 0 && status == HONE_SUCCESS)
    status = hn_fail_file("write", path);
  if (status == HONE_SUCCESS && rename(draft, path) != 0)
    status = hn_fail_file("replace", path);
  if (status != HONE_SUCCESS)
    unlink(draft);
  else if (durable)
    flush_folder_of(draft);
  return status;
}

hone_status hn_append_file(const char *path, const void *data, size_t size) {
  const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
  if (file < 0)
    return hn_fail_file("write", path);
  const hone_status status =
      write_all(file, data, size) ? HONE_SUCCESS : hn_fail_file("write", path);
  close(file);
  return status;
}

#endif
