// The forms of hone_gemm_fused, which also stand for results that are wider than their inputs and
// for batches with two axes.
#include <inttypes.h>

#include "base/integer.h"
#include "check/epilogues.h"
#include "check/products.h"

static const check_range ranges[] = {
    {HN_ON_ANY, .m = {1, 40}, .n = {1, 40}, .k = {1, 40}, .batch = {1, 20}},
    {HN_ON_ANY, .m = {33, 300}, .n = {33, 300}, .k = {1, 140}, .batch = {1, 2}},
    {HN_ON_ANY, .m = {128, 900}, .n = {1, 32}, .k = {1, 600}},
    {HN_ON_ANY, .m = {1, 100}, .n = {1, 70}, .k = {2048, 5000}, .batch = {1, 2}},
    {HN_ON_GPU, .m = {650, 1100}, .n = {650, 1100}, .k = {17, 130}},
    // One column, and one row with long sums: these run on the GEMV kernels.
    {HN_ON_ANY, .m = {1, 1500}, .k = {1, 600}, .batch = {1, 3}},
    {HN_ON_ANY, .n = {1, 300}, .k = {2048, 20000}, .batch = {1, 2}},
    {0}};

// Heads of attention for one token and for several, tiny matrices, and sums that are split.
static const check_range heads[] = {
    {HN_ON_ANY, .m = {1, 24}, .n = {1, 24}, .k = {1, 24}, .batch = {4, 24}},
    {HN_ON_ANY, .m = {33, 140}, .n = {17, 140}, .k = {1, 130}, .batch = {4, 12}},
    {HN_ON_ANY, .m = {17, 600}, .k = {17, 300}, .batch = {4, 16}},
    {HN_ON_ANY, .m = {1, 40}, .n = {1, 20}, .k = {2048, 5000}, .batch = {4, 6}},
    {0}};

typedef struct recipe {
  hone_side bias; // 0 for none
  hone_activation activation;
  bool wide_result;
  bool structured;
} recipe;

// One for each variant of a round, so that few compiles meet every feature.
static const recipe recipes[] = {{HONE_LEFT, HONE_ACTIVATION_RELU, false, false},
                                 {HONE_RIGHT, HONE_ACTIVATION_GELU, true, false},
                                 {0, HONE_ACTIVATION_NONE, true, false},
                                 {HONE_LEFT, HONE_ACTIVATION_NONE, false, true},
                                 {HONE_RIGHT, HONE_ACTIVATION_GELU, false, false},
                                 {HONE_RIGHT, HONE_ACTIVATION_RELU, true, true}};

enum { RECIPES = HN_COUNT(recipes) };

static void add_structured_factors(check_trial *trial, check_operand c) {
  static const hone_structure structures[] = {HONE_SYMMETRIC, HONE_TRIANGULAR,
                                              HONE_UNIT_TRIANGULAR};
  static const char *const names[] = {"symmetric", "triangular", "unit triangular"};
  const bool drawn_for_a = cli_one_in(&trial->choices, 2);
  const bool in_a = c.cols == 1 || (c.rows != 1 && drawn_for_a); // not in a factor of 1 x 1
  const int64_t kind = cli_between(&trial->choices, 0, HN_COUNT(structures) - 1);
  check_draw_uplo(trial);
  check_note(trial, " %s %s m=%" PRId64 " n=%" PRId64, names[kind], in_a ? "A" : "B", c.rows,
             c.cols);
  check_draw_scalars(trial, 0);
  trial->k = in_a ? c.rows : c.cols;
  check_operand a = check_matrix(trial, "A", c.rows, trial->k);
  check_operand b = check_matrix(trial, "B", trial->k, c.cols);
  (in_a ? &a : &b)->structure = structures[kind];
  check_input(trial, &trial->a, a, trial->alpha);
  check_input(trial, &trial->b, b, trial->alpha);
  check_output(trial, &trial->c, c, trial->beta);
  check_multiply(trial, check_op(&trial->a, HONE_NO_TRANS), check_op(&trial->b, HONE_NO_TRANS));
}

static void lay_out(check_trial *trial) {
  static const char *const activations[] = {"", " relu", " gelu"};
  const recipe *chosen = &recipes[trial->variant % RECIPES];
  // Later rounds pair the activations with other recipes.
  trial->activation = (chosen->activation + trial->variant / RECIPES) % HN_COUNT(activations);
  if (trial->type == HONE_I8 && trial->activation)
    trial->activation = HONE_ACTIVATION_RELU;
  trial->side = chosen->bias;
  check_draw_layout(trial);
  check_operand c = check_matrix(trial, "C", trial->m, trial->n);
  c.type = chosen->wide_result ? trial->compute : hn_result_type(trial->precision);
  check_note(trial, " to %s%s", hn_type_name(c.type), activations[trial->activation]);
  (chosen->structured ? add_structured_factors : check_add_general_factors)(trial, c);
  if (chosen->bias)
    check_add_bias(trial, trial->batch);
  trial->idle &= !chosen->bias && !trial->activation;
}

static void add_product_with_axes(check_trial *trial) {
  check_draw_axes(trial);
  check_draw_layout(trial);
  check_operand c = check_matrix(trial, "C", trial->m, trial->n);
  c.type = cli_one_in(&trial->choices, 4) ? trial->compute : hn_result_type(trial->precision);
  check_note(trial, " to %s", hn_type_name(c.type));
  check_add_general_factors(trial, c);
}

static void lay_out_epilogue(check_trial *trial) {
  add_product_with_axes(trial);
  check_add_epilogue(trial, check_epilogues[trial->variant % CHECK_EPILOGUES]);
}

static void lay_out_two_axes(check_trial *trial) {
  add_product_with_axes(trial);
  check_add_epilogue(trial, check_draw_epilogue(trial));
}

const check_form check_form_fused = {lay_out, check_plant_special_values, check_judge_product,
                                     ranges, RECIPES};
const check_form check_form_epilogue = {lay_out_epilogue, check_plant_special_values,
                                        check_judge_product, ranges, CHECK_EPILOGUES};
const check_form check_form_two_axes = {lay_out_two_axes, check_plant_special_values,
                                        check_judge_product, heads, 4};
