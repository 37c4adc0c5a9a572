// What is tuned as one thing, and what came of trying one configuration on it.
#ifndef HONE_TUNING_CASE_H
#define HONE_TUNING_CASE_H

#include "base/types.h"
#include "tuning/space.h"

// A class of shapes, or one exact shape from a workload.
typedef struct hn_case {
  hn_family family;
  hn_precision precision;
  hn_class shape_class; // of an exact shape, the class that it falls in
  bool exact;
  // What is timed: the class's probes, perhaps shrunk, or the exact shape alone. Times compare
  // only where these are the same.
  int problem_count;
  hn_shape problems[HN_MAX_PROBES];
} hn_case;

typedef enum hn_outcome {
  HN_TIMED,
  HN_REFUSED, // the solver declined the problem, or the compiled kernel exceeds the device's limits
  HN_COMPILE_ERROR,
  HN_CRASH,
  HN_HANG,
  HN_WRONG_RESULT,
  HN_UNMEASURED, // a starting point, which lookup uses where it has no measurement
  HN_IMPORTED,   // a suggestion to the tuner, which lookup ignores
  HN_OUTCOME_COUNT
} hn_outcome;

typedef struct hn_trial {
  hn_config config;
  hn_outcome outcome;
  double seconds[HN_MAX_PROBES]; // for each of the case's problems; 0 where it was not timed
} hn_trial;

// A class with its probes. It has no problems if the family has no such class.
hn_case hn_class_case(hn_family family, hn_precision precision, hn_class shape_class,
                      hn_device_kind kind);
hn_case hn_exact_case(const hn_shape *shape, hn_device_kind kind);

// The word that files use: "crash", "compile-error".
const char *hn_outcome_name(hn_outcome outcome);

#endif
