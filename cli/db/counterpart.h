// What a configuration of one of CLBlast's kernels suggests for Hone's.
#ifndef HONE_CLI_DB_COUNTERPART_H
#define HONE_CLI_DB_COUNTERPART_H

#include <jansson.h>

#include "tuning/space.h"

bool db_has_counterpart(const char *kernel_family);

// Finds the nearest configuration that fits the device, and the classes (a sum of HN_FOR) that it
// may suit. `parameters` maps CLBlast's names to numbers. False if there is none.
bool db_find_counterpart(const char *kernel_family, const json_t *parameters,
                         const hn_device *device, hone_type type, hn_config *config,
                         unsigned *classes);

#endif
