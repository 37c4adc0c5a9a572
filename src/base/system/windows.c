// Windows: the clock, the environment, errors and text.
#include "base/system/native.h"

#ifdef _WIN32
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/integer.h"
#include "base/system/windows_api.h"

double hn_now(void) {
  LARGE_INTEGER ticks, rate;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&rate);
  return (double)ticks.QuadPart / (double)rate.QuadPart;
}

bool hn_widen(const char *text, hn_wide *wide) {
  return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide->text, HN_PATH_BYTES);
}

bool hn_narrow(const wchar_t *wide, char text[HN_PATH_BYTES]) {
  return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, HN_PATH_BYTES, NULL, NULL);
}

bool hn_widen_path(const char *path, hn_wide *wide) {
  enum { LONGEST_FOLDER = MAX_PATH - 13, PREFIX_ROOM = 8 };
  hn_wide full;
  if (!hn_widen(path, wide))
    return false;
  const DWORD length = GetFullPathNameW(wide->text, HN_PATH_BYTES, full.text, NULL);
  if (length >= HN_PATH_BYTES - PREFIX_ROOM)
    SetLastError(ERROR_FILENAME_EXCED_RANGE);
  if (length == 0 || length >= HN_PATH_BYTES - PREFIX_ROOM)
    return false;

  const wchar_t *prefix = L"", *rest = full.text;
  if (length > LONGEST_FOLDER && rest[1] == L':') {
    prefix = L"\\\\?\\";
  } else if (length > LONGEST_FOLDER && rest[2] != L'?') {
    prefix = L"\\\\?\\UNC";
    rest++;
  }
  wmemcpy(wide->text, prefix, wcslen(prefix));
  wmemcpy(wide->text + wcslen(prefix), rest, wcslen(rest) + 1);
  return true;
}

size_t hn_root_length(const char *path) {
  const size_t leading = strspn(path, HN_SEPARATORS);
  if (leading == 0)
    return path[0] && path[1] == ':' && strspn(path + 2, HN_SEPARATORS) ? strlen("C:/") : 0;
  if (leading != 2)
    return 0;
  size_t length = leading;
  for (int name = 0; name < 2; name++) { // a server's, and its share's
    length += strcspn(path + length, HN_SEPARATORS);
    length += path[length] != '\0';
  }
  return length;
}

void hn_set_system_error(const char *action, const char *path) {
  const DWORD code = GetLastError();
  wchar_t wide[256];
  char reason[HN_PATH_BYTES];
  DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                code, 0, wide, HN_COUNT(wide), NULL);
  while (length > 0 && wcschr(L".\r\n ", wide[length - 1]))
    wide[--length] = L'\0';
  if (length > 0 && hn_narrow(wide, reason))
    hn_set_error(NULL, "cannot %s %s: %s", action, path, reason);
  else
    hn_set_error(NULL, "cannot %s %s: error %lu", action, path, code);
}

typedef struct kept_text {
  struct kept_text *next;
  char text[];
} kept_text;

// A copy that lasts as long as the process, as getenv's answers do. Equal texts share one.
static const char *keep(const char *text) {
  static hn_mutex mutex = HN_MUTEX_INITIALIZER;
  static kept_text *all;
  hn_lock(&mutex);
  kept_text *kept = all;
  while (kept && strcmp(kept->text, text) != 0)
    kept = kept->next;
  if (!kept && (kept = malloc(sizeof *kept + strlen(text) + 1))) {
    memcpy(kept->text, text, strlen(text) + 1);
    kept->next = all;
    all = kept;
  }
  hn_unlock(&mutex);
  return kept ? kept->text : NULL;
}

// Not getenv, which has the host program's code page, and misses what another C library has set.
const char *hn_variable(const char *name) {
  hn_wide wide_name, wide_value;
  char value[HN_PATH_BYTES];
  if (!hn_widen(name, &wide_name))
    return NULL;
  const DWORD length = GetEnvironmentVariableW(wide_name.text, wide_value.text, HN_PATH_BYTES);
  return length > 0 && length < HN_PATH_BYTES && hn_narrow(wide_value.text, value) ? keep(value)
                                                                                   : NULL;
}

#endif
