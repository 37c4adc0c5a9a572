// A family's shape is written as its plainest call: "sgemm 4096 4096 4096 tn batch=2".
#ifndef HONE_TUNING_SHAPE_TEXT_H
#define HONE_TUNING_SHAPE_TEXT_H

#include "tuning/spec.h"

enum { HN_SHAPE_TEXT_BYTES = 128 };

// That call. Planning may still hand it to another family, as it does GEMM with one column.
hn_spec hn_shape_spec(const hn_shape *shape);

// The shape that a call is timed as. Refuses one that is no family's own problem.
hone_status hn_spec_shape(const hn_spec *spec, hn_shape *shape);

void hn_shape_format(const hn_shape *shape, char text[HN_SHAPE_TEXT_BYTES]);
hone_status hn_shape_parse(const char *text, hn_shape *shape);

// Refuses a problem that has an operand with more elements than any device could hold.
hone_status hn_check_elements(int64_t elements);

#endif
