// Checks the result of one of LAPACK's routines on a workbench, by Hone or by another library. Both
// sides of the equation that it must satisfy, such as P A = L U, are applied to a random vector.
#ifndef HONE_CLI_RESIDUAL_H
#define HONE_CLI_RESIDUAL_H

#include "workbench.h"

// The problem must have run once since its outputs were filled. If the result is not *right,
// hone_error_message() says how.
hone_status cli_check_residual(const cli_workbench *bench, cli_reader *read_output, void *self,
                               bool *right);

#endif
