// Defines the functions of hone_blas.h, by reading blas_table.h once for each precision.
#include "api/blas.h"
#include "base/types.h"

// One entry point: `parameters` lie between the handle and the events, and `arguments` are what the
// run-time-typed `function` gets.
#define ENTRY_POINT(name, parameters, function, arguments)                                         \
  hone_status name(hone_handle handle, UNPACK parameters, HONE_EVENTS) {                           \
    return function(&(const hn_blas_call){handle, wait_count, wait_list, event},                   \
                    UNPACK arguments);                                                             \
  }
#define UNPACK(...) __VA_ARGS__

// The usual name: the precision's letter, then the routine.
#define ROUTINE(routine, ...) ENTRY_POINT(NAME(, LETTER, routine), __VA_ARGS__)
#define NAME(first, second, third) PASTE(first, second, third)
#define PASTE(first, second, third) hone_##first##second##third

// Parameters.
#define BUFFER(x) cl_mem x, uint64_t x##_offset
#define VECTOR(x) BUFFER(x), int64_t inc##x
#define MATRIX(a) BUFFER(a), int64_t ld##a
#define VECTORS(x) VECTOR(x), int64_t x##_stride
#define MATRICES(a) MATRIX(a), int64_t a##_stride
#define LIST(x) cl_mem x, const uint64_t *x##_offsets

// The arguments that they become.
#define FIELDS(x, title, element) .name = (title), .type = (element), .buffer = (x)
#define VECTOR_FIELDS(x) FIELDS(x, #x, TYPE), .step_name = "inc" #x, .step = inc##x
#define MATRIX_FIELDS(a, title, element)                                                           \
  FIELDS(a, title, element), .step_name = "ld" #a, .step = ld##a
#define LIST_FIELDS(x) .offsets_name = #x "_offsets", .offsets = x##_offsets

#define TYPED(x, element) ((hn_array){FIELDS(x, #x, element), .offset = x##_offset, .step = 1})
#define ARRAY(x) TYPED(x, TYPE)
#define VEC_WITH(x, ...) ((hn_array){VECTOR_FIELDS(x), .offset = x##_offset, __VA_ARGS__})
#define VEC(x) VEC_WITH(x, )
#define CONJUGATED(x) VEC_WITH(x, .conjugate = true)
#define VECS(x) VEC_WITH(x, .batch_stride = x##_stride)
#define VEC_LIST(x) ((hn_array){VECTOR_FIELDS(x), LIST_FIELDS(x)})
#define MAT_WITH(a, title, element, ...)                                                           \
  ((hn_array){MATRIX_FIELDS(a, title, element), .offset = a##_offset, __VA_ARGS__})
#define MAT(a, title) MAT_WITH(a, title, TYPE, )
#define MATS(a, title) MAT_WITH(a, title, TYPE, .batch_stride = a##_stride)
#define MAT_LIST(a, title) ((hn_array){MATRIX_FIELDS(a, title, TYPE), LIST_FIELDS(a)})
#define A MAT(a, "A")
#define B MAT(b, "B")
#define C MAT(c, "C")
#define BAND(...) MAT_WITH(a, "A", TYPE, .storage = HONE_BAND, __VA_ARGS__)
#define AP ((hn_array){FIELDS(ap, "AP", TYPE), .offset = ap_offset, .storage = HONE_PACKED})

static hone_scalar from_float2(cl_float2 value) {
  return hone_complex(value.s[0], value.s[1]);
}

static hone_scalar from_double2(cl_double2 value) {
  return hone_complex(value.s[0], value.s[1]);
}

#define FACTOR(value)                                                                              \
  _Generic(value, cl_float2 : from_float2, cl_double2 : from_double2, default : hone_real)(value)
#define ALPHA FACTOR(alpha)
#define BETA FACTOR(beta)

// A precision has a letter, an element type, and the C types of a scalar and of a real one. A
// complex precision also has the letter of its parts.

// NOLINTBEGIN(readability-duplicate-include)
#define LETTER h
#define TYPE HONE_F16
#define SCALAR float
#define REAL float
#include "api/blas_table.h"

#define LETTER s
#define TYPE HONE_F32
#define SCALAR float
#define REAL float
ENTRY_POINT(hone_sdsdot, (int64_t n, float sb, VECTOR(x), VECTOR(y), BUFFER(result)),
            hn_blas_dot_wide, (n, FACTOR(sb), VEC(x), VEC(y), ARRAY(result)))
ENTRY_POINT(hone_dsdot, (int64_t n, VECTOR(x), VECTOR(y), BUFFER(result)), hn_blas_dot,
            (n, VEC(x), VEC(y), TYPED(result, HONE_F64)))
#include "api/blas_table.h"

#define LETTER d
#define TYPE HONE_F64
#define SCALAR double
#define REAL double
#include "api/blas_table.h"

#define LETTER c
#define PART_LETTER s
#define TYPE HONE_C32
#define SCALAR cl_float2
#define REAL float
#include "api/blas_table.h"

#define LETTER z
#define PART_LETTER d
#define TYPE HONE_C64
#define SCALAR cl_double2
#define REAL double
#include "api/blas_table.h"
// NOLINTEND(readability-duplicate-include)

ENTRY_POINT(hone_convert,
            (hone_layout layout, hone_transpose trans, int64_t m, int64_t n, hone_type a_type,
             MATRIX(a), hone_type b_type, MATRIX(b)),
            hn_blas_convert,
            (layout, trans, m, n, MAT_WITH(a, "A", a_type, ), MAT_WITH(b, "B", b_type, )))
