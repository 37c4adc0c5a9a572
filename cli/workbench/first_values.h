// Values for a call's operands with which it can be repeated and stay finite.
#ifndef HONE_CLI_WORKBENCH_FIRST_VALUES_H
#define HONE_CLI_WORKBENCH_FIRST_VALUES_H

#include "workbench/formula.h"
#include "workbench/operand.h"

// Gives each operand its size and its pattern.
hone_status cli_choose_values(const hn_spec_call *call, const cli_formula *formula,
                              cli_operand operands[CLI_ROLES]);

// How many calls in a row leave the outputs finite; 0 for any number.
int64_t cli_calls_per_reset(const hn_spec_call *call, const cli_formula *formula);

#endif
