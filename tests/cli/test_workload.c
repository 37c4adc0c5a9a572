// Workload files: how they are read, and how HONE_RECORD writes them.
#include "support/support.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/integer.h"
#include "base/system.h"
#include "base/text.h"
#include "tuning/record.h"
#include "tuning/shape_text.h"
#include "workload.h"

static char path[] = "workload-XXXXXX";

static int make_file(void **state) {
  const int file = mkstemp(path);
  // The library reads the variable at its first call.
  return file < 0 || close(file) != 0 || setenv("HONE_RECORD", path, 1) != 0 || open_handle(state);
}

static int remove_file(void **state) {
  return remove(path) | close_handle(state);
}

static void write_text(const char *text) {
  assert_success(hn_replace_file(path, text, strlen(text), false));
}

static void assert_text(const char *expected) {
  char *text = NULL;
  size_t size = 0;
  assert_success(hn_read_file(path, 1 << 20, &text, &size));
  assert_string_equal(text, expected);
  free(text);
}

static void test_spellings_read_the_same(void **state) {
  (void)state;
  static const char *const spellings[] = {
      "sgemm 64 32 16 tn\ndgemv 10 20 t batch=3\n",
      "hone-workload 1\nsgemm 64 32 16 tn\ndgemv 10 20 t batch=3",
      "\xEF\xBB\xBFSGEMM 64 32 16 TN\r\n\r\nDgemv 10 20 T BATCH=3\r\n",
      "# two problems\r  sgemm\t64\t32\t16\tt\tn # the first\rdgemv 10 20 t batch=3\r",
      "\"sgemm\",\"64\",32,16,tn\n,,,,\ndgemv;10;20;t;batch=3;\n",
      "sgemm,64.0,3.2E+01,1.600e1,tn\ndgemv\302\2401e1 20 t batch=3.0\n",
      "sgemm 64 32 16 tn\nsgemm 64 32 16 cn\n\xEF\xBB\xBFHone-Workload 1\ndgemv 10 20 t batch=3\n"};
  for (int i = 0; i < HN_COUNT(spellings); i++) {
    write_text(spellings[i]);
    workload problems;
    assert_success(workload_read(path, &problems));
    assert_int_equal(problems.count, 2);
    char text[HN_SPEC_TEXT_BYTES];
    hn_spec_format(&problems.specs[0], text);
    assert_string_equal(text, "sgemm 64 32 16 tn");
    hn_spec_format(&problems.specs[1], text);
    assert_string_equal(text, "dgemv 10 20 t batch=3");
    workload_free(&problems);
  }
}

static void assert_unreadable(const char *file, const char *words) {
  workload problems;
  assert_int_not_equal(workload_read(file, &problems), HONE_SUCCESS);
  assert_null(problems.specs);
  if (!strstr(hone_error_message(), words))
    fail_msg("\"%s\" lacks \"%s\"", hone_error_message(), words);
}

static void test_a_bad_line_is_named(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"saxpy 8\r\n\r\nsgemm 8 8\r\n", ":3: the problem is incomplete"},
      {"saxpy 8\ngemm 8 8 8\n", ":2: \"gemm\" names no problem"},
      {"ssyrk 8 8 r\n", "\"r\" does not fit \"ssyrk N K [l|u n|t|c] [batch=COUNT]\""},
      {"strmm 8 8 ru\n", "incomplete"},
      {"sgemm 8 8 8 pad=1\n", "\"pad=1\" does not fit"},
      {"sgemm_fused 8 8 8 activation=re\n", "activation=none|relu"},
      {"saxpy 8 ldb=9\n", "options are alpha, beta, inc, gap, and type|form|kl"},
      {"sgemm 8 8 8 typec=q\n", "typec takes h|s|d"},
      {"sgemm 8 8 8 forma=unit+symmetric\n", "one structure at most"},
      {"sgemm 8 8 8 offseta=-1\n", "offseta takes a whole number from 0"},
      {"sgemm 8 8 8 lda=99999999999999\n", "over 2^44"},
      {"sgbmv 0 8 1 1\n", "\"0\" does not fit"},
      {"ssyrk 99999999 8\n", "over 2^44"},
      {"sconvgemm 3 999999999 8 3 3 4\n", "height is 999999999"},
      {"saxpy_batched 8 batch=9999999\n", "at most 1048576 items"},
      {"saxpy -8\n", ":1: \"-8\" does not fit"},
      {"sgemm 1.5 8 8\n", ":1: \"1.5\" does not fit"},
      {"sgemm \"1,024\" 512\n", ":1: \"024\" looks like the end of a size"},
      {"saxpy 1,200\n", "nothing between their thousands"},
      {"sgemv 1,200..4800\n", "could part sizes or thousands"},
      {"saxpy 4.000\n", "nothing between their thousands"},
      {"hone-workload 2\nsaxpy 8\n", ":1: the format is version 2"},
      {"hone-workload one\n", ":1: write the version"},
      {"# nothing\n\n", "lists no problem"}};
  for (int i = 0; i < HN_COUNT(cases); i++) {
    write_text(cases[i][0]);
    assert_unreadable(path, cases[i][1]);
  }
  static const char utf16[] = "\xFF\xFEs\0a\0x\0p\0y\0";
  assert_success(hn_replace_file(path, utf16, sizeof utf16, false));
  assert_unreadable(path, ":1: this is not UTF-8");
  char long_line[4096] = "";
  memset(long_line, '8', sizeof long_line - 1);
  write_text(long_line);
  assert_unreadable(path, ":1: the line is too long");
  assert_unreadable(".", "cannot read .");
}

static void scale(hone_handle handle, int64_t length) {
  const hone_view x = hone_vector(buffer_filled(handle, HONE_F32, length, 1), HONE_F32, length);
  assert_success(hone_scal(handle, hone_real(2), x, 0, NULL, NULL));
}

static void test_calls_are_recorded_once(void **state) {
  write_text("");
  scale(*state, 100);
  scale(*state, 200);
  scale(*state, 100);
  hone_choice choice;
  assert_success(hone_explain(*state, "saxpy 300", &choice));
  assert_text("hone-workload 1\nsaxpy 100\nsaxpy 200\n");

  // As another process, or an editor, might have left it.
  write_text("saxpy 400\r\nsaxpy 5000");
  scale(*state, 400);
  scale(*state, 500);
  assert_text("saxpy 400\r\nsaxpy 5000\nsaxpy 500\n");
}

static void test_mixed_types_are_recorded_as_such(void **state) {
  write_text("# mixed\n");
  const hone_view a =
      hone_matrix(buffer_filled(*state, HONE_F16, 24, 1), HONE_F16, HONE_COL_MAJOR, 6, 4);
  const hone_view b =
      hone_matrix(buffer_filled(*state, HONE_F32, 20, 1), HONE_F32, HONE_COL_MAJOR, 4, 5);
  const hone_view c =
      hone_matrix(buffer_filled(*state, HONE_F32, 30, 1), HONE_F32, HONE_COL_MAJOR, 6, 5);
  assert_success(hone_gemm(*state, HN_ONE, a, b, HN_ZERO, c, NO_EVENTS));
  assert_text("# mixed\nhxsgemm 6 5 4 nn\n");
}

static void test_the_first_releases_record_is_read_as_it_was_written(void **state) {
  (void)state;
  static const char fixture[] = HONE_TEST_DATA "/release-0.1.workload";
  workload problems;
  assert_success(workload_read(fixture, &problems));
  char again[1024] = "hone-workload 1\n";
  for (int i = 0; i < problems.count; i++) {
    char line[HN_SPEC_TEXT_BYTES];
    const hn_shape shape = workload_shape(&problems, i);
    hn_shape_format(&shape, line);
    hn_append(again, sizeof again, "%s\n", line);
  }
  workload_free(&problems);
  char *text = NULL;
  assert_success(hn_read_file(fixture, sizeof again, &text, &(size_t){0}));
  assert_string_equal(again, text);
  free(text);
}

enum { THREADS = 4, SHAPES = 200 };

static void *record_shapes(void *unused) {
  for (int i = 1; i <= SHAPES; i++)
    hn_record(&(hn_shape){.family = HN_GEMM,
                          .precision = hn_precision_of(HONE_C64),
                          .m = i,
                          .n = 2,
                          .k = 3,
                          .batch = 1});
  return unused;
}

static void test_threads_record_whole_lines(void **state) {
  (void)state;
  write_text("# threads\n");
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, record_shapes, NULL), 0);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  char expected[SHAPES * 32] = "# threads\n";
  for (int i = 1; i <= SHAPES; i++)
    snprintf(expected + strlen(expected), 32, "zgemm %d 2 3 nn\n", i);
  assert_text(expected);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_spellings_read_the_same),
      cmocka_unit_test(test_a_bad_line_is_named),
      cmocka_unit_test(test_calls_are_recorded_once),
      cmocka_unit_test(test_threads_record_whole_lines),
      cmocka_unit_test(test_mixed_types_are_recorded_as_such),
      cmocka_unit_test(test_the_first_releases_record_is_read_as_it_was_written)};
  return cmocka_run_group_tests(tests, make_file, remove_file);
}
