// What the host needs to know of element types and scalars.
#ifndef HONE_BASE_TYPES_H
#define HONE_BASE_TYPES_H

#include <stdbool.h>

#include "hone.h"

// The floating-point types run from HONE_F16 to HONE_C64; arrays indexed by them have this size.
enum { HN_PRECISION_END = HONE_C64 + 1 };

static inline bool hn_is_floating(hone_type type) {
  return type >= HONE_F16 && type <= HONE_C64;
}

static inline bool hn_is_complex(hone_type type) {
  return type == HONE_C32 || type == HONE_C64;
}

static inline bool hn_is_double(hone_type type) {
  return type == HONE_F64 || type == HONE_C64;
}

static inline int hn_size(hone_type type) {
  return (int)hone_type_size(type);
}

// The type of a complex number's parts; a real type itself.
static inline hone_type hn_real_type(hone_type type) {
  return type == HONE_C32 ? HONE_F32 : type == HONE_C64 ? HONE_F64 : type;
}

// The narrowest type, fp32 at least, that holds the values of both.
static inline hone_type hn_common_type(hone_type a, hone_type b) {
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

// BLAS's letter for a floating-point type (h, s, d, c, z), and back; 0 if there is none.
char hn_type_letter(hone_type type);
hone_type hn_type_from_letter(char letter);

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

// Converts to and from element `index` of a host array of a floating-point type.
void hn_store_scalar(hone_type type, void *array, int64_t index, hone_scalar value);
hone_scalar hn_load_scalar(hone_type type, const void *array, int64_t index);

#endif
