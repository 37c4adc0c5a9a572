// What the Windows code shares: Hone's text is UTF-8, and the system's is UTF-16.
#ifndef HONE_BASE_SYSTEM_WINDOWS_API_H
#define HONE_BASE_SYSTEM_WINDOWS_API_H

#include <windows.h>

#include "base/system/native.h"

enum { HN_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
enum { HN_LARGEST_TRANSFER = 1 << 30 };

typedef struct hn_wide {
  wchar_t text[HN_PATH_BYTES];
} hn_wide;

// Those that return false leave the reason in GetLastError.
bool hn_widen(const char *text, hn_wide *wide);
bool hn_narrow(const wchar_t *wide, char text[HN_PATH_BYTES]);

// The path in full, and in the form that may be longer than MAX_PATH.
bool hn_widen_path(const char *path, hn_wide *wide);

// A reader, a virus scanner or a renaming may hold a file for a moment. Waits and returns true if
// the last failure may be of that kind, until about a second has gone in that way.
bool hn_is_worth_retrying(int *attempts);

// CreateFileW, with no file's deletion or renaming held up. NULL on failure.
HANDLE hn_open(const char *path, DWORD access, DWORD disposition, DWORD flags);

// GetFileAttributesW, which follows no link.
DWORD hn_attributes(const char *path);

// Whether the open file is this user's, and can be written by nobody else. It takes READ_CONTROL.
bool hn_is_private_handle(HANDLE file);

#endif
