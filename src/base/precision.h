// A precision is what kernels are tuned for: the types of A, of B and of the sums, and the mode.
#ifndef HONE_BASE_PRECISION_H
#define HONE_BASE_PRECISION_H

#include "base/types.h"

// A zeroed one is none.
typedef struct hn_precision {
  hone_type a, b, sum;
  hone_math math;
} hn_precision;

// Those that are part of a precision. HONE_MATH_NARROW only changes the types of a product.
enum { HN_MODE_COUNT = HONE_MATH_HALF + 1 };

// The most terms that HONE_MATH_HALF lets a sum take in half precision.
enum { HN_HALF_RUN = 32 };

// With all inputs of one type.
static inline hn_precision hn_precision_of(hone_type type) {
  return (hn_precision){type, type, hn_compute_type(type), HONE_MATH_DEFAULT};
}

// The one precision that a mode applies to, in that mode. The default gives plain single.
static inline hn_precision hn_precision_in(hone_math math) {
  const hone_type input = math == HONE_MATH_HALF ? HONE_F16 : HONE_F32;
  return (hn_precision){input, input, HONE_F32, math};
}

static inline hn_precision hn_without_mode(hn_precision precision) {
  return (hn_precision){precision.a, precision.b, precision.sum, HONE_MATH_DEFAULT};
}

static inline bool hn_same_precision(hn_precision x, hn_precision y) {
  return x.a == y.a && x.b == y.b && x.sum == y.sum && x.math == y.math;
}

// With its sums in the type that A and B need. int8 by int8 stays an integer product.
static inline hn_precision hn_precision_by(hone_type a, hone_type b) {
  const hone_type sum = a == b           ? hn_compute_type(a)
                        : hn_is_coded(a) ? hn_common_type(HONE_F32, hn_is_coded(b) ? HONE_F32 : b)
                                         : hn_common_type(a, hn_is_coded(b) ? HONE_F32 : b);
  return (hn_precision){a, b, sum, HONE_MATH_DEFAULT};
}

// Whether A and B differ, or the sums are wider than they need be.
static inline bool hn_is_mixed(hn_precision precision) {
  return precision.a != precision.b || precision.sum != hn_compute_type(precision.a);
}

// The type of A and B, or if they are mixed, the one that kernels convert both to.
static inline hone_type hn_input_type(hn_precision precision) {
  return hn_is_mixed(precision) ? precision.sum : precision.a;
}

// The precision after that conversion.
static inline hn_precision hn_unmixed(hn_precision precision) {
  const hone_type input = hn_input_type(precision);
  return (hn_precision){input, input, precision.sum, precision.math};
}

// The type of C in its plainest problem. Beside a coded factor it is the other one's.
static inline hone_type hn_result_type(hn_precision precision) {
  const hone_type other = hn_is_coded(precision.a) ? precision.b : precision.a;
  if (hn_is_coded(precision.a) != hn_is_coded(precision.b) &&
      hn_compute_type(other) == precision.sum)
    return other;
  return hn_traits_of(hn_input_type(precision))->result;
}

// One of those that BLAS has a letter for.
static inline bool hn_is_classic_precision(hn_precision precision) {
  return hn_is_classic(precision.a) && !hn_is_mixed(precision) && !precision.math;
}

// The row of its input type, or of its mode, which has only a name, a prefix and the last three.
const hn_type_traits *hn_precision_traits(hn_precision precision);

typedef struct hn_precision_text {
  char text[64];
} hn_precision_text;

// "half", "tf32", "half by single".
hn_precision_text hn_precision_name(hn_precision precision);

// How it is written in files and before a routine's name: "s", "bf16", "split". Half by single is
// "hxs", and half by half with sums in double is "hxh_d".
hn_precision_text hn_precision_prefix(hn_precision precision);

// Reads the longest prefix at *text, in any letter case, and moves past it. None if there is none.
hn_precision hn_read_precision(const char **text);

enum { HN_MAX_PRECISIONS = 64 }; // those that are added to a full set take its last place

// A set. A zeroed one is empty.
typedef struct hn_precisions {
  int count;
  hn_precision items[HN_MAX_PRECISIONS];
} hn_precisions;

// All that are not mixed, but for those of networks alone: the types' and then the modes'.
hn_precisions hn_unmixed_precisions(void);

// Both give its place in the set; the first gives -1 if it has none.
int hn_find_precision(const hn_precisions *set, hn_precision precision);
int hn_add_precision(hn_precisions *set, hn_precision precision);

#endif
