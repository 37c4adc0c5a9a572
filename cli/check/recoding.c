// The forms of the copies from coded types and to fp8. A case's precision is that of the other
// side. Each step of such a copy is rounded to the nearest, so just one result is right.
#include <inttypes.h>

#include "check/formats.h"
#include "check/oracle.h"

static const check_range ranges[] = {{HN_ON_ANY, .m = {1, 70}, .n = {1, 20}, .batch = {1, 9}},
                                     {HN_ON_ANY, .m = {200, 3000}, .n = {9, 140}, .batch = {1, 2}},
                                     {HN_ON_ANY, .m = {1000, 70000}, .n = {1, 3}},
                                     {0}};

enum { FROM_INT32 = CHECK_CODED_FORMATS, SOURCES };

// m is the length of A's lines. B is sometimes larger, and then padded with zeros.
static void add_copy(check_trial *trial, hone_type from, hone_type to) {
  trial->m = check_whole_blocks(from, trial->m);
  trial->transa = HONE_NO_TRANS;
  check_draw_axes(trial);
  check_draw_layout(trial);
  const bool by_rows = trial->layout == HONE_ROW_MAJOR;
  const bool turns = cli_one_in(&trial->choices, 3);
  const int64_t padding = cli_one_in(&trial->random, 4) ? cli_between(&trial->random, 1, 9) : 0;
  check_note(trial, " m=%" PRId64 " n=%" PRId64 " padding=%" PRId64, trial->m, trial->n, padding);
  check_draw_scalars(trial, 0);
  check_add_typed(trial, &trial->a, check_matrix_in(trial, "A", from, by_rows, trial->m, trial->n));
  check_operand b =
      check_matrix_in(trial, "B", to, by_rows != turns, trial->m + padding, trial->n + padding / 2);
  b.output = true;
  check_input(trial, &trial->c, b, &check_unread);
  check_note(trial, " in %s%s", hn_type_name(to), turns ? " in the other layout" : "");
}

static void lay_out_dequantise(check_trial *trial) {
  const int place = check_recipe_of(trial, SOURCES);
  add_copy(trial, place == FROM_INT32 ? HONE_I32 : check_formats[place], trial->type);
}

// Every code of fp8, with its NaNs and infinities.
static void plant_codes(check_trial *trial) {
  check_operand *a = &trial->a;
  for (int64_t b = 0; b < a->batch && hn_is_fp8(a->type) && !trial->zero_alpha; b++)
    for (int64_t j = 0; j < a->cols; j++)
      for (int64_t i = 0; i < a->rows; i++)
        a->before[check_address(a, i, j, b)] = (unsigned char)cli_between(&trial->random, 0, 255);
}

static void lay_out_to_fp8(check_trial *trial) {
  add_copy(trial, trial->type, check_recipe_of(trial, 4) / 2 ? HONE_F8_E5M2 : HONE_F8_E4M3);
}

// From under fp8's subnormals to over its largest. A value of five bits is often a tie.
static double draw_for_fp8(cli_random *random, hone_type type) {
  static const double specials[] = {INFINITY, -INFINITY, NAN, 0};
  if (cli_one_in(random, 50))
    return specials[cli_between(random, 0, HN_COUNT(specials) - 1)];
  const int reach = type == HONE_F8_E4M3 ? 10 : 17;
  const double tie = (double)cli_between(random, -31, 31) / 32;
  const double nudge = ldexp(cli_uniform(random), (int)-cli_between(random, 4, 40));
  return ldexp(cli_one_in(random, 2) ? tie : tie + nudge, (int)cli_between(random, -reach, reach));
}

static void plant_for_fp8(check_trial *trial) {
  check_operand *a = &trial->a;
  for (int64_t b = 0; b < a->batch && !trial->zero_alpha; b++)
    for (int64_t j = 0; j < a->cols; j++)
      for (int64_t i = 0; i < a->rows; i++)
        check_set(a, i, j, b, hone_real(draw_for_fp8(&trial->random, trial->c.type)));
}

static double copied(const check_trial *trial, int64_t i, int64_t j, int64_t b) {
  if (i >= trial->m || j >= trial->n || trial->zero_alpha)
    return 0;
  const double read = check_rounded(trial->compute, (double)check_given(&trial->a, i, j, b).real);
  return check_rounded(trial->compute, trial->alpha[0].real * read);
}

static void judge(check_trial *trial) {
  for (int64_t b = 0; b < trial->batch; b++)
    for (int64_t j = 0; j < trial->c.cols; j++)
      for (int64_t i = 0; i < trial->c.rows; i++)
        check_expect_nearest(trial, &trial->c, i, j, b, copied(trial, i, j, b));
}

const check_form check_form_dequantise = {lay_out_dequantise, plant_codes, judge, ranges, SOURCES};
const check_form check_form_to_fp8 = {lay_out_to_fp8, plant_for_fp8, judge, ranges, 4};
