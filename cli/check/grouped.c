// The form of hone_gemm_grouped. The batch is that of B.
#include <inttypes.h>
#include <stdlib.h>

#include "check/dot_products.h"
#include "check/epilogues.h"
#include "check/formats.h"
#include "check/products.h"

static const check_range ranges[] = {
    {HN_ON_ANY, .m = {1, 40}, .n = {1, 40}, .k = {1, 70}, .batch = {1, 6}},
    {HN_ON_ANY, .m = {100, 600}, .n = {33, 200}, .k = {1, 300}, .batch = {2, 5}},
    {HN_ON_ANY, .m = {1, 24}, .n = {256, 520}, .k = {256, 520}, .batch = {2, 8}},
    {HN_ON_ANY, .m = {1, 70}, .n = {1, 70}, .k = {2048, 5000}, .batch = {1, 3}},
    {HN_ON_ANY, .m = {130, 400}, .n = {1, 40}, .k = {1, 70}, .batch = {130, 200}},
    {0}};

// B has the case's own type unless `formats` says among how many to draw.
static const struct {
  bool has_sizes, has_indices;
  int formats;
} recipes[] = {{true, true, 0},
               {true, true, CHECK_QUANTISED_FORMATS},
               {true, false, 0},
               {false, true, CHECK_QUANTISED_FORMATS},
               {true, false, CHECK_CODED_FORMATS},
               {false, true, 0},
               {true, true, CHECK_FORMATS}};

enum { RECIPES = HN_COUNT(recipes) };

static check_operand single(check_operand operand) {
  operand.batch = 1;
  return operand;
}

static void add_integers(check_trial *trial, check_operand *slot, const char *name,
                         int64_t length) {
  check_operand vector = single(check_vector(trial, name, length));
  vector.type = HONE_I32;
  check_input(trial, slot, vector, NULL);
}

static void lay_out(check_trial *trial) {
  cli_random *choices = &trial->choices;
  const int place = trial->variant % RECIPES;
  const bool has_sizes = recipes[place].has_sizes, has_indices = recipes[place].has_indices;
  if (recipes[place].formats && trial->type != HONE_I8)
    trial->weights = check_draw_format(trial, recipes[place].formats);
  const hone_type type = trial->weights ? trial->weights : trial->type;
  trial->has_weights_in_b = true;
  trial->k = check_whole_blocks(type, trial->k);
  const int64_t groups = !has_sizes    ? trial->m
                         : has_indices ? cli_between(&trial->random, 1, 2 * trial->batch + 1)
                                       : trial->batch;
  // Matrix units take a group's rows only if those of A and C are aligned.
  if (trial->aligned)
    trial->layout = HONE_ROW_MAJOR;
  else
    check_draw_storage_order(trial);
  check_note(trial,
             " m=%" PRId64 " n=%" PRId64 " k=%" PRId64 " matrices=%" PRId64 " groups=%" PRId64,
             trial->m, trial->n, trial->k, trial->batch, groups);
  check_draw_scalars(trial, 0);
  const bool a_by_rows = trial->aligned || cli_one_in(choices, 2);
  const bool b_by_rows = cli_one_in(choices, 3) && !hn_is_quantised(type);
  check_add_typed(trial, &trial->a,
                  single(check_matrix_in(trial, "A", trial->type, a_by_rows, trial->m, trial->k)));
  check_add_typed(trial, &trial->b,
                  check_matrix_in(trial, "B", type, b_by_rows, trial->k, trial->n));
  check_output(trial, &trial->c, single(check_matrix(trial, "C", trial->m, trial->n)), trial->beta);
  if (has_sizes)
    add_integers(trial, &trial->sizes, "sizes", groups);
  if (has_indices)
    add_integers(trial, &trial->indices, "indices", groups);
  trial->left = check_op(&trial->a, HONE_NO_TRANS);
  trial->right = check_op(&trial->b, HONE_NO_TRANS);
  trial->work += trial->m * trial->n * trial->k;
  check_add_epilogue(trial, check_draw_epilogue(trial));
}

// The sizes add up to about the rows, so some cases leave rows over and some run past the end. A
// few are 0 or negative, and a few indices name no matrix.
static void plant(check_trial *trial) {
  cli_random *random = &trial->random;
  const int64_t groups = trial->sizes.rows;
  for (int64_t g = 0; g < groups; g++) {
    const int64_t usual = cli_between(random, 1, hn_max(1, 2 * trial->m / groups));
    const int64_t odd = g == groups - 1 ? INT32_MAX : cli_one_in(random, 2) ? 0 : -usual;
    check_set(&trial->sizes, g, 0, 0, hone_real((double)(cli_one_in(random, 6) ? odd : usual)));
  }
  for (int64_t g = 0; g < trial->indices.rows; g++) {
    const int64_t odd = cli_one_in(random, 2) ? -1 : trial->batch;
    const int64_t usual = cli_between(random, 0, hn_max(0, trial->batch - 1));
    check_set(&trial->indices, g, 0, 0, hone_real((double)(cli_one_in(random, 8) ? odd : usual)));
  }
  check_plant_special_values(trial);
}

static int64_t integer_at(const check_operand *vector, int64_t index, int64_t if_absent) {
  return vector->name ? (int64_t)check_given(vector, index, 0, 0).real : if_absent;
}

static void judge_row(check_trial *trial, const check_rows *left, const check_rows *right,
                      int64_t i, int64_t matrix) {
  for (int64_t j = 0; j < trial->n; j++) {
    check_value value = check_scaled(&trial->c, i, j, 0, trial->beta[0]);
    if (!hn_is_zero(trial->alpha[0])) {
      const check_value sum = check_dot(trial, left, i, right, j);
      value = check_plus(value,
                         check_times(check_with_scales(trial, sum, i, j, matrix), trial->alpha[0]));
    }
    check_expect(trial, &trial->c, i, j, 0, check_finished(trial, value, i, j, matrix));
  }
}

// A row that no matrix multiplies is not judged, so any change to it counts as a stray write.
static void judge(check_trial *trial) {
  const int64_t groups = hn_max(trial->sizes.rows, trial->indices.rows);
  const check_rows left = check_expand(trial, trial->left, trial->a.before, 0);
  for (int64_t matrix = 0; matrix < trial->batch && !trial->failure[0]; matrix++) {
    const check_rows right =
        check_expand(trial, check_op(&trial->b, HONE_TRANS), trial->b.before, matrix);
    for (int64_t g = 0, first = 0; g < groups && !trial->failure[0]; g++) {
      const int64_t end = hn_clamp(first + integer_at(&trial->sizes, g, 1), first, trial->m);
      for (int64_t i = first; i < end && integer_at(&trial->indices, g, g) == matrix; i++)
        judge_row(trial, &left, &right, i, matrix);
      first = end;
    }
    free(right.real);
  }
  free(left.real);
}

const check_form check_form_grouped = {lay_out, plant, judge, ranges, RECIPES};
