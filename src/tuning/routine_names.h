// The names that people give to routines, and the kernel families that run them.
#ifndef HONE_TUNING_ROUTINE_NAMES_H
#define HONE_TUNING_ROUTINE_NAMES_H

#include "tuning/shape.h"

typedef struct hn_named_routine {
  hn_precision precision; // none if the name has none
  unsigned families;      // a bit for each
  const char *problem;    // the routine whose problems stand for this one's: "gemm"
  // NULL if both take the same sizes. Otherwise that problem's, in this routine's terms: "N N K".
  const char *operands;
} hn_named_routine;

// Reads "syrk", "DSYRK", "isamax" or "scnrm2". False if that is no routine with a kernel to tune.
bool hn_find_routine(const char *name, hn_named_routine *found);

// Every such routine's name without a precision, each after a space.
typedef struct hn_routine_list {
  char text[1024];
} hn_routine_list;

hn_routine_list hn_list_routines(void);

#endif
