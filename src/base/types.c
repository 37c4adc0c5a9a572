#include "base/types.h"

#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"

typedef struct type_facts {
  const char *name;
  char letter;
  size_t size;
} type_facts;

static const type_facts known_types[] = {
    [0] = {"an unknown type", 0, 0},       [HONE_F16] = {"half", 'h', 2},
    [HONE_F32] = {"single", 's', 4},       [HONE_F64] = {"double", 'd', 8},
    [HONE_C32] = {"complex", 'c', 8},      [HONE_C64] = {"double complex", 'z', 16},
    [HONE_U32] = {"a 32-bit index", 0, 4}, [HONE_U64] = {"a 64-bit index", 0, 8},
};

static const type_facts *facts(hone_type type) {
  return &known_types[(unsigned)type < (unsigned)HN_COUNT(known_types) ? type : 0];
}

size_t hone_type_size(hone_type type) {
  return facts(type)->size;
}

const char *hn_type_name(hone_type type) {
  return facts(type)->name;
}

char hn_type_letter(hone_type type) {
  return facts(type)->letter;
}

hone_type hn_type_from_letter(char letter) {
  for (hone_type type = HONE_F16; type <= HONE_C64; type++)
    if (facts(type)->letter == hn_lower(letter))
      return type;
  return (hone_type)0;
}

hone_scalar hone_real(double real) {
  return (hone_scalar){real, 0};
}

hone_scalar hone_complex(double real, double imag) {
  return (hone_scalar){real, imag};
}

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_FRACTION_BITS = 10 };

cl_half hone_half_from_double(double value) {
  const unsigned sign = signbit(value) ? HALF_SIGN : 0;
  const double magnitude = fabs(value);
  if (isnan(value))
    return (cl_half)(sign | HALF_NAN);
  if (magnitude >= 0x1p16)
    return (cl_half)(sign | HALF_INFINITY);
  // Subnormals share the lowest exponent. Rounding up may carry into the exponent, as it should.
  const int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
  const double exact = ldexp(magnitude, HALF_FRACTION_BITS - exponent);
  unsigned units = (unsigned)exact;
  const double rest = exact - units;
  units += rest > 0.5 || (rest == 0.5 && units % 2 == 1);
  return (cl_half)(sign | (((unsigned)(exponent + 14) << HALF_FRACTION_BITS) + units));
}

double hone_half_to_double(cl_half value) {
  const int exponent = (value & HALF_INFINITY) >> HALF_FRACTION_BITS;
  const int fraction = value & ((1 << HALF_FRACTION_BITS) - 1);
  double magnitude = fraction ? NAN : INFINITY;
  if (exponent == 0)
    magnitude = fraction * 0x1p-24;
  else if (exponent < 31)
    magnitude = (fraction + (1 << HALF_FRACTION_BITS)) * 0x1p-25 * (1 << exponent);
  return value & HALF_SIGN ? -magnitude : magnitude;
}

void hn_store_scalar(hone_type type, void *array, int64_t index, hone_scalar value) {
  char *element = (char *)array + index * hn_size(type);
  if (type == HONE_F16)
    memcpy(element, &(cl_half){hone_half_from_double(value.real)}, sizeof(cl_half));
  else if (hn_is_double(type))
    memcpy(element, (double[]){value.real, value.imag}, hone_type_size(type));
  else
    memcpy(element, (float[]){(float)value.real, (float)value.imag}, hone_type_size(type));
}

hone_scalar hn_load_scalar(hone_type type, const void *array, int64_t index) {
  union {
    cl_half f16;
    float f32[2];
    double f64[2];
  } element = {.f64 = {0, 0}};
  memcpy(&element, (const char *)array + index * hn_size(type), hone_type_size(type));
  if (type == HONE_F16)
    return hone_real(hone_half_to_double(element.f16));
  if (hn_is_double(type))
    return hone_complex(element.f64[0], element.f64[1]);
  return hone_complex(element.f32[0], element.f32[1]);
}
