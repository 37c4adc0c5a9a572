// Values for the operands of LAPACK's routines: well-conditioned matrices, or the factors of such.
#ifndef HONE_CLI_WORKBENCH_SYSTEMS_H
#define HONE_CLI_WORKBENCH_SYSTEMS_H

#include "random.h"
#include "workbench/formula.h"
#include "workbench/operand.h"

// The operand with the matrix or its factors.
static inline cli_role cli_matrix_role(const hn_spec_call *call) {
  return call->views[CLI_A].type ? CLI_A : CLI_C;
}

// Refuses a call that is empty, or whose operands no such routine takes.
hone_status cli_check_system(const hn_spec_call *call);

// The largest magnitude in the operand's random pattern.
double cli_system_scale(const hn_spec_call *call, cli_role role);

// With a magnitude near 1, and any sign or phase that the view's diagonal may have.
hone_scalar cli_large_element(const hone_view *view, cli_random *random);

// Spells out those patterns, and sets the elements that make them a valid input.
hone_status cli_make_system(const hn_spec_call *call, cli_operand operands[CLI_ROLES]);

// How many calls in a row have valid inputs.
int64_t cli_system_calls_per_reset(const hn_spec_call *call);

#endif
