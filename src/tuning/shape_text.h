// Shapes as people write them, on the command line and in files: "sgemm 4096 4096 4096 tn batch=2".
#ifndef HONE_TUNING_SHAPE_TEXT_H
#define HONE_TUNING_SHAPE_TEXT_H

#include "tuning/shape.h"

enum { HN_SHAPE_TEXT_BYTES = 128 };

// The one spelling that Hone writes.
void hn_shape_format(const hn_shape *shape, char text[HN_SHAPE_TEXT_BYTES]);

// Takes any letter case, and commas, semicolons or tabs for spaces.
hone_status hn_shape_parse(const char *text, hn_shape *shape);

#endif
