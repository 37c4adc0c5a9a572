#include "workbench/reference.h"

#include <math.h>
#include <stdlib.h>

#include "workbench/elements.h"
#include "workbench/matrix.h"
#include "workbench/scalars.h"

static void add_term(cli_spot *sum, hone_scalar term) {
  sum->value.real += term.real;
  sum->value.imag += term.imag;
  sum->magnitude += cli_magnitude(term);
}

static cli_matrix matrix_of(const cli_workbench *bench, cli_factor factor) {
  return (cli_matrix){factor, &bench->operands[factor.role], &bench->call.window, NULL, 0};
}

static cli_matrix operand_of(const cli_workbench *bench, cli_role role) {
  return matrix_of(bench, (cli_factor){.role = role, .view = bench->call.views[role]});
}

static hone_scalar element_of(const cli_workbench *bench, cli_role role, int64_t row, int64_t col,
                              int64_t batch) {
  const cli_matrix matrix = operand_of(bench, role);
  return cli_matrix_element(&matrix, row, col, batch);
}

static hone_scalar given(const cli_workbench *bench, cli_role role, const cli_spot *spot) {
  return element_of(bench, role, spot->row, spot->col, spot->batch);
}

// Leaves out the terms in which either factor is zero by its structure.
static void add_row_times_column(cli_matrix *left, cli_matrix *right, cli_spot *spot) {
  const cli_diagonals in_row = cli_nonzero_diagonals(&left->factor.view);
  const cli_diagonals in_col = cli_nonzero_diagonals(&right->factor.view);
  const int64_t first = hn_max(0, hn_max(spot->row - in_row.below, spot->col - in_col.above));
  const int64_t last = hn_min(left->factor.view.cols - 1,
                              hn_min(spot->row + in_row.above, spot->col + in_col.below));
  if (last < first)
    return;
  if (left->factor.is_patches)
    left->group = spot->col * left->window->groups / right->factor.view.cols;
  cli_line row = cli_matrix_line(left, spot->row, first, spot->batch, true, last - first + 1);
  cli_line col = cli_matrix_line(right, first, spot->col, spot->batch, false, last - first + 1);
  cli_spot sum = *spot;
  for (int64_t i = first; i <= last; i++)
    add_term(&sum, cli_times(cli_line_next(&row), cli_line_next(&col)));
  *spot = sum;
}

static hone_status add_product(cli_matrix left, cli_matrix right, int64_t terms, cli_spot *spots,
                               int count) {
  hone_status status = cli_matrix_open(&left, terms);
  if (status == HONE_SUCCESS)
    status = cli_matrix_open(&right, terms);
  for (int i = 0; status == HONE_SUCCESS && i < count; i++)
    add_row_times_column(&left, &right, &spots[i]);
  free(left.values);
  free(right.values);
  return status;
}

// The routine looks for the element with the largest.
static double key_of(const hn_spec_call *call, hone_scalar value) {
  const hone_reduction reduction = call->spec.routine->reduction;
  const bool by_magnitude = reduction <= HONE_IAMIN ||
                            (reduction != HONE_ARGMAX && hn_is_complex(call->views[CLI_A].type));
  const double key = by_magnitude ? cli_magnitude(value) : value.real;
  return reduction == HONE_IAMIN || reduction == HONE_IMIN ? -key : key;
}

double cli_key_at(const cli_workbench *bench, int64_t index, int64_t batch) {
  const bool is_inside = index >= 0 && index < bench->formula.terms;
  return is_inside ? key_of(&bench->call, element_of(bench, CLI_A, index, 0, batch)) : NAN;
}

static void reduce_line(const hn_spec_call *call, cli_line x, int64_t length, cli_spot *spot) {
  const hone_reduction reduction = call->spec.routine->reduction;
  double total = cli_gives_index(call) ? -INFINITY : 0;
  double magnitude = 0;
  for (int64_t i = 0; i < length; i++) {
    const hone_scalar value = cli_line_next(&x);
    magnitude += cli_magnitude(value);
    if (reduction == HONE_NRM2)
      total += cli_square(value);
    else if (reduction == HONE_SUM)
      total += value.real + value.imag;
    else if (reduction != HONE_ASUM && key_of(call, value) > total)
      total = key_of(call, value);
  }
  total = reduction == HONE_NRM2 ? sqrt(total) : reduction == HONE_ASUM ? magnitude : total;
  spot->value = hone_real(total);
  spot->magnitude = reduction == HONE_SUM ? magnitude : fabs(total);
}

static hone_status reduce(const cli_workbench *bench, cli_spot *spots, int count) {
  const int64_t length = bench->formula.terms;
  cli_matrix x = operand_of(bench, CLI_A);
  HN_TRY(cli_matrix_open(&x, length));
  for (cli_spot *spot = spots; spot < spots + count; spot++)
    reduce_line(&bench->call, cli_matrix_line(&x, 0, 0, spot->batch, false, length), length, spot);
  free(x.values);
  return HONE_SUCCESS;
}

// Adds each patch that holds the spot's element of the image.
static void add_patches(const cli_workbench *bench, cli_spot *spot) {
  const hone_window *window = &bench->call.window;
  const int64_t taps = bench->formula.terms;
  const int64_t first_tap = spot->row / (window->height * window->width) * taps;
  for (int64_t position = 0; position < bench->call.views[CLI_A].rows; position++)
    for (int64_t tap = first_tap; tap < first_tap + taps; tap++)
      if (cli_image_index(window, 0, position, tap) == spot->row)
        add_term(spot, element_of(bench, CLI_A, position, tap, spot->batch));
}

// ROTMG's new x1, for positive weights.
static double modified_x1(const cli_workbench *bench, const cli_spot *spot) {
  const double x1 = given(bench, CLI_C, spot).real;
  const double y1 = given(bench, CLI_D, spot).real;
  const double of_x = given(bench, CLI_A, spot).real * x1 * x1;
  const double of_y = given(bench, CLI_B, spot).real * y1 * y1;
  return of_x > of_y ? x1 * (1 + of_y / of_x) : y1 * (1 + of_x / of_y);
}

static void add_function(const cli_workbench *bench, cli_spot *spot) {
  const hone_scalar a = given(bench, CLI_A, spot);
  const hone_scalar b = given(bench, CLI_B, spot);
  const hone_scalar c = given(bench, CLI_C, spot);
  switch (cli_function_of(&bench->call)) {
  case HN_FN_SCAL:
    add_term(spot, c);
    break;
  case HN_FN_HAD:
    add_term(spot, cli_times(a, b));
    break;
  case HN_FN_DIV:
  case HN_FN_DIV_NO_NAN:
    add_term(spot, cli_scaled(1 / cli_square(b), cli_times(a, hn_conjugate(b))));
    break;
  case HN_FN_ROT:
    add_term(spot, cli_scaled(-HN_SPEC_SINE, a));
    add_term(spot, cli_scaled(HN_SPEC_COSINE, c));
    break;
  case HN_FN_ROTM:
    add_term(spot, cli_times(element_of(bench, CLI_B, 2, 0, spot->batch), a));
    add_term(spot, cli_times(element_of(bench, CLI_B, 4, 0, spot->batch), c));
    break;
  case HN_FN_ROTG:
    add_term(spot, hone_real(sqrt(cli_square(a) / (cli_square(a) + cli_square(b)))));
    break;
  case HN_FN_ROTMG:
    add_term(spot, hone_real(modified_x1(bench, spot)));
    break;
  case HN_FN_IM2COL: {
    const cli_matrix patches = matrix_of(bench, cli_patches_of(&bench->call));
    add_term(spot, cli_matrix_element(&patches, spot->row, spot->col, spot->batch));
    break;
  }
  case HN_FN_COL2IM:
    add_patches(bench, spot);
    break;
  default:
    add_term(spot, a);
  }
}

static double activated(hone_activation activation, double x) {
  switch (activation) {
  case HONE_ACTIVATION_RELU:
    return fmax(x, 0);
  case HONE_ACTIVATION_GELU:
    return x * (1 + erf(x * M_SQRT1_2)) / 2;
  case HONE_ACTIVATION_SILU:
    return x / (1 + exp(-x));
  case HONE_ACTIVATION_GELU_TANH:
    return x * (1 + tanh(M_2_SQRTPI * M_SQRT1_2 * (x + 0.044715 * x * x * x))) / 2;
  default:
    return x;
  }
}

static void scale(cli_spot *spot, double factor) {
  spot->value = cli_scaled(factor, spot->value);
  spot->magnitude *= fabs(factor);
}

// The spot's element of an epilogue's operand, which may be one row or one column.
static double fused_or(const cli_workbench *bench, cli_role role, const cli_spot *spot,
                       double absent) {
  const hone_view *view = &bench->call.views[role];
  if (!hn_spec_fuses(&bench->call.spec, (int)role))
    return absent;
  return element_of(bench, role, spot->row % view->rows, spot->col % view->cols, spot->batch).real;
}

static void wrap_if_integer(hone_type type, cli_spot *spot) {
  if (!hn_is_integer(type))
    return;
  hone_scalar stored;
  hn_store_scalar(type, &stored, 0, spot->value);
  spot->value = hn_load_scalar(type, &stored, 0);
}

static void apply_epilogue(const cli_workbench *bench, cli_spot *spot) {
  const hn_spec *spec = &bench->call.spec;
  const cli_formula *formula = &bench->formula;
  const hone_view *c = &bench->call.views[CLI_C];
  const hone_activation activation = (hone_activation)spec->options[HN_ACTIVATION];
  scale(spot, formula->alpha * fused_or(bench, CLI_ROW_SCALE, spot, 1) *
                  fused_or(bench, CLI_COL_SCALE, spot, 1));
  add_term(spot, cli_scaled(formula->beta, given(bench, CLI_C, spot)));
  add_term(spot, hone_real(fused_or(bench, CLI_D, spot, 0)));
  add_term(spot, hone_real(fused_or(bench, CLI_ADDEND, spot, 0)));
  wrap_if_integer(c->type, spot);
  if (hn_spec_fuses(spec, CLI_GATE))
    scale(spot, activated(activation, given(bench, CLI_GATE, spot).real));
  else
    spot->value.real = activated(activation, spot->value.real);
  wrap_if_integer(c->type, spot);
  if (c->structure == HONE_HERMITIAN && spot->row == spot->col)
    spot->value.imag = 0;
}

hone_status cli_work_out(const cli_workbench *bench, cli_spot *spots, int count) {
  const cli_formula *formula = &bench->formula;
  if (cli_function_of(&bench->call) == HN_FN_REDUCE)
    return reduce(bench, spots, count);
  for (int i = 0; i < formula->product_count; i++)
    HN_TRY(add_product(matrix_of(bench, formula->products[i].left),
                       matrix_of(bench, formula->products[i].right), formula->terms, spots, count));
  for (int i = 0; i < count; i++) {
    if (formula->product_count == 0)
      add_function(bench, &spots[i]);
    apply_epilogue(bench, &spots[i]);
  }
  return HONE_SUCCESS;
}

hone_status cli_multiply_back(const cli_workbench *bench, const cli_operand *solution,
                              int64_t first, cli_spot *spots, int count) {
  cli_matrix left = matrix_of(bench, bench->formula.products[0].left);
  cli_matrix right = matrix_of(bench, bench->formula.products[0].right);
  cli_matrix *x = left.factor.role == CLI_C ? &left : &right;
  x->operand = solution;
  x->factor.view.offset -= (uint64_t)first;
  return add_product(left, right, bench->formula.terms, spots, count);
}
