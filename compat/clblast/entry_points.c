// Defines CLBlast's routines, by reading table.h once for each precision.
#include "call.h"

// One entry point. Unless `objection` is an error, it passes `arguments` to Hone's `function`.
#define ENTRY_POINT(name, parameters, objection, function, arguments)                              \
  CLBlastStatusCode name(UNPACK parameters) {                                                      \
    clblast_call call;                                                                             \
    const CLBlastStatusCode code = call_begin(&call, queue, objection);                            \
    if (code != CLBlastSuccess)                                                                    \
      return code;                                                                                 \
    return call_end(&call, function(call.shared->handle, UNPACK arguments, 0, NULL, event));       \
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

// Scalars pass as they are, except that Hone takes floats for halves.
#define FACTOR(value) _Generic(value, cl_half : from_half(&(value)), default : (value))
#define FACTORS(list)                                                                              \
  _Generic(*(list), cl_half                                                                        \
           : call_halves(&call, (const cl_half *)(list), batch_count), default                     \
           : (list))
#define ALPHA FACTOR(alpha)
#define BETA FACTOR(beta)

static float from_half(const void *value) {
  return (float)hone_half_to_double(*(const cl_half *)value);
}

#define WINDOW                                                                                     \
  (&(const hone_window){to_signed(channels), to_signed(height), to_signed(width),                  \
                        to_signed(kernel_h), to_signed(kernel_w), to_signed(pad_h),                \
                        to_signed(pad_w), to_signed(stride_h), to_signed(stride_w),                \
                        to_signed(dilation_h), to_signed(dilation_w),                              \
                        .flip = mode == CLBlastKernelModeConvolution})

// In a rank-k update CLBlast takes either kind of transposition for the one that suits C.
static hone_transpose update_trans(CLBlastTranspose trans, hone_transpose suitable) {
  return trans == CLBlastTransposeYes || trans == CLBlastTransposeConjugate ? suitable
                                                                            : TRANS(trans);
}

// The result of a reduction is a 32-bit index or an element of x's type. A complex sum fills that
// element, and a norm only its real part.
static hone_status reduce(hone_handle handle, hone_reduction reduction, hone_type type, int64_t n,
                          cl_mem x, uint64_t x_offset, int64_t incx, cl_mem result,
                          uint64_t result_offset, HONE_EVENTS) {
  hone_view vector = hone_vector(x, type, n);
  vector.offset = x_offset;
  vector.row_stride = incx;

  hone_view scalar = hone_vector(result, type, 1);
  scalar.offset = result_offset;
  if (reduction != HONE_NRM2 && reduction != HONE_ASUM && reduction != HONE_SUM) {
    scalar.type = HONE_U32;
  } else if (reduction != HONE_SUM && (type == HONE_C32 || type == HONE_C64)) {
    scalar.type = type == HONE_C32 ? HONE_F32 : HONE_F64;
    scalar.offset = 2 * (uint64_t)to_signed(result_offset);
  }
  return hone_reduce(handle, reduction, vector, scalar, wait_count, wait_list, event);
}

static CLBlastStatusCode no_temp_buffer(const cl_command_queue *queue, size_t *size) {
  if (!queue || !*queue)
    return CLBlastInvalidCommandQueue;
  if (!size)
    return CLBlastInvalidValue;
  *size = 0;
  return CLBlastSuccess;
}

// A precision has its letter in both cases, an element type, and the C type of a scalar. A complex
// one also has the type of a real scalar, and the prefix of the routines with a real result.

// NOLINTBEGIN(readability-duplicate-include)
#define UPPER H
#define LOWER h
#define TYPE HONE_F16
#define SCALAR cl_half
#define IS_HALF
#include "table.h"
#undef IS_HALF

#define UPPER S
#define LOWER s
#define TYPE HONE_F32
#define SCALAR float
#include "table.h"

#define UPPER D
#define LOWER d
#define TYPE HONE_F64
#define SCALAR double
#include "table.h"

#define UPPER C
#define LOWER c
#define TYPE HONE_C32
#define SCALAR cl_float2
#define REAL float
#define REAL_RESULT Sc
#include "table.h"

#define UPPER Z
#define LOWER z
#define TYPE HONE_C64
#define SCALAR cl_double2
#define REAL double
#define REAL_RESULT Dz
#include "table.h"
// NOLINTEND(readability-duplicate-include)
