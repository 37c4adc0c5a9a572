// What base/system.h promises of files holds on this system, under names that are not ASCII.
#include <string.h>

#include "base/text.h"
#include "expect.h"
#include "process.h"
#include "system.h"

#ifdef _WIN32
#include "base/system/windows_api.h"
#include <sddl.h>
#define NULL_DEVICE "NUL"

static void let_everyone_write(const char *path) {
  PSECURITY_DESCRIPTOR rules = NULL;
  hn_wide wide;
  EXPECT(ConvertStringSecurityDescriptorToSecurityDescriptorA("D:(A;;FA;;;WD)", SDDL_REVISION_1,
                                                              &rules, NULL));
  EXPECT(hn_widen_path(path, &wide));
  EXPECT(SetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, rules));
  LocalFree(rules);
}
#else
#include <sys/stat.h>
#define NULL_DEVICE "/dev/null"

static void let_everyone_write(const char *path) {
  EXPECT(chmod(path, 0777) == 0);
}
#endif

#define FOREIGN "Zo\xC3\xAB \xE6\x97\xA5\xE6\x9C\xAC \xF0\x9F\x99\x82"

static char home[HN_PATH_BYTES];

// The result lasts until the next call.
static const char *at(const char *name) {
  static char path[HN_PATH_BYTES];
  EXPECT_SUCCESS(hn_join_path(home, name, path));
  return path;
}

static void put(const char *path, const char *text) {
  EXPECT_SUCCESS(hn_replace_file(path, text, strlen(text), true));
}

static bool holds(const char *path, const char *text) {
  char *data = NULL;
  size_t size = 0;
  EXPECT_SUCCESS(hn_read_file(path, 1000, &data, &size));
  const bool same = size == strlen(text) && strcmp(data, text) == 0;
  free(data);
  return same;
}

static bool is_refused(hone_status status, const char *reason) {
  return status == HONE_FILE_ERROR && strstr(hone_error_message(), reason);
}

static hone_status note_name(const char *path, void *names) {
  hn_append(names, HN_PATH_BYTES, "%s", strrchr(path, '/'));
  return HONE_SUCCESS;
}

static bool lists(const char *folder, const char *suffix, const char *wanted) {
  char names[HN_PATH_BYTES] = "";
  EXPECT_SUCCESS(hn_each_file(folder, suffix, note_name, names));
  return strcmp(names, wanted) == 0;
}

static void a_file_is_replaced_whole_or_not_at_all(void) {
  hn_file_facts facts;
  EXPECT_SUCCESS(hn_make_folder(at("replaced/folder")));
  EXPECT(hn_is_absent(at("replaced/file")));
  put(at("replaced/file"), "the longer text");
  put(at("replaced/file"), "a\nb\r\n\x1A.");
  EXPECT(holds(at("replaced/file"), "a\nb\r\n\x1A."));
  EXPECT(hn_describe_file(at("replaced/file"), &facts) && facts.bytes == 7);
  EXPECT(!hn_describe_file(at("replaced/folder"), &facts));

  EXPECT(is_refused(hn_replace_file(at("replaced/folder"), "x", 1, false), "cannot replace"));
  EXPECT(is_refused(hn_replace_file(at("nowhere/file"), "x", 1, false), FOREIGN));
  EXPECT(lists(at("replaced"), "", "/file/folder"));
  hn_remove_file(at("replaced/file"));
  EXPECT(hn_is_absent(at("replaced/file")));
}

static void reading_has_limits(void) {
  char *data = NULL;
  size_t size = 0, offset = 4;
  EXPECT_SUCCESS(hn_append_file(at("log"), "one\n", 4));
  EXPECT_SUCCESS(hn_append_file(at("log"), "two\n", 4));
  EXPECT_SUCCESS(hn_read_file_end(at("log"), 8, &offset, &data, &size));
  EXPECT(offset == 4 && strcmp(data, "two\n") == 0);
  free(data);
  EXPECT(is_refused(hn_read_file(at("log"), 7, &data, &size), "has 8 bytes, and the limit is 7"));
  EXPECT(is_refused(hn_read_file(home, 7, &data, &size), "not a regular file"));
  EXPECT(is_refused(hn_read_file(NULL_DEVICE, 7, &data, &size), "not a regular file"));
  EXPECT(is_refused(hn_read_file(at("absent"), 7, &data, &size), "cannot read"));
  EXPECT(cli_is_special_file(NULL_DEVICE) && !cli_is_special_file(at("log")));
}

static void files_are_listed_in_order(void) {
  EXPECT_SUCCESS(hn_make_folder(at("listed")));
  put(at("listed/" FOREIGN ".x"), "");
  put(at("listed/a.x"), "");
  put(at("listed/B.x"), "");
  put(at("listed/.hidden.x"), "");
  put(at("listed/c.xy"), "");
  EXPECT(lists(at("listed"), ".x", "/B.x/" FOREIGN ".x/a.x"));
  EXPECT(is_refused(hn_each_file(at("absent"), "", note_name, NULL), "cannot list"));
}

static void a_path_may_be_long(void) {
  char path[HN_PATH_BYTES] = "";
  hn_append(path, sizeof path, "%s/%0200d/%0200d", home, 1, 2);
  EXPECT_SUCCESS(hn_make_folder(path));
  hn_append(path, sizeof path, "/file");
  put(path, "far");
  EXPECT(holds(path, "far"));
}

static void what_others_can_write_is_not_private(void) {
  char *data = NULL;
  size_t size = 0;
  EXPECT_SUCCESS(hn_make_folder(at("guarded")));
  put(at("guarded/file"), "code");
  EXPECT(hn_is_private(at("guarded")) && !hn_is_private(at("absent")));
  EXPECT_SUCCESS(hn_read_private_file(at("guarded/file"), 10, &data, &size));
  free(data);

  let_everyone_write(at("guarded/file"));
  let_everyone_write(at("guarded"));
  EXPECT(is_refused(hn_read_private_file(at("guarded/file"), 10, &data, &size), "another user"));
  EXPECT(!hn_is_private(at("guarded")));
}

static void variables_name_the_users_folders(void) {
  char cache[HN_PATH_BYTES], data[HN_PATH_BYTES];
  cli_set_variable("XDG_CACHE_HOME", "relative");
  cli_set_variable("XDG_DATA_HOME", "");
  cli_set_variable(HN_HOME_VARIABLE, home);
  EXPECT(hn_user_folder(HN_CACHE_FOLDER, cache) && hn_user_folder(HN_DATA_FOLDER, data));
  EXPECT(strstr(cache, home) == cache && strstr(data, home) == data && strcmp(cache, data) != 0);

  cli_set_variable(HN_HOME_VARIABLE, NULL);
  EXPECT(!hn_user_folder(HN_CACHE_FOLDER, cache));
  cli_set_variable("XDG_CACHE_HOME", home);
  EXPECT(hn_user_folder(HN_CACHE_FOLDER, cache) && strcmp(cache, at("hone")) == 0);
}

int main(void) {
  cli_folder folder;
  EXPECT_SUCCESS(cli_folder_make(&folder));
  EXPECT_SUCCESS(hn_join_path(folder.path, FOREIGN, home));
  EXPECT_SUCCESS(hn_make_folder(home));
  RUN(a_file_is_replaced_whole_or_not_at_all);
  RUN(reading_has_limits);
  RUN(files_are_listed_in_order);
  RUN(a_path_may_be_long);
  RUN(what_others_can_write_is_not_private);
  RUN(variables_name_the_users_folders);
  cli_folder_remove(&folder);
  EXPECT(hn_is_absent(folder.path));
  puts("passed");
  return 0;
}
