// `number`, the type that a kernel computes in, and its arithmetic.
// The host defines COMPUTE for every kernel.
#pragma once

#include "common/kernel.cl"

// hone_type
#define F16 1
#define F32 2
#define F64 3
#define C32 4
#define C64 5
#define BF16 6
#define I8 7
#define I32 8
#define U32 9
#define U64 10
#define E4M3 11
#define E5M2 12
#define Q4_0 13
#define Q4_1 14
#define Q5_0 15
#define Q5_1 16
#define Q8_0 17
#define Q4_K 18
#define Q5_K 19
#define Q6_K 20
#define MXFP4 21
#define HAS_BLOCKS(type) ((type) >= Q4_0 && (type) <= MXFP4)

#define IS_COMPLEX (COMPUTE == C32 || COMPUTE == C64)
#define IS_DOUBLE (COMPUTE == F64 || COMPUTE == C64)
#define IS_INTEGER (COMPUTE == I32)
#define REAL_TYPE (IS_DOUBLE ? F64 : F32)
#define PARTS (IS_COMPLEX ? 2 : 1)

#if IS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#elif IS_INTEGER
// Unsigned, so that it wraps. The bits are those of the signed result.
#define REAL uint
#else
#define REAL float
#endif

typedef REAL real;
typedef REAL real1;
typedef JOIN(REAL, 2) real2;
typedef JOIN(REAL, 4) real4;
typedef JOIN(REAL, 8) real8;
typedef JOIN(REAL, 16) real16;

#if IS_COMPLEX

typedef real2 number;

INLINE number make_number(real re, real im) {
  return (number)(re, im);
}

INLINE real real_part(number x) {
  return x.x;
}

INLINE real imag_part(number x) {
  return x.y;
}

// One product a statement, so that each may be fused with its sum.
INLINE number multiply_add(number a, number b, number sum) {
  sum.x += a.x * b.x;
  sum.y += a.x * b.y;
  sum.x -= a.y * b.y;
  sum.y += a.y * b.x;
  return sum;
}

INLINE number multiply(number a, number b) {
  return (number)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// A real factor leaves the parts apart, so that an infinite one makes no NaN of the other.
INLINE number scale(number factor, number x) {
  return factor.y == 0 ? factor.x * x : multiply(factor, x);
}

#else

typedef real number;

INLINE number make_number(real re, real im) {
  return re;
}

INLINE real real_part(number x) {
  return x;
}

INLINE real imag_part(number x) {
  return 0;
}

INLINE number multiply_add(number a, number b, number sum) {
  return a * b + sum;
}

INLINE number multiply(number a, number b) {
  return a * b;
}

INLINE number scale(number factor, number x) {
  return factor * x;
}

#endif

#define ZERO make_number(0, 0)
#define ONE make_number(1, 0)

INLINE bool is_zero(number x) {
  return real_part(x) == 0 && imag_part(x) == 0;
}

INLINE number conjugate_if(bool condition, number x) {
  return make_number(real_part(x), condition ? -imag_part(x) : imag_part(x));
}

INLINE number conjugate(number x) {
  return conjugate_if(true, x);
}

#if !IS_INTEGER
// As BLAS measures it.
INLINE real magnitude(number x) {
  return IS_COMPLEX ? fabs(real_part(x)) + fabs(imag_part(x)) : fabs(real_part(x));
}
#endif
