#include "tuning/case.h"

hn_case hn_class_case(hn_family family, hn_precision precision, hn_class shape_class,
                      hn_device_kind kind) {
  hn_case made = {.family = family, .precision = precision, .shape_class = shape_class};
  made.problem_count = hn_class_probes(family, precision, shape_class, kind, made.problems);
  return made;
}

hn_case hn_exact_case(const hn_shape *shape, hn_device_kind kind) {
  return (hn_case){.family = shape->family,
                   .precision = shape->precision,
                   .shape_class = hn_classify(shape, kind),
                   .exact = true,
                   .problem_count = 1,
                   .problems = {*shape}};
}

const char *hn_outcome_name(hn_outcome outcome) {
  static const char *const names[HN_OUTCOME_COUNT] = {
      "timed", "refused", "compile-error", "crash", "hang", "wrong", "unmeasured", "imported"};
  return names[outcome];
}
