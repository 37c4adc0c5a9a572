// The text of a device's file: what is read, what is refused, and what a merge keeps.
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "db/store.h"
#include "support/toy_tuning.h"
#include "tuning/sections.h"

#define HEADER TOY_FILE("amd", "gpu", "gfx1030", "X")
#define START HEADER TOY_SECTION("s", "1.0")
#define FIXTURE HONE_TEST_DATA "/format-1.tuning"

static hn_device_file parsed(const char *text) {
  hn_device_file file;
  assert_success(hn_device_file_parse(text, "x", NULL, &file));
  return file;
}

// Frees the file.
static char *text_of(hn_device_file *file) {
  char *text = NULL;
  size_t size = 0;
  assert_success(db_file_format(file, &text, &size));
  hn_device_file_free(file);
  return text;
}

static void assert_means(hn_device_file file, const char *expected) {
  hn_device_file other = parsed(expected);
  char *texts[] = {text_of(&file), text_of(&other)};
  assert_string_equal(texts[0], texts[1]);
  free(texts[0]);
  free(texts[1]);
}

static void format_1_is_read(void **state) {
  (void)state;
  hn_device_file file;
  assert_success(hn_device_file_read(FIXTURE, &file));
  assert_string_equal(file.identity.name, "Example 3000");
  assert_int_equal(file.section_count, 5);
  hn_case tuned;
  assert_false(hn_case_of(&file.sections[0]->heading, HN_GPU, &tuned));
  assert_true(hn_case_of(&file.sections[2]->heading, HN_GPU, &tuned));
  assert_true(tuned.exact && tuned.problems[0].a_transposed && tuned.problems[0].batch == 2);

  const hn_row *winner = hn_winner_of(file.sections[4]);
  assert_int_equal(winner->nanoseconds[1], 2950125);
  assert_string_equal(winner->config, "plain tile=3 depth=2");
  int known = 0;
  hn_trial trial;
  for (int i = 0; i < file.sections[4]->row_count; i++)
    known += hn_trial_of(&file.sections[4]->rows[i], toy_spaces, HN_GEMM, &trial);
  assert_int_equal(known, 7);
  hn_device_file_free(&file);
}

static void a_merge_keeps_what_is_unknown(void **state) {
  (void)state;
  hn_device_file file;
  assert_success(hn_device_file_read(FIXTURE, &file));
  hn_device_file merged = {.identity = file.identity};
  assert_success(db_file_merge(&merged, &file));
  assert_success(db_file_merge(&merged, &file));
  hn_device_file_free(&file);
  char *text = text_of(&merged);
  assert_file_holds(FIXTURE, text);
  free(text);
}

static void a_merge_replaces_rows_and_winners(void **state) {
  (void)state;
  hn_device_file file = parsed(START "* 5 a@1\n6 b@1\n7 c@1\n" TOY_SECTION("d", "1.0") "* 1 a@1\n");
  hn_device_file later = parsed(START "* 4 b@1\n9 c@2\n" TOY_SECTION("d", "1.0") "wrong a@1\n");
  assert_success(db_file_merge(&file, &later));
  hn_device_file_free(&later);
  assert_means(file, HEADER TOY_SECTION("d", "1.0") "wrong a@1\n" TOY_SECTION(
                         "s", "1.0") "5 a@1\n* 4 b@1\n7 c@1\n9 c@2\n");
}

static void an_editors_habits_do_not_matter(void **state) {
  (void)state;
  assert_means(parsed("\xef\xbb\xbfhone-tuning 1\r\ndevice  X \r\nvendor\tamd\r\n"
                      "architecture gfx1030\r\nkind gpu\r\n\r\n[gemm s large] \r\ndriver 1.0\r\n"
                      "problem sgemm 9 9 9 nn\r\n\t2.5000004\tb@1  x=1\r\n *  3 a@1\r\n"),
               START "* 3.000 a@1\n2.5 b@1 x=1\n");
  assert_means(parsed("\rhone-tuning 1\rvendor\xc2\xa0"
                      "amd\rkind gpu\rarchitecture gfx1030\rdevice X\r"
                      "[gemm s large]\rdriver 1.0\rproblem sgemm 9 9 9 nn\r* 3 a@1\r "),
               START "* 3.000 a@1\n");
}

static void comments_outlive_a_merge(void **state) {
  (void)state;
  hn_device_file file = parsed("# top\n" HEADER "# title\n[gemm s large]\n# driver\ndriver 1.0\n"
                               "  # slow\r\n\r\n# when hot\r\nwrong c@1\n* unmeasured a@1\n# end");
  hn_device_file later =
      parsed(HEADER "[gemm s large]\ndriver 1.0\n# new\ncrash b@1\n# rival\nhang c@1\n");
  assert_success(db_file_merge(&file, &later));
  hn_device_file_free(&later);
  char *text = text_of(&file);
  assert_string_equal(text, "hone-tuning 1\n# top\nvendor amd\nkind gpu\narchitecture gfx1030\n"
                            "device X\n\n# title\n# driver\n[gemm s large]\ndriver 1.0\n"
                            "* unmeasured    a@1\n# new\n  crash         b@1\n"
                            "  # slow\n# when hot\n  hang          c@1\n# end\n");
  free(text);
}

static void one_title_is_read_alone(void **state) {
  (void)state;
  static const char text[] = START "* 1 a@1\n[gemm d large]\n?\n" TOY_SECTION("s", "2.0");
  hn_device_file file;
  assert_success(hn_device_file_parse(text, "x", "gemm s large", &file));
  assert_means(file, START "* 1 a@1\n" TOY_SECTION("s", "2.0"));
  assert_refused(hn_device_file_parse(text, "x", "gemm d large", &file), HONE_FILE_ERROR, "x:11:");
}

static void damage_is_named_with_its_line(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"", "x:1: a tuning file starts with"},
      {"{\"json\": 1}\n", "x:1: a tuning file starts with"},
      {"hone-tuning 2\nanything\n", "x:1: format 2 is newer"},
      {"hone-tuning 1\nvendor amd\n", "x:2: the header needs"},
      {"hone-tuning 1\nvendor ../amd\n", "x:2: \"vendor\" needs one word"},
      {HEADER "kind cpu\n", "x:6: \"kind\" is given once"},
      {HEADER "device Y\n", "x:6: \"device\" is given twice"},
      {HEADER "colour red\n", "x:6: \"colour\" is none of"},
      {HEADER "[gemm s]\n", "x:6: a section starts like"},
      {HEADER " [gemm s large]\n", "x:6: a section starts like"},
      {HEADER "[gemm s large] x\n", "x:6: a section starts like"},
      {START "5 plain@1 tile=1", "x:9: the line has no end"},
      {START "5 plain@1 \x1b\n", "x:9: the line holds a control character"},
      {START "<<<<<<< HEAD\n", "x:9: \"<<<<<<<\" is neither"},
      {START "5,5 plain@1\n", "x:9: the row needs a time"},
      {START "0 plain@1\n", "x:9: time 1"},
      {START "1e9 plain@1\n", "x:9: time 1"},
      {START "99999999999999999 plain@1\n", "x:9: time 1"},
      {START "5 plain\n", "x:9: the result must be followed"},
      {START "*\n", "x:9:"},
      {START "5 plain@1 tile=1;-Dx\n", "x:9: \"tile=1;-Dx\" is not a parameter"},
      {START "5 plain@1 tile\n", "x:9: \"tile\" is not a parameter"},
      {START "* crash plain@1\n", "x:9: \"*\" marks one row"},
      {START "* 5 a@1\n* 5 b@1\n", "x:10: \"*\" marks one row"},
      {START "5 a@1\n5 b@1\n6 a@1\n", "x:11: the row repeats line 9"},
      {START "5 a@1\nproblem sdot 5\n", "x:10: \"problem\" must come before"}};
  hn_device_file file;
  for (int i = 0; i < HN_COUNT(cases); i++)
    assert_refused(hn_device_file_parse(cases[i][0], "x", NULL, &file), HONE_FILE_ERROR,
                   cases[i][1]);
  char long_line[2 * HN_MAX_LINE_BYTES] = "";
  hn_append(long_line, sizeof long_line, START "%0*d\n", HN_MAX_LINE_BYTES, 0);
  assert_refused(hn_device_file_parse(long_line, "x", NULL, &file), HONE_FILE_ERROR,
                 "x:9: the line is longer");
}

// Whatever one changed byte makes of the file, it is refused or it survives being written.
static void any_changed_byte_is_safe(void **state) {
  (void)state;
  char *text = NULL;
  size_t size = 0;
  assert_success(hn_read_file(FIXTURE, HN_MAX_FILE_BYTES, &text, &size));
  static const char replacements[] = "\n @=,.-*[]#0x\xff";
  for (size_t i = 0; i < size * sizeof replacements; i++) {
    char *byte = &text[i % size];
    const char original = *byte;
    *byte = replacements[i / size];
    hn_device_file file;
    if (hn_device_file_parse(text, "x", NULL, &file) == HONE_SUCCESS) {
      char *written = text_of(&file);
      assert_means(parsed(written), text);
      free(written);
    }
    *byte = original;
  }
  free(text);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(format_1_is_read),
                                     cmocka_unit_test(a_merge_keeps_what_is_unknown),
                                     cmocka_unit_test(a_merge_replaces_rows_and_winners),
                                     cmocka_unit_test(an_editors_habits_do_not_matter),
                                     cmocka_unit_test(comments_outlive_a_merge),
                                     cmocka_unit_test(one_title_is_read_alone),
                                     cmocka_unit_test(damage_is_named_with_its_line),
                                     cmocka_unit_test(any_changed_byte_is_safe)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
