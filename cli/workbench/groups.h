// The groups of a grouped product. They share its rows evenly, and take its matrices in a scattered
// order.
#ifndef HONE_CLI_WORKBENCH_GROUPS_H
#define HONE_CLI_WORKBENCH_GROUPS_H

#include "workbench/formula.h"
#include "workbench/operand.h"

// Spells out the sizes and the indices, if the call has them.
hone_status cli_make_groups(const hn_spec_call *call, cli_operand operands[CLI_ROLES]);

// The matrix of b that multiplies a row.
int64_t cli_matrix_of_row(const hn_spec_call *call, int64_t row);

// How many of those matrices the product reads.
int64_t cli_matrices_read(const hn_spec_call *call);

#endif
