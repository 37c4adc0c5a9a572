// A lock for a file that its holders replace, so that the file itself cannot carry it.
#include "base/system/native.h"

#include "base/text.h"

static bool name_lock(const char *path, hn_passing_lock *lock) {
  return hn_follow_links(path, lock->path) == HONE_SUCCESS &&
         hn_append(lock->path, sizeof lock->path, ".hone-lock");
}

#ifdef _WIN32
#include "base/system/windows_api.h"

// The file is open to nobody else, and goes when it is closed.
bool hn_lock_beside(const char *path, hn_passing_lock *lock) {
  hn_wide wide;
  if (!name_lock(path, lock) || !hn_widen_path(lock->path, &wide))
    return false;
  for (int attempts = 0;;) {
    lock->file = CreateFileW(wide.text, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS,
                             FILE_FLAG_DELETE_ON_CLOSE, NULL);
    if (lock->file != INVALID_HANDLE_VALUE)
      return true;
    if (GetLastError() == ERROR_SHARING_VIOLATION)
      attempts = 0;
    if (!hn_is_worth_retrying(&attempts))
      return false;
  }
}

void hn_unlock_beside(const hn_passing_lock *lock) {
  CloseHandle(lock->file);
}

#else
#include <sys/stat.h>
#include <unistd.h>

// Whoever waited for the last holder has locked a file that is gone, and starts again.
bool hn_lock_beside(const char *path, hn_passing_lock *lock) {
  if (!name_lock(path, lock))
    return false;
  while (hn_lock_file(lock->path, &lock->file) == HONE_SUCCESS) {
    struct stat held;
    struct stat named;
    if (fstat(lock->file, &held) != 0 ||
        (stat(lock->path, &named) == 0 && named.st_dev == held.st_dev &&
         named.st_ino == held.st_ino))
      return true;
    hn_unlock_file(lock->file);
  }
  return false;
}

void hn_unlock_beside(const hn_passing_lock *lock) {
  unlink(lock->path);
  hn_unlock_file(lock->file);
}

#endif
