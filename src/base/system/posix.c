// Linux, macOS and other POSIX systems: all but the writing of files.
#include "base/system/native.h"

#ifndef _WIN32
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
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

bool hn_make_one_folder(const char *path, bool privately) {
  if (access(path, F_OK) == 0)
    return true;
  if (mkdir(path, privately ? S_IRWXU : 0777) != 0)
    return errno == EEXIST;
  if (privately) // a umask may deny even the user
    chmod(path, S_IRWXU);
  return true;
}

bool hn_is_absent(const char *path) {
  struct stat facts;
  return lstat(path, &facts) != 0 && errno == ENOENT;
}

// Its link names the file, but what is written must go where the descriptor stands.
static bool is_descriptor(const char *path) {
  return strstr(path, "/dev/fd/") == path ||
         (strstr(path, "/proc/") == path && strstr(path, "/fd/"));
}

hone_status hn_follow_links(const char *path, char target[HN_PATH_BYTES]) {
  enum { MOST_LINKS = 40 };
  target[0] = '\0';
  bool fits = hn_append(target, HN_PATH_BYTES, "%s", path);
  for (int links = 0; fits && links <= MOST_LINKS; links++) {
    char next[HN_PATH_BYTES];
    const ssize_t length = is_descriptor(target) ? 0 : readlink(target, next, sizeof next);
    if (length <= 0)
      return HONE_SUCCESS;
    const char *slash = next[0] == '/' ? NULL : strrchr(target, '/');
    target[slash ? slash + 1 - target : 0] = '\0';
    fits = hn_append(target, HN_PATH_BYTES, "%.*s", (int)length, next);
  }
  errno = fits ? ELOOP : ENAMETOOLONG;
  return hn_fail_file("follow", path);
}

bool hn_is_stream(const char *path) {
  char target[HN_PATH_BYTES];
  struct stat facts;
  return stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode) &&
         (!S_ISREG(facts.st_mode) ||
          (hn_follow_links(path, target) == HONE_SUCCESS && is_descriptor(target)));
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
  *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  // In a shared folder the file may be another user's. Only NFS needs more than reading to lock.
  if (*lock < 0 && errno == EACCES && (*lock = open(path, O_RDONLY | O_CLOEXEC)) < 0)
    errno = EACCES;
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

#endif
