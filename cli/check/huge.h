// Operands with more elements than a 32-bit index can count.
#ifndef HONE_CLI_CHECK_HUGE_H
#define HONE_CLI_CHECK_HUGE_H

#include "check/sweep.h"

enum { CHECK_HUGE_BITS = 31, CHECK_HUGE_STEPS = 9 };

typedef struct check_huge_step {
  const char *name;
  char failure[CHECK_FAILURE_BYTES]; // "" if it was right
} check_huge_step;

// Runs routines of each family on a vector and a matrix of a little over 2^bits halves. Fails, with
// a message and with no step run, if the device cannot hold two such.
hone_status check_huge(hone_handle handle, int bits, check_huge_step steps[CHECK_HUGE_STEPS]);

#endif
