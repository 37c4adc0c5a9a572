// The forms of the products of weights and activations. A case's precision is that of the
// activations, and it draws the type of the weights. m counts their rows and n the activations'
// columns, until the case makes the weights its B.
#include <inttypes.h>

#include "check/epilogues.h"
#include "check/formats.h"
#include "check/products.h"
#include "plan/few.h"

enum { SOME_COLUMNS = 96 }; // the most that gemm_few takes, in several passes

static const check_range few_columns[] = {
    {HN_ON_ANY, .m = {1, 140}, .n = {1, 16}, .k = {1, 600}, .batch = {1, 2}},
    {HN_ON_ANY, .m = {200, 1100}, .n = {1, 16}, .k = {300, 1024}},
    {HN_ON_ANY, .m = {1, 140}, .n = {1, 16}, .k = {2048, 9000}, .batch = {1, 2}},
    {HN_ON_ANY, .m = {33, 300}, .n = {17, SOME_COLUMNS}, .k = {32, 800}},
    {HN_ON_ANY, .m = {17, 140}, .n = {1, 16}, .k = {200, 600}, .batch = {4, 9}},
    {0}};

static const check_range many_columns[] = {
    {HN_ON_ANY, .m = {1, 70}, .n = {34, 70}, .k = {1, 140}, .batch = {1, 3}},
    {HN_ON_ANY, .m = {97, 400}, .n = {97, 300}, .k = {1, 520}},
    {HN_ON_ANY, .m = {17, 70}, .n = {97, 140}, .k = {2048, 5000}},
    {HN_ON_ANY, .m = {33, 140}, .n = {97, 140}, .k = {32, 300}, .batch = {2, 6}},
    {0}};

typedef struct recipe {
  hone_type weights, activations;
  bool lies_across_k; // the weights
} recipe;

// The counts are odd, and no multiples of CHECK_SWEEP_CYCLE, so that each recipe comes to meet both
// alignments and every kind of case.
enum { OWN_TYPE = CHECK_FORMATS, CODED_COLUMNS, ANY_CODED, FEW_RECIPES };
enum { FP8_BY_FP8 = CHECK_FORMATS, INT8_BY_INT8, ACROSS_K, NARROW, BOTH_QUANTISED, MANY_RECIPES };

static hone_type focused_weights(const check_trial *trial) {
  return trial->setting->focus ? trial->setting->focus->weights : 0;
}

// Whether a case may grow, so that the sweep's family takes it. A simulator's may not.
static bool is_roomy_sweep(const check_trial *trial) {
  return trial->setting->focus && !trial->setting->sizes && trial->setting->max_work >= 1 << 22;
}

static void add_product(check_trial *trial, recipe r, bool aligns_activations) {
  cli_random *choices = &trial->choices;
  const bool in_b = cli_one_in(choices, 2);
  const bool activations_along_k = !cli_one_in(choices, 4) || hn_is_quantised(r.activations);
  int64_t *const along = r.lies_across_k ? &trial->m : &trial->k;
  *along = check_whole_blocks(r.weights, *along);
  const int64_t m = in_b ? trial->n : trial->m, n = in_b ? trial->m : trial->n;
  trial->m = m;
  trial->n = n;
  trial->weights = r.weights;
  trial->has_weights_in_b = in_b;

  check_draw_axes(trial);
  check_draw_storage_order(trial);
  check_operand c = check_matrix(trial, "C", m, n);
  c.type = cli_one_in(choices, 4) ? trial->compute : trial->type;
  check_note(trial, " to %s m=%" PRId64 " n=%" PRId64 " k=%" PRId64 "%s", hn_type_name(c.type), m,
             n, trial->k, trial->math == HONE_MATH_NARROW ? " narrow" : "");
  check_draw_scalars(trial, 0);
  const bool aligned = trial->aligned;
  trial->aligned = aligned || (aligns_activations && in_b);
  check_add_typed(trial, &trial->a,
                  check_matrix_in(trial, "A", in_b ? r.activations : r.weights,
                                  in_b ? activations_along_k : !r.lies_across_k, m, trial->k));
  trial->aligned = aligned || (aligns_activations && !in_b);
  check_add_typed(trial, &trial->b,
                  check_matrix_in(trial, "B", in_b ? r.weights : r.activations,
                                  in_b ? r.lies_across_k : !activations_along_k, trial->k, n));
  trial->aligned = aligned;
  check_output(trial, &trial->c, c, trial->beta);
  check_multiply(trial, check_op(&trial->a, HONE_NO_TRANS), check_op(&trial->b, HONE_NO_TRANS));
  check_add_epilogue(trial, check_draw_epilogue(trial));
}

// Kernels are compiled for a power of two of columns. The family takes plain weights only if they
// are many, and their columns several.
static void fit_to_few_columns(check_trial *trial, hone_type weights) {
  enum { MANY_WEIGHTS = 1 << 16 };
  const bool is_plain = !hn_is_coded(weights);
  const int64_t most = (int64_t)1 << cli_between(&trial->choices, is_plain, 4);
  if (trial->setting->sizes)
    return;
  if (trial->n > most && trial->n <= HN_FEW_COLUMNS)
    trial->n = cli_between(&trial->random, most / 2 + 1, most);
  if (is_plain && is_roomy_sweep(trial) && trial->m * trial->k < MANY_WEIGHTS) {
    trial->k += 256;
    trial->m += MANY_WEIGHTS / trial->k;
  }
}

static void lay_out_few(check_trial *trial) {
  const int place = check_recipe_of(trial, FEW_RECIPES);
  recipe r = {check_draw_format(trial, CHECK_CODED_FORMATS), trial->type, false};
  if (focused_weights(trial))
    r.weights = focused_weights(trial);
  else if (place < CHECK_FORMATS)
    r.weights = check_formats[place];
  else if (place == OWN_TYPE)
    r.weights = trial->type;
  else if (place == CODED_COLUMNS)
    r.activations = r.weights == HONE_I8 ? HONE_I8 : HONE_F8_E4M3;
  // Only a CPU's solver takes that layout.
  const bool may_cross = !trial->setting->focus || trial->setting->kind == HN_CPU;
  r.lies_across_k = cli_one_in(&trial->choices, 3) && may_cross && !hn_is_quantised(r.weights) &&
                    !focused_weights(trial);
  fit_to_few_columns(trial, r.weights);
  // NVIDIA's kernel takes blocks at any address, but only aligned columns.
  add_product(trial, r, !cli_one_in(&trial->choices, 4));
}

static recipe recipe_for_many(check_trial *trial) {
  const int place = check_recipe_of(trial, MANY_RECIPES);
  const hone_type quantised = check_draw_format(trial, CHECK_QUANTISED_FORMATS);
  const hone_type fp8 = cli_one_in(&trial->choices, 2) ? HONE_F8_E4M3 : HONE_F8_E5M2;
  if (hn_is_fp8(focused_weights(trial)) && trial->type == HONE_F16) // a sweep of fp8's own kernels
    return (recipe){focused_weights(trial), focused_weights(trial), false};
  if (focused_weights(trial) || place < CHECK_FORMATS)
    return (recipe){focused_weights(trial) ? focused_weights(trial) : check_formats[place],
                    trial->type, false};
  switch (place) {
  case FP8_BY_FP8:
    return (recipe){fp8, fp8, false};
  case INT8_BY_INT8:
    return (recipe){HONE_I8, HONE_I8, false};
  case ACROSS_K:
    return (recipe){quantised, trial->type, true};
  case NARROW:
    trial->math = trial->type == HONE_F32 ? HONE_MATH_NARROW : trial->math;
    return (recipe){check_draw_format(trial, CHECK_FORMATS), trial->type, false};
  default: // its blocks divide those of any other type
    return (recipe){quantised, HONE_Q8_0, false};
  }
}

static void lay_out_many(check_trial *trial) {
  recipe r = recipe_for_many(trial);
  r.lies_across_k |= cli_one_in(&trial->choices, 3) && !hn_is_quantised(r.weights);
  // A sweep keeps out of the reach of gemm_few, and n keeps its place within a tile.
  if (is_roomy_sweep(trial) && trial->n <= SOME_COLUMNS)
    trial->n += 128;
  add_product(trial, r, false);
}

static void scale_element(check_operand *operand, bool transposed, int64_t line, int64_t step,
                          double factor) {
  const int64_t i = transposed ? step : line, j = transposed ? line : step;
  check_set(operand, i, j, 0,
            hone_real(factor * check_element(operand, operand->before, i, j, 0).real));
}

// Floats that are split into narrow parts must keep their range. In the first problem, the columns
// differ by up to 2^40, and the steps of k by up to 2^60. Odd rows of the weights meet only the
// small steps.
static void widen_range(check_trial *trial) {
  const bool in_b = trial->has_weights_in_b;
  check_operand *weights = in_b ? &trial->b : &trial->a;
  check_operand *activations = in_b ? &trial->a : &trial->b;
  const int64_t rows = in_b ? trial->n : trial->m, columns = in_b ? trial->m : trial->n;
  for (int64_t step = 0; step < trial->k; step++) {
    const int exponent = (int)-cli_between(&trial->random, 0, 60);
    for (int64_t j = 0; j < columns; j++)
      scale_element(activations, !in_b, j, step, ldexp(1, exponent + (int)(j * 7 % 41) - 20));
    for (int64_t i = 1; i < rows && exponent > -40; i += 2)
      scale_element(weights, in_b, i, step, 0);
  }
}

static void plant(check_trial *trial) {
  const hone_type activations = (trial->has_weights_in_b ? &trial->a : &trial->b)->type;
  if (activations == HONE_F32 && trial->math != HONE_MATH_NARROW && !trial->whole &&
      !trial->zero_alpha && trial->batch > 0 && cli_one_in(&trial->random, 2))
    widen_range(trial);
  check_plant_special_values(trial);
}

const check_form check_form_few = {lay_out_few, plant, check_judge_product, few_columns,
                                   FEW_RECIPES};
const check_form check_form_weights = {lay_out_many, plant, check_judge_product, many_columns,
                                       MANY_RECIPES};
