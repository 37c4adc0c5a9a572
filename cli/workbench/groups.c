#include "workbench/groups.h"

// A prime above any count of matrices, so that its multiples meet all before they meet one again.
static const int64_t scatter = 2654435761;

static int64_t count_groups(const hn_spec_call *call) {
  return hn_max(call->elements[CLI_SIZES], call->elements[CLI_INDICES]);
}

static int64_t first_row(const hn_spec_call *call, int64_t group) {
  return hn_ceil_div(group * call->views[CLI_C].rows, count_groups(call));
}

static int64_t matrix_of_group(const hn_spec_call *call, int64_t group) {
  return call->views[CLI_INDICES].type ? (group + 1) * scatter % call->views[CLI_B].batch : group;
}

hone_status cli_make_groups(const hn_spec_call *call, cli_operand operands[CLI_ROLES]) {
  for (cli_role role = CLI_SIZES; role <= CLI_INDICES; role++) {
    if (!call->views[role].type)
      continue;
    HN_TRY(cli_operand_spell_out(&operands[role]));
    int32_t *values = operands[role].pattern;
    for (int64_t i = 0; i < count_groups(call); i++)
      values[i] = (int32_t)(role == CLI_SIZES ? first_row(call, i + 1) - first_row(call, i)
                                              : matrix_of_group(call, i));
  }
  return HONE_SUCCESS;
}

int64_t cli_matrix_of_row(const hn_spec_call *call, int64_t row) {
  return matrix_of_group(call, row * count_groups(call) / call->views[CLI_C].rows);
}

int64_t cli_matrices_read(const hn_spec_call *call) {
  return hn_min(call->views[CLI_B].batch, hn_min(count_groups(call), call->views[CLI_C].rows));
}
