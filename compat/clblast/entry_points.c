// CLBlast's routines in C.
#include "call.h"
#include "gemm_list.h"

#define STATUS CLBlastStatusCode
#define DECLARATOR(c_name, template_name) STATUS c_name

typedef cl_half half_scalar;
typedef cl_float2 complex_float;
typedef cl_double2 complex_double;

// Scalars pass as they are, except that Hone takes floats for halves.
#define FACTOR(value) _Generic(value, cl_half : from_half(&(value)), default : (value))
#define FACTORS(list)                                                                              \
  _Generic(*(list), cl_half                                                                        \
           : call_halves(&call, (const cl_half *)(list), batch_count), default                     \
           : (list))

static float from_half(const void *value) {
  return (float)hone_half_to_double(*(const cl_half *)value);
}

#include "entry_points.h"
