// The forms of the matrix-vector routines.
#include <inttypes.h>

#include "check/products.h"

static const check_range rectangles[] = {{HN_ON_ANY, .m = {1, 40}, .n = {1, 40}},
                                         {HN_ON_ANY, .m = {129, 520}, .n = {33, 250}},
                                         {HN_ON_ANY, .m = {1, 128}, .n = {520, 5000}},
                                         {HN_ON_CPU, .m = {400, 1100}, .n = {400, 700}},
                                         {HN_ON_CPU, .m = {4200, 9000}, .n = {32, 70}},
                                         {HN_ON_GPU, .m = {1500, 2100}, .n = {1500, 1800}},
                                         {HN_ON_GPU, .m = {33000, 42000}, .n = {64, 80}},
                                         {0}};

static const check_range small_rectangles[] = {
    {HN_ON_ANY, .m = {1, 40}, .n = {1, 40}, .batch = {1, 70}},
    {HN_ON_ANY, .m = {33, 300}, .n = {33, 300}, .batch = {2, 5}},
    {0}};

static const check_range squares[] = {{HN_ON_ANY, .m = {1, 40}},
                                      {HN_ON_ANY, .m = {41, 300}},
                                      {HN_ON_CPU, .m = {511, 1100}},
                                      {HN_ON_GPU, .m = {1500, 1700}},
                                      {0}};

// Mostly narrow, and at times wider than the matrix.
static int64_t draw_bands(check_trial *trial, int64_t size) {
  return cli_between(&trial->random, 0, cli_one_in(&trial->random, 2) ? 9 : size + 1);
}

static void draw_square(check_trial *trial) {
  trial->n = trial->m;
  check_draw_layout(trial);
  check_draw_uplo(trial);
  check_note(trial, " n=%" PRId64, trial->n);
  if (trial->routine->storage == HONE_BAND) {
    trial->k = draw_bands(trial, trial->n);
    check_note(trial, " k=%" PRId64, trial->k);
  }
}

static check_operand draw_rectangle(check_trial *trial) {
  check_draw_layout(trial);
  check_note(trial, " m=%" PRId64 " n=%" PRId64, trial->m, trial->n);
  check_operand a = check_matrix(trial, "A", trial->m, trial->n);
  a.storage = trial->routine->storage;
  if (a.storage == HONE_BAND) {
    a.kl = draw_bands(trial, trial->m < 300 ? trial->m : 300);
    a.ku = draw_bands(trial, trial->n < 300 ? trial->n : 300);
    check_note(trial, " kl=%" PRId64 " ku=%" PRId64, a.kl, a.ku);
  }
  return a;
}

static check_operand draw_matrix(check_trial *trial) {
  if (trial->routine->structure == HONE_GENERAL)
    return draw_rectangle(trial);
  draw_square(trial);
  return check_square(trial, "A", trial->n);
}

static void lay_out_gemv(check_trial *trial) {
  const check_operand a = draw_matrix(trial);
  trial->transa = a.structure == HONE_GENERAL ? check_draw_direction(trial, HN_GEMV_N, HN_GEMV_T)
                                              : HONE_NO_TRANS;
  const bool plain = trial->transa == HONE_NO_TRANS;
  check_draw_scalars(trial, 0);
  check_input(trial, &trial->a, a, trial->alpha);
  check_input(trial, &trial->b, check_vector(trial, "x", plain ? a.cols : a.rows), trial->alpha);
  check_output(trial, &trial->c, check_vector(trial, "y", plain ? a.rows : a.cols), trial->beta);
  trial->idle = a.rows == 0 || a.cols == 0;
  check_multiply(trial, check_op(&trial->a, trial->transa), check_op(&trial->b, HONE_NO_TRANS));
}

static void lay_out_rank(check_trial *trial) {
  const check_operand a = draw_matrix(trial);
  const bool has_y = a.structure == HONE_GENERAL || check_has(trial->routine, CHECK_TWO_TERMS);
  const bool conjugated =
      a.structure == HONE_HERMITIAN || check_has(trial->routine, CHECK_CONJUGATES);
  check_draw_scalars(trial, 1);
  check_input(trial, &trial->a, check_vector(trial, "x", a.rows), trial->alpha);
  if (has_y)
    check_input(trial, &trial->b, check_vector(trial, "y", a.cols), trial->alpha);
  check_output(trial, &trial->c, a, NULL);
  check_multiply(
      trial, check_op(&trial->a, HONE_NO_TRANS),
      check_op(has_y ? &trial->b : &trial->a, conjugated ? HONE_CONJ_TRANS : HONE_TRANS));
}

static void lay_out_triangle(check_trial *trial) {
  draw_square(trial);
  trial->transa = check_draw_direction(trial, HN_GEMV_N, HN_GEMV_T);
  check_draw_diag(trial);
  check_draw_scalars(trial, 0);
  check_input(trial, &trial->a, check_square(trial, "A", trial->n), NULL);
  check_output(trial, &trial->c, check_vector(trial, "x", trial->n), NULL);
  check_multiply(trial, check_op(&trial->a, trial->transa), check_op(&trial->c, HONE_NO_TRANS));
}

const check_form check_form_gemv = {lay_out_gemv, NULL, check_judge_product, rectangles, 4};
const check_form check_form_gemv_batch = {lay_out_gemv, NULL, check_judge_product, small_rectangles,
                                          2};
const check_form check_form_symv = {lay_out_gemv, NULL, check_judge_product, squares, 2};
const check_form check_form_ger = {lay_out_rank, NULL, check_judge_product, rectangles, 2};
const check_form check_form_syr = {lay_out_rank, NULL, check_judge_product, squares, 2};
const check_form check_form_trmv = {lay_out_triangle, NULL, check_judge_product, squares, 2};
const check_form check_form_trsv = {lay_out_triangle, check_plant_diagonal, check_judge_solution,
                                    squares, 2};
