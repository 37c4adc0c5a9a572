// What the host needs to know of element types and scalars.
#ifndef HONE_BASE_TYPES_H
#define HONE_BASE_TYPES_H

#include <stdbool.h>

#include "base/integer.h"
#include "hone.h"

// The size of arrays indexed by type.
enum { HN_TYPE_END = HONE_MXFP4 + 1 };

// In elements. It is a whole number of any type's blocks.
enum { HN_LONGEST_BLOCK = 256 };

typedef enum hn_type_kind {
  HN_NO_KIND,
  HN_KIND_FLOATING,
  HN_KIND_INTEGER,
  HN_KIND_INDEX,
  HN_KIND_FP8,
  HN_KIND_QUANTISED
} hn_type_kind;

// CONTRIBUTING.md lists what a new type needs.
typedef struct hn_type_traits {
  const char *name;   // "double complex"
  const char *prefix; // in files, and before a routine's name: "z". "" if no product takes it
  hn_type_kind kind;
  int bits; // of one value, without any scale
  // Memory holds whole blocks: values, and the scales that they share. A plain block is one value.
  int block_elements, block_bytes;
  hone_type real;      // of a complex number's parts; a real type itself
  hone_type compute;   // that arithmetic on it is done in
  hone_type result;    // of its plainest product
  hone_type classic;   // the one with a letter in BLAS whose tuning serves it in all but GEMM
  hone_type alias;     // whose GEMM kernels it runs, so that one tuning serves both; or else itself
  const char *nearest; // the prefixes of the precisions that it borrows tuning from, in order
  double roundoff;     // the relative error of rounding to it; 0 for integers
  double weight;       // its share of the tuner's time
} hn_type_traits;

extern const hn_type_traits hn_types[HN_TYPE_END];

// An unknown type has the empty row, at 0.
static inline const hn_type_traits *hn_traits_of(hone_type type) {
  return &hn_types[(unsigned)type < HN_TYPE_END ? type : 0];
}

static inline const char *hn_type_name(hone_type type) {
  return hn_traits_of(type)->name;
}

static inline bool hn_is_floating(hone_type type) {
  return hn_traits_of(type)->kind == HN_KIND_FLOATING;
}

static inline bool hn_is_integer(hone_type type) {
  return hn_traits_of(type)->kind == HN_KIND_INTEGER;
}

static inline bool hn_is_fp8(hone_type type) {
  return hn_traits_of(type)->kind == HN_KIND_FP8;
}

static inline bool hn_is_quantised(hone_type type) {
  return hn_traits_of(type)->kind == HN_KIND_QUANTISED;
}

// Whether it has a byte or less for each value. A floating-point product decodes such a factor.
static inline bool hn_is_coded(hone_type type) {
  return type == HONE_I8 || hn_is_fp8(type) || hn_is_quantised(type);
}

// One of those that BLAS has a letter for.
static inline bool hn_is_classic(hone_type type) {
  return type && hn_traits_of(type)->classic == type;
}

static inline hone_type hn_real_type(hone_type type) {
  return hn_traits_of(type)->real;
}

static inline hone_type hn_compute_type(hone_type type) {
  return hn_traits_of(type)->compute;
}

static inline bool hn_is_complex(hone_type type) {
  return hn_is_floating(type) && hn_real_type(type) != type;
}

static inline bool hn_is_double(hone_type type) {
  return hn_real_type(type) == HONE_F64;
}

// Whether it is stored in fewer bits than it is computed in.
static inline bool hn_is_narrow(hone_type type) {
  return hn_traits_of(type)->bits < hn_traits_of(hn_compute_type(type))->bits;
}

static inline double hn_roundoff(hone_type type) {
  return hn_traits_of(type)->roundoff;
}

// The bytes that offsets and strides count in: an element's, or 1 for a quantised type.
static inline int hn_size(hone_type type) {
  return hn_is_quantised(type) ? 1 : hn_traits_of(type)->block_bytes;
}

// For any type: the bytes of the blocks that hold so many elements, and the elements of the whole
// blocks in so many bytes.
static inline int64_t hn_bytes_of(hone_type type, int64_t elements) {
  const hn_type_traits *traits = hn_traits_of(type);
  return hn_product(hn_ceil_div(elements, traits->block_elements), traits->block_bytes);
}

static inline int64_t hn_elements_in(hone_type type, int64_t bytes) {
  const hn_type_traits *traits = hn_traits_of(type);
  return hn_product(bytes / traits->block_bytes, traits->block_elements);
}

// The narrowest type, fp32 at least, that holds the values of both. Integers mix with no others.
static inline hone_type hn_common_type(hone_type a, hone_type b) {
  if (a == hn_compute_type(b)) // as for most operands of a call
    return a;
  if (hn_is_integer(a) || hn_is_integer(b))
    return HONE_I32;
  const bool wide = hn_is_double(a) || hn_is_double(b);
  if (hn_is_complex(a) || hn_is_complex(b))
    return wide ? HONE_C64 : HONE_C32;
  return wide ? HONE_F64 : HONE_F32;
}

// Whether what is not stored of a matrix is the reflection of what is.
static inline bool hn_is_mirrored(hone_structure structure) {
  return structure == HONE_SYMMETRIC || structure == HONE_HERMITIAN;
}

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

// Converts to and from element `index` of a host array of any type but an index or a quantised
// one. An integer is stored from a whole number, and wraps.
void hn_store_scalar(hone_type type, void *array, int64_t index, hone_scalar value);
hone_scalar hn_load_scalar(hone_type type, const void *array, int64_t index);

#endif
