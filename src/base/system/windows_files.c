// Windows: listing, reading and locking files.
#include "base/system/native.h"

#ifdef _WIN32
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/array.h"
#include "base/integer.h"
#include "base/system/windows_api.h"
#include "base/text.h"

bool hn_is_worth_retrying(int *attempts) {
  const DWORD error = GetLastError();
  if ((error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED) || ++*attempts > 40)
    return false;
  Sleep((DWORD)*attempts);
  return true;
}

HANDLE hn_open(const char *path, DWORD access, DWORD disposition, DWORD flags) {
  hn_wide wide;
  if (!hn_widen_path(path, &wide))
    return NULL;
  HANDLE file = NULL;
  int attempts = 0;
  do
    file = CreateFileW(wide.text, access, HN_SHARE_ALL, NULL, disposition, flags, NULL);
  while (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION &&
         hn_is_worth_retrying(&attempts));
  return file == INVALID_HANDLE_VALUE ? NULL : file;
}

DWORD hn_attributes(const char *path) {
  hn_wide wide;
  return hn_widen_path(path, &wide) ? GetFileAttributesW(wide.text) : INVALID_FILE_ATTRIBUTES;
}

bool hn_is_absent(const char *path) {
  return hn_attributes(path) == INVALID_FILE_ATTRIBUTES &&
         (GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND);
}

static bool is_link(DWORD attributes) {
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT);
}

hone_status hn_follow_links(const char *path, char target[HN_PATH_BYTES]) {
  target[0] = '\0';
  if (!is_link(hn_attributes(path)))
    return hn_append(target, HN_PATH_BYTES, "%s", path) ? HONE_SUCCESS : hn_fail_long_path(path);
  HANDLE file = hn_open(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (!file)
    return hn_fail_file("follow", path);
  hn_wide wide;
  const DWORD length = GetFinalPathNameByHandleW(file, wide.text, HN_PATH_BYTES, 0);
  const bool found = length > 0 && length < HN_PATH_BYTES && hn_narrow(wide.text, target);
  const hone_status status = found ? HONE_SUCCESS : hn_fail_file("follow", path);
  CloseHandle(file);
  return status;
}

// A link that leads nowhere counts too, since only writing through it finds its target.
bool hn_is_stream(const char *path) {
  static const wchar_t devices[] = L"\\\\.\\"; // where NUL, CON and pipes lie
  hn_wide wide;
  char target[HN_PATH_BYTES];
  return (hn_widen_path(path, &wide) && wcsncmp(wide.text, devices, wcslen(devices)) == 0) ||
         (is_link(hn_attributes(path)) && hn_follow_links(path, target) != HONE_SUCCESS);
}

static int64_t join_halves(DWORD high, DWORD low) {
  return (int64_t)((uint64_t)high << 32 | low);
}

// False unless the file is regular, and has none of the `unwanted` attributes.
static bool describe(HANDLE file, DWORD unwanted, hn_file_facts *facts) {
  BY_HANDLE_FILE_INFORMATION found;
  if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &found) ||
      (found.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | unwanted)))
    return false;
  const FILETIME changed = found.ftLastWriteTime;
  facts->bytes = join_halves(found.nFileSizeHigh, found.nFileSizeLow);
  facts->changed = 1e-7 * (double)join_halves(changed.dwHighDateTime, changed.dwLowDateTime);
  return true;
}

bool hn_describe_file(const char *path, hn_file_facts *facts) {
  HANDLE file = hn_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
  if (!file)
    return false;
  const bool is_regular = describe(file, 0, facts);
  CloseHandle(file);
  return is_regular;
}

void hn_touch_file(const char *path) {
  HANDLE file = hn_open(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
  if (!file)
    return;
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  SetFileTime(file, NULL, NULL, &now);
  CloseHandle(file);
}

void hn_remove_file(const char *path) {
  hn_wide wide;
  if (hn_widen_path(path, &wide))
    DeleteFileW(wide.text);
}

typedef struct name_list {
  char **names;
  int count, room;
} name_list;

static hone_status add_name(name_list *list, const wchar_t *wide) {
  char name[HN_PATH_BYTES];
  if (!hn_narrow(wide, name) || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
    return HONE_SUCCESS;
  char **names = hn_make_room(list->names, list->count, &list->room, sizeof *names);
  if (!names)
    return hn_fail_memory();
  list->names = names;
  names[list->count] = _strdup(name);
  return names[list->count++] ? HONE_SUCCESS : hn_fail_memory();
}

static hone_status list_names(const char *folder, name_list *list) {
  char pattern[HN_PATH_BYTES];
  hn_wide wide;
  WIN32_FIND_DATAW entry;
  HN_TRY(hn_join_path(folder, "*", pattern));
  HANDLE search =
      hn_widen_path(pattern, &wide) ? FindFirstFileW(wide.text, &entry) : INVALID_HANDLE_VALUE;
  if (search == INVALID_HANDLE_VALUE) // an empty drive has not even "."
    return GetLastError() == ERROR_FILE_NOT_FOUND ? HONE_SUCCESS : hn_fail_file("list", folder);
  hone_status status = HONE_SUCCESS;
  do
    status = add_name(list, entry.cFileName);
  while (status == HONE_SUCCESS && FindNextFileW(search, &entry));
  if (status == HONE_SUCCESS && GetLastError() != ERROR_NO_MORE_FILES)
    status = hn_fail_file("list", folder);
  FindClose(search);
  return status;
}

static int name_order(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

hone_status hn_each_name(const char *folder, hone_status (*visit)(const char *name, void *context),
                         void *context) {
  name_list list = {0};
  hone_status status = list_names(folder, &list);
  if (status == HONE_SUCCESS && list.count > 0)
    qsort(list.names, (size_t)list.count, sizeof *list.names, name_order);
  for (int i = 0; i < list.count; i++) {
    if (status == HONE_SUCCESS)
      status = visit(list.names[i], context);
    free(list.names[i]);
  }
  free(list.names);
  return status;
}

hone_status hn_lock_file(const char *path, hn_file_lock *lock) {
  *lock = hn_open(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, 0);
  if (!*lock)
    return hn_fail_file("write", path);
  if (LockFileEx(*lock, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &(OVERLAPPED){0}))
    return HONE_SUCCESS;
  const hone_status status = hn_fail_file("lock", path);
  CloseHandle(*lock);
  return status;
}

void hn_unlock_file(hn_file_lock lock) {
  // Closing alone would release the lock only when the system gets round to it.
  UnlockFile(lock, 0, 0, 1, 0);
  CloseHandle(lock);
}

bool hn_reader_open(hn_reader *reader, const char *path, bool privately) {
  HANDLE file =
      hn_open(path, GENERIC_READ, OPEN_EXISTING,
              FILE_FLAG_BACKUP_SEMANTICS | (privately ? FILE_FLAG_OPEN_REPARSE_POINT : 0));
  if (!file)
    return false;
  hn_file_facts facts = {0};
  const bool is_regular = describe(file, privately ? FILE_ATTRIBUTE_REPARSE_POINT : 0, &facts);
  *reader =
      (hn_reader){file, (uint64_t)facts.bytes, is_regular, privately && hn_is_private_handle(file)};
  return true;
}

void hn_reader_close(const hn_reader *reader) {
  CloseHandle(reader->file);
}

int64_t hn_reader_read(const hn_reader *reader, size_t offset, char *data, size_t size) {
  OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)((uint64_t)offset >> 32)};
  DWORD count = 0;
  if (ReadFile(reader->file, data, (DWORD)hn_min((int64_t)size, HN_LARGEST_TRANSFER), &count,
               &place))
    return count;
  return GetLastError() == ERROR_HANDLE_EOF ? 0 : -1;
}

#endif
