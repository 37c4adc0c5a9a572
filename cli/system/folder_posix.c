// POSIX: a run's own folder, which it holds with flock.
#include "process.h"

#ifndef _WIN32
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/system/native.h"

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
  (void)facts, (void)kind, (void)walk;
  remove(path);
  return 0;
}

// False if a live run holds the folder.
static bool lock_folder(cli_folder *folder) {
  folder->lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder->lock >= 0 && flock(folder->lock, LOCK_EX | LOCK_NB) != 0) {
    close(folder->lock);
    folder->lock = -1;
  }
  return folder->lock >= 0;
}

void cli_folder_remove(cli_folder *folder) {
  nftw(folder->path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
  if (folder->lock >= 0)
    close(folder->lock);
}

static hone_status remove_if_stale(const char *name, void *parent) {
  cli_folder stale;
  if (strncmp(name, CLI_FOLDER_PREFIX, strlen(CLI_FOLDER_PREFIX)) == 0 &&
      strlen(name) == strlen(CLI_FOLDER_PREFIX "XXXXXX") &&
      hn_join_path(parent, name, stale.path) == HONE_SUCCESS && hn_is_private(stale.path) &&
      lock_folder(&stale))
    cli_folder_remove(&stale);
  return HONE_SUCCESS;
}

static bool make_folder_in(const char *parent, cli_folder *folder) {
  // The parent's lock keeps another run from finding the new folder before it is locked.
  const int turn = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (turn < 0)
    return false;
  if (hn_is_private(parent))
    flock(turn, LOCK_EX);
  hn_each_name(parent, remove_if_stale, (void *)parent);
  const bool made =
      hn_join_path(parent, CLI_FOLDER_PREFIX "XXXXXX", folder->path) == HONE_SUCCESS &&
      mkdtemp(folder->path);
  if (made)
    lock_folder(folder);
  close(turn);
  return made;
}

// The cache folder comes first: /tmp is often small, or forbids running code, which PoCL must.
hone_status cli_folder_make(cli_folder *folder) {
  char cache[HN_PATH_BYTES];
  if (hn_user_folder(HN_CACHE_FOLDER, cache) && hn_make_folder(cache) == HONE_SUCCESS &&
      make_folder_in(cache, folder))
    return HONE_SUCCESS;
  const char *temporary = getenv("TMPDIR");
  if (!temporary || temporary[0] != '/')
    temporary = "/tmp";
  return make_folder_in(temporary, folder) ? HONE_SUCCESS
                                           : hn_fail_file("make a folder in", temporary);
}

#endif
