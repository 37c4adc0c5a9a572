// Whatever is wrong with the cache or data folder costs only time. Each run is a new process on the
// mock driver, which objects to a damaged binary.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "db/store.h"
#include "runtime/disk_cache.h"
#include "support/rehearsal.h"

enum { NOBODY = 65534 };

// A run's exit code. A sanitizer or a crash gives none of these.
typedef enum source { COMPILED = 40, LOADED, WRONG } source;

static char cache[HN_PATH_BYTES], data[HN_PATH_BYTES], entry[HN_PATH_BYTES];

static source scale_a_vector(void) {
  hone_handle handle = NULL;
  if (hone_create_default(&handle) != HONE_SUCCESS)
    return WRONG;
  const hone_view x =
      hone_vector(clCreateBuffer(hone_context(handle), 0, 400, NULL, NULL), HONE_F32, 100);
  const hone_status status = hone_scal(handle, hone_real(2), x, NO_EVENTS);
  const mock_census census = mock_count();
  if (status != HONE_SUCCESS || census.misuses > 0 || census.compiled + census.loaded != 1)
    return WRONG;
  return census.compiled ? COMPILED : LOADED;
}

static pid_t start(void (*prepare)(void)) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    clGetPlatformIDs(0, NULL, &(cl_uint){0}); // while the driver's file can still be read
    if (prepare)
      prepare();
    _exit((int)scale_a_vector());
  }
  return child;
}

static int await(pid_t child) {
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

#define assert_run(prepare, wanted) assert_int_equal(await(start(prepare)), wanted)

static hone_status count_file(const char *path, void *count) {
  snprintf(entry, sizeof entry, "%s", path);
  ++*(int *)count;
  return HONE_SUCCESS;
}

// Also sets `entry` to the last of them.
static int files_in_cache(void) {
  int count = 0;
  assert_success(hn_each_file(cache, "", count_file, &count));
  return count;
}

static int with_one_entry(void **state) {
  (void)state;
  chmod(use_empty_folders(), 0755);
  assert_true(hn_user_folder(HN_CACHE_FOLDER, cache) && hn_user_folder(HN_DATA_FOLDER, data));
  assert_run(NULL, COMPILED);
  assert_run(NULL, LOADED);
  assert_int_equal(files_in_cache(), 1);
  return 0;
}

static void every_cut_and_flip_of_an_entry_is_noticed(void **state) {
  (void)state;
  char *sound = NULL;
  size_t size = 0;
  assert_success(hn_read_file(entry, 1 << 20, &sound, &size));
  for (size_t i = 0; i < size; i++) {
    assert_success(hn_replace_file(entry, sound, i, false));
    assert_run(NULL, COMPILED);
    sound[i] ^= 0x10;
    assert_success(hn_replace_file(entry, sound, size, false));
    sound[i] ^= 0x10;
    assert_run(NULL, COMPILED);
  }
  assert_run(NULL, LOADED);
  free(sound);
}

// Puts each kind of thing that is no sound file at the path.
static void assert_oddities_harmless(const char *path, source wanted) {
  for (int kind = 0; kind < 5; kind++) {
    remove_tree(path);
    assert_int_equal(kind == 0   ? mkfifo(path, 0600)
                     : kind == 1 ? symlink(path, path)
                     : kind == 2 ? symlink("/dev/zero", path)
                     : kind == 3 ? mkdir(path, 0700)
                                 : close(creat(path, 0600)) | truncate(path, (off_t)1 << 36),
                     0);
    assert_run(NULL, wanted);
  }
}

static void odd_things_in_the_place_of_files_are_passed_over(void **state) {
  (void)state;
  char tuning[HN_PATH_BYTES];
  assert_success(hn_make_folder(data));
  assert_success(hn_join_path(data, "odd.tuning", tuning));
  assert_oddities_harmless(tuning, LOADED);
  assert_oddities_harmless(data, LOADED);
  assert_oddities_harmless(entry, COMPILED);
  assert_oddities_harmless(cache, COMPILED);
}

static void what_another_user_can_write_is_not_loaded(void **state) {
  (void)state;
  for (mode_t bit = S_IWOTH; bit <= S_IWGRP; bit <<= 3) {
    chmod(entry, 0600 | bit);
    assert_run(NULL, COMPILED);
    chmod(cache, 0700 | bit);
    assert_run(NULL, COMPILED);
    chmod(cache, 0700);
    assert_run(NULL, LOADED);
  }
  // Only root can give a file away.
  if (chown(entry, NOBODY, NOBODY) == 0)
    assert_run(NULL, COMPILED);
  if (chown(cache, NOBODY, NOBODY) == 0)
    assert_run(NULL, COMPILED);
}

// Root may write anywhere, so its run goes on as another user, who is given the cache.
static void make_read_only(void) {
  char parent[HN_PATH_BYTES + 3] = "";
  hn_append(parent, sizeof parent, "%s/..", cache);
  chmod(cache, 0500);
  if (geteuid() == 0 && chown(parent, NOBODY, NOBODY) == 0 && chown(cache, NOBODY, NOBODY) == 0 &&
      (chown(entry, NOBODY, NOBODY) == 0 || hn_is_absent(entry)) && setuid(NOBODY) != 0)
    _exit(WRONG);
}

static void a_read_only_cache_is_still_read(void **state) {
  (void)state;
  assert_run(make_read_only, LOADED);
  chmod(cache, 0700);
  hn_remove_file(entry);
  assert_run(make_read_only, COMPILED);
  chmod(cache, 0700);
  assert_int_equal(files_in_cache(), 0);
}

static void limit_file_size(void) {
  char record[HN_PATH_BYTES];
  hn_join_path(getenv("XDG_CACHE_HOME"), "record", record);
  setenv("HONE_RECORD", record, 1);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, 10});
}

static void record_on_a_full_disk(void) {
  setenv("HONE_RECORD", "/dev/full", 1);
}

static void use_up_descriptors(void) {
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
}

static void no_room_leaves_nothing_half_written(void **state) {
  (void)state;
  hn_remove_file(entry);
  assert_run(limit_file_size, COMPILED);
  assert_run(use_up_descriptors, COMPILED);
  assert_int_equal(files_in_cache(), 0);
  assert_run(record_on_a_full_disk, COMPILED);
}

static size_t room_on_disk = SIZE_MAX;

// In the place of the C library's, so that a disk can fill in the middle of a write.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): its names are reserved
ssize_t write(int file, const void *bytes, size_t size) {
  if (room_on_disk == 0) {
    errno = ENOSPC;
    return -1;
  }
  size = size < room_on_disk ? size : room_on_disk;
  room_on_disk -= size;
  return writev(file, &(struct iovec){(void *)bytes, size}, 1);
}

static void leave_room_for_half_a_line(void) {
  room_on_disk = strlen("saxpy 1");
}

static void a_full_disk_cuts_no_line_of_a_record(void **state) {
  (void)state;
  const char *path = write_user_file("record", "sdot 7\n");
  setenv("HONE_RECORD", path, 1);
  assert_run(leave_room_for_half_a_line, LOADED);
  unsetenv("HONE_RECORD");
  assert_file_holds(path, "sdot 7\n");
}

static void a_record_adds_only_to_a_workload(void **state) {
  static const char *const others[] = {"{\"format\": \"hone-bench\"}\n", "# mine\nhone-tuning 1\n"};
  (void)state;
  const char *path = write_user_file("record", "\xEF\xBB\xBF# mine\r\"SDOT\",7");
  setenv("HONE_RECORD", path, 1);
  assert_run(NULL, LOADED);
  assert_file_holds(path, "\xEF\xBB\xBF# mine\r\"SDOT\",7\nsscal 100 alpha=-1\n");
  for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
    write_user_file("record", others[i]);
    assert_run(NULL, LOADED);
    assert_file_holds(path, others[i]);
  }
  static const char utf16[] = "\xFF\xFEs\0d\0o\0t\0 \0"
                              "7\0\n";
  hn_file_facts facts;
  write_user_bytes("record", utf16, sizeof utf16);
  assert_run(NULL, LOADED);
  assert_true(hn_describe_file(path, &facts) && facts.bytes == sizeof utf16);
  unsetenv("HONE_RECORD");
}

static void have_no_home(void) {
  unsetenv("HOME");
  unsetenv("XDG_CACHE_HOME");
  unsetenv("XDG_DATA_HOME");
}

static void have_relative_folders(void) {
  setenv("HOME", ".", 1);
  setenv("XDG_CACHE_HOME", "cache", 1);
  setenv("XDG_DATA_HOME", "", 1);
  if (chdir(cache) != 0)
    _exit(WRONG);
}

static void have_endless_folders(void) {
  char path[2 * HN_PATH_BYTES] = "";
  hn_append(path, sizeof path, "%s/%0*d", cache, HN_PATH_BYTES, 0);
  setenv("XDG_CACHE_HOME", path, 1);
  setenv("XDG_DATA_HOME", path, 1);
}

static void no_home_is_no_error(void **state) {
  (void)state;
  assert_run(have_no_home, COMPILED);
  assert_run(have_relative_folders, COMPILED);
  assert_run(have_endless_folders, COMPILED);
  assert_int_equal(files_in_cache(), 1);
}

static void save_a_result(void) {
  hn_device_file changes = {.identity = {"mock", HN_GPU, "unknown", "Other"}}, merged;
  const hn_row row = {.config = "blocks", .version = (int)getpid(), .outcome = HN_CRASH};
  if (db_file_put(&changes, &(hn_heading){.title = "map s large"}, &row) != HONE_SUCCESS ||
      db_store_merge(data, &changes, &merged) != HONE_SUCCESS)
    _exit(WRONG);
}

static void processes_share_both_folders(void **state) {
  enum { PROCESSES = 16, ROUNDS = 4 };
  (void)state;
  for (int round = 0; round < ROUNDS; round++) {
    pid_t children[PROCESSES];
    remove_tree(cache);
    for (int i = 0; i < PROCESSES; i++)
      children[i] = start(i % 2 ? save_a_result : NULL);
    for (int i = 0; i < PROCESSES; i++)
      assert_in_range(await(children[i]), COMPILED, LOADED);
    assert_run(NULL, LOADED);
    assert_int_equal(files_in_cache(), 1);
  }
  hn_device_file saved;
  assert_success(db_store_load(data, &(hn_identity){"mock", HN_GPU, "unknown", "Other"}, &saved));
  assert_int_equal(saved.sections[0]->row_count, ROUNDS * PROCESSES / 2);
  hn_device_file_free(&saved);
}

static mode_t mask;

static void set_mask(void) {
  umask(mask);
}

static mode_t mode_of(const char *path) {
  struct stat facts;
  assert_int_equal(stat(path, &facts), 0);
  return facts.st_mode & 07777;
}

static void the_cache_is_private_under_any_umask(void **state) {
  static const mode_t masks[] = {0, 002, 077, 0277};
  (void)state;
  for (size_t i = 0; i < sizeof masks / sizeof *masks; i++) {
    mask = masks[i];
    remove_tree(cache);
    assert_run(set_mask, COMPILED);
    assert_run(set_mask, LOADED);
    assert_int_equal(mode_of(cache), 0700);
    assert_int_equal(mode_of(entry), 0600);
  }
}

static void backdate(const char *path, time_t when) {
  assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){{when, 0}, {when, 0}}, 0), 0);
}

// Returns the path of a file that holds nothing, and has the size and the time.
static const char *plant(const char *format, int number, off_t bytes) {
  static char path[HN_PATH_BYTES];
  char name[64];
  snprintf(name, sizeof name, format, number);
  assert_success(hn_join_path(cache, name, path));
  assert_int_equal(close(creat(path, 0600)) | truncate(path, bytes), 0);
  backdate(path, 1000 + number);
  return path;
}

static void store_one_more(void) {
  static uint64_t name = UINT64_MAX;
  hn_disk_cache_store((hn_cache_key){name--, 0}, (const unsigned char *)"binary", 6);
}

static void the_cache_drops_what_has_gone_unused(void **state) {
  (void)state;
  backdate(entry, 1);
  assert_run(NULL, LOADED); // which makes it the newest
  plant("notes-%d.bin", 0, HN_DISK_CACHE_BYTES);
  plant("%016x.bin.draft0", 0, HN_DISK_CACHE_BYTES / 4);
  for (int i = 1; i <= 4; i++)
    plant("%016x.bin", i, HN_DISK_CACHE_BYTES / 4);
  store_one_more();
  assert_int_equal(files_in_cache(), 3 + 3);
  assert_run(NULL, LOADED);

  for (int i = 0; i < HN_DISK_CACHE_ENTRIES + 10; i++)
    plant("%016x.bin", i, 0);
  store_one_more();
  assert_int_equal(files_in_cache(), HN_DISK_CACHE_ENTRIES + 1);
  assert_run(NULL, LOADED);
}

#define file_test(test) cmocka_unit_test_setup(test, with_one_entry)

int main(void) {
  use_mock_driver();
  const struct CMUnitTest tests[] = {file_test(every_cut_and_flip_of_an_entry_is_noticed),
                                     file_test(odd_things_in_the_place_of_files_are_passed_over),
                                     file_test(what_another_user_can_write_is_not_loaded),
                                     file_test(a_read_only_cache_is_still_read),
                                     file_test(no_room_leaves_nothing_half_written),
                                     file_test(no_home_is_no_error),
                                     file_test(the_cache_is_private_under_any_umask),
                                     file_test(a_record_adds_only_to_a_workload),
                                     file_test(a_full_disk_cuts_no_line_of_a_record),
                                     file_test(processes_share_both_folders),
                                     file_test(the_cache_drops_what_has_gone_unused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
