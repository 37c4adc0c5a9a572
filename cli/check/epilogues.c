#include "check/epilogues.h"

#include "check/form.h"

enum { SCALES = CHECK_ROW_SCALE | CHECK_COL_SCALE };

const check_epilogue check_epilogues[CHECK_EPILOGUES] = {
    {CHECK_ROW_SCALE | CHECK_ADDEND | CHECK_BIAS, HONE_ACTIVATION_GELU_TANH},
    {CHECK_GATE, HONE_ACTIVATION_SILU},
    {SCALES, HONE_ACTIVATION_NONE},
    {SCALES | CHECK_BIAS | CHECK_ADDEND | CHECK_GATE, HONE_ACTIVATION_GELU},
    {CHECK_BIAS, HONE_ACTIVATION_SILU},
    {CHECK_ADDEND | CHECK_GATE, HONE_ACTIVATION_RELU},
    {CHECK_COL_SCALE | CHECK_GATE, HONE_ACTIVATION_NONE}};

check_epilogue check_draw_epilogue(check_trial *trial) {
  const int64_t chosen = cli_between(&trial->choices, 0, 2 * CHECK_EPILOGUES - 1);
  return chosen < CHECK_EPILOGUES && !hn_is_complex(trial->type) ? check_epilogues[chosen]
                                                                 : (check_epilogue){0};
}

// An operand in double precision would widen the whole product, so only a double one gets it.
static void add_in_any_type(check_trial *trial, check_operand *slot, check_operand operand) {
  const hone_type types[] = {trial->c.type, trial->compute, HONE_F16, HONE_BF16};
  operand.type =
      types[cli_between(&trial->choices, 0, trial->type == HONE_I8 ? 0 : HN_COUNT(types) - 1)];
  check_input(trial, slot, operand, NULL);
  check_note(trial, " in %s", hn_type_name(operand.type));
}

void check_add_bias(check_trial *trial, int64_t batch) {
  const bool left = trial->side == HONE_LEFT;
  check_operand bias =
      check_vector(trial, left ? "bias column" : "bias row", left ? trial->c.rows : trial->c.cols);
  bias.batch = batch;
  add_in_any_type(trial, &trial->d, bias);
}

// With two axes, the strides tell what is shared.
static int64_t draw_batch(check_trial *trial) {
  const bool shared = cli_one_in(&trial->choices, 2);
  return shared && !check_has(trial->routine, CHECK_TWO_AXES) ? 1 : trial->batch;
}

// Mostly with C's layout and these sizes, but either size may be 1, which is repeated.
static void add_matrix(check_trial *trial, check_operand *slot, const char *name, int64_t rows,
                       int64_t cols, double scale) {
  cli_random *choices = &trial->choices;
  const int64_t repeated = cli_between(choices, 0, 7);
  check_operand matrix =
      check_matrix(trial, name, repeated == 0 ? 1 : rows, repeated == 1 ? 1 : cols);
  const bool by_rows = (trial->c.layout == HONE_ROW_MAJOR) != cli_one_in(choices, 4);
  matrix.layout = by_rows ? HONE_ROW_MAJOR : HONE_COL_MAJOR;
  matrix.batch = draw_batch(trial);
  matrix.scale = scale;
  add_in_any_type(trial, slot, matrix);
  check_note(trial, " %s%s", by_rows ? "by rows" : "by columns",
             repeated == 0   ? " with one row"
             : repeated == 1 ? " with one column"
                             : "");
}

static bool needs_scale(const check_trial *trial, const check_operand *factor) {
  return factor->type == HONE_I8 && trial->type != HONE_I8;
}

void check_add_epilogue(check_trial *trial, check_epilogue epilogue) {
  static const char *const activations[] = {"", ", relu", ", gelu", ", silu", ", gelu_tanh"};
  const double per_code = 0x1p-7;
  const int64_t m = trial->c.rows, n = trial->c.cols;
  const bool scales_a = needs_scale(trial, &trial->a), scales_b = needs_scale(trial, &trial->b);
  const bool is_smooth = epilogue.activation > HONE_ACTIVATION_RELU;
  trial->activation =
      is_smooth && trial->type == HONE_I8 ? HONE_ACTIVATION_RELU : epilogue.activation;
  if (epilogue.operands & CHECK_BIAS) {
    trial->side = cli_one_in(&trial->choices, 2) ? HONE_LEFT : HONE_RIGHT;
    check_add_bias(trial, draw_batch(trial));
  }
  if (scales_a || (epilogue.operands & CHECK_ROW_SCALE))
    add_matrix(trial, &trial->row_scale, "row_scale", m, 1, scales_a ? per_code : 0);
  if (scales_b || (epilogue.operands & CHECK_COL_SCALE))
    add_matrix(trial, &trial->col_scale, "col_scale", 1, n, scales_b ? per_code : 0);
  if (epilogue.operands & CHECK_ADDEND)
    add_matrix(trial, &trial->addend, "addend", m, n, 0);
  if (epilogue.operands & CHECK_GATE) // wide enough for the activations' tails
    add_matrix(trial, &trial->gate, "gate", m, n, trial->whole ? 0 : 8);
  check_note(trial, "%s", activations[trial->activation]);
  trial->idle &= !check_has_epilogue(trial);
}

bool check_has_epilogue(const check_trial *trial) {
  return trial->activation || trial->d.name || trial->row_scale.name || trial->col_scale.name ||
         trial->addend.name || trial->gate.name;
}

void check_plant_mask(check_trial *trial) {
  check_operand *addend = &trial->addend;
  if (!trial->special || !hn_is_floating(addend->type) || addend->batch == 0)
    return;
  for (int64_t j = 0; j < addend->cols; j++)
    for (int64_t i = j + 1; i < addend->rows; i += 3)
      check_set(addend, i, j, 0, hone_real(-INFINITY));
}

static double repeated(const check_operand *operand, int64_t i, int64_t j, int64_t b) {
  return check_element(operand, operand->before, operand->rows == 1 ? 0 : i,
                       operand->cols == 1 ? 0 : j, b)
      .real;
}

check_value check_with_scales(const check_trial *trial, check_value sum, int64_t i, int64_t j,
                              int64_t b) {
  if (trial->row_scale.name)
    sum = check_rescaled(trial, sum, repeated(&trial->row_scale, i, j, b));
  if (trial->col_scale.name)
    sum = check_rescaled(trial, sum, repeated(&trial->col_scale, i, j, b));
  return sum;
}

check_value check_finished(const check_trial *trial, check_value value, int64_t i, int64_t j,
                           int64_t b) {
  if (trial->d.name)
    value = check_plus(value, check_given(&trial->d, trial->side == HONE_LEFT ? i : j, 0, b));
  if (trial->addend.name)
    value = check_plus(value, check_exactly(hone_real(repeated(&trial->addend, i, j, b))));
  return trial->gate.name ? check_gated(trial, value, repeated(&trial->gate, i, j, b))
                          : check_activated(trial, value);
}
