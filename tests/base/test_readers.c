// Seeded mutations of each reader's input, and inputs at and past the limits on size. Those at the
// limit are shaped to take minutes wherever time grows with the square of the size.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/integer.h"
#include "base/text.h"
#include "db/db.h"
#include "db/store.h"
#include "plan/solver.h"
#include "support/readers.h"
#include "tuning/record.h"
#include "tuning/workload.h"
#include "workload.h"

enum { MUTANTS = 400, ROOM = 8192 };

// Replaces a few bytes with a troublesome word, a piece of the text, or any byte.
static size_t mutate(cli_random *random, char text[ROOM], size_t size) {
  static const char *const words[] = {
      "",  "\n", "\r", " ",  "0",  "-1",  "99999999999999999999", "2147483648", "1e999",   "[",
      "*", "@",  "=",  ",",  "#",  "\"",  "\xef\xbb\xbf",         "../",        " -DX=1 ", "%s%n",
      "9", "16", "{",  "\\", "\t", "null"};
  const size_t at = (size_t)cli_between(random, 0, (int64_t)size);
  const size_t cut = (size_t)cli_between(random, 0, hn_min(3, (int64_t)(size - at)));
  const size_t from = (size_t)cli_between(random, 0, (int64_t)size);
  char added[256] = {(char)cli_bits(random)};
  size_t length = 1;
  if (cli_one_in(random, 2)) {
    length = (size_t)sprintf(added, "%s", words[cli_between(random, 0, HN_COUNT(words) - 1)]);
  } else if (cli_one_in(random, 2)) {
    length = (size_t)cli_between(random, 0, hn_min(sizeof added, (int64_t)(size - from)));
    memcpy(added, text + from, length);
  }
  memmove(text + at + length, text + at + cut, size - at - cut);
  memcpy(text + at, added, length);
  return cli_one_in(random, 20) ? at : size - cut + length;
}

static void mutants_are_read_or_refused(void **state) {
  (void)state;
  for (const input_reader *reader = input_readers; reader->name; reader++) {
    cli_random random = {1};
    int accepted = 0;
    assert_true(reader->take(reader->sample, strlen(reader->sample)));
    for (int i = 0; i < MUTANTS; i++) {
      char text[ROOM];
      size_t size = (size_t)sprintf(text, "%s", reader->sample);
      for (int changes = 0; changes <= i % 3; changes++)
        size = mutate(&random, text, size);
      accepted += reader->take(text, size);
    }
    print_message("%s: %d of %d are accepted\n", reader->name, accepted, MUTANTS);
    assert_true(accepted > 0);
  }
}

static const char *path;

// Starts a file in the user's data folder, as `path`.
static FILE *create(const char *name) {
  path = write_user_file(name, "");
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  return file;
}

static FILE *create_tuning(const char *name, const char *device) {
  FILE *file = create(name);
  fprintf(file, "hone-tuning 1\nvendor mock\nkind gpu\narchitecture unknown\ndevice %s\n", device);
  return file;
}

static void assert_explained(const char *problem, const char *origin) {
  hone_choice choice;
  hone_handle handle = open_default();
  assert_success(hone_explain(handle, problem, &choice));
  hone_destroy(handle);
  if (!strstr(choice.origin, origin))
    fail_msg("%s comes from \"%s\", not \"%s\"", problem, choice.origin, origin);
}

// Half of the sections or rows, so that two files of different `parity` interleave.
static void write_many(int sections, int rows, int parity) {
  FILE *file = create_tuning("many.tuning", "Mock GPU");
  for (int i = parity; i < sections; i += 2)
    fprintf(file, "[map s exact]\ndriver 1.0\nproblem saxpy %d\n* 1 blocks@1\n", 64 * (i + 1));
  fputs(rows ? "[map s large]\n" : "", file);
  for (int i = parity; i < rows; i += 2)
    fprintf(file, "crash a@1 b=%d\n", i);
  fclose(file);
}

static void the_largest_tuning_files_merge(void **state) {
  enum { ROWS = 400000 };
  (void)state;
  hn_device_file halves[2];
  for (int i = 0; i < 2; i++) {
    write_many(HN_MAX_SECTIONS - 1, ROWS, i);
    assert_success(hn_device_file_read(path, &halves[i]));
  }
  assert_success(db_file_merge(&halves[0], &halves[1]));
  assert_int_equal(halves[0].section_count, HN_MAX_SECTIONS);
  assert_int_equal(halves[0].sections[HN_MAX_SECTIONS - 1]->row_count, ROWS);
  assert_success(db_store_write(path, &halves[0]));
  assert_explained("saxpy 6400", "your tuning of this exact shape");
  for (int i = 0; i < 2; i++)
    hn_device_file_free(&halves[i]);
}

static void larger_tuning_files_are_refused(void **state) {
  (void)state;
  hn_device_file file;
  write_many(2 * HN_MAX_SECTIONS + 2, 0, 0);
  assert_refused(hn_device_file_read(path, &file), HONE_FILE_ERROR, "at most 16384 sections");
  assert_int_equal(truncate(path, (off_t)1 << 36), 0);
  assert_refused(hn_device_file_read(path, &file), HONE_FILE_ERROR, "the limit is 33554432");
  hn_database imports = {.spaces = hn_all_spaces()};
  assert_refused(db_read_tuner_file(path, NULL, &imports), HONE_FILE_ERROR, "the limit is");
  assert_explained("saxpy 6400", "");
}

static void a_folder_is_read_up_to_its_limit(void **state) {
  (void)state;
  use_empty_folders();
  for (int i = 0; i < HN_MAX_USER_FILES + 10; i++) {
    char name[32] = "";
    hn_append(name, sizeof name, "%d.tuning", i);
    FILE *file = create_tuning(name, name);
    fputs("[map s small]\nproblem saxpy 9\n* 1 blocks@1\n", file);
    fclose(file);
  }
  assert_explained("saxpy 64", "measured on 256 devices");
  use_empty_folders();
}

static void a_workload_is_read_up_to_its_limits(void **state) {
  (void)state;
  workload problems;
  FILE *file = create("workload");
  for (int i = 0; i < 4 * HN_WORKLOAD_PROBLEMS; i++)
    fprintf(file, "sgemm 64 64 %d\n", 64 * (1 + i % HN_WORKLOAD_PROBLEMS));
  fflush(file);
  assert_success(workload_read(path, &problems));
  assert_int_equal(problems.count, HN_WORKLOAD_PROBLEMS);
  workload_free(&problems);
  fputs("saxpy 1\n", file);
  fclose(file);
  assert_refused(workload_read(path, &problems), HONE_FILE_ERROR, "over 65536 different problems");

  file = create("workload");
  fprintf(file, "saxpy 1 # %*s\n", HN_WORKLOAD_BYTES, "");
  fclose(file);
  assert_refused(workload_read(path, &problems), HONE_FILE_ERROR, "the limit is 16 MiB");

  file = create("workload");
  for (int i = 0; i < 100000; i++)
    fputs("saxpy 1..1000+1\n", file);
  fclose(file);
  assert_refused(workload_read(path, &problems), HONE_FILE_ERROR, "with repeats");
}

// A record stops where its reader would.
static void a_record_is_written_up_to_its_limit(void **state) {
  (void)state;
  workload problems;
  path = write_user_file("record", "");
  setenv("HONE_RECORD", path, 1);
  hn_spec spec;
  assert_success(hn_spec_parse("saxpy 1", &spec));
  for (; spec.sizes[0] < HN_WORKLOAD_PROBLEMS + 100; spec.sizes[0]++)
    hn_record(&spec);
  assert_success(workload_read(path, &problems));
  assert_in_range(problems.count, HN_WORKLOAD_PROBLEMS - 1, HN_WORKLOAD_PROBLEMS);
  workload_free(&problems);
}

static void deep_json_is_refused(void **state) {
  (void)state;
  FILE *file = create("deep.json");
  for (int i = 0; i < 1000000; i++)
    fputc('[', file);
  fclose(file);
  hn_database imports = {.spaces = hn_all_spaces()};
  assert_refused(db_read_tuner_file(path, NULL, &imports), HONE_FILE_ERROR, "depth");
}

int main(void) {
  use_mock_driver();
  // The record is first, since HONE_RECORD is read at a process's first call.
  const struct CMUnitTest tests[] = {mock_test(a_record_is_written_up_to_its_limit),
                                     mock_test(mutants_are_read_or_refused),
                                     mock_test(the_largest_tuning_files_merge),
                                     mock_test(larger_tuning_files_are_refused),
                                     mock_test(a_folder_is_read_up_to_its_limit),
                                     mock_test(a_workload_is_read_up_to_its_limits),
                                     mock_test(deep_json_is_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
