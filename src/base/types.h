// What the host needs to know of element types and scalars.
#ifndef HONE_BASE_TYPES_H
#define HONE_BASE_TYPES_H

#include <stdbool.h>

#include "hone.h"

// A precision is what a kernel is tuned for: the type of its inputs, or single precision in one of
// the two modes. No view or operand has these as its type.
#define HN_TF32 ((hone_type)(HONE_U64 + 1))
#define HN_SPLIT ((hone_type)(HONE_U64 + 2))

// The size of arrays indexed by precision. Some of their places are no precision.
enum { HN_PRECISION_END = HN_SPLIT + 1 };

static inline bool hn_is_floating(hone_type type) {
  return type >= HONE_F16 && type <= HONE_BF16;
}

static inline bool hn_is_integer(hone_type type) {
  return type == HONE_I8 || type == HONE_I32;
}

// One of those that BLAS has a letter for.
static inline bool hn_is_classic(hone_type type) {
  return type >= HONE_F16 && type <= HONE_C64;
}

static inline bool hn_is_mode(hone_type precision) {
  return precision == HN_TF32 || precision == HN_SPLIT;
}

static inline bool hn_is_precision(hone_type type) {
  return hn_is_floating(type) || type == HONE_I8 || hn_is_mode(type);
}

static inline hone_math hn_math_of(hone_type precision) {
  return precision == HN_TF32    ? HONE_MATH_TF32
         : precision == HN_SPLIT ? HONE_MATH_SPLIT
                                 : HONE_MATH_DEFAULT;
}

// The types of A and B, and of C, in the plainest problem of a precision.
static inline hone_type hn_input_type(hone_type precision) {
  return hn_is_mode(precision) ? HONE_F32 : precision;
}

static inline hone_type hn_result_type(hone_type precision) {
  return precision == HONE_I8 ? HONE_I32 : hn_input_type(precision);
}

static inline bool hn_is_complex(hone_type type) {
  return type == HONE_C32 || type == HONE_C64;
}

static inline bool hn_is_double(hone_type type) {
  return type == HONE_F64 || type == HONE_C64;
}

static inline int hn_size(hone_type type) {
  return (int)hone_type_size(hn_input_type(type));
}

// The type of a complex number's parts; a real type itself.
static inline hone_type hn_real_type(hone_type type) {
  return type == HONE_C32 ? HONE_F32 : type == HONE_C64 ? HONE_F64 : type;
}

// The narrowest type, fp32 at least, that holds the values of both. Integers mix with no others.
static inline hone_type hn_common_type(hone_type a, hone_type b) {
  if (hn_is_integer(a) || hn_is_integer(b))
    return HONE_I32;
  const bool wide = hn_is_double(a) || hn_is_double(b);
  if (hn_is_complex(a) || hn_is_complex(b))
    return wide ? HONE_C64 : HONE_C32;
  return wide ? HONE_F64 : HONE_F32;
}

// The type that arithmetic on `type` is done in.
static inline hone_type hn_compute_type(hone_type type) {
  return hn_common_type(type, type);
}

// "half", "double complex".
const char *hn_type_name(hone_type type);

// BLAS's letter for a classic type (h, s, d, c, z); 0 if there is none.
char hn_type_letter(hone_type type);

// How a precision is written in files and before a routine's name: "s", "bf16", "split".
const char *hn_precision_prefix(hone_type precision);

// Reads the longest prefix at *text, in any letter case, and moves past it. 0 if there is none.
hone_type hn_read_precision(const char **text);

// The relative error of rounding to a type, or of cutting an input to tf32. 0 for integers.
double hn_roundoff(hone_type type);

#define HN_ZERO ((hone_scalar){0, 0})
#define HN_ONE ((hone_scalar){1, 0})

static inline bool hn_is_zero(hone_scalar value) {
  return value.real == 0 && value.imag == 0;
}

static inline bool hn_is_one(hone_scalar value) {
  return value.real == 1 && value.imag == 0;
}

static inline hone_scalar hn_conjugate(hone_scalar value) {
  return (hone_scalar){value.real, -value.imag};
}

// Converts to and from element `index` of a host array of any type but an index. An integer
// is stored from a whole number, and wraps.
void hn_store_scalar(hone_type type, void *array, int64_t index, hone_scalar value);
hone_scalar hn_load_scalar(hone_type type, const void *array, int64_t index);

#endif
