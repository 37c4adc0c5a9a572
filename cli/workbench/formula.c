#include "workbench/formula.h"

#include "workbench/elements.h"

static cli_factor factor_of(const hn_spec_call *call, cli_role role) {
  return (cli_factor){.role = role, .view = call->views[role]};
}

static cli_factor reflected(cli_factor factor, bool conjugates) {
  factor.view = hone_transposed(conjugates ? hone_conjugated(factor.view) : factor.view);
  return factor;
}

cli_factor cli_patches_of(const hn_spec_call *call) {
  const hone_window *window = &call->window;
  cli_factor patches = {.role = CLI_A, .view = call->views[CLI_A], .is_patches = true};
  patches.view.rows = call->views[CLI_C].rows;
  patches.view.cols = window->channels / window->groups * window->kernel_h * window->kernel_w;
  return patches;
}

static int find_products(const hn_spec_call *call, cli_product products[CLI_MAX_PRODUCTS]) {
  const bool has_b = call->views[CLI_B].type;
  const cli_factor a = factor_of(call, CLI_A);
  const cli_factor b = factor_of(call, has_b ? CLI_B : CLI_A);
  const cli_factor c = factor_of(call, CLI_C);
  const bool is_hermitian = c.view.structure == HONE_HERMITIAN;
  const bool conjugates = call->spec.routine->conjugates;
  const bool from_right = hn_spec_flag(&call->spec, 's') == 'r';
  switch (cli_function_of(call)) {
  case HN_FN_GEMM:
  case HN_FN_GEMM_FUSED:
  case HN_FN_GEMM_GROUPED:
  case HN_FN_GEMM_LIST:
  case HN_FN_GEMV:
    products[0] =
        from_right ? (cli_product){b, a} : (cli_product){a, has_b ? b : reflected(a, is_hermitian)};
    return 1;
  case HN_FN_TRMM:
  case HN_FN_TRSM:
    products[0] = from_right ? (cli_product){c, a} : (cli_product){a, c};
    return 1;
  case HN_FN_RANK_1:
    products[0] = (cli_product){a, reflected(b, conjugates)};
    return 1;
  case HN_FN_RANK_2:
  case HN_FN_RANK_2K:
    products[0] = (cli_product){a, reflected(b, is_hermitian)};
    products[1] = (cli_product){b, reflected(a, is_hermitian)};
    return 2;
  case HN_FN_DOT:
  case HN_FN_DOT_WIDE:
    products[0] = (cli_product){reflected(a, conjugates), b};
    return 1;
  case HN_FN_CONVGEMM:
    products[0] = (cli_product){cli_patches_of(call), b};
    return 1;
  default:
    return 0;
  }
}

static int64_t width_of(const cli_factor *factor) {
  const cli_diagonals diagonals = cli_nonzero_diagonals(&factor->view);
  return diagonals.below + diagonals.above + 1;
}

static int64_t count_terms(const hn_spec_call *call, const cli_formula *formula) {
  const cli_product *product = formula->products;
  if (formula->product_count > 0)
    return formula->product_count *
           hn_min(product->left.view.cols,
                  hn_min(width_of(&product->left), width_of(&product->right)));
  if (cli_function_of(call) == HN_FN_COL2IM)
    return call->window.kernel_h * call->window.kernel_w;
  return cli_function_of(call) == HN_FN_REDUCE ? call->views[CLI_A].rows : 1;
}

static unsigned written_beside_c(hn_function function) {
  switch (function) {
  case HN_FN_SWAP:
  case HN_FN_ROT:
  case HN_FN_ROTM:
    return 1U << CLI_A;
  case HN_FN_ROTG:
    return 1U << CLI_A | 1U << CLI_B | 1U << CLI_D;
  case HN_FN_ROTMG:
    return 1U << CLI_A | 1U << CLI_B | 1U << CLI_E;
  case HN_FN_POTRF:
  case HN_FN_POTRI:
  case HN_FN_GETRI:
  case HN_FN_TRTRI:
    return 1U << CLI_INFO;
  case HN_FN_GETRF:
    return 1U << CLI_B | 1U << CLI_INFO;
  case HN_FN_GEQRF:
    return 1U << CLI_B;
  case HN_FN_GELS:
  case HN_FN_GELSY:
    return 1U << CLI_A | 1U << CLI_INFO;
  default:
    return 0;
  }
}

// A spectrum only reads A, and only writes the rest.
static unsigned outputs_of_spectrum(const hn_spec_call *call) {
  unsigned written = 0;
  for (cli_role role = CLI_B; role <= CLI_VH; role++)
    written |= call->views[role].type ? 1U << role : 0;
  return written;
}

// A quantised value may be rounded to the other factor's type, and fp8's sums have few bits.
static double cut_of(const hn_spec_call *call) {
  const hone_type a = call->views[CLI_A].type;
  const hone_type b = call->views[CLI_B].type ? call->views[CLI_B].type : call->views[CLI_C].type;
  const hone_math math = hn_spec_math(&call->spec);
  const bool has_blocks = hn_is_quantised(a) || hn_is_quantised(b);
  const bool is_rounded = (math == HONE_MATH_NARROW && (hn_is_narrow(a) || hn_is_narrow(b))) ||
                          (has_blocks && (hn_is_narrow(hn_is_quantised(a) ? b : a))) ||
                          (hn_is_fp8(a) && hn_is_fp8(b) && hn_is_narrow(call->views[CLI_C].type));
  const double of_mode =
      math && (int)math < HN_MODE_COUNT ? hn_precision_traits(hn_precision_in(math))->roundoff : 0;
  const hone_type narrowest = a == HONE_BF16 || b == HONE_BF16 ? HONE_BF16 : HONE_F16;
  return is_rounded && of_mode < hn_roundoff(narrowest) ? hn_roundoff(narrowest) : of_mode;
}

cli_formula cli_formula_of(const hn_spec_call *call) {
  const hn_function function = cli_function_of(call);
  const bool is_update = function == HN_FN_RANK_1 || function == HN_FN_RANK_2;
  const bool is_in_integers = hn_is_integer(call->views[CLI_C].type);
  cli_formula formula = {.alpha = (double)call->spec.options[HN_ALPHA],
                         .beta = is_update ? 1 : (double)call->spec.options[HN_BETA],
                         .sum = HONE_F32,
                         .largest = 1,
                         .cut = is_in_integers ? 0 : cut_of(call),
                         .written = 1U << CLI_C | written_beside_c(function)};
  formula.product_count = find_products(call, formula.products);
  formula.terms = count_terms(call, &formula);
  formula.in_place = function == HN_FN_TRMM || function == HN_FN_TRSM || function == HN_FN_SCAL ||
                     (written_beside_c(function) && function != HN_FN_ROTG) ||
                     (hn_is_lapack(call->spec.routine) && function != HN_FN_DET);
  if (hn_is_spectrum(call->spec.routine)) {
    formula.written = outputs_of_spectrum(call);
    formula.in_place = false;
  }
  for (cli_role role = CLI_A; role <= CLI_C; role++) {
    const hone_type type = call->views[role].type;
    if (type && (is_in_integers || !hn_is_integer(type)))
      formula.sum = hn_common_type(formula.sum, type);
    if (type == HONE_I8 && !is_in_integers)
      formula.largest *= CLI_DECODED_INT8;
  }
  return formula;
}
