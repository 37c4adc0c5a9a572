// Compares a few elements of a workbench's result with sums made on the host. For LAPACK's
// routines it checks a residual.
#ifndef HONE_CLI_SPOT_CHECK_H
#define HONE_CLI_SPOT_CHECK_H

#include "workbench.h"

// Remembers each problem's sums, since some are long. Start from {0}.
typedef struct spot_checker {
  struct spot_answers *known;
} spot_checker;

void spot_checker_destroy(spot_checker *checker);

// The problem must have run once since its output was filled. If the result is not *right,
// hone_error_message() says where.
hone_status spot_check(spot_checker *checker, cli_workbench *bench, bool *right);

#endif
