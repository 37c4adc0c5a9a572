// POSIX: replacing files, and adding to them.
#include "base/system/native.h"

#ifndef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

// Writing past `ulimit -f` would end the host program with a signal.
static bool may_grow(int file, size_t size) {
  struct rlimit limit;
  struct stat facts;
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ||
         fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode) ||
         (rlim_t)facts.st_size + size <= limit.rlim_cur;
}

// Returns how many bytes it wrote. If that is not all, errno tells why.
static size_t write_all(int file, const char *data, size_t size) {
  if (!may_grow(file, size)) {
    errno = EFBIG;
    return 0;
  }
  size_t done = 0;
  while (done < size) {
    const ssize_t count = write(file, data + done, size - done);
    if (count < 0 && errno != EINTR)
      break;
    done += count > 0 ? (size_t)count : 0;
  }
  return done;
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

hone_status hn_check_writable(const char *path) {
  struct stat facts;
  // That fails too for a link that the system forbids following, as another user's in /tmp.
  if (stat(path, &facts) != 0)
    return errno == ENOENT ? HONE_SUCCESS : hn_fail_file("write", path);
  if (!S_ISREG(facts.st_mode))
    return hn_fail_irregular(path);
  // The system would let root write it.
  if (!(facts.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
    return hn_fail_read_only(path);
  return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 ? HONE_SUCCESS
                                                          : hn_fail_file("write", path);
}

// With an access control list, the group's bits are a mask, and alone would grant it too much.
static void copy_access_list(int file, const char *model) {
#ifdef __linux__
  static const char name[] = "system.posix_acl_access";
  char list[4096];
  const ssize_t size = getxattr(model, name, list, sizeof list);
  if (size > 0)
    fsetxattr(file, name, list, (size_t)size, 0);
  else
    fremovexattr(file, name); // which the folder may have handed down
#else
  (void)file, (void)model;
#endif
}

// A file system without owners or modes refuses these, and has nothing to keep.
static void copy_permissions(int file, const char *model, const struct stat *facts) {
  mode_t mode = facts->st_mode & 07777;
  // What the old group could do must not pass to another.
  if (fchown(file, facts->st_uid, facts->st_gid) != 0 && fchown(file, -1, facts->st_gid) != 0)
    mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;
  copy_access_list(file, model);
  fchmod(file, mode);
}

static hone_status open_draft(const hn_draft *draft, char name[HN_PATH_BYTES], int *file) {
  struct stat facts;
  const bool has_model = draft->model && stat(draft->model, &facts) == 0;
  const mode_t mode = draft->model && !has_model ? 0666 : S_IRUSR | S_IWUSR;
  do {
    HN_TRY(hn_name_draft(draft->path, name));
    *file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  } while (*file < 0 && errno == EEXIST);
  if (*file < 0)
    return hn_fail_file("write", draft->path);
  if (has_model)
    copy_permissions(*file, draft->model, &facts);
  else if (!draft->model)
    fchmod(*file, mode); // whatever the umask
  return HONE_SUCCESS;
}

hone_status hn_write_draft(const hn_draft *draft) {
  char name[HN_PATH_BYTES];
  int file = -1;
  HN_TRY(open_draft(draft, name, &file));
  hone_status status = HONE_SUCCESS;
  if (write_all(file, draft->data, draft->size) < draft->size || (draft->durable && !flush(file)))
    status = hn_fail_file("write", draft->path);
  if (close(file) != 0 && status == HONE_SUCCESS)
    status = hn_fail_file("write", draft->path);
  if (status == HONE_SUCCESS && !draft->dry_run && rename(name, draft->path) != 0)
    status = hn_fail_file("replace", draft->path);
  if (status != HONE_SUCCESS || draft->dry_run)
    unlink(name);
  else if (draft->durable)
    flush_folder_of(name);
  return status;
}

// Removes the bytes that were just added, unless another process has added more.
static bool take_back(int file, size_t size) {
  struct stat facts;
  const off_t end = lseek(file, 0, SEEK_CUR);
  return fstat(file, &facts) == 0 && facts.st_size == end &&
         ftruncate(file, end - (off_t)size) == 0;
}

hone_status hn_append_file(const char *path, const void *data, size_t size) {
  const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
  if (file < 0)
    return hn_fail_file("write", path);
  const size_t done = write_all(file, data, size);
  const hone_status status = done == size ? HONE_SUCCESS : hn_fail_file("write", path);
  if (done > 0 && done < size)
    take_back(file, done);
  close(file);
  return status;
}

#endif
