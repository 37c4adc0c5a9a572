// Which families and precisions the command line asks for.
#ifndef HONE_CLI_TUNE_SELECTION_H
#define HONE_CLI_TUNE_SELECTION_H

#include "base/types.h"
#include "tuning/shape.h"

// Start from {0}, which selects everything.
typedef struct selection {
  bool precisions[HN_PRECISION_END]; // for routines named without one
  // A bit for each family, by the precision that it was named with; at 0, those named with none.
  unsigned families[HN_PRECISION_END];
} selection;

// Adds a family or a BLAS routine, with or without its precision: "gemm", "dsyrk", "isamax".
hone_status selection_add(selection *chosen, const char *routine);

bool selection_has(const selection *chosen, hn_family family, hone_type type);

// Whether a precision was asked for by name, and not only as one of all.
bool selection_names(const selection *chosen, hone_type type);

#endif
