// Single elements of a workbench's result, worked out on the host in double precision.
#ifndef HONE_CLI_WORKBENCH_REFERENCE_H
#define HONE_CLI_WORKBENCH_REFERENCE_H

#include "workbench.h"

typedef struct cli_spot {
  int64_t row, col, batch; // of a stored element of c; with groups, `batch` is its matrix of b
  hone_scalar value;
  double magnitude; // the sum of its terms' magnitudes
} cli_spot;

// Gives each spot its value after one call; not for a solve. For an index, the value is the key of
// the element that it should point at.
hone_status cli_work_out(const cli_workbench *bench, cli_spot *spots, int count);

// Gives each spot the product of a solve's triangle and its solution, of which `solution` holds
// the elements from `first` on that the spots need.
hone_status cli_multiply_back(const cli_workbench *bench, const cli_operand *solution,
                              int64_t first, cli_spot *spots, int count);

// What a routine that gives an index compares the elements by.
double cli_key_at(const cli_workbench *bench, int64_t index, int64_t batch);

#endif
