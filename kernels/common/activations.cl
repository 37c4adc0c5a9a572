// The activations of the epilogue. DEFINE_ACTIVATIONS defines each for a number or for a vector.
#pragma once
#include "common/number.cl"

// hone_activation
#define RELU 1
#define GELU 2
#define SILU 3
#define GELU_TANH 4

// Beside ReLU, a kernel has the one smooth activation that the host names.
#ifndef SMOOTH_ACTIVATION
#define SMOOTH_ACTIVATION 0
#endif

// A driver's shorter form takes no vector.
#define VECTOR_EXP2(x) exp2(x)
#if IS_DOUBLE || !defined(SHORT_EXP2)
#define SCALAR_EXP2(x) exp2(x)
#else
#define SCALAR_EXP2 SHORT_EXP2
#endif

// In each, minus infinity gives zero, as its neighbours do.
#if !SMOOTH_ACTIVATION
#define DEFINE_SMOOTH(name, type, power_of_two)                                                    \
  INLINE type name(type x) {                                                                       \
    return x;                                                                                      \
  }
#elif SMOOTH_ACTIVATION != GELU
// x / (1 + 2^u). The root is squared, since an exact division is several times as long.
#if IS_DOUBLE
#define CONSTANT(value) value
#else
#define CONSTANT(value) value##f
#endif
#define DEFINE_SMOOTH(name, type, power_of_two)                                                    \
  INLINE type name(type x) {                                                                       \
    const type slope = SMOOTH_ACTIVATION == SILU ? (type)(-CONSTANT(1.4426950408889634074))        \
                                                 : -CONSTANT(2.3022081981443248456) -              \
                                                       CONSTANT(0.10294323958002348742) * x * x;   \
    const type root = rsqrt(1 + power_of_two(x * slope));                                          \
    return root == 0 ? (type)0 : x * root * root;                                                  \
  }
#elif IS_DOUBLE
#define DEFINE_SMOOTH(name, type, power_of_two)                                                    \
  INLINE type name(type x) {                                                                       \
    const type weight = (1 + erf(x * 0.70710678118654752440)) * 0.5;                               \
    return weight == 0 ? (type)0 : x * weight;                                                     \
  }
#else
// x Phi(x) = max(x, 0) - |x| Phi(-|x|). The polynomial is a minimax fit of log2 Phi(-t) up to 6,
// which gives Phi within 5e-8. Beyond, it keeps falling, and gives zero at 16. It is a third as
// long as erf, of which a tile holds many copies.
#define DEFINE_SMOOTH(name, type, power_of_two)                                                    \
  INLINE type name(type x) {                                                                       \
    const type t = fmin(fabs(x), (type)16);                                                        \
    type p = -1.80242353e-6f * t + 2.85411115e-5f;                                                 \
    p = ((p * t - 1.41712444e-4f) * t - 2.28011573e-4f) * t + 7.16188503e-3f;                      \
    p = (((p * t - 5.25506996e-2f) * t - 0.459194541f) * t - 1.15110636f) * t - 1;                 \
    return (x < 0 ? (type)0 : x) - t * power_of_two(p);                                            \
  }
#endif

#if IS_INTEGER
#define IS_NEGATIVE(x) ((x) > (uint)INT_MAX)
#else
#define IS_NEGATIVE(x) ((x) < 0)
#endif

#define DEFINE_ACTIVATIONS(suffix, type, power_of_two)                                             \
  INLINE type relu##suffix(type x) {                                                               \
    return IS_NEGATIVE(x) ? (type)0 : x;                                                           \
  }                                                                                                \
  DEFINE_SMOOTH(smooth_activation##suffix, type, power_of_two)
