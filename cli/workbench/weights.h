// First values for a quantised operand.
#ifndef HONE_CLI_WORKBENCH_WEIGHTS_H
#define HONE_CLI_WORKBENCH_WEIGHTS_H

#include "workbench/operand.h"

// Gives the operand a pattern that repeats after so many blocks, and has a block wherever the view
// reads one.
hone_status cli_choose_weights(const hone_view *view, int64_t blocks, cli_operand *operand);

#endif
