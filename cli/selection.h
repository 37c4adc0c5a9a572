// Which families and precisions the command line asks for.
#ifndef HONE_CLI_SELECTION_H
#define HONE_CLI_SELECTION_H

#include "base/types.h"
#include "tuning/shape.h"
#include "words.h"

// Start from {0}, which selects everything.
typedef struct cli_selection {
  bool precisions[HN_PRECISION_END]; // for routines named without one
  // A bit for each family, by the precision that it was named with; at 0, those named with none.
  unsigned families[HN_PRECISION_END];
} cli_selection;

// Adds families or BLAS routines, with or without their precision: "gemm", "dsyrk,isamax".
hone_status cli_selection_add(cli_selection *chosen, const char *names);
void cli_list_tunable(cli_words *words);

bool cli_selection_has(const cli_selection *chosen, hn_family family, hone_type type);

// Whether a precision was asked for by name, and not only as one of all.
bool cli_selection_names(const cli_selection *chosen, hone_type type);

#endif
