// Defines CLBlast's routines in C or in C++, by reading table.h once for each precision.
//
// The file that includes this one supplies what differs between the languages: DECLARATOR, which
// picks a routine's name; STATUS, the type that it returns; the types half_scalar, complex_float
// and complex_double; and FACTOR and FACTORS, which give a scalar or a list of them Hone's type.

// Unless `refusal` is an error, an entry point passes `arguments` to Hone's `function`.
#define ENTRY_POINT(c_name, template_name, parameters, refusal, function, arguments)               \
  DECLARATOR(c_name, template_name)(UNPACK parameters) {                                           \
    clblast_call call;                                                                             \
    const CLBlastStatusCode code = call_begin(&call, queue, TYPE, refusal);                        \
    if (code != CLBlastSuccess)                                                                    \
      return (STATUS)code;                                                                         \
    return (STATUS)call_end(&call, function(call.handle, UNPACK arguments, 0, NULL, event));       \
  }
#define UNPACK(...) __VA_ARGS__

// The names of a routine in this precision, in each library.
#define THEIRS(routine) JOIN(CLBlast, UPPER, routine)
#define OURS(routine) JOIN(hone_, LOWER, routine)
#define JOIN(first, second, third) PASTE(first, second, third)
#define PASTE(first, second, third) first##second##third

// Arguments, converted.
#define M to_signed(m)
#define N to_signed(n)
#define K to_signed(k)
#define BATCH_COUNT to_signed(batch_count)
#define LAYOUT (hone_layout) layout
#define UPLO (hone_triangle) uplo
#define TRANS(flag) (hone_transpose)(flag)
#define ARRAY(x) x, x##_offset
#define VEC(x) ARRAY(x), to_signed(x##_inc)
#define MAT(a) ARRAY(a), to_signed(a##_ld)
#define MATS(a) MAT(a), to_signed(a##_stride)
#define LIST(x, step) x, call_offsets(&call, x##_offsets, batch_count), to_signed(step)
#define ALPHA FACTOR(alpha)
#define BETA FACTOR(beta)
#define WINDOW                                                                                     \
  call_window(&call, (enum CLBlastKernelMode_)mode, channels, height, width, kernel_h, kernel_w,   \
              pad_h, pad_w, stride_h, stride_w, dilation_h, dilation_w)

static const cl_float2 complex_float_one = {{1, 0}};
static const cl_double2 complex_double_one = {{1, 0}};

// A precision has its letter in both cases, an element type, a scalar type, and Hone's scalar 1. A
// complex one also has a real scalar type, and the prefix of the routines with a real result.

// NOLINTBEGIN(readability-duplicate-include)
#define UPPER H
#define LOWER h
#define TYPE HONE_F16
#define SCALAR half_scalar
#define ONE 1
#define IS_HALF
#include "table.h"
#undef IS_HALF

#define UPPER S
#define LOWER s
#define TYPE HONE_F32
#define SCALAR float
#define ONE 1
#include "table.h"

#define UPPER D
#define LOWER d
#define TYPE HONE_F64
#define SCALAR double
#define ONE 1
#include "table.h"

#define UPPER C
#define LOWER c
#define TYPE HONE_C32
#define SCALAR complex_float
#define ONE complex_float_one
#define REAL float
#define REAL_RESULT Sc
#include "table.h"

#define UPPER Z
#define LOWER z
#define TYPE HONE_C64
#define SCALAR complex_double
#define ONE complex_double_one
#define REAL double
#define REAL_RESULT Dz
#include "table.h"
// NOLINTEND(readability-duplicate-include)
