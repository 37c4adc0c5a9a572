#include "base/types.h"

#include <limits.h>
#include <math.h>
#include <string.h>

// clang-format off
#define QUANTISED(name, bits, elements, bytes) {name, name, HN_KIND_QUANTISED, bits, elements, \
  bytes, HONE_F32, HONE_F32, HONE_F32, HONE_F16, HONE_Q4_0, "", 0, 0.5}

const hn_type_traits hn_types[HN_TYPE_END] = {
  //             name               prefix  kind              bits, and a block's elements and bytes
  //             real       compute   result     classic   alias     nearest  roundoff  weight
  [0]         = {"an unknown type", "",     HN_NO_KIND,         0, 1,  0,
                 0,         HONE_F32, 0,         0,        0,        "",      0,        0},
  [HONE_F16]  = {"half",            "h",    HN_KIND_FLOATING,  16, 1,  2,
                 HONE_F16,  HONE_F32, HONE_F16,  HONE_F16, HONE_F16, "scdz",  0x1p-11,  0.5},
  [HONE_F32]  = {"single",          "s",    HN_KIND_FLOATING,  32, 1,  4,
                 HONE_F32,  HONE_F32, HONE_F32,  HONE_F32, HONE_F32, "hcdz",  0x1p-24,  1},
  [HONE_F64]  = {"double",          "d",    HN_KIND_FLOATING,  64, 1,  8,
                 HONE_F64,  HONE_F64, HONE_F64,  HONE_F64, HONE_F64, "czsh",  0x1p-53,  0.55},
  [HONE_C32]  = {"complex",         "c",    HN_KIND_FLOATING,  64, 1,  8,
                 HONE_F32,  HONE_C32, HONE_C32,  HONE_C32, HONE_C32, "dszh",  0x1p-24,  0.4},
  [HONE_C64]  = {"double complex",  "z",    HN_KIND_FLOATING, 128, 1, 16,
                 HONE_F64,  HONE_C64, HONE_C64,  HONE_C64, HONE_C64, "dcsh",  0x1p-53,  0.35},
  [HONE_BF16] = {"bfloat16",        "bf16", HN_KIND_FLOATING,  16, 1,  2,
                 HONE_BF16, HONE_F32, HONE_BF16, HONE_F16, HONE_F16, "hscdz", 0x1p-8,   0.5},
  [HONE_I8]   = {"int8",            "i8",   HN_KIND_INTEGER,    8, 1,  1,
                 HONE_I8,   HONE_I32, HONE_I32,  HONE_F16, HONE_I8,  "hscdz", 0,        0.15},
  [HONE_I32]  = {"int32",           "",     HN_KIND_INTEGER,   32, 1,  4,
                 HONE_I32,  HONE_I32, HONE_I32,  HONE_F32, HONE_I32, "",      0,        0},
  [HONE_U32]  = {"a 32-bit index",  "",     HN_KIND_INDEX,     32, 1,  4,
                 HONE_U32,  HONE_F32, HONE_U32,  HONE_F32, HONE_U32, "",      0,        0},
  [HONE_U64]  = {"a 64-bit index",  "",     HN_KIND_INDEX,     64, 1,  8,
                 HONE_U64,  HONE_F32, HONE_U64,  HONE_F32, HONE_U64, "",      0,        0},
  [HONE_F8_E4M3] = {"e4m3",         "e4m3", HN_KIND_FP8,        8, 1,  1,
                 HONE_F8_E4M3, HONE_F32, HONE_F16, HONE_F16, HONE_F8_E4M3, "i8hs", 0x1p-4, 0.15},
  [HONE_F8_E5M2] = {"e5m2",         "e5m2", HN_KIND_FP8,        8, 1,  1,
                 HONE_F8_E5M2, HONE_F32, HONE_F16, HONE_F16, HONE_F8_E4M3, "i8hs", 0x1p-3, 0.15},
  //                        name     bits, and a block's elements and bytes
  [HONE_Q4_0]  = QUANTISED("q4_0",  4,  32,  18),
  [HONE_Q4_1]  = QUANTISED("q4_1",  4,  32,  20),
  [HONE_Q5_0]  = QUANTISED("q5_0",  5,  32,  22),
  [HONE_Q5_1]  = QUANTISED("q5_1",  5,  32,  24),
  [HONE_Q8_0]  = QUANTISED("q8_0",  8,  32,  34),
  [HONE_Q4_K]  = QUANTISED("q4_k",  4, 256, 144),
  [HONE_Q5_K]  = QUANTISED("q5_k",  5, 256, 176),
  [HONE_Q6_K]  = QUANTISED("q6_k",  6, 256, 210),
  [HONE_MXFP4] = QUANTISED("mxfp4", 4,  32,  17),
};
// clang-format on

size_t hone_type_size(hone_type type) {
  return hn_traits_of(type)->block_elements == 1 ? (size_t)hn_size(type) : 0;
}

size_t hone_block_length(hone_type type) {
  return hn_traits_of(type)->kind ? (size_t)hn_traits_of(type)->block_elements : 0;
}

size_t hone_block_size(hone_type type) {
  return (size_t)hn_traits_of(type)->block_bytes;
}

hone_scalar hone_real(double real) {
  return (hone_scalar){real, 0};
}

hone_scalar hone_complex(double real, double imag) {
  return (hone_scalar){real, imag};
}

// A binary format of 16 or 8 bits: a sign, an exponent and a fraction.
typedef struct narrow_format {
  int fraction_bits, least_exponent;
  unsigned sign;
  unsigned overflow; // the bits of what is too large: infinity, or NaN if there is none
} narrow_format;

static const narrow_format half = {10, -14, 0x8000, 0x7c00}, bfloat16 = {7, -126, 0x8000, 0x7f80},
                           e4m3 = {3, -6, 0x80, 0x7f}, e5m2 = {2, -14, 0x80, 0x7c};

static uint16_t narrowed(narrow_format format, double value) {
  const unsigned sign = signbit(value) ? format.sign : 0;
  const double magnitude = fabs(value);
  if (isnan(value))
    return (uint16_t)(sign | format.overflow | 1U << (format.fraction_bits - 1));
  // Subnormals share the lowest exponent. Rounding up may carry into the exponent, as it should.
  const int exponent =
      (int)hn_max(magnitude > 0 ? ilogb(magnitude) : INT_MIN, format.least_exponent);
  if (exponent > 2 - format.least_exponent)
    return (uint16_t)(sign | format.overflow);
  const double exact = ldexp(magnitude, format.fraction_bits - exponent);
  unsigned units = (unsigned)exact;
  const double rest = exact - units;
  units += rest > 0.5 || (rest == 0.5 && units % 2 == 1);
  units += (unsigned)(exponent - format.least_exponent) << format.fraction_bits;
  return (uint16_t)(sign | (units < format.overflow ? units : format.overflow));
}

cl_half hone_half_from_double(double value) {
  return narrowed(half, value);
}

cl_ushort hone_bfloat16_from_double(double value) {
  return narrowed(bfloat16, value);
}

double hone_half_to_double(cl_half value) {
  const int exponent = (int)(value & ~half.sign) >> half.fraction_bits;
  const int fraction = value & ((1 << half.fraction_bits) - 1);
  double magnitude = fraction ? NAN : INFINITY;
  if (exponent == 0)
    magnitude = fraction * 0x1p-24;
  else if (exponent < 31)
    magnitude = (fraction + (1 << half.fraction_bits)) * 0x1p-25 * (1 << exponent);
  return value & half.sign ? -magnitude : magnitude;
}

double hone_bfloat16_to_double(cl_ushort value) {
  float single = 0;
  memcpy(&single, &(uint32_t){(uint32_t)value << 16}, sizeof single);
  return single;
}

// With one more bit of exponent, it is a half that is 256 times as small.
static double from_e4m3(uint8_t bits) {
  if ((bits & ~e4m3.sign) == e4m3.overflow)
    return NAN;
  return 256 * hone_half_to_double((cl_half)((bits & e4m3.sign) << 8 | (bits & ~e4m3.sign) << 7));
}

typedef union any_element {
  uint8_t u8;
  int8_t i8;
  uint16_t u16;
  uint32_t u32;
  int32_t i32;
  float f32[2];
  double f64[2];
} any_element;

static any_element element_of(hone_type type, hone_scalar value) {
  switch (type) {
  case HONE_F16:
    return (any_element){.u16 = hone_half_from_double(value.real)};
  case HONE_BF16:
    return (any_element){.u16 = hone_bfloat16_from_double(value.real)};
  case HONE_F8_E4M3:
  case HONE_F8_E5M2:
    return (any_element){.u8 = (uint8_t)narrowed(type == HONE_F8_E4M3 ? e4m3 : e5m2, value.real)};
  case HONE_I8:
    return (any_element){.u8 = (uint8_t)llrint(value.real)};
  case HONE_I32:
    return (any_element){.u32 = (uint32_t)llrint(value.real)};
  case HONE_F64:
  case HONE_C64:
    return (any_element){.f64 = {value.real, value.imag}};
  default:
    return (any_element){.f32 = {(float)value.real, (float)value.imag}};
  }
}

void hn_store_scalar(hone_type type, void *array, int64_t index, hone_scalar value) {
  const any_element element = element_of(type, value);
  memcpy((char *)array + index * hn_size(type), &element, (size_t)hn_size(type));
}

hone_scalar hn_load_scalar(hone_type type, const void *array, int64_t index) {
  any_element element = {.f64 = {0, 0}};
  memcpy(&element, (const char *)array + index * hn_size(type), (size_t)hn_size(type));
  switch (type) {
  case HONE_F16:
    return hone_real(hone_half_to_double(element.u16));
  case HONE_BF16:
    return hone_real(hone_bfloat16_to_double(element.u16));
  case HONE_F8_E4M3:
    return hone_real(from_e4m3(element.u8));
  case HONE_F8_E5M2:
    return hone_real(hone_half_to_double((cl_half)(element.u8 << 8)));
  case HONE_I8:
    return hone_real(element.i8);
  case HONE_I32:
    return hone_real(element.i32);
  case HONE_F64:
  case HONE_C64:
    return hone_complex(element.f64[0], element.f64[1]);
  default:
    return hone_complex(element.f32[0], element.f32[1]);
  }
}
