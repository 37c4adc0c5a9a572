// Windows: replacing files, and adding to them.
#include "base/system/native.h"

#ifdef _WIN32
#include "base/integer.h"
#include "base/system/windows_api.h"

#include <aclapi.h>

static bool write_all(HANDLE file, const char *data, size_t size) {
  for (DWORD count = 0; size > 0; data += count, size -= count)
    if (!WriteFile(file, data, (DWORD)hn_min((int64_t)size, HN_LARGEST_TRANSFER), &count, NULL))
      return false;
  return true;
}

hone_status hn_check_writable(const char *path) {
  const DWORD attributes = hn_attributes(path);
  if (hn_is_absent(path) && !hn_is_stream(path))
    return HONE_SUCCESS;
  if (!hn_describe_file(path, &(hn_file_facts){0}))
    return hn_fail_irregular(path);
  if (attributes & FILE_ATTRIBUTE_READONLY)
    return hn_fail_read_only(path);
  // That fails too while a program such as a spreadsheet holds the file.
  HANDLE file = hn_open(path, GENERIC_WRITE | DELETE, OPEN_EXISTING, 0);
  if (!file)
    return hn_fail_file("write", path);
  CloseHandle(file);
  return HONE_SUCCESS;
}

// A file system without such rules refuses this, and has nothing to keep.
static void copy_permissions(const char *name, const char *model) {
  hn_wide from, to;
  PSECURITY_DESCRIPTOR rules = NULL;
  if (!hn_widen_path(model, &from) || !hn_widen_path(name, &to) ||
      GetNamedSecurityInfoW(from.text, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, NULL,
                            NULL, &rules) != ERROR_SUCCESS)
    return;
  SetFileSecurityW(to.text, DACL_SECURITY_INFORMATION, rules);
  LocalFree(rules);
}

// Without a model it takes the rules of its folder, which for a private file is private.
static hone_status open_draft(const hn_draft *draft, char name[HN_PATH_BYTES], HANDLE *file) {
  do {
    HN_TRY(hn_name_draft(draft->path, name));
    *file = hn_open(name, GENERIC_WRITE, CREATE_NEW, 0);
  } while (!*file && GetLastError() == ERROR_FILE_EXISTS);
  if (!*file)
    return hn_fail_file("write", draft->path);
  if (draft->model)
    copy_permissions(name, draft->model);
  return HONE_SUCCESS;
}

static bool move_over(const char *from, const char *to, bool durable) {
  const DWORD flags = MOVEFILE_REPLACE_EXISTING | (durable ? MOVEFILE_WRITE_THROUGH : 0);
  hn_wide wide_from, wide_to;
  if (!hn_widen_path(from, &wide_from) || !hn_widen_path(to, &wide_to))
    return false;
  for (int attempts = 0; !MoveFileExW(wide_from.text, wide_to.text, flags);)
    if (!hn_is_worth_retrying(&attempts))
      return false;
  return true;
}

hone_status hn_write_draft(const hn_draft *draft) {
  char name[HN_PATH_BYTES];
  HANDLE file = NULL;
  HN_TRY(open_draft(draft, name, &file));
  hone_status status = HONE_SUCCESS;
  if (!write_all(file, draft->data, draft->size) || (draft->durable && !FlushFileBuffers(file)))
    status = hn_fail_file("write", draft->path);
  CloseHandle(file);
  if (status == HONE_SUCCESS && !draft->dry_run && !move_over(name, draft->path, draft->durable))
    status = hn_fail_file("replace", draft->path);
  if (status != HONE_SUCCESS || draft->dry_run)
    hn_remove_file(name);
  return status;
}

// A write that does not fit on the disk adds nothing here.
hone_status hn_append_file(const char *path, const void *data, size_t size) {
  HANDLE file = hn_open(path, FILE_APPEND_DATA, OPEN_ALWAYS, 0);
  if (!file)
    return hn_fail_file("write", path);
  const hone_status status =
      write_all(file, data, size) ? HONE_SUCCESS : hn_fail_file("write", path);
  CloseHandle(file);
  return status;
}

#endif
