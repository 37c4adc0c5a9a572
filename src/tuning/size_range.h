// Problems with a range in place of sizes: "sgemm 4096 1..256 4096", "sgemv 100..1000+100 t".
#ifndef HONE_TUNING_SIZE_RANGE_H
#define HONE_TUNING_SIZE_RANGE_H

#include "tuning/spec.h"

enum { HN_LONGEST_RANGE = 4096 };

// What reads the text of each problem, and what then gets it.
typedef struct hn_spec_reader {
  hone_status (*parse)(const char *text, hn_spec *spec);
  hone_status (*visit)(void *context, const hn_spec *spec);
  void *context;
} hn_spec_reader;

// Visits the problem at each size of its range, or once if it has none, until a visit fails. A
// range may stand in several places, and stands for all the sizes if it is the only one given.
hone_status hn_each_size(const char *problem, const hn_spec_reader *reader);

#endif
