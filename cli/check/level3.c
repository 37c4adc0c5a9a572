// The forms of the matrix-matrix routines.
#include <inttypes.h>

#include "check/products.h"

// One range for each class of shape, the larger ones with short sums to spare the oracle.
static const check_range products[] = {
    {HN_ON_ANY, .m = {1, 40}, .n = {1, 40}, .k = {1, 40}},
    {HN_ON_ANY, .m = {33, 190}, .n = {33, 190}, .k = {1, 300}},
    {HN_ON_CPU, .m = {128, 900}, .n = {1, 32}, .k = {1, 600}},
    {HN_ON_GPU, .m = {2049, 2600}, .n = {1, 32}, .k = {1, 600}},
    {HN_ON_CPU, .m = {1, 32}, .n = {128, 900}, .k = {1, 600}},
    {HN_ON_GPU, .m = {1, 32}, .n = {2049, 2600}, .k = {1, 600}},
    {HN_ON_ANY, .m = {1, 100}, .n = {1, 70}, .k = {2048, 9000}},
    {HN_ON_CPU, .m = {200, 400}, .n = {200, 300}, .k = {200, 520}},
    {HN_ON_CPU, .m = {780, 900}, .n = {780, 900}, .k = {17, 70}},
    {HN_ON_GPU, .m = {650, 1100}, .n = {650, 1100}, .k = {32, 130}},
    {HN_ON_GPU, .m = {2561, 2700}, .n = {2561, 2700}, .k = {32, 48}},
    {HN_ON_GPU, .m = {370, 600}, .n = {370, 600}, .k = {1, 31}},
    {0}};

static const check_range batches[] = {
    {HN_ON_ANY, .m = {1, 16}, .n = {1, 16}, .k = {1, 40}, .batch = {16, CHECK_MAX_LIST}},
    {HN_ON_CPU, .m = {17, 96}, .n = {17, 96}, .k = {1, 70}, .batch = {16, CHECK_MAX_LIST}},
    {HN_ON_GPU, .m = {17, 48}, .n = {17, 48}, .k = {1, 70}, .batch = {16, CHECK_MAX_LIST}},
    {HN_ON_ANY, .m = {33, 260}, .n = {33, 260}, .k = {1, 70}, .batch = {1, 3}},
    {HN_ON_ANY, .m = {1, 40}, .n = {1, 40}, .k = {2048, 5000}, .batch = {2, 3}},
    {HN_ON_GPU, .m = {54, 64}, .n = {54, 64}, .k = {1, 70}, .batch = {16, CHECK_MAX_LIST}},
    {0}};

static const check_range updates[] = {
    {HN_ON_ANY, .m = {1, 40}, .k = {1, 40}},      {HN_ON_ANY, .m = {41, 300}, .k = {1, 140}},
    {HN_ON_ANY, .m = {1, 70}, .k = {2048, 5000}}, {HN_ON_CPU, .m = {780, 900}, .k = {9, 40}},
    {HN_ON_GPU, .m = {2561, 2700}, .k = {9, 24}}, {0}};

// m is the order of the structured matrix, whichever side it is on.
static const check_range sides[] = {{HN_ON_ANY, .m = {1, 40}, .n = {1, 40}},
                                    {HN_ON_ANY, .m = {41, 300}, .n = {33, 140}},
                                    {HN_ON_ANY, .m = {511, 1100}, .n = {1, 24}},
                                    {HN_ON_GPU, .m = {511, 640}, .n = {810, 900}},
                                    {0}};

static const check_range batched_sides[] = {
    {HN_ON_ANY, .m = {1, 40}, .n = {1, 40}, .batch = {1, 40}},
    {HN_ON_ANY, .m = {41, 530}, .n = {1, 40}, .batch = {2, 3}},
    {0}};

static void lay_out_gemm(check_trial *trial) {
  check_draw_layout(trial);
  check_add_general_factors(trial, check_matrix(trial, "C", trial->m, trial->n));
}

static check_operand draw_triangular_result(check_trial *trial) {
  trial->n = trial->m;
  check_draw_layout(trial);
  check_draw_uplo(trial);
  return check_square(trial, "C", trial->n);
}

static void lay_out_gemmt(check_trial *trial) {
  check_add_general_factors(trial, draw_triangular_result(trial));
}

static void lay_out_syrk(check_trial *trial) {
  const check_operand c = draw_triangular_result(trial);
  const hone_transpose mirror = c.structure == HONE_HERMITIAN ? HONE_CONJ_TRANS : HONE_TRANS;
  const bool transposed = check_transposes(trial, 0);
  const bool has_b = check_has(trial->routine, CHECK_TWO_TERMS);
  trial->transa = hn_is_complex(trial->type)
                      ? check_note_transpose(trial, transposed ? mirror : HONE_NO_TRANS)
                      : check_draw_transpose(trial, transposed);
  check_note(trial, " n=%" PRId64 " k=%" PRId64, trial->n, trial->k);
  check_draw_scalars(trial, 0);
  check_operand factor = check_op_matrix(trial, "A", trial->transa, trial->n, trial->k);
  check_input(trial, &trial->a, factor, trial->alpha);
  factor.name = "B";
  if (has_b)
    check_input(trial, &trial->b, factor, trial->alpha);
  check_output(trial, &trial->c, c, trial->beta);
  check_multiply(trial, check_op(&trial->a, trial->transa),
                 check_op(has_b ? &trial->b : &trial->a, transposed ? HONE_NO_TRANS : mirror));
}

// SYMM reads B and writes C. TRMM and TRSM overwrite B.
static void lay_out_side(check_trial *trial) {
  const bool triangular = trial->routine->structure == HONE_TRIANGULAR;
  check_draw_layout(trial);
  check_draw_side(trial);
  check_draw_uplo(trial);
  trial->transa = HONE_NO_TRANS;
  if (triangular) {
    trial->transa = check_draw_transpose(trial, check_transposes(trial, 0));
    check_draw_diag(trial);
  }
  check_note(trial, " m=%" PRId64 " n=%" PRId64, trial->m, trial->n);
  check_draw_scalars(trial, 0);

  const bool left = trial->side == HONE_LEFT;
  const check_operand b = check_matrix(trial, "B", trial->m, trial->n);
  check_input(trial, &trial->a, check_square(trial, "A", left ? trial->m : trial->n), trial->alpha);
  if (triangular) {
    check_output(trial, &trial->c, b, trial->alpha);
  } else {
    check_input(trial, &trial->b, b, trial->alpha);
    check_output(trial, &trial->c, check_matrix(trial, "C", trial->m, trial->n), trial->beta);
  }
  const check_factor square = check_op(&trial->a, trial->transa);
  const check_factor general = check_op(triangular ? &trial->c : &trial->b, HONE_NO_TRANS);
  check_multiply(trial, left ? square : general, left ? general : square);
}

const check_form check_form_gemm = {lay_out_gemm, check_plant_special_values, check_judge_product,
                                    products, 8};
const check_form check_form_gemm_batch = {lay_out_gemm, check_plant_special_values,
                                          check_judge_product, batches, 2};
const check_form check_form_gemmt = {lay_out_gemmt, check_plant_special_values, check_judge_product,
                                     updates, 2};
const check_form check_form_syrk = {lay_out_syrk, check_plant_special_values, check_judge_product,
                                    updates, 2};
const check_form check_form_symm = {lay_out_side, check_plant_special_values, check_judge_product,
                                    sides, 2};
const check_form check_form_trsm = {lay_out_side, check_plant_diagonal, check_judge_solution, sides,
                                    4};
const check_form check_form_trsm_batch = {lay_out_side, check_plant_diagonal, check_judge_solution,
                                          batched_sides, 2};
