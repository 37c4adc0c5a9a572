// What base/system.h promises of files holds on this system, under names that are not ASCII.
#include <string.h>

#include "base/text.h"
#include "expect.h"
#include "location.h"
#include "process.h"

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

static void set_read_only(const char *path, bool read_only) {
  hn_wide wide;
  EXPECT(hn_widen_path(path, &wide));
  EXPECT(
      SetFileAttributesW(wide.text, read_only ? FILE_ATTRIBUTE_READONLY : FILE_ATTRIBUTE_NORMAL));
}

static void make_hard_link(const char *path, const char *other) {
  hn_wide from, to;
  EXPECT(hn_widen_path(path, &from) && hn_widen_path(other, &to));
  EXPECT(CreateHardLinkW(to.text, from.text, NULL));
}
#else
#include <sys/stat.h>
#include <unistd.h>
#define NULL_DEVICE "/dev/null"

static void let_everyone_write(const char *path) {
  EXPECT(chmod(path, 0777) == 0);
}

static void set_read_only(const char *path, bool read_only) {
  EXPECT(chmod(path, read_only ? 0444 : 0644) == 0);
}

static void make_hard_link(const char *path, const char *other) {
  EXPECT(link(path, other) == 0);
}
#endif

#if defined(_WIN32) || defined(__APPLE__)
static const bool ignores_case = true;
#else
static const bool ignores_case = false;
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

static void a_replaced_file_keeps_its_permissions(void) {
  EXPECT_SUCCESS(hn_make_folder(at("kept")));
  EXPECT_SUCCESS(hn_check_replaceable(at("kept/file")));
  EXPECT(lists(at("kept"), "", ""));
  put(at("kept/file"), "old");
  set_read_only(at("kept/file"), true);
  EXPECT(is_refused(hn_check_replaceable(at("kept/file")), "read-only"));
  EXPECT(is_refused(hn_replace_file(at("kept/file"), "x", 1, false), "read-only"));
  EXPECT(holds(at("kept/file"), "old"));
  set_read_only(at("kept/file"), false);
  let_everyone_write(at("kept/file"));
  put(at("kept/file"), "new");
  EXPECT(holds(at("kept/file"), "new") && !hn_is_private(at("kept/file")));
  EXPECT_SUCCESS(hn_replace_private_file(at("kept/file"), "x", 1));
  EXPECT(hn_is_private(at("kept/file")));
}

static bool are_one(const char *name, const char *other) {
  const cli_location first = cli_locate(at(name));
  const cli_location second = cli_locate(at(other));
  return cli_same_location(&first, &second);
}

static void files_are_told_apart_by_identity(void) {
  char folder[HN_PATH_BYTES];
  char file[HN_PATH_BYTES];
  EXPECT_SUCCESS(hn_join_path(home, "known", folder));
  EXPECT_SUCCESS(hn_join_path(folder, "a.svg", file));
  EXPECT_SUCCESS(hn_make_named_folder(folder));
  put(file, "a");
  put(at("known/b"), "a");
  make_hard_link(file, at("linked"));
  EXPECT(are_one("known/a.svg", "linked") && are_one("known/b", "known/../known/./b"));
  EXPECT(are_one("known/new/c", "./known//new/./c") && are_one("known/new/", "known/new"));
  EXPECT(!are_one("known/a.svg", "known/b") && !are_one("known/c", "c") && !are_one("c", "d"));
  EXPECT(are_one("known/b", "known/B") == ignores_case && are_one("c", "C") == ignores_case);
  EXPECT(cli_is_in_folder(at("linked"), folder, ".svg"));
  EXPECT(cli_is_in_folder(at("known/./new.svg"), folder, ".svg"));
  EXPECT(!cli_is_in_folder(at("known/b"), folder, ".svg") &&
         !cli_is_in_folder(at("new.svg"), folder, ".svg"));
  const cli_location null = cli_locate(NULL_DEVICE);
  EXPECT(!cli_same_location(&null, &null));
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
  EXPECT(hn_is_stream(NULL_DEVICE) && !hn_is_stream(at("log")));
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
  EXPECT_SUCCESS(hn_replace_private_file(at("guarded/file"), "code", 4));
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
  RUN(a_replaced_file_keeps_its_permissions);
  RUN(files_are_told_apart_by_identity);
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
