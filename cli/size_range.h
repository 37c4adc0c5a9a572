// Problems with a range in place of sizes: "sgemm 4096 1..256 4096", "sgemv 100..1000+100 t".
#ifndef HONE_CLI_SIZE_RANGE_H
#define HONE_CLI_SIZE_RANGE_H

#include "tuning/spec.h"

typedef hone_status cli_spec_visitor(void *context, const hn_spec *spec);

// Visits the problem at each size of its range, or once if it has none, until a visit fails. A
// range may stand in several places, and stands for all the sizes if it is the only one given.
hone_status cli_each_size(const char *problem, cli_spec_visitor *visit, void *context);

#endif
