#include "workbench/first_values.h"

#include <math.h>

#include "random.h"
#include "workbench/elements.h"
#include "workbench/groups.h"
#include "workbench/systems.h"
#include "workbench/weights.h"

// Different primes, so that a pattern lines up with no tile, and the products of two operands do
// not repeat with them.
static const int64_t periods[CLI_ROLES] = {
    CLI_LONGEST_PERIOD, 65519, 65497, 65479, 65449, 65447, 65437, 65423, 65419, 65413};
static const int64_t block_periods[] = {[CLI_A] = 2039, [CLI_B] = 2029};

// TRMM and TRSM apply their triangle to c again on each call. With entries of at most
// 1 / (16 sqrt(terms)) beside a diagonal of about 1, a call changes the magnitudes in c by a few
// per cent, which a check can see, and this many calls leave it within half's range.
enum { TRIANGLES_PER_RESET = 128 };

static const double largest_half = 65504, largest_wider = 0x1p100;

static bool applies_triangle(const hn_spec_call *call) {
  return cli_function_of(call) == HN_FN_TRMM || cli_function_of(call) == HN_FN_TRSM;
}

static bool squares_a(const cli_formula *formula) {
  const cli_product *product = formula->products;
  return formula->product_count == 1 && product->left.role == product->right.role;
}

// The most that a sum comes to. With random signs it grows as their number's root.
static double largest_sum(const hn_spec_call *call, const cli_formula *formula) {
  const hone_reduction reduction = call->spec.routine->reduction;
  const bool adds_up = squares_a(formula) || reduction == HONE_ASUM || reduction == HONE_SUM;
  return formula->largest * (adds_up ? (double)formula->terms : 4 * sqrt((double)formula->terms));
}

static double range_of_result(const hn_spec_call *call) {
  return call->views[CLI_C].type == HONE_F16 ? largest_half : largest_wider;
}

// What the sums are multiplied by, through the scale of a.
static double damping(const hn_spec_call *call, const cli_formula *formula) {
  if (applies_triangle(call))
    return 1 / (16 * sqrt((double)formula->terms));
  return fmin(1, range_of_result(call) / (2 * largest_sum(call, formula)));
}

static double scale_of(const hn_spec_call *call, const cli_formula *formula, cli_role role) {
  if (call->views[role].type == HONE_I8 && !hn_is_integer(call->views[CLI_C].type))
    return CLI_DECODED_INT8;
  if (hn_is_integer(call->views[role].type))
    return INT8_MAX;
  if (hn_is_lapack(call->spec.routine))
    return cli_system_scale(call, role);
  const double factor = role == CLI_A ? damping(call, formula) : 1;
  return squares_a(formula) ? sqrt(factor) : factor;
}

static void set_diagonal(const hone_view *view, cli_operand *operand) {
  cli_random random = {0};
  for (int64_t matrix = 0; matrix < view->batch; matrix++) {
    for (int64_t i = 0; i < hn_min(view->rows, view->cols); i++)
      hn_store_scalar(view->type, operand->pattern, cli_address(view, i, i, matrix),
                      cli_large_element(view, &random));
  }
}

// ROTM's parameters, for the same rotation as ROT's.
static void set_rotation(const hone_view *view, cli_operand *operand) {
  static const double param[] = {-1, HN_SPEC_COSINE, -HN_SPEC_SINE, HN_SPEC_SINE, HN_SPEC_COSINE};
  for (int64_t matrix = 0; matrix < view->batch; matrix++)
    for (int i = 0; i < HN_COUNT(param); i++)
      hn_store_scalar(view->type, operand->pattern, cli_address(view, i, 0, matrix),
                      hone_real(param[i]));
}

// ROTMG gives up on a negative weight, and with positive numbers ROTG has one sign in every BLAS.
static void set_positive(const hone_view *view, cli_operand *operand) {
  hone_scalar value = cli_operand_element(operand, 0);
  value.real = fabs(value.real);
  hn_store_scalar(view->type, operand->pattern, 0, value);
}

typedef void setter(const hone_view *view, cli_operand *operand);

static setter *setter_for(const hn_spec_call *call, cli_role role) {
  const hn_function function = cli_function_of(call);
  if (applies_triangle(call) && role == CLI_A && call->views[role].structure == HONE_TRIANGULAR)
    return set_diagonal;
  if (function == HN_FN_ROTM && role == CLI_B)
    return set_rotation;
  return function == HN_FN_ROTG || function == HN_FN_ROTMG ? set_positive : NULL;
}

static hone_status choose_pattern(const hn_spec_call *call, const cli_formula *formula,
                                  cli_role role, cli_operand *operand) {
  const hone_view *view = &call->views[role];
  operand->elements = call->elements[role];
  if (!view->type)
    return HONE_SUCCESS;
  if (role <= CLI_B && hn_is_quantised(view->type))
    return cli_choose_weights(view, block_periods[role], operand);
  HN_TRY(
      cli_operand_make_pattern(operand, periods[role], view->type, scale_of(call, formula, role)));
  setter *set = setter_for(call, role);
  if (set) {
    HN_TRY(cli_operand_spell_out(operand));
    set(view, operand);
  }
  return HONE_SUCCESS;
}

hone_status cli_choose_values(const hn_spec_call *call, const cli_formula *formula,
                              cli_operand operands[CLI_ROLES]) {
  for (cli_role role = CLI_A; role < CLI_ROLES; role++)
    HN_TRY(choose_pattern(call, formula, role, &operands[role]));
  return hn_is_lapack(call->spec.routine) ? cli_make_system(call, operands)
                                          : cli_make_groups(call, operands);
}

int64_t cli_calls_per_reset(const hn_spec_call *call, const cli_formula *formula) {
  if (hn_is_lapack(call->spec.routine))
    return cli_system_calls_per_reset(call);
  if (!hn_is_floating(call->views[CLI_C].type))
    return 0;
  const bool drifts = applies_triangle(call) || cli_function_of(call) == HN_FN_ROTMG;
  const double growth = fabs(formula->in_place ? formula->alpha : formula->beta);
  const double first = fabs(formula->alpha) * largest_sum(call, formula) * damping(call, formula);
  const double headroom = range_of_result(call) / (2 * (first + 1));
  double calls = drifts ? TRIANGLES_PER_RESET : INFINITY;
  if (growth > 1)
    calls = fmin(calls, log(headroom) / log(growth));
  // A half stops growing once it is 2^12 times what is added to it.
  else if (growth == 1 && !formula->in_place && headroom < 0x1p12)
    calls = headroom;
  return isinf(calls) ? 0 : (int64_t)fmax(1, calls);
}
