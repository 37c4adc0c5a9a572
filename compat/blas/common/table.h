// Applies the includer's ROW to every routine in every precision.
#include "common/signatures.h"

#define PASTE(left, right) left##right
#define JOIN(left, right) PASTE(left, right)
#define P(name) JOIN(LETTER, name)

// NOLINTBEGIN(readability-duplicate-include)
#define LETTER s
#define TYPE HONE_F32
#define REAL_TYPE float
#define SCALAR_KIND REAL // CBLAS passes a real scalar by value, and a complex one as an array
#define WITH_WIDE_DOTS
#include "common/rows.h"

#define LETTER d
#define TYPE HONE_F64
#define REAL_TYPE double
#define SCALAR_KIND REAL
#include "common/rows.h"

#define LETTER c
#define PART_LETTER s
#define TYPE HONE_C32
#define REAL_TYPE float
#define SCALAR_KIND ARRAY
#include "common/rows.h"

#define LETTER z
#define PART_LETTER d
#define TYPE HONE_C64
#define REAL_TYPE double
#define SCALAR_KIND ARRAY
#include "common/rows.h"
// NOLINTEND(readability-duplicate-include)

#undef ROW
