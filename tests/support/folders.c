#include "support/folders.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "db/store.h"

static char folder[HN_PATH_BYTES];

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
  (void)facts, (void)kind, (void)walk;
  return remove(path);
}

void remove_tree(const char *path) {
  nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void remove_folder(void) {
  remove_tree(folder);
}

static void point_into_folder(const char *variable, const char *name) {
  char path[HN_PATH_BYTES];
  assert_success(hn_join_path(folder, name, path));
  setenv(variable, path, 1);
}

const char *use_empty_folders(void) {
  if (folder[0])
    remove_folder();
  else
    atexit(remove_folder);
  const char *parent = getenv("TMPDIR");
  assert_success(hn_join_path(parent && *parent == '/' ? parent : "/tmp", "hone-XXXXXX", folder));
  assert_non_null(mkdtemp(folder));
  point_into_folder("XDG_CACHE_HOME", "cache");
  point_into_folder("XDG_DATA_HOME", "data");
  return folder;
}

int with_empty_folders(void **state) {
  (void)state;
  use_empty_folders();
  return 0;
}

void do_without_disk_cache(void) {
  setenv("XDG_CACHE_HOME", "/dev/null", 1);
}

const char *write_user_bytes(const char *name, const char *bytes, size_t size) {
  static char path[HN_PATH_BYTES];
  char results[HN_PATH_BYTES];
  assert_success(db_store_user_folder(results));
  assert_success(hn_make_folder(results));
  assert_success(hn_join_path(results, name, path));
  assert_success(hn_replace_file(path, bytes, size, false));
  return path;
}

const char *write_user_file(const char *name, const char *text) {
  return write_user_bytes(name, text, strlen(text));
}

void assert_file_holds(const char *path, const char *text) {
  char *found = NULL;
  size_t size = 0;
  assert_success(hn_read_file(path, HN_MAX_FILE_BYTES, &found, &size));
  assert_string_equal(found, text);
  free(found);
}
