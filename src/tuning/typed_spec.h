// A problem as people and spreadsheets write it.
#ifndef HONE_TUNING_TYPED_SPEC_H
#define HONE_TUNING_TYPED_SPEC_H

#include "tuning/spec.h"

// As hn_spec_parse, but a size may be written as 4096.0 or 1e6. A separator of thousands is
// refused.
hone_status hn_parse_typed_spec(const char *text, hn_spec *spec);

#endif
