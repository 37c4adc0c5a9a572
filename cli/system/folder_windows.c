// Windows: a run's own folder. Its lock is a file beside it, which goes when the run ends.
#include "process.h"

#ifdef _WIN32
#include <string.h>

#include "base/system/windows_api.h"
#include "base/text.h"

static void remove_tree(const char *path);

static hone_status remove_entry(const char *name, void *folder) {
  char path[HN_PATH_BYTES];
  if (hn_join_path(folder, name, path) == HONE_SUCCESS)
    remove_tree(path);
  return HONE_SUCCESS;
}

// A link goes, and what it leads to stays.
static void remove_tree(const char *path) {
  const DWORD attributes = hn_attributes(path);
  hn_wide wide;
  if (!(attributes & FILE_ATTRIBUTE_DIRECTORY)) {
    hn_remove_file(path);
    return;
  }
  if (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
    hn_each_name(path, remove_entry, (void *)path);
  if (hn_widen_path(path, &wide))
    RemoveDirectoryW(wide.text);
}

// False if a live run holds the folder.
static bool lock_folder(cli_folder *folder) {
  char path[HN_PATH_BYTES] = "";
  hn_wide wide;
  if (!hn_append(path, sizeof path, "%s.lock", folder->path) || !hn_widen_path(path, &wide))
    return false;
  folder->lock =
      CreateFileW(wide.text, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL);
  return folder->lock != INVALID_HANDLE_VALUE;
}

void cli_folder_remove(cli_folder *folder) {
  remove_tree(folder->path);
  CloseHandle(folder->lock);
}

static hone_status remove_if_stale(const char *name, void *parent) {
  const size_t prefix = strlen(CLI_FOLDER_PREFIX);
  int64_t process = 0;
  cli_folder stale;
  if (strncmp(name, CLI_FOLDER_PREFIX, prefix) == 0 && hn_parse_count(name + prefix, &process) &&
      hn_join_path(parent, name, stale.path) == HONE_SUCCESS && hn_is_private(stale.path) &&
      lock_folder(&stale))
    cli_folder_remove(&stale);
  return HONE_SUCCESS;
}

static hone_status make_folder_in(char *parent, cli_folder *folder) {
  HN_TRY(hn_make_folder(parent));
  HN_TRY(hn_each_name(parent, remove_if_stale, parent));
  for (DWORD number = GetCurrentProcessId();; number++) {
    folder->path[0] = '\0';
    if (!hn_append(folder->path, HN_PATH_BYTES, "%s/" CLI_FOLDER_PREFIX "%lu", parent, number))
      return hn_fail_long_path(parent);
    if (hn_attributes(folder->path) != INVALID_FILE_ATTRIBUTES)
      continue;
    // The lock comes first, so that no other run finds the new folder free.
    if (lock_folder(folder))
      break;
    if (GetLastError() != ERROR_SHARING_VIOLATION)
      return hn_fail_file("make a folder in", parent);
  }
  const hone_status status = hn_make_folder(folder->path);
  if (status != HONE_SUCCESS)
    CloseHandle(folder->lock);
  return status;
}

hone_status cli_folder_make(cli_folder *folder) {
  char parent[HN_PATH_BYTES];
  hn_wide temporary;
  if (hn_user_folder(HN_CACHE_FOLDER, parent) && make_folder_in(parent, folder) == HONE_SUCCESS)
    return HONE_SUCCESS;
  if (!GetTempPathW(HN_PATH_BYTES, temporary.text) || !hn_narrow(temporary.text, parent))
    return hn_fail_file("find", "the temporary folder");
  return make_folder_in(parent, folder);
}

#endif
