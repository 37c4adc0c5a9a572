// What a problem costs at the least, by which its time becomes a speed.
#ifndef HONE_CLI_WORK_H
#define HONE_CLI_WORK_H

#include "tuning/spec.h"

typedef struct cli_work {
  double flops;          // real multiplications and additions; 0 for a copy
  double bytes;          // each stored element of an input read once, and of an output written once
  bool is_compute_bound; // so that its speed is told in operations, and not in bytes
} cli_work;

// All zero if the problem makes no call.
cli_work cli_work_of(const hn_spec *spec);

#endif
