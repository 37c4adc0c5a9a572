// Windows: who may write to a file. The system and its administrators always may, as root does.
#include "base/system/native.h"

#ifdef _WIN32
#include "base/system/windows_api.h"
#include "base/text.h"

#include <aclapi.h>
#include <sddl.h>

typedef union user_record {
  TOKEN_USER token;
  char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} user_record;

// The result lies in the record. NULL on failure.
static PSID this_user(user_record *record) {
  HANDLE token = NULL;
  DWORD size = 0;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
    return NULL;
  const bool found = GetTokenInformation(token, TokenUser, record, sizeof *record, &size);
  CloseHandle(token);
  return found ? record->token.User.Sid : NULL;
}

static bool is_trusted(PSID someone, PSID user) {
  return someone && (EqualSid(someone, user) || IsWellKnownSid(someone, WinLocalSystemSid) ||
                     IsWellKnownSid(someone, WinBuiltinAdministratorsSid) ||
                     IsWellKnownSid(someone, WinCreatorOwnerRightsSid));
}

static bool lets_others_write(ACL *rules, PSID user) {
  const DWORD writing = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE |
                        WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
  for (DWORD i = 0; i < rules->AceCount; i++) {
    ACCESS_ALLOWED_ACE *rule = NULL;
    if (!GetAce(rules, i, (void **)&rule))
      return true;
    const ACE_HEADER kind = rule->Header;
    if ((kind.AceFlags & INHERIT_ONLY_ACE) || kind.AceType == ACCESS_DENIED_ACE_TYPE ||
        !(rule->Mask & writing))
      continue;
    if (kind.AceType != ACCESS_ALLOWED_ACE_TYPE || !is_trusted(&rule->SidStart, user))
      return true;
  }
  return false;
}

bool hn_is_private_handle(HANDLE file) {
  user_record record;
  PSID user = this_user(&record), owner = NULL;
  ACL *rules = NULL; // stays NULL where everyone may do anything
  PSECURITY_DESCRIPTOR descriptor = NULL;
  if (!user ||
      GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                      &owner, NULL, &rules, NULL, &descriptor) != ERROR_SUCCESS)
    return false;
  const bool is_private = is_trusted(owner, user) && rules && !lets_others_write(rules, user);
  LocalFree(descriptor);
  return is_private;
}

bool hn_is_private(const char *path) {
  HANDLE file = hn_open(path, READ_CONTROL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (!file)
    return false;
  const bool is_private = hn_is_private_handle(file);
  CloseHandle(file);
  return is_private;
}

// Takes no rules from the parent folder, and hands its own to what it will hold. The caller gives
// the result to LocalFree.
static PSECURITY_DESCRIPTOR describe_private_folder(void) {
  user_record record;
  PSID user = this_user(&record);
  char *name = NULL, rules[256] = "";
  if (!user || !ConvertSidToStringSidA(user, &name))
    return NULL;
  hn_append(rules, sizeof rules, "D:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)(A;OICI;FA;;;%s)", name);
  LocalFree(name);
  PSECURITY_DESCRIPTOR descriptor = NULL;
  ConvertStringSecurityDescriptorToSecurityDescriptorA(rules, SDDL_REVISION_1, &descriptor, NULL);
  return descriptor;
}

bool hn_make_one_folder(const char *path, bool privately) {
  hn_wide wide;
  if (hn_attributes(path) != INVALID_FILE_ATTRIBUTES)
    return true;
  if (!hn_widen_path(path, &wide))
    return false;
  SECURITY_ATTRIBUTES security = {sizeof security, privately ? describe_private_folder() : NULL,
                                  FALSE};
  if (privately && !security.lpSecurityDescriptor)
    return false;
  const DWORD error = CreateDirectoryW(wide.text, &security) ? ERROR_SUCCESS : GetLastError();
  LocalFree(security.lpSecurityDescriptor);
  SetLastError(error);
  return error == ERROR_SUCCESS || error == ERROR_ALREADY_EXISTS;
}

#endif
